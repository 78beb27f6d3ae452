// How Classification splits its rows.
#include <algorithm>

#include "common/data/classes.h"
#include "common/data/duplicates.h"
#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/estimators/plain_grids.h"
#include "common/selection/backtest.h"
#include "common/selection/classification.h"
#include "common/selection/splitting.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

constexpr size_t kBaselineSelectionRows = 1000;
static_assert(kSelectionRows <= kMaxClassifiedRows && kSampleRows <= kMaxClassifiedRows);

class Stratifier {
 public:
  Stratifier(const v1::RunSpec& spec, const Rows& training) : spec_(spec), training_(training) {}

  RowNumbers Some(const RowNumbers& rows, size_t limit) const {
    Random random(spec_.seed(), Purpose::kFittedRows);
    return Gather(rows, StratifiedSample(TargetsOf(training_, rows), limit, random));
  }

  absl::StatusOr<Validation> InFolds(const RowNumbers& all, size_t limit) const {
    const RowNumbers rows = Some(all, limit);
    KGP_RETURN_IF_ERROR(CheckGroups(training_, rows));
    Random random(spec_.seed(), Purpose::kBaselineRows);
    if (!training_.groups().empty())
      return ValidationOf(FoldsOf(spec_, training_, rows, rows.size(), kSelectionFolds, random));
    const FoldedSample sample =
        StratifiedFolds(TargetsOf(training_, rows), kSelectionFolds, random);
    return ValidationOf({Gather(rows, sample.rows), sample.folds});
  }

  // Classifies the held-out rows from at most `limit` of the kept ones.
  Validation HoldingOut(const Split& split, size_t limit) const {
    RowNumbers rows = Some(split.kept, limit);
    const size_t first = rows.size();
    std::ranges::copy(Some(split.held_out, kSampleRows), std::back_inserter(rows));
    return ValidationOf({rows, {{{first, rows.size()}}}});
  }

 private:
  static Validation ValidationOf(const FoldedSample& sample) {
    const RowNumbers predicted = Gather(sample.rows, RowsOf(sample.folds));
    Validation validation{predicted, {{sample.rows, sample.folds}}};
    std::ranges::sort(validation.rows);
    for (const uint32_t row : predicted)
      validation.parts.front().places.push_back(static_cast<uint32_t>(
          std::ranges::lower_bound(validation.rows, row) - validation.rows.begin()));
    return validation;
  }

  const v1::RunSpec& spec_;
  const Rows& training_;
};

RowNumbers AllBut(const RowNumbers& rows, const RowNumbers& some) {
  RowNumbers rest;
  std::ranges::set_difference(rows, some, std::back_inserter(rest));
  return rest;
}

std::vector<Split> SplitsOf(const Validation& assessment, const RowNumbers& unscored) {
  if (!unscored.empty()) return {{unscored, assessment.rows}};
  const ValidationPart& part = assessment.parts.front();
  std::vector<Split> splits;
  splits.reserve(part.folds.size());
  for (const Fold& fold : part.folds) splits.push_back(SplitAt({part.rows}, fold));
  return splits;
}

}  // namespace

absl::StatusOr<DataPlan> Classification::Plan() const {
  KGP_RETURN_IF_ERROR(CheckClassNumbers(training(), classes()));
  const size_t exact_rows = ExactRows(spec(), training().features());
  const Stratifier stratifier(spec(), training());
  const RowNumbers all = IndicesIn({0, training().count()});
  DataPlan plan{.distinct = RowsToValidateClassesOn(training())};
  plan.searched = plan.distinct;
  GridBaseline& baseline = plan.baseline.emplace<GridBaseline>();

  // What may predict the assessment's rows, if those are held out and not in folds.
  RowNumbers unscored;
  // Five folds cost three fits, so a large table holds out one instead.
  if (plan.distinct.size() <= kSelectionRows) {
    KGP_ASSIGN_OR_RETURN(
        plan.assessment,
        stratifier.InFolds(plan.distinct,
                           HasLinearFit(spec())
                               ? RowsThatFit(kMaxShardBytes, 2 * training().features())
                               : exact_rows));
    baseline.assessment = plan.assessment;
  } else {
    const double fraction =
        std::min(0.2, double{kSampleRows} / static_cast<double>(plan.distinct.size()));
    KGP_ASSIGN_OR_RETURN(const Split split,
                         HoldOut(spec(), training(), plan.distinct, fraction, true));
    plan.assessment = stratifier.HoldingOut(split, exact_rows);
    unscored =
        training().groups().empty() ? AllBut(plan.distinct, plan.assessment.rows) : split.kept;
    baseline.assessment = stratifier.HoldingOut(split, kSelectionRows);
  }

  const double for_effects = FractionKeptFromEffects(schema(), plan.distinct.size());
  if (SearchesKernels(spec()) || for_effects > 0) {
    const double fraction = SearchesKernels(spec()) ? spec().tuning().held_out() : for_effects;
    KGP_ASSIGN_OR_RETURN(const Split split,
                         HoldOut(spec(), training(), plan.distinct, fraction, true));
    plan.searched = split.kept;
    KGP_RETURN_IF_ERROR(CheckGroups(training(), plan.searched));
    plan.assessment = stratifier.HoldingOut(split, exact_rows);
    unscored =
        training().groups().empty() ? AllBut(plan.distinct, plan.assessment.rows) : split.kept;
    baseline.assessment = stratifier.HoldingOut(split, kSelectionRows);
    if (SearchesKernels(spec())) plan.error_kind = v1::ERROR_KIND_HELD_OUT;
  } else if (FitsPlainKernel(spec()) && PlainGrid(spec(), training()).size() > 1) {
    KGP_ASSIGN_OR_RETURN(plan.selection, stratifier.InFolds(plan.searched, kSampleRows));
    plan.error_kind = v1::ERROR_KIND_VALIDATION;
  }
  plan.assessment_splits = SplitsOf(plan.assessment, unscored);
  plan.backtests = PlanBacktests(spec(), schema(), training(), plan.distinct);
  PlanRanks(schema(), training(), plan);
  if (SearchesKernels(spec())) plan.folds = SearchFolds(spec(), schema(), training(), plan);
  if (SearchesKernels(spec()) || spec().retune())
    plan.final_sample = FinalSample(spec(), schema(), training(), plan);
  plan.partitioning.partitions = {stratifier.Some(all, exact_rows)};

  baseline.grid = BaselineGrid(plan.searched_ranks->AsNumbers(training()));
  KGP_ASSIGN_OR_RETURN(baseline.selection,
                       stratifier.InFolds(plan.searched, kBaselineSelectionRows));
  baseline.fitted = stratifier.Some(all, std::min(exact_rows, kSelectionRows));
  for (Validation* validation :
       {&plan.selection, &plan.assessment, &baseline.selection, &baseline.assessment})
    validation->ranks = plan.searched_ranks;
  return plan;
}

}  // namespace kgp
