#include "common/model/explanation/importance.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "common/base/random.h"
#include "common/model/cross_fits.h"
#include "common/model/explanation/scores.h"

namespace kgp {
namespace {

// Fewer of a larger table, so that predicting them once for each feature takes a second or so.
size_t ProbeCount(const Predictor& predictor) {
  constexpr size_t kWork = 1'000'000'000;
  constexpr size_t kFewestProbes = 32;
  constexpr size_t kMostProbes = 1000;
  const size_t features = predictor.training().features();
  const size_t each = predictor.partitioning().partitions.front().size() * features * features;
  return std::clamp(kWork / each, kFewestProbes, kMostProbes);
}

std::vector<std::pair<Predictor, Rows>> ProbedFits(const Predictor& predictor) {
  // Ten such fits take a second or two.
  constexpr double kMostWork = 1e10;
  const size_t count = ProbeCount(predictor);
  std::vector<std::pair<Predictor, Rows>> fits;
  if (!predictor.is_compact() && FitWorkOf(predictor, predictor.training().count()) <= kMostWork) {
    for (CrossFit& fit : CrossFitsOf(predictor, count))
      fits.emplace_back(std::move(fit.predictor), Gather(predictor.training(), fit.rows));
  }
  if (fits.empty()) fits.emplace_back(predictor, ProbesOf(predictor, count));
  return fits;
}

}  // namespace

std::vector<Importance> ImportancesOf(const Predictor& predictor, const v1::Schema& schema) {
  const std::vector<SourceColumn> columns = SourceColumns(schema);
  std::vector<std::vector<double>> changes(columns.size());
  Random random(1, Purpose::kExplainedRows);
  for (const auto& [fit, probes] : ProbedFits(predictor)) {
    const std::vector<double> before = OutputsOf(fit, probes);
    const Rows donors =
        Gather(predictor.typical(), random.Sample(probes.count(), predictor.typical().count()));
    for (size_t place = 0; place < columns.size(); ++place) {
      if (!IsUsed(columns[place], predictor)) continue;
      Rows changed = probes;
      TakeColumn(columns[place], donors, changed);
      const std::vector<double> after = OutputsOf(fit, changed);
      for (size_t output = 0; output < after.size(); ++output)
        changes[place].push_back(std::abs(after[output] - before[output]));
    }
  }
  // What one class loses, others gain.
  const double factor = std::max(1.0, schema.target().classes_size() / 2.0);
  std::vector<Importance> importances;
  double total = 0;
  for (size_t place = 0; place < columns.size(); ++place) {
    importances.push_back({columns[place], factor * std::fmax(FiniteMean(changes[place]), 0)});
    total += importances.back().change;
  }
  for (Importance& importance : importances)
    importance.share = total > 0 ? importance.change / total : 0;
  std::ranges::stable_sort(importances, std::greater(), &Importance::change);
  return importances;
}

}  // namespace kgp
