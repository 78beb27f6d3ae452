#include "client/explain/own_units.h"

#include <algorithm>
#include <cmath>

#include <absl/time/time.h>
#include <fmt/format.h>

#include "client/output/text_layout.h"
#include "common/data/classes.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

std::string UnitOf(const v1::Column& column) { return column.marks_missing() ? "" : column.unit(); }

double ScaleOf(const v1::Column& column) { return UnitOf(column) == "%" ? 100 : 1; }

std::string WithUnit(const v1::Column& column, const std::string& number) {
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
  if (!HoldsDates(column))
    return WithUnit(column, ShortFigure(value * ScaleOf(column), step * ScaleOf(column)));
  std::string_view format = step < 1 ? "%m-%d %H:%M" : "%Y-%m-%d";
  if (step >= 28 && std::isfinite(step)) format = step >= 365 ? "%Y" : "%Y-%m";
  return absl::FormatTime(std::string(format),
                          absl::UnixEpoch() + absl::Minutes(std::round(value * 24 * 60)),
                          absl::UTCTimeZone());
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
  return first.has_label() ? "other" : ValueInUnits(first, value(column.features.front()));
}

}  // namespace kgp
