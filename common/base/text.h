#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kgp {

bool IsUtf8(std::string_view text);

std::string_view WithoutByteOrderMark(std::string_view text);

// Makes users' text safe for a terminal or a log: control characters become escapes such as \x1b,
// those that reorder text escapes such as \u202e, and bytes that are not UTF-8 become U+FFFD.
std::string Printable(std::string_view text);

// Printable, in double quotes, and shortened if it is long.
std::string Quoted(std::string_view text);

// 1234567 as "1,234,567".
std::string Grouped(size_t number);

// "1,024 MiB", rounded up.
std::string Mebibytes(size_t bytes);

// "1 row", "1,200 rows".
std::string Counted(size_t number, std::string_view noun);

}  // namespace kgp
