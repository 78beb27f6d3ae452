// Workbooks that no program would write, or not on request.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

namespace kgp {

using Parts = std::map<std::string, std::string>;

inline std::string Zipped(const Parts& parts) {
  std::string bytes(size_t{1} << 20, '\0');
  size_t used = 0;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    &archive_write_free);
  archive_write_set_format_zip(zip.get());
  archive_write_open_memory(zip.get(), bytes.data(), bytes.size(), &used);
  for (const auto& [name, text] : parts) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              &archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_write_header(zip.get(), entry.get());
    archive_write_data(zip.get(), text.data(), text.size());
  }
  archive_write_close(zip.get());
  bytes.resize(used);
  return bytes;
}

// With one sheet, whose part is `sheet`.
inline std::string XlsxOfPart(const std::string& sheet) {
  return Zipped(
      {{"_rels/.rels",
        R"(<R><Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></R>)"},
       {"xl/_rels/workbook.xml.rels", R"(<R><Relationship Id="a" Target="/xl/Sheet.xml"/></R>)"},
       {"xl/workbook.xml", R"(<workbook><sheet name="One" id="a"/></workbook>)"},
       {"xl/sheet.xml", sheet}});
}

// Rows end in newlines, and cells in bars. A cell is a number, 'text, or FORMULA=VALUE.
inline std::string Xlsx(std::string_view rows) {
  std::string xml = "<sheetData><row>";
  std::string cell;
  for (const char letter : rows) {
    if (letter != '|' && letter != '\n') {
      cell += letter;
      continue;
    }
    if (const size_t equals = cell.find('='); cell.starts_with('\'')) {
      xml += fmt::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", cell.substr(1));
    } else if (equals != std::string::npos) {
      xml +=
          fmt::format("<c><f>{}</f><v>{}</v></c>", cell.substr(0, equals), cell.substr(equals + 1));
    } else {
      xml += fmt::format("<c><v>{}</v></c>", cell);
    }
    cell.clear();
    if (letter == '\n') xml += "</row><row>";
  }
  return XlsxOfPart(xml + "</row></sheetData>");
}

inline std::string Ods(const std::string& rows) {
  return Zipped(
      {{"META-INF/manifest.xml", "<manifest/>"},
       {"content.xml",
        R"(<d xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"><table name="One">)" +
            rows + "</table></d>"}});
}

}  // namespace kgp
