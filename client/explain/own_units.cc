#include "client/explain/own_units.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/numbers.h>
#include <absl/time/time.h>
#include <fmt/format.h>

#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

std::string UnitOf(const v1::Column& column) { return column.marks_missing() ? "" : column.unit(); }

double ScaleOf(const v1::Column& column) { return UnitOf(column) == "%" ? 100 : 1; }

// As H:MM:SS. Under a minute, as seconds.
std::string TimeText(const std::string& number) {
  std::string digits = number;
  std::erase(digits, ',');
  double seconds = 0;
  const bool is_plain = digits.find('e') == std::string::npos && absl::SimpleAtod(digits, &seconds);
  const bool fits = std::abs(seconds) >= 60 && std::abs(seconds) < 1e15;
  if (!is_plain || !fits) return number + " s";
  const auto whole = static_cast<int64_t>(std::abs(seconds));
  return fmt::format("{}{}:{:02}:{:02}{}", seconds < 0 ? "-" : "", whole / 3600, whole / 60 % 60,
                     whole % 60, digits.substr(std::min(digits.find('.'), digits.size())));
}

std::string WithUnit(const v1::Column& column, const std::string& number) {
  if (UnitOf(column) == "s") return TimeText(number);
  if (UnitOf(column) == "%") return number + "%";
  return number.starts_with('-') ? "-" + UnitOf(column) + number.substr(1)
                                 : UnitOf(column) + number;
}

std::string DateText(double days, double deviation) {
  // Over longer spans, a float cannot hold the time of day.
  constexpr double kDaysWithTimes = 30;
  const absl::Time time = absl::UnixEpoch() + absl::Minutes(std::round(days * 24 * 60));
  const bool has_time = deviation < kDaysWithTimes && std::abs(days - std::round(days)) > 1e-4;
  return absl::FormatTime(has_time ? "%Y-%m-%d %H:%M" : "%Y-%m-%d",
                          has_time ? time : time + absl::Minutes(5), absl::UTCTimeZone());
}

}  // namespace

bool HoldsDates(const v1::Column& column) {
  return column.form() == v1::Column::FORM_DATE && !column.marks_missing() && !column.has_cycle();
}

std::string ValueInUnits(const v1::Column& column, double value, double precision) {
  if (HasClasses(column)) return LabelOf(column, value);
  if (HoldsDates(column)) return DateText(value, column.deviation());
  const double number = value * ScaleOf(column);
  const double step = precision * OwnDeviation(column) * ScaleOf(column);
  if (step < 1e-12 || std::abs(number) > 1e15 || !std::isfinite(step))
    return WithUnit(column, fmt::format("{:.6g}", number));
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step))));
  std::string text = fmt::format("{:.{}f}", number, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return WithUnit(column, text == "-0" ? "0" : text);
}

std::string GapInUnits(const v1::Column& column, double gap) {
  return HoldsDates(column) ? Figure(gap) + " days"
                            : WithUnit(column, Figure(gap * ScaleOf(column)));
}

std::string TickInUnits(const v1::Column& column, double value, double step) {
  if (UnitOf(column) == "s") return TimeText(fmt::format("{:.10g}", value));
  if (!HoldsDates(column))
    return WithUnit(column, ShortFigure(value * ScaleOf(column), step * ScaleOf(column)));
  std::string_view format = step < 1 ? "%m-%d %H:%M" : "%Y-%m-%d";
  if (step >= 28 && std::isfinite(step)) format = step >= 365 ? "%Y" : "%Y-%m";
  return absl::FormatTime(std::string(format),
                          absl::UnixEpoch() + absl::Minutes(std::round(value * 24 * 60)),
                          absl::UTCTimeZone());
}

std::string RoundInUnits(const v1::Column& target, double value) {
  constexpr double kPrecision = 0.01;
  // Years and the like read better without commas.
  const double least_grouped = OwnDeviation(target) < 300 ? 1e4 : 1e3;
  // Of a skewed target, a small value needs more digits than the deviation suggests.
  const double scale = std::clamp(std::abs(value), OwnDeviation(target) / 10, OwnDeviation(target));
  if (scale == 0 || !std::isfinite(value) || HoldsDates(target)) return ValueInUnits(target, value);
  const double step = std::pow(10, std::floor(std::log10(kPrecision * scale) + 0.5));
  const double rounded = std::round(value / step) * step;
  const double size = std::abs(rounded * ScaleOf(target));
  if (size < least_grouped || size > 1e15 || step < 1) return ValueInUnits(target, rounded);
  return WithUnit(target, (rounded < 0 ? "-" : "") + Grouped(std::llround(size)));
}

std::string LevelInUnits(const v1::Column& feature, const Level& level, double precision) {
  if (ReadsLabels(feature)) return level.label.empty() ? "missing" : level.label;
  if (std::isnan(level.value)) return "missing";
  if (feature.marks_missing()) return "present";
  if (feature.form() != v1::Column::FORM_BOOLEAN)
    return ValueInUnits(feature, level.value, precision);
  if (std::abs(level.value - 1) < 1e-6) return "true";
  return std::abs(level.value) < 1e-6 ? "false" : "other";
}

std::string OutcomeName(const v1::Schema& schema) {
  return schema.target().name() + (schema.weight_is_exposure() ? " per " + schema.weight() : "");
}

std::string CellInUnits(const v1::Schema& schema, const SourceColumn& column, const Rows& rows,
                        size_t row) {
  const auto value = [&](int feature) {
    return Restore(schema.features(feature), rows.column(feature)[row]);
  };
  const auto label = [](const std::string& text) { return text.empty() ? "missing" : text; };
  for (const int index : column.features) {
    const v1::Column& feature = schema.features(index);
    if ((feature.has_label() || feature.marks_missing()) && value(index) > 1 - 1e-6)
      return label(feature.label());
    if (feature.has_other_label() && value(index) < 1e-6) return label(feature.other_label());
  }
  const v1::Column& first = schema.features(column.features.front());
  if (first.marks_missing()) return "present";
  if (first.has_labels()) {
    const double code = value(column.features.front());
    return code >= 0 && code < first.labels().texts_size()
               ? label(first.labels().texts(static_cast<int>(code)))
               : "other";
  }
  return first.has_label() ? "other" : LevelInUnits(first, {value(column.features.front())});
}

}  // namespace kgp
