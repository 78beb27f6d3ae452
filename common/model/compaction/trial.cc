#include "common/model/compaction/trial.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"
#include "common/model/cross_fits.h"
#include "common/selection/metrics.h"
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
  if (!HasClasses(target)) return std::pow(ScaledError(target, prediction.front(), actual), 2);
  return LogLoss(prediction[static_cast<size_t>(actual)]);
}

std::vector<double> LossesOf(const v1::Column& target, const Rows& rows,
                             std::span<const double> predictions) {
  const size_t each = predictions.size() / rows.count();
  std::vector<double> losses(rows.count());
  for (size_t row = 0; row < losses.size(); ++row)
    losses[row] = LossAt(target, predictions.subspan(row * each, each), rows.targets()[row]);
  return losses;
}

}  // namespace

absl::StatusOr<CompactionTrial> TryCompaction(const Predictor& predictor, const v1::Schema& schema,
                                              const Rows& training, const OutOfSample& sample,
                                              const Student& student) {
  const v1::Column& target = schema.target();
  const size_t each = std::max(1, target.classes_size());
  const std::vector<std::vector<uint32_t>> folds = TrialFolds(training, sample);
  const size_t limit = std::min(
      RowsWithin(predictor, kWorkForTrial / static_cast<double>(folds.size())), kMostTrialRows);
  const auto means_of = [&](const Student& own, const Rows& rows) {
    return MeansOf(own, predictor.ranks().Apply(predictor.WithoutUnused(rows)));
  };
  CompactionTrial trial{{.kind = sample.kind, .is_by_group = sample.is_by_group}};
  std::vector<double> kept;
  Random random(2, Purpose::kPrototypes);
  for (const std::vector<uint32_t>& fold : folds) {
    const std::vector<uint32_t> rows = Gather(sample.rows, fold);
    const std::vector<uint32_t> others = RowsApartFrom(training, rows, limit, random);
    trial.fitted_rows = others.size();
    KGP_ASSIGN_OR_RETURN(const Predictor teacher, predictor.FittedTo({.partitions = {others}}));
    const size_t prototypes = student.prototypes.count() * others.size() / training.count();
    KGP_ASSIGN_OR_RETURN(const Student other, Distil(teacher, schema, training, others,
                                                     std::max<size_t>(prototypes, 1)));
    const Rows queries = Gather(training, rows);
    const std::vector<double> taught =
        teacher.fitted().Predict(teacher.Prepared(queries), {}).means;
    const std::vector<double> learned = means_of(other, queries);
    for (size_t query = 0; query < fold.size(); ++query) {
      const auto own = std::span(sample.predictions).subspan(fold[query] * each, each);
      kept.insert(kept.end(), own.begin(), own.end());
      std::ranges::copy(Moved(predictor, own, std::span(taught).subspan(query * each, each),
                              std::span(learned).subspan(query * each, each)),
                        std::back_inserter(trial.sample.predictions));
      trial.sample.rows.push_back(rows[query]);
    }
  }

  const Rows rows = Gather(training, trial.sample.rows);
  const auto error_of = [&](const std::vector<double>& predictions) {
    return DescribeColumn("", LossesOf(target, rows, predictions), rows.weights()).mean();
  };
  std::vector<double> seen = means_of(student, rows);
  if (!HasClasses(target)) {
    for (double& value : seen) value = PredictionFor(target, predictor.summary(), value);
  }
  if (error_of(seen) > error_of(trial.sample.predictions))
    trial.sample.predictions = std::move(seen);
  trial.full_error = error_of(kept);
  trial.compact_error = error_of(trial.sample.predictions);
  std::vector<double> rises = LossesOf(target, rows, trial.sample.predictions);
  std::ranges::transform(rises, LossesOf(target, rows, kept), rises.begin(), std::minus());
  trial.standard_error = DescribeColumn("", rises, rows.weights()).deviation() /
                         std::sqrt(static_cast<double>(rises.size()));
  return trial;
}

}  // namespace kgp
