#include "client/explain/reason_words.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/explain/own_units.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/model/distribution.h"

namespace kgp {
namespace {

std::string CellOf(const v1::Schema& schema, const SourceColumn& column, const Examples& examples,
                   size_t row) {
  if (examples.cells.empty()) return CellInUnits(schema, column, examples.rows, row);
  const auto read = std::ranges::find(examples.cells, column.name, &TableColumn::name);
  if (read == examples.cells.end()) return "";
  const double value = read->values[row];
  return LevelInUnits(schema.features(column.features.front()),
                      read->labels.empty()
                          ? Level{value}
                          : Level{.label = read->labels[static_cast<size_t>(value)]},
                      1e-6);
}

// It would print as no change.
bool IsNegligible(const v1::Column& target, double contribution) {
  return std::abs(contribution) <= (HasClasses(target) ? 0.005 : 0.001 * OwnDeviation(target));
}

std::string FactorOf(double log_odds) {
  const double factor = std::exp(std::abs(log_odds));
  return factor < 100 ? fmt::format("{:.3g}", factor) : ShortFigure(factor, factor / 10);
}

}  // namespace

std::string ContributionInWords(const v1::Column& target, double contribution) {
  if (IsNegligible(target, contribution)) return "changes next to nothing";
  if (HasClasses(target))
    return fmt::format("{} the odds by {}", contribution > 0 ? "multiplies" : "divides",
                       FactorOf(contribution));
  return (contribution > 0 ? "adds " : "takes off ") + RoundInUnits(target, std::abs(contribution));
}

std::vector<RowReasons> ReasonsFor(const Shapley& shapley, const v1::Schema& schema,
                                   const Examples& examples, std::span<const double> predictions,
                                   size_t threads) {
  const v1::Column& target = schema.target();
  const size_t each = ScoreCount(target);
  const std::vector<Contributions> all = shapley.Of(examples.rows, examples.exposures, threads);
  std::vector<RowReasons> rows(predictions.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    if (std::isnan(predictions[row])) continue;
    const Contributions& own =
        all[(row * each) + (each > 1 ? static_cast<size_t>(predictions[row]) : 0)];
    RowReasons& reasons = rows[row] = {own.base, own.standard_error};
    if (HasClasses(target)) reasons.label = LabelOf(target, each > 1 ? predictions[row] : 1);
    for (size_t place = 0; place < own.by_column.size(); ++place) {
      const SourceColumn& column = shapley.columns()[place];
      Reason& reason = reasons.columns.emplace_back(
          Reason{column.name, CellOf(schema, column, examples, row), own.by_column[place]});
      std::string effect = ContributionInWords(target, reason.contribution);
      if (const size_t odds = effect.find(" by "); HasClasses(target) && odds != std::string::npos)
        effect.insert(odds, " of " + reasons.label);
      reason.words = fmt::format("{} is {}, which {}", column.name, reason.cell, effect);
    }
  }
  return rows;
}

std::string BaseInWords(const v1::Column& target, const RowReasons& reasons) {
  if (!HasClasses(target)) return "A typical row gets " + RoundInUnits(target, reasons.base);
  return fmt::format("The rows' mean log odds give a {} chance of {}",
                     Percentage(Sigmoid(reasons.base)), Shortened(reasons.label, 30));
}

std::string RestInWords(const v1::Column& target, const RowReasons& reasons, size_t count) {
  const std::vector<Reason> all = reasons.Largest(SIZE_MAX);
  std::vector<std::string> parts;
  for (const double sign : {1.0, -1.0}) {
    size_t columns = 0;
    double sum = 0;
    for (const Reason& reason : std::span(all).subspan(std::min(count, all.size()))) {
      if (sign * reason.contribution < 0) continue;
      ++columns;
      sum += reason.contribution;
    }
    if (!IsNegligible(target, sum))
      parts.push_back(fmt::format(
          "{} {}", columns == 1 ? "one more" : fmt::format("a group of {} more", columns),
          ContributionInWords(target, sum)));
  }
  return parts.empty() ? "" : fmt::format("Of the other columns, {}", fmt::join(parts, ", and "));
}

std::string SamplingErrorInWords(const v1::Column& target, const RowReasons& reasons) {
  if (IsNegligible(target, reasons.standard_error)) return "";
  return "Each figure has a sampling error of up to " +
         (HasClasses(target)
              ? fmt::format("{:.0f}%", std::ceil(100 * std::expm1(reasons.standard_error)))
              : RoundInUnits(target, reasons.standard_error));
}

}  // namespace kgp
