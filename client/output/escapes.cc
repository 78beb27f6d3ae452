#include "client/output/escapes.h"

#include <absl/strings/str_replace.h>

#include "common/base/text.h"

namespace kgp {

std::string CsvProgram(std::string_view program) {
  return '"' + absl::StrReplaceAll(Printable(program), {{"\"", "\"\""}}) + '"';
}

std::string CsvText(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  const bool is_formula = first != std::string_view::npos && text.find_first_of("=+-@") == first;
  return CsvProgram((is_formula ? "'" : "") + std::string(text));
}

std::string MarkdownText(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    if (std::string_view(R"(\`*_[]<>|&~$!)").find(letter) != std::string_view::npos)
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string LatexText(std::string_view text) {
  return absl::StrReplaceAll(Printable(text),
                             {{"\\", "\\textbackslash{}"},
                              {"^", "\\textasciicircum{}"},
                              {"~", "\\textasciitilde{}"},
                              {"<", "\\textless{}"},
                              {">", "\\textgreater{}"},
                              {"|", "\\textbar{}"},
                              {"[", "{[}"},
                              // These would join into dashes, quotation marks and the like.
                              {"--", "-{}-{}"},
                              {"''", "'{}'{}"},
                              {",,", ",{},{}"},
                              {"`", "\\textasciigrave{}"},
                              {"\"", "\\texttt{\"}"},
                              {"{", "\\{"},
                              {"}", "\\}"},
                              {"#", "\\#"},
                              {"$", "\\$"},
                              {"%", "\\%"},
                              {"&", "\\&"},
                              {"_", "\\_"}});
}

std::string XmlText(std::string_view text) {
  return absl::StrReplaceAll(
      Printable(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}});
}

}  // namespace kgp
