#include "common/model/compaction/trial.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"
#include "common/model/compaction/distillation.h"
#include "common/model/cross_fits.h"
#include "common/selection/retransformation.h"

namespace kgp {
namespace {

constexpr size_t kTrialFolds = 5;
constexpr size_t kEnoughTrialRows = 800;
// Some ten seconds for all folds.
constexpr double kWorkForTrial = 6e11;
constexpr size_t kMostTrialRows = 8000;

// Places in the sample. Each fold has whole groups, and at most about a fifth of the table.
std::vector<std::vector<uint32_t>> TrialFolds(const Rows& training, const OutOfSample& sample) {
  const size_t count = std::clamp<size_t>(
      (kTrialFolds * sample.rows.size() + (training.count() / 2)) / training.count(), 1,
      kTrialFolds);
  std::vector<std::vector<uint32_t>> folds(count);
  for (uint32_t place = 0; place < sample.rows.size(); ++place) {
    const uint32_t row = sample.rows[place];
    folds[(training.groups().empty() ? place : training.groups()[row]) % count].push_back(place);
  }
  std::erase_if(folds, [](const std::vector<uint32_t>& fold) { return fold.empty(); });
  size_t rows = 0;
  std::erase_if(folds, [&rows](const std::vector<uint32_t>& fold) {
    return std::exchange(rows, rows + fold.size()) >= kEnoughTrialRows;
  });
  return folds;
}

// At most `limit` of the rows that are in none of these rows' groups, in rising order.
std::vector<uint32_t> RowsApartFrom(const Rows& training, const std::vector<uint32_t>& rows,
                                    size_t limit, Random& random) {
  const auto key_of = [&](uint32_t row) {
    return training.groups().empty() ? row : training.groups()[row];
  };
  std::set<uint32_t> barred;
  for (const uint32_t row : rows) barred.insert(key_of(row));
  std::vector<uint32_t> others = IndicesIn({0, training.count()});
  std::erase_if(others, [&](uint32_t row) { return barred.contains(key_of(row)); });
  return Gather(others, SampleRows(others.size(), limit, random));
}

// A number moves by the gap between the two fits, and probabilities by their ratio.
std::vector<double> Moved(const Predictor& predictor, std::span<const double> kept,
                          std::span<const double> taught, std::span<const double> learned) {
  std::vector<double> moved(kept.begin(), kept.end());
  if (!std::isfinite(taught.front() - learned.front())) return moved;
  const v1::Column& target = predictor.target();
  if (!HasClasses(target)) {
    return {Confined(target, kept.front() +
                                 PredictionFor(target, predictor.summary(), learned.front()) -
                                 PredictionFor(target, predictor.summary(), taught.front()))};
  }
  for (size_t each = 0; each < moved.size(); ++each) moved[each] *= learned[each] / taught[each];
  const double total = std::accumulate(moved.begin(), moved.end(), 0.0);
  for (double& probability : moved) probability /= total;
  return moved;
}

double LossAt(const v1::Column& target, std::span<const double> prediction, double actual) {
  constexpr double kLeastProbability = 1e-15;
  if (!HasClasses(target)) return std::pow(ScaledError(target, prediction.front(), actual), 2);
  return -std::log(std::fmax(prediction[static_cast<size_t>(actual)], kLeastProbability));
}

}  // namespace

absl::StatusOr<CompactionTrial> TryCompaction(const Predictor& predictor, const v1::Schema& schema,
                                              const Rows& training, const OutOfSample& sample,
                                              size_t prototypes) {
  const size_t each = std::max(1, schema.target().classes_size());
  const std::vector<std::vector<uint32_t>> folds = TrialFolds(training, sample);
  const size_t limit = std::min(
      RowsWithin(predictor, kWorkForTrial / static_cast<double>(folds.size())), kMostTrialRows);
  CompactionTrial trial{{.kind = sample.kind, .is_by_group = sample.is_by_group}};
  std::vector<double> losses;
  std::vector<double> rises;
  Random random(2, Purpose::kPrototypes);
  for (const std::vector<uint32_t>& fold : folds) {
    const std::vector<uint32_t> rows = Gather(sample.rows, fold);
    const std::vector<uint32_t> others = RowsApartFrom(training, rows, limit, random);
    trial.fitted_rows = others.size();
    KGP_ASSIGN_OR_RETURN(const Predictor teacher, predictor.FittedTo({.partitions = {others}}));
    KGP_ASSIGN_OR_RETURN(const Student student,
                         Distil(teacher, schema, training, others,
                                1 + (prototypes * others.size() / training.count())));
    const Rows queries = teacher.WithoutUnused(Gather(training, rows));
    const std::vector<double> taught =
        teacher.fitted().Predict(teacher.Prepared(queries), {}).means;
    const std::vector<double> learned = MeansOf(student, teacher.ranks().Apply(queries));
    for (size_t query = 0; query < fold.size(); ++query) {
      const auto kept = std::span(sample.predictions).subspan(fold[query] * each, each);
      const std::vector<double> moved =
          Moved(predictor, kept, std::span(taught).subspan(query * each, each),
                std::span(learned).subspan(query * each, each));
      trial.sample.rows.push_back(rows[query]);
      trial.sample.predictions.insert(trial.sample.predictions.end(), moved.begin(), moved.end());
      losses.push_back(LossAt(schema.target(), kept, queries.targets()[query]));
      rises.push_back(LossAt(schema.target(), moved, queries.targets()[query]) - losses.back());
    }
  }
  const std::vector<double> weights = Gather(training.weights(), trial.sample.rows);
  const v1::Column rise = DescribeColumn("", rises, weights);
  trial.full_error = DescribeColumn("", losses, weights).mean();
  trial.compact_error = trial.full_error + rise.mean();
  trial.standard_error = rise.deviation() / std::sqrt(static_cast<double>(rises.size()));
  return trial;
}

}  // namespace kgp
