#include "common/base/text.h"

#include <iterator>

#include <fmt/format.h>
#include <utf8.h>

namespace kgp {
namespace {

// Unicode's Bidi_Control characters.
bool ReordersText(uint32_t code) {
  return code == 0x061c || code == 0x200e || code == 0x200f || (code >= 0x202a && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

bool IsUtf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string_view WithoutByteOrderMark(std::string_view text) {
  return utf8::starts_with_bom(text.begin(), text.end()) ? text.substr(sizeof(utf8::bom)) : text;
}

std::string Printable(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  std::string printable;
  for (auto next = valid.begin(); next != valid.end();) {
    const uint32_t code = utf8::next(next, valid.end());
    if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
      printable += fmt::format("\\x{:02x}", code);
    } else if (ReordersText(code)) {
      printable += fmt::format("\\u{:04x}", code);
    } else {
      utf8::append(code, std::back_inserter(printable));
    }
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 60;
  // fmt's precision counts characters, so it never cuts one in half.
  const std::string whole = Printable(text);
  const std::string shown = fmt::format("{:.{}}", whole, kLongest);
  return fmt::format("\"{}{}\"", shown, shown.size() < whole.size() ? "..." : "");
}

std::string Grouped(size_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string Mebibytes(size_t bytes) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  return Grouped((bytes / kMebibyte) + (bytes % kMebibyte > 0 ? 1 : 0)) + " MiB";
}

std::string Counted(size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(number), noun, number == 1 ? "" : "s");
}

}  // namespace kgp
