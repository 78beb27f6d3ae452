#include "client/io/frame_cells.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/format.h>

namespace kgp {
namespace {

using Kind = FrameColumn::Kind;

std::string IsoText(double days) {
  const absl::Time time = absl::UnixEpoch() + absl::Milliseconds(std::round(days * 86'400'000));
  return absl::FormatTime(days == std::floor(days) ? "%Y-%m-%d" : "%Y-%m-%d %H:%M:%E*S", time,
                          absl::UTCTimeZone());
}

ValueForm FormOfKind(const FrameColumn& column) {
  if (column.kind == Kind::kNumbers) return {.unit = column.unit};
  return {column.kind == Kind::kDates ? v1::Column::FORM_DATE : v1::Column::FORM_BOOLEAN};
}

}  // namespace

FrameCells::FrameCells(const FrameColumn& column, std::span<const std::string> missing)
    : column_(column) {
  for (const std::string& spelling : missing) {
    const std::optional<double> number = ParseNumber(spelling);
    if (number && column.kind == Kind::kNumbers) missing_numbers_.push_back(*number);
  }
}

// A program that meant numbers would not have made them strings. Dates and amounts often stay so.
bool FrameCells::IsOpenToReading() const {
  const auto is_number = [](const std::string& text) { return ParseNumber(text).has_value(); };
  return column_.kind == Kind::kTyped ||
         (column_.kind == Kind::kStrings && std::ranges::none_of(column_.texts, is_number));
}

double FrameCells::ValueAt(size_t row) const {
  const double value = column_.values[row];
  return std::ranges::count(missing_numbers_, value) > 0 ? NAN : value;
}

std::string FrameCells::TextAt(size_t row) const {
  const double value = ValueAt(row);
  if (std::isnan(value)) return "";
  if (has_texts())
    return std::string(absl::StripAsciiWhitespace(column_.texts[static_cast<size_t>(value)]));
  if (column_.kind == Kind::kBooleans) return value != 0 ? "True" : "False";
  if (column_.kind == Kind::kDates && std::isfinite(value)) return IsoText(value);
  return column_.unit == "%" ? fmt::format("{:.15g}%", 100 * value) : fmt::to_string(value + 0.0);
}

absl::Status FrameCells::AddTo(ColumnBuilder& builder, Reading reading,
                               std::span<const uint32_t> rows,
                               const std::vector<size_t>& lines) const {
  const bool takes_values = !has_texts() && builder.ExpectValues(FormOfKind(column_));
  if (has_texts() && !IsOpenToReading()) builder.ExpectLabels();
  const bool is_weight = reading == Reading::kWeight;
  for (const uint32_t row : rows) {
    const double value = ValueAt(row);
    if (takes_values && std::isfinite(value) && (value >= 0 || !is_weight)) {
      builder.AddValue(value);
    } else {
      KGP_RETURN_IF_ERROR(builder.Add(TextAt(row), lines[row]));
    }
  }
  return absl::OkStatus();
}

}  // namespace kgp
