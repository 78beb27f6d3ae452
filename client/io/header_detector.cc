#include "client/io/header_detector.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "client/io/annotations.h"
#include "client/io/numbers.h"

namespace kgp {
namespace {

// Whether the numbers rise by equal steps, as wavelengths and the default names 0, 1, 2 do.
bool CountUp(const std::vector<double>& numbers) {
  if (numbers.size() < 2 || !(numbers[1] > numbers[0])) return false;
  const double step = numbers.size() == 2 ? 1 : numbers[1] - numbers[0];
  const auto jumps = [step](double before, double after) { return after != before + step; };
  return std::ranges::adjacent_find(numbers, jumps) == numbers.end();
}

bool IsWhole(double number) { return number == std::round(number); }

bool AreYears(const std::vector<double>& numbers) {
  return std::ranges::all_of(
      numbers, [](double year) { return IsWhole(year) && year >= 1900 && year <= 2100; });
}

}  // namespace

HeaderDetector::HeaderDetector(const Sample& sample) : sample_(sample) {
  for (const SampledRow& row : sample.rows) {
    if (row.cells.size() == sample.width) body_.push_back(&row);
  }
  const auto later = std::span(body_).subspan(body_.size() / 2);
  for (size_t column = 0; column < sample.width; ++column) {
    const auto count = [&](CellKind kind) {
      return std::ranges::count(later, kind, [=](const auto* row) { return row->kinds[column]; });
    };
    CellKind& commonest = kinds_.emplace_back(CellKind::kText);
    for (const CellKind kind : {CellKind::kTime, CellKind::kDate, CellKind::kNumber}) {
      if (count(kind) > 0 && count(kind) >= count(commonest)) commonest = kind;
    }
  }
}

bool HeaderDetector::IsRow(const SampledRow& row) const {
  if (row.cells.size() != sample_.width) return false;
  bool has_value = false;
  for (size_t column = 0; column < kinds_.size(); ++column) {
    if (!IsValue(kinds_[column]) || row.kinds[column] == CellKind::kMissing) continue;
    if (row.kinds[column] != kinds_[column]) return false;
    has_value = true;
  }
  return has_value;
}

bool HeaderDetector::IsFullRow(const SampledRow& row) const {
  return IsRow(row) && 2 * row.Filled() > body_.back()->Filled();
}

bool HeaderDetector::LooksLikeNames(const SampledRow& row) const {
  const std::vector<double> own = NumbersOf(row);
  const std::vector<double> last = NumbersOf(*body_.back());
  return (AreYears(own) && !AreYears(last)) || (own.size() > 2 && CountUp(own) && !CountUp(last)) ||
         (own.size() > 1 && LiesFarOut(row));
}

bool HeaderDetector::MayBeNames(const SampledRow& row) const {
  const std::vector<double> own = NumbersOf(row);
  if (CountUp(own) && !CountUp(NumbersOf(*body_.back()))) return true;
  for (size_t column = 0; column < kinds_.size() && std::ranges::all_of(own, IsWhole); ++column) {
    if (row.kinds[column] != CellKind::kText) continue;
    std::multiset<std::string_view> labels;
    for (const SampledRow* other : body_) labels.insert(other->cells[column]);
    const size_t distinct = std::set(labels.begin(), labels.end()).size();
    if (labels.count(row.cells[column]) == 1 && 2 * distinct <= labels.size()) return true;
  }
  return false;
}

bool HeaderDetector::MayBeAFlawedRow(const SampledRow& row) const {
  if (row.cells.size() != sample_.width) return false;
  std::vector<double> own = NumbersOf(row);
  const size_t flaws = std::erase_if(own, [](double number) { return std::isnan(number); });
  return own.size() > flaws && !std::ranges::all_of(own, IsWhole) && !CountUp(own);
}

bool HeaderDetector::LacksAllValues(const SampledRow& row) const {
  if (row.cells.size() != sample_.width || std::ranges::none_of(kinds_, IsValue)) return false;
  for (size_t column = 0; column < kinds_.size(); ++column) {
    if (IsValue(kinds_[column]) && row.kinds[column] != CellKind::kMissing) return false;
  }
  return true;
}

bool HeaderDetector::HoldsUnits(const SampledRow& row) const {
  if (row.cells.size() > sample_.width || std::ranges::any_of(row.kinds, IsValue)) return false;
  // Where spaces part the cells, a column with no unit leaves no trace.
  const bool is_aligned = row.cells.size() == sample_.width;
  for (size_t column = 0; column < row.cells.size(); ++column) {
    const bool tops_values =
        is_aligned ? IsValue(kinds_[column]) : std::ranges::any_of(kinds_, IsValue);
    if (tops_values && row.kinds[column] == CellKind::kText && LooksLikeUnit(row.cells[column]))
      return true;
  }
  return false;
}

bool HeaderDetector::HasRowNames(const SampledRow& header) const {
  std::set<std::string_view> names;
  std::vector<double> numbers;
  for (const SampledRow* row : body_) {
    if (row->line <= header.line) continue;
    names.insert(row->cells.front());
    numbers.push_back(ParseNumber(row->cells.front()).value_or(NAN));
  }
  const bool may_skip = sample_.delimiter != ',' && std::ranges::all_of(numbers, IsWhole);
  return names.size() > 2 && names.size() == numbers.size() &&
         (kinds_.front() == CellKind::kText || may_skip ||
          (CountUp(numbers) && numbers[1] == numbers[0] + 1));
}

bool HeaderDetector::TopsAnIndex(const SampledRow& row) const {
  return row.cells.front().empty() && row.Filled() + 1 == row.cells.size() && IsRow(row) &&
         std::ranges::all_of(NumbersOf(row), IsWhole) && HasRowNames(row);
}

size_t HeaderDetector::UsedWidth() const {
  size_t width = sample_.width;
  const auto is_empty = [&width](const SampledRow* row) { return row->cells[width - 1].empty(); };
  while (width > 1 && std::ranges::all_of(body_, is_empty)) --width;
  return width;
}

std::vector<double> HeaderDetector::NumbersOf(const SampledRow& row) const {
  std::vector<double> numbers;
  for (size_t column = 0; column < kinds_.size(); ++column) {
    if (IsValue(kinds_[column]) && !row.cells[column].empty())
      numbers.push_back(ParseNumber(row.cells[column]).value_or(NAN));
  }
  return numbers;
}

bool HeaderDetector::LiesFarOut(const SampledRow& row) const {
  constexpr size_t kFewestOthers = 10;
  for (size_t column = 0; column < kinds_.size(); ++column) {
    const std::optional<double> own = ParseNumber(row.cells[column]);
    if (kinds_[column] != CellKind::kNumber) continue;
    std::vector<double> others;
    for (const SampledRow* other : body_) {
      if (const auto number = ParseNumber(other->cells[column]); number && other != &row)
        others.push_back(*number);
    }
    if (!own || others.size() < kFewestOthers) return false;
    const auto [least, most] = std::ranges::minmax(others);
    if (*own >= least - (most - least) && *own <= most + (most - least)) return false;
  }
  return std::ranges::count(kinds_, CellKind::kDate) +
             std::ranges::count(kinds_, CellKind::kTime) ==
         0;
}

}  // namespace kgp
