// Keeps users' text as text in each kind of document. Each result is also Printable.
#pragma once

#include <string>
#include <string_view>

namespace kgp {

// In quotes. A program starts with a bracket or is a number, so no spreadsheet takes it for a
// formula.
std::string CsvProgram(std::string_view program);

// In quotes, and behind an apostrophe if a spreadsheet would take it for a formula.
std::string CsvText(std::string_view text);

std::string MarkdownText(std::string_view text);
std::string LatexText(std::string_view text);
std::string XmlText(std::string_view text);

}  // namespace kgp
