// Workbooks that no program would write, or not on request.
#pragma once

#include <string>

#include <fmt/format.h>

#include "tests/client/io/archives.h"

namespace kgp {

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
