#include "client/table/column_builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/table/cells.h"
#include "common/base/text.h"

namespace kgp {

ColumnBuilder::ColumnBuilder(std::string name, Reading reading)
    : reading_(reading),
      is_settled_(reading != Reading::kInferred),
      column_{std::move(name), reading == Reading::kInferred ? Reading::kCategory : reading} {}

absl::Status ColumnBuilder::Add(const std::string& cell) {
  if (!is_settled_ && !IsMissing(cell)) {
    is_settled_ = true;
    if (ParseNumber(cell)) BecomeNumbers();
  }
  if (reading_ == Reading::kTime) return AddTime(cell);
  if (reading_ == Reading::kGroup && IsMissing(cell))
    return BadInput("the row's group is missing. Correct it");
  const bool is_text = column_.reading == Reading::kCategory || reading_ == Reading::kGroup;
  return is_text ? AddLabel(IsMissing(cell) ? "" : cell) : AddNumber(cell);
}

void ColumnBuilder::BecomeNumbers() {
  column_ = {column_.name, Reading::kNumber, std::vector<double>(column_.values.size(), NAN)};
}

absl::Status ColumnBuilder::AddNumber(const std::string& cell) {
  const std::optional<double> number = ParseNumber(cell);
  if (reading_ == Reading::kWeight && number.value_or(0) < 0)
    return BadInput("the weight {} is below zero. Correct it", Quoted(cell));
  if (number || (column_.reading == Reading::kNumber && IsMissing(cell))) {
    column_.values.push_back(number.value_or(NAN));
    return absl::OkStatus();
  }
  if (cell.empty()) return BadInput("the cell is empty, where a number is needed. Correct it");
  return NotANumber(cell);
}

absl::Status ColumnBuilder::AddTime(const std::string& cell) {
  const std::optional<double> date = ParseDate(cell);
  const std::optional<double> time = date ? date : ParseNumber(cell);
  if (!time)
    return BadInput("{} is no time. Write a number, or a date as 2024-01-31 or 2024-01-31 09:30:00",
                    Quoted(cell));
  if (column_.values.empty()) has_dates_ = date.has_value();
  if (has_dates_ != date.has_value())
    return BadInput("the times mix dates with numbers. Correct one");
  column_.values.push_back(*time);
  return absl::OkStatus();
}

absl::Status ColumnBuilder::AddLabel(const std::string& cell) {
  const auto [entry, is_new] = places_.try_emplace(cell, column_.labels.size());
  if (is_new) {
    if (!IsUtf8(cell)) return BadInput("this is not UTF-8 text. Save the table as CSV in UTF-8");
    if (reading_ == Reading::kInferred && ParseNumber(cell)) {
      KGP_RETURN_IF_ERROR(CheckLabelsAreWords());
      const auto text = std::ranges::find_if_not(column_.labels, IsMissing);
      return BadInput("{} looks like a number, but an earlier cell is {}. Correct one{}",
                      Quoted(cell), Quoted(*text), WaysOut());
    }
    if (reading_ == Reading::kInferred && column_.labels.size() == kMaxLabels) {
      KGP_RETURN_IF_ERROR(CheckLabelsAreWords());
      return BadInput(
          "the column has more than {} different texts, as names and notes do. Group them{}",
          kMaxLabels, WaysOut());
    }
    column_.labels.push_back(cell);
  }
  column_.values.push_back(static_cast<double>(entry->second));
  return absl::OkStatus();
}

// "4WD" among "FWD" and "RWD" is a label, but "$3" and "$4" beside "free" are numbers in disguise.
absl::Status ColumnBuilder::CheckLabelsAreWords() const {
  const std::vector<std::string>& labels = column_.labels;
  const auto numeric = std::ranges::count_if(labels, ResemblesNumber);
  const auto words = std::ssize(labels) - std::ranges::count(labels, "") - numeric;
  if (numeric == 0 || words > numeric) return absl::OkStatus();
  return NotANumber(*std::ranges::find_if(labels, ResemblesNumber));
}

absl::Status ColumnBuilder::NotANumber(const std::string& cell) const {
  return BadInput("{} is not a finite number. Correct it{}", Quoted(cell), WaysOut());
}

std::string ColumnBuilder::WaysOut() const {
  return reading_ == Reading::kInferred ? ", or name the column in --categorical or --ignore" : "";
}

absl::StatusOr<TableColumn> ColumnBuilder::Finish() && {
  if (reading_ == Reading::kInferred) KGP_RETURN_IF_ERROR(CheckLabelsAreWords());
  if (!is_settled_) BecomeNumbers();
  return std::move(column_);
}

}  // namespace kgp
