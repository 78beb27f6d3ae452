#include "common/selection/splitting.h"

#include <algorithm>

#include "common/data/classes.h"
#include "common/data/duplicates.h"
#include "common/data/label_effects.h"
#include "common/data/limits.h"
#include "common/data/schema.h"
#include "common/data/shard.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

// At most `limit` of the rows, with any classes in proportion.
RowNumbers SampleOf(const v1::Schema& schema, const Rows& training, const RowNumbers& rows,
                    size_t limit, Random& random) {
  return Gather(rows, HasClasses(schema.target())
                          ? StratifiedSample(TargetsOf(training, rows), limit, random)
                          : SampleRows(rows.size(), limit, random));
}

// A rare class shows the kernel's shape only if each block has some of its rows. The likelihood's
// level takes up the change in the class priors.
RowNumbers RowsToTuneOn(const v1::Schema& schema, const Rows& training, const RowNumbers& rows,
                        size_t block_rows, Random& random) {
  // No tuning draws more.
  constexpr size_t kMostRows = 100'000;
  constexpr size_t kRowsPerRareRow = 6;
  const size_t limit = std::min(kMostRows, RowsThatFit(kMaxShardBytes, 2 * training.features()));
  if (!HasClasses(schema.target())) return SampleOf(schema, training, rows, limit, random);
  const std::vector<double> targets = TargetsOf(training, rows);
  const size_t rare =
      rows.size() - std::ranges::max(RowsByClass(targets), {}, &RowNumbers::size).size();
  return Gather(
      rows, EvenSample(targets, std::min(limit, std::max(2 * block_rows, kRowsPerRareRow * rare)),
                       random));
}

// Up to a quarter more rows than a block has are tuned on whole, which is more exact.
TuningSample SampleToTuneOn(RowNumbers rows, size_t block_rows,
                            std::shared_ptr<const Ranks> ranks) {
  const bool is_whole = rows.size() <= std::min<size_t>(block_rows * 5 / 4, kMaxTuningRows);
  const size_t each = is_whole ? rows.size() : block_rows;
  return {std::move(rows), each, std::move(ranks)};
}

// Leaving out one row at a time comes nearest to the final fit, but would break up a group.
Validation ValidationOf(const v1::Schema& schema, const Rows& training, const Split& split,
                        size_t limit, std::shared_ptr<const Ranks> ranks, Random& random) {
  RowNumbers judged = SampleOf(schema, training, split.held_out, limit / 2, random);
  // A sorted table must not give a part of the fold one class.
  judged = Gather(judged, random.Sample(judged.size(), judged.size()));
  RowNumbers rows = SampleOf(schema, training, split.kept, limit - judged.size(), random);
  const Fold fold{.rows = {rows.size(), rows.size() + judged.size()},
                  .is_row_by_row = training.groups().empty()};
  rows.insert(rows.end(), judged.begin(), judged.end());
  return {judged, {{rows, {fold}, IndicesIn({0, judged.size()})}}, std::move(ranks)};
}

}  // namespace

absl::StatusOr<Split> HoldOut(const v1::RunSpec& spec, const Rows& training,
                              const std::vector<uint32_t>& rows, double fraction,
                              bool is_stratified) {
  Random random(spec.seed(), Purpose::kValidationRows);
  const std::vector<uint32_t> groups = Gather(training.groups(), rows);
  const Split split = is_stratified && groups.empty()
                          ? StratifiedSplit(TargetsOf(training, rows), fraction, random)
                          : SplitRows(rows.size(), fraction, random, {groups, IsInTime(spec)});
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput(
        "too few rows: {} {}to search on after {} are held out, and kgp needs at least {}",
        split.kept.size(), rows.size() < training.count() ? "distinct ones " : "",
        groups.empty() ? "some" : "whole groups or times", kMinTrainingRows);
  }
  if (fraction > 0 && split.held_out.empty())
    return BadInput("too few rows: no class has two different ones, so none can be held out");
  return Split{Gather(rows, split.kept), Gather(rows, split.held_out)};
}

absl::Status CheckGroups(const Rows& training, const std::vector<uint32_t>& searched) {
  const std::vector<uint32_t> groups = Gather(training.groups(), searched);
  if (groups.empty() || std::ranges::min(groups) != std::ranges::max(groups))
    return absl::OkStatus();
  return BadInput(
      "too few groups or times: one is left to search on, and kgp needs two to "
      "cross-validate. Leave out --group and --time, or name a finer column");
}

FoldedSample FoldsOf(const v1::RunSpec& spec, const Rows& training, const RowNumbers& rows,
                     size_t limit, size_t folds, Random& random) {
  const std::vector<uint32_t> groups = Gather(training.groups(), rows);
  FoldedSample sample = SampleFolds(rows.size(), limit, folds, random, {groups, IsInTime(spec)});
  sample.rows = Gather(rows, sample.rows);
  return sample;
}

double FractionKeptFromEffects(const v1::Schema& schema, size_t rows) {
  if (rows < kFewestRowsForEffect) return 0;
  const auto has_codes = [](const v1::Column& feature) { return CodeCount(feature) > 0; };
  return std::ranges::any_of(schema.features(), has_codes)
             ? std::min(1.0 / 3, double{kSampleRows} / static_cast<double>(rows))
             : 0;
}

void PlanRanks(const v1::Schema& schema, const Rows& training, DataPlan& plan) {
  plan.ranks = std::make_shared<Ranks>(training, schema);
  plan.searched_ranks =
      std::make_shared<Ranks>(plan.ranks->WithEffectsOf(Gather(training, plan.searched), schema));
}

TuningSample FinalSample(const v1::RunSpec& spec, const v1::Schema& schema, const Rows& training,
                         const DataPlan& plan) {
  constexpr size_t kBlockRows = 800;
  const size_t block_rows =
      spec.has_tuning() ? std::min(2 * spec.tuning().rows(), kMaxTuningRows) : kBlockRows;
  Random random(spec.seed(), Purpose::kTuningRows);
  // A duplicate would predict its original, and so drive every length scale to zero.
  const RowNumbers distinct =
      HasClasses(schema.target()) || SearchesKernels(spec) ? plan.distinct : DistinctRows(training);
  return SampleToTuneOn(RowsToTuneOn(schema, training, distinct, block_rows, random), block_rows,
                        plan.ranks);
}

std::vector<SearchFold> SearchFolds(const v1::RunSpec& spec, const v1::Schema& schema,
                                    const Rows& training, const DataPlan& plan) {
  constexpr size_t kFolds = 3;
  const bool has_classes = HasClasses(schema.target());
  const size_t block_rows = spec.tuning().rows();
  // A classifier costs several factorisations.
  const size_t selection_rows = std::min({(has_classes ? 5 : 6) * block_rows, kSelectionRows,
                                          RowsThatFit(kMaxShardBytes, 2 * training.features())});
  // A class tells little, so the detail that many rows allow shows only in large blocks.
  const bool needs_detail = has_classes && plan.searched.size() > 5 * block_rows;
  const size_t rough_rows = needs_detail ? block_rows : ((5 * block_rows) + 7) / 8;
  const size_t fitness_rows = std::min(selection_rows, (needs_detail ? 3 : 4) * rough_rows);

  Random random(spec.seed(), Purpose::kTuningRows);
  FoldedSample sample;
  if (has_classes && training.groups().empty()) {
    sample = StratifiedFolds(TargetsOf(training, plan.searched), kFolds, random);
    sample.rows = Gather(plan.searched, sample.rows);
  } else {
    // In time, the earliest rows are in no fold.
    sample = FoldsOf(spec, training, plan.searched, plan.searched.size(),
                     kFolds + (IsInTime(spec) ? 1 : 0), random);
  }
  std::vector<SearchFold> folds;
  for (const Fold& fold : sample.folds) {
    const Split split = SplitAt(sample, fold);
    const auto ranks = std::make_shared<const Ranks>(
        plan.ranks->WithEffectsOf(Gather(training, split.kept), schema));
    SearchFold& own = folds.emplace_back();
    own.sample = SampleToTuneOn(RowsToTuneOn(schema, training, split.kept, block_rows, random),
                                block_rows, ranks);
    own.rough_sample = SampleToTuneOn(own.sample.rows, rough_rows, ranks);
    own.fitness = ValidationOf(schema, training, split, fitness_rows, ranks, random);
    own.selection = ValidationOf(schema, training, split, selection_rows, ranks, random);
  }
  return folds;
}

}  // namespace kgp
