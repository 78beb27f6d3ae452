// What the text of a cell means.
#pragma once

#include <optional>
#include <string_view>

namespace kgp {

// A finite number with a decimal point, in plain or scientific form.
std::optional<double> ParseNumber(std::string_view text);

// Empty, or NA, N/A, NaN, null or ?, in any letter case.
bool IsMissing(std::string_view text);

// Has digits and no letter before them, as "1,5", "$3", "12 kg" and "2024-01-31" do.
bool ResemblesNumber(std::string_view text);

// Seconds since 1970 for a date such as 2024-01-31, which may go on with a time such as 09:30:00.
std::optional<double> ParseDate(std::string_view text);

}  // namespace kgp
