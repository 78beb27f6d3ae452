#include "client/io/workbook_column.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include "client/io/cells.h"
#include "client/io/numbers.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// As in 02134.
bool IsPaddedCode(const std::string& text) {
  return text.size() > 1 && text.front() == '0' && std::ranges::all_of(text, absl::ascii_isdigit);
}

// The number times a power of ten, exactly, and the same under either decimal mark: 1.234 is
// 1234e-3.
std::string WithoutDecimalMark(double number, int power) {
  std::string digits = fmt::to_string(number);
  if (const size_t exponent = digits.find('e'); exponent != std::string::npos) {
    power += std::stoi(digits.substr(exponent + 1));
    digits.resize(exponent);
  }
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    power -= static_cast<int>(digits.size() - point - 1);
    digits.erase(point, 1);
    const size_t first = digits.starts_with('-') ? 1 : 0;
    digits.erase(first, digits.find_first_not_of('0', first) - first);
  }
  return power == 0 ? digits : fmt::format("{}e{}", digits, power);
}

// As in 36:00:01.500.
std::string ClockText(double seconds) {
  const double size = std::abs(seconds);
  return fmt::format("{}{:.0f}:{:02.0f}:{:06.3f}", seconds < 0 ? "-" : "", std::floor(size / 3600),
                     std::floor(std::fmod(size, 3600) / 60), std::fmod(size, 60));
}

class CellColumn {
 public:
  CellColumn(const Workbook& book, std::span<const BookCell* const> cells,
             const FileOptions& options)
      : book_(book), cells_(cells), options_(options) {
    for (const BookCell* cell : cells) {
      if (!IsGap(*cell)) ++counts_[cell->kind];
    }
  }

  // Empty if every cell can be read.
  std::string Fault() const {
    for (const BookCell* cell : cells_) {
      if (cell->kind == BookCell::Kind::kUncomputed) {
        return fmt::format(
            "cell {} has a formula with no stored value. Recalculate the workbook in a spreadsheet "
            "and save it",
            CellName(cell->row, cell->column));
      }
      if (cell->kind == BookCell::Kind::kError && !IsGap(*cell)) {
        return fmt::format("cell {0} has the error {1}. Correct it, pass --na {1}",
                           CellName(cell->row, cell->column), Quoted(book_.TextOf(*cell)));
      }
    }
    return "";
  }

  FrameColumn Read() const {
    const size_t percentages = Count(BookCell::Kind::kPercent);
    const size_t numbers = Count(BookCell::Kind::kNumber);
    const auto are_all = [this](size_t some) {
      size_t all = 0;
      for (const auto& [kind, count] : counts_) all += count;
      return some > 0 && some == all;
    };
    // A format changes only how a number looks, so 0.12 may stand beside 12%. But 12 is in doubt.
    const bool is_in_doubt =
        percentages > 0 && std::ranges::any_of(cells_, [](const BookCell* cell) {
          return cell->kind == BookCell::Kind::kNumber && std::abs(cell->value) > 1;
        });
    if (are_all(numbers + percentages) && !is_in_doubt)
      return Values(FrameColumn::Kind::kNumbers, percentages > numbers ? "%" : "");
    if (are_all(Count(BookCell::Kind::kSeconds))) return Values(FrameColumn::Kind::kNumbers, "s");
    if (are_all(Count(BookCell::Kind::kDate))) return Values(FrameColumn::Kind::kDates, "");
    if (are_all(Count(BookCell::Kind::kBoolean))) return Values(FrameColumn::Kind::kBooleans, "");
    return Texts();
  }

 private:
  static bool HasText(const BookCell& cell) {
    return cell.kind == BookCell::Kind::kText || cell.kind == BookCell::Kind::kError;
  }

  size_t Count(BookCell::Kind kind) const { return counts_.contains(kind) ? counts_.at(kind) : 0; }

  // Among values.
  bool IsGap(const BookCell& cell) const {
    if (!HasText(cell)) return cell.kind == BookCell::Kind::kEmpty;
    return IsMissingValue(book_.TextOf(cell)) || IsAmong(book_.TextOf(cell), options_.missing);
  }

  FrameColumn Values(FrameColumn::Kind kind, std::string unit) const {
    FrameColumn column{.kind = kind, .unit = std::move(unit)};
    column.values.reserve(cells_.size());
    for (const BookCell* cell : cells_) column.values.push_back(IsGap(*cell) ? NAN : cell->value);
    return column;
  }

  FrameColumn Texts() const {
    FrameColumn column{.kind = FrameColumn::Kind::kTyped};
    column.values.resize(cells_.size(), NAN);
    bool are_amounts =
        counts_.contains(BookCell::Kind::kText) || counts_.contains(BookCell::Kind::kPercent);
    std::unordered_map<double, double> places;
    for (size_t row = 0; row < cells_.size(); ++row) {
      const BookCell& cell = *cells_[row];
      if (!HasText(cell)) continue;
      const std::string& text = book_.TextOf(cell);
      if (cell.kind == BookCell::Kind::kError) continue;
      const auto [place, is_new] = places.emplace(cell.value, column.texts.size());
      column.values[row] = place->second;
      if (!is_new) continue;
      column.texts.push_back(text);
      if (IsPaddedCode(text)) column.kind = FrameColumn::Kind::kLabels;
      are_amounts =
          are_amounts && (IsGap(cell) || ParseAmount(text, '.') || ParseAmount(text, ','));
    }
    are_amounts = are_amounts && column.kind == FrameColumn::Kind::kTyped;
    for (size_t row = 0; row < cells_.size(); ++row) {
      const BookCell& cell = *cells_[row];
      if (HasText(cell) || cell.kind == BookCell::Kind::kEmpty) continue;
      column.values[row] = static_cast<double>(column.texts.size());
      column.texts.push_back(are_amounts ? BesideAmounts(cell) : ShownCell(book_, cell));
    }
    return column;
  }

  // Beside numbers that were typed as texts, whose decimal mark may be a comma.
  std::string BesideAmounts(const BookCell& cell) const {
    if (cell.kind == BookCell::Kind::kNumber) return WithoutDecimalMark(cell.value, 0);
    if (cell.kind == BookCell::Kind::kPercent) return WithoutDecimalMark(cell.value, 2) + "%";
    return ShownCell(book_, cell);
  }

  const Workbook& book_;
  std::span<const BookCell* const> cells_;
  const FileOptions& options_;
  // Without the gaps.
  std::map<BookCell::Kind, size_t> counts_;
};

}  // namespace

std::string ShownCell(const Workbook& book, const BookCell& cell) {
  switch (cell.kind) {
    case BookCell::Kind::kEmpty:
      break;
    case BookCell::Kind::kNumber:
      return fmt::to_string(cell.value);
    case BookCell::Kind::kPercent:
      return fmt::format("{:.15g}%", 100 * cell.value);
    case BookCell::Kind::kSeconds:
      return ClockText(cell.value);
    case BookCell::Kind::kDate:
      return absl::FormatTime(
          cell.value == std::floor(cell.value) ? "%E4Y-%m-%d" : "%E4Y-%m-%d %H:%M:%E*S",
          absl::UnixEpoch() + absl::Milliseconds(std::round(cell.value * 86'400'000)),
          absl::UTCTimeZone());
    case BookCell::Kind::kBoolean:
      return cell.value != 0 ? "TRUE" : "FALSE";
    case BookCell::Kind::kText:
    case BookCell::Kind::kError:
      return book.TextOf(cell);
    case BookCell::Kind::kUncomputed:
      return "=";
  }
  return "";
}

FrameColumn ColumnOfCells(const Workbook& book, std::span<const BookCell* const> cells,
                          const FileOptions& options) {
  const CellColumn column(book, cells, options);
  std::string fault = column.Fault();
  if (fault.empty()) return column.Read();
  return {.kind = FrameColumn::Kind::kOther,
          .values = std::vector<double>(cells.size(), NAN),
          .texts = {"flawed cells"},
          .fault = std::move(fault)};
}

}  // namespace kgp
