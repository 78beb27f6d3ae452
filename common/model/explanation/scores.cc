#include "common/model/explanation/scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "common/data/schema.h"

namespace kgp {

size_t ScoreCount(const v1::Column& target) {
  return target.classes_size() > 2 ? target.classes().size() : 1;
}

std::vector<double> ScoresOf(const Predictor& predictor, const Rows& rows, Succession succession) {
  Predictions predictions = predictor.Predict(rows, succession);
  const size_t classes = predictor.target().classes().size();
  if (classes == 0) return std::move(predictions.values);
  std::vector<double> scores;
  for (size_t row = 0; row < rows.count(); ++row) {
    const auto own = std::span(predictions.probabilities).subspan(row * classes, classes);
    for (size_t each = classes == 2 ? 1 : 0; each < classes; ++each) {
      // One less the probability would lose the digits of a sure class.
      const auto before = own.first(each);
      const auto after = own.subspan(each + 1);
      const double rest = std::accumulate(before.begin(), before.end(), 0.0) +
                          std::accumulate(after.begin(), after.end(), 0.0);
      scores.push_back(std::log(own[each] / rest));
    }
  }
  return scores;
}

std::vector<double> OutputsOf(const Predictor& predictor, const Rows& rows, Succession succession) {
  Predictions predictions = predictor.Predict(rows, succession);
  return std::move(predictions.probabilities.empty() ? predictions.values
                                                     : predictions.probabilities);
}

bool IsUsed(const SourceColumn& column, const Predictor& predictor) {
  return std::ranges::any_of(column.features,
                             [&](int feature) { return predictor.used_features()[feature]; });
}

std::vector<SourceColumn> UsedColumns(const Predictor& predictor, const v1::Schema& schema) {
  std::vector<SourceColumn> columns = SourceColumns(schema);
  std::erase_if(columns, [&](const SourceColumn& column) { return !IsUsed(column, predictor); });
  return columns;
}

Rows ProbesOf(const Predictor& predictor, size_t count) {
  return Slice(predictor.typical(), {0, std::min(count, predictor.typical().count())});
}

void TakeColumn(const SourceColumn& column, const Rows& donors, Rows& rows) {
  for (const int feature : column.features)
    std::ranges::copy(donors.column(feature), rows.column(feature).begin());
}

double FiniteMean(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return values.empty() ? NAN : DescribeColumn("", values).mean();
}

}  // namespace kgp
