#include "client/io/value_reader.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "client/io/cells.h"
#include "client/io/clock.h"
#include "client/io/dates.h"
#include "common/base/text.h"

namespace kgp {
namespace {

absl::Status NoValue(std::string_view cell, std::string_view kind) {
  if (!IsUtf8(cell)) return BadInput("{}", kNotUtf8);
  return Error(absl::StatusCode::kNotFound, "{} is not {}", Quoted(cell), kind);
}

constexpr uint8_t BitOf(ClockTime::Shape shape) {
  return static_cast<uint8_t>(1U << static_cast<unsigned>(shape));
}
constexpr uint8_t kPlainBit = 1U << 7U;

// Some ways to write times show, side by side, that one of them means something else here.
absl::Status AddShape(std::string_view cell, uint8_t bit, uint8_t& shapes) {
  using enum ClockTime::Shape;
  shapes |= bit;
  const auto has = [shapes](ClockTime::Shape shape) { return (shapes & BitOf(shape)) != 0; };
  if ((shapes & kPlainBit) != 0 && shapes != kPlainBit) {
    return BadInput(
        "with {}, the column has both times and plain numbers. Write all alike, or pass --na if a "
        "number means missing",
        Quoted(cell));
  }
  if ((has(kLongPair) && has(kTriple)) || (has(kStopwatch) && (has(kPair) || has(kLongPair)))) {
    return BadInput(
        "with {}, the column leaves in doubt whether a time of two parts starts with hours or with "
        "minutes. Write all as H:MM:SS, or name the column in --categorical or --ignore",
        Quoted(cell));
  }
  return absl::OkStatus();
}

}  // namespace

bool ValueReader::IsNamedMissing(std::string_view cell) const {
  return !options_.missing.empty() && IsAmong(cell, options_.missing);
}

bool ValueReader::LacksLabel(std::string_view cell, const KnownLabels* known) const {
  return (IsMissing(WithoutOuterSpaces(cell)) &&
          (known == nullptr || !known->HasGapLike(WithoutOuterSpaces(cell)))) ||
         IsNamedMissing(cell);
}

bool ValueReader::LacksValue(std::string_view cell) const {
  return IsMissingValue(cell) || IsNamedMissing(cell);
}

std::optional<ValueForm> ValueReader::FormOf(std::string_view cell) {
  for (const char mark : {'.', ','}) {
    if (const std::optional<Amount> amount = ParseAmount(cell, mark))
      return ValueForm{.unit = std::string(amount->unit)};
  }
  if (ParseClock(cell)) return ValueForm{.unit = std::string(kSecondsUnit)};
  const auto parses = [cell](DateOrder order) { return ParseDate(cell, order).has_value(); };
  if (std::ranges::any_of(kDateOrders, parses)) return ValueForm{v1::Column::FORM_DATE};
  return std::nullopt;
}

absl::StatusOr<double> ValueReader::Read(std::string_view cell, ValueForm& column) const {
  if (IsNamedMissing(cell)) return NAN;
  if (column.unit == kSecondsUnit) return IsMissingValue(cell) ? NAN : SecondsOf(cell, column);
  if (column.form == v1::Column::FORM_DATE) return IsMissingValue(cell) ? NAN : DateOf(cell);
  if (const std::optional<Amount> amount = ParseAmount(cell, notation_.decimal_mark.value_or('.'));
      amount && notation_.decimal_mark) {
    return InUnit(cell, *amount, column.unit);
  }
  if (IsMissingValue(cell)) return NAN;
  if (column.form == v1::Column::FORM_BOOLEAN && !HasDigit(cell)) {
    const std::optional<bool> truth = ParseBoolean(cell);
    return truth ? static_cast<double>(*truth) : kNeither;
  }
  KGP_ASSIGN_OR_RETURN(const Amount amount, AmountOf(cell));
  return InUnit(cell, amount, column.unit);
}

absl::StatusOr<Amount> ValueReader::AmountOf(std::string_view cell) const {
  const std::optional<Amount> with_point = ParseAmount(cell, '.');
  const std::optional<Amount> with_comma = ParseAmount(cell, ',');
  const std::optional<Amount> either = with_point ? with_point : with_comma;
  if (!either) return NoValue(cell, "a finite number");
  if (notation_.decimal_mark) {
    return BadInput(
        "{} is not a number with a decimal {}, which is this file's mark. Correct it, or "
        "pass --decimal",
        Quoted(cell), *notation_.decimal_mark == '.' ? "point" : "comma");
  }
  if (!with_point || !with_comma || with_point == with_comma) return *either;
  return BadInput(
      "{} may be {} or {}, and no other cell says which. Pass --decimal point or "
      "--decimal comma",
      Quoted(cell), with_point->number, with_comma->number);
}

absl::StatusOr<double> ValueReader::InUnit(std::string_view cell, const Amount& amount,
                                           std::string& unit) const {
  const bool is_percent = amount.unit == "%";
  if (amount.unit == unit || amount.number == 0)
    return is_percent ? Hundredth(amount.number) : amount.number;
  if (!amount.unit.empty() && !unit.empty()) {
    return BadInput("{} is in {}, but the column is in {}. Convert it", Quoted(cell), amount.unit,
                    unit);
  }
  if (!is_percent && unit != "%") {
    if (unit.empty()) unit = amount.unit;
    return amount.number;
  }
  if (!options_.percent) {
    return BadInput(
        "{} has {} percent sign, unlike the column's other values or the model's. Pass --percent "
        "fraction if 12% is the same as 0.12, or --percent whole if it is the same as 12",
        Quoted(cell), is_percent ? "a" : "no");
  }
  return is_percent == (options_.percent == Percent::kFraction) ? Hundredth(amount.number)
                                                                : amount.number;
}

absl::StatusOr<double> ValueReader::SecondsOf(std::string_view cell, ValueForm& column) const {
  const std::optional<ClockTime> time = ParseClock(cell);
  if (time) {
    KGP_RETURN_IF_ERROR(AddShape(cell, BitOf(time->shape), column.shapes));
    return time->seconds;
  }
  std::optional<Amount> amount = ParseAmount(cell, notation_.decimal_mark.value_or('.'));
  if (!amount || !notation_.decimal_mark) {
    const absl::StatusOr<Amount> either = AmountOf(cell);
    if (!either.ok() && !absl::IsNotFound(either.status())) return either.status();
    if (either.ok()) amount = *either;
  }
  if (!amount || !amount->unit.empty()) return NoValue(cell, "a time such as 14:30 or 1:02:07");
  if (amount->number != 0) KGP_RETURN_IF_ERROR(AddShape(cell, kPlainBit, column.shapes));
  return amount->number;
}

absl::StatusOr<double> ValueReader::DateOf(std::string_view cell) const {
  if (notation_.date_order) {
    if (const std::optional<double> date = ParseDate(cell, *notation_.date_order)) return *date;
  }
  std::set<double> dates;
  for (const DateOrder order : kDateOrders) {
    const std::optional<double> date =
        IsPlausible(cell, order) ? ParseDate(cell, order) : std::nullopt;
    if (date) dates.insert(*date);
  }
  if (dates.empty()) return NoValue(cell, "a date such as 2024-01-31 or 2024-01-31 09:30");
  if (notation_.date_order) {
    return BadInput(
        "{} has its day and month in another order than this file's. Correct it, or pass "
        "--date-order",
        Quoted(cell));
  }
  if (dates.size() == 1) return *dates.begin();
  return BadInput(
      "{} may have its day or its month first, and no other cell says which. Pass "
      "--date-order dmy, mdy or ymd",
      Quoted(cell));
}

}  // namespace kgp
