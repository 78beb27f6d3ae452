#include "client/io/annotations.h"

#include <algorithm>
#include <array>
#include <string>

#include <absl/strings/ascii.h>

#include "client/io/cells.h"
#include "client/io/file_options.h"

namespace kgp {
namespace {

// These may have a prefix such as k or m.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"m", "g", "s",  "A",  "K",  "N",  "J",  "W",   "V",   "L",   "l",
     "t", "T", "Hz", "Pa", "Wh", "Ah", "eV", "mol", "bar", "cal", "B"});
// In lower case, and without a plural's s.
constexpr auto kUnitWords = std::to_array<std::string_view>(
    {"c",      "f",      "h",      "hr",       "hour",    "min",     "minute",     "sec",
     "second", "day",    "week",   "month",    "yr",      "year",    "deg",        "degc",
     "degf",   "degt",   "degree", "celsius",  "kelvin",  "rad",     "fahrenheit", "percent",
     "pct",    "ppm",    "ppb",    "psi",      "psu",     "atm",     "mmhg",       "rpm",
     "bpm",    "mph",    "mpg",    "kph",      "knot",    "db",      "ohm",        "volt",
     "watt",   "hp",     "lb",     "oz",       "ft",      "feet",    "in",         "inch",
     "inche",  "mi",     "mile",   "meter",    "metre",   "gram",    "ton",        "tonne",
     "liter",  "litre",  "gal",    "ha",       "acre",    "sqft",    "sqm",        "usd",
     "eur",    "gbp",    "chf",    "dollar",   "euro",    "count",   "pc",         "unit",
     "people", "person", "point",  "thousand", "million", "billion", "fraction",   "ratio"});
constexpr auto kUnitSigns =
    std::to_array<std::string_view>({"/", "%", "^", "°", "²", "³", "µ", "μ", "Ω", "$", "€", "£"});

bool IsSymbol(std::string_view text) {
  if (text.ends_with('2') || text.ends_with('3')) text.remove_suffix(1);
  const auto is_bare = [](std::string_view own) { return std::ranges::count(kSymbols, own) > 0; };
  return is_bare(text) || (text.find_first_of("numcdhkMG") == 0 && is_bare(text.substr(1)));
}

}  // namespace

bool StartsWithHash(const Record& record) {
  return !record.cells.empty() && record.cells.front().starts_with('#') &&
         !IsMissingValue(record.cells.front());
}

bool IsMarkedComment(const Record& record, char delimiter) {
  if (!StartsWithHash(record)) return false;
  const std::string& first = record.cells.front();
  const size_t text = first.find_first_not_of('#');
  if (text != std::string::npos) return text > 1 || absl::ascii_isspace(first[text]);
  // A spreadsheet fills a cell with them if its number does not fit.
  return delimiter == kSpaces ||
         std::ranges::count(record.cells, "") + 1 == std::ssize(record.cells);
}

Record WithoutHash(Record header, char delimiter) {
  if (!StartsWithHash(header) || header.cells.front().starts_with("# of ")) return header;
  std::string& first = header.cells.front();
  const size_t name = first.find_first_not_of("# \t");
  if (name != std::string::npos) {
    first.erase(0, name);
  } else if (delimiter == kSpaces) {
    header.cells.erase(header.cells.begin());
  }
  return header;
}

bool IsRule(const Record& record) {
  bool has_stroke = false;
  for (const std::string& cell : record.cells) {
    if (cell.find_first_not_of("#-=_+|: \t") != std::string::npos) return false;
    // One or two dashes stand for a missing value.
    has_stroke |= cell.size() > 2 && cell.find_first_of("-=_") != std::string::npos;
  }
  return has_stroke;
}

bool LooksLikeUnit(std::string_view cell) {
  // As #DIV/0! and 12% do, a flawed value starts so.
  if (cell.empty() || cell.starts_with('#') ||
      (HasDigit(cell) && !absl::ascii_isalpha(cell[0]) && cell.find_first_of("([") != 0 &&
       !cell.starts_with("1/")))
    return false;
  if ((cell.starts_with('(') && cell.ends_with(')')) ||
      (cell.starts_with('[') && cell.ends_with(']')) ||
      std::ranges::any_of(kUnitSigns, [cell](auto sign) { return cell.find(sign) != cell.npos; }))
    return true;
  const std::string_view first = cell.substr(0, cell.find_first_of(" _."));
  std::string word = absl::AsciiStrToLower(std::string(first));
  if (word.ends_with('s')) word.pop_back();
  return IsSymbol(first) || std::ranges::count(kUnitWords, word) > 0;
}

}  // namespace kgp
