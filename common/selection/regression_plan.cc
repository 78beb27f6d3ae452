// How Regression splits its rows.
#include <algorithm>

#include "common/data/duplicates.h"
#include "common/data/limits.h"
#include "common/selection/backtest.h"
#include "common/selection/regression.h"
#include "common/selection/splitting.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

// At most `limit` of the numbers, in their order.
RowNumbers SomeOf(const RowNumbers& numbers, size_t limit, Random random) {
  return Gather(numbers, SampleRows(numbers.size(), limit, random));
}

// Which rows the search sees, which are scored at the end, and which predict those.
struct Roles {
  RowNumbers searched;
  RowNumbers scored;
  RowNumbers pool;
  // The scored rows are in the pool, and each is predicted from the others.
  bool is_in_pool = false;
  v1::ErrorKind error_kind = v1::ERROR_KIND_TRAINING;
  // Of the searched rows, if they have groups and some are predicted from the others.
  FoldedSample tenths;
  // If the scored rows are among those: each tenth's, and the rows that predict them.
  std::vector<Split> splits;
};

// One large tenth is enough, and each costs a fit.
void ScoreByTenths(Random random, Roles& roles) {
  RowNumbers rows;
  for (const Fold& fold : roles.tenths.folds) {
    if (rows.size() >= kSampleRows) break;
    const Split& split = roles.splits.emplace_back(SplitAt(roles.tenths, fold));
    rows.insert(rows.end(), split.held_out.begin(), split.held_out.end());
  }
  std::ranges::sort(rows);
  roles.scored = SomeOf(rows, kSampleRows, random);
  for (Split& split : roles.splits)
    std::erase_if(split.held_out, [&roles](uint32_t row) {
      return !std::ranges::binary_search(roles.scored, row);
    });
}

// A search for kernels takes distinct rows only, so a held-out row has no duplicate among the
// searched ones. A duplicate would also teach the tuning that the target has no noise.
absl::StatusOr<Roles> AssignRoles(const v1::RunSpec& spec, const v1::Schema& schema,
                                  const Rows& training, const RowNumbers& rows) {
  const bool searches = SearchesKernels(spec);
  const double for_effects = FractionKeptFromEffects(schema, rows.size());
  const bool is_honest = searches || for_effects > 0;
  const double fraction =
      searches ? spec.tuning().held_out() : std::max(for_effects, spec.validation());
  KGP_ASSIGN_OR_RETURN(const Split split, HoldOut(spec, training, rows, fraction, false));
  KGP_RETURN_IF_ERROR(CheckGroups(training, split.kept));
  const Random scoring(spec.seed(), Purpose::kScoredRows);
  Roles roles{rows, SomeOf(rows, kSampleRows, scoring), rows, true};
  if (!split.held_out.empty()) {
    // Leaving out one row at a time comes nearest to the final fit, but would break up a group.
    const bool is_in_pool = is_honest && training.groups().empty();
    roles = {split.kept, SomeOf(split.held_out, kSampleRows, scoring),
             is_in_pool ? rows : split.kept, is_in_pool,
             searches ? v1::ERROR_KIND_HELD_OUT : v1::ERROR_KIND_VALIDATION};
    if (is_honest && !searches) roles.error_kind = v1::ERROR_KIND_TRAINING;
  }
  // A direct program reads no other row.
  if (training.groups().empty() || is_honest || spec.predictor() == "direct") return roles;
  Random random = scoring;
  const RowNumbers groups = Gather(training.groups(), roles.searched);
  roles.tenths = Tenths(groups.size(), random, {groups, IsInTime(spec)});
  if (split.held_out.empty()) ScoreByTenths(scoring, roles);
  return roles;
}

FoldedSample WidthFolds(const v1::RunSpec& spec, const Rows& training, const Roles& roles,
                        size_t limit) {
  constexpr size_t kWidthFolds = 10;
  Random random(spec.seed(), Purpose::kBaselineRows);
  return FoldsOf(spec, training, roles.searched, limit, kWidthFolds, random);
}

MeasurePlan PlanMeasures(const v1::RunSpec& spec, const Rows& training, const Roles& roles) {
  MeasurePlan plan{roles.pool, roles.is_in_pool, std::vector<uint32_t>(roles.tenths.rows.size())};
  // A tenth is numbered by where it begins, so the numbers rise with time.
  for (const Fold& fold : roles.tenths.folds) {
    for (const uint32_t row : Gather(roles.tenths.rows, IndicesIn(fold.rows))) {
      plan.tenths[row] = static_cast<uint32_t>(fold.rows.begin);
      plan.query_rows.push_back(row);
    }
  }
  std::ranges::sort(plan.query_rows);
  if (FitsWidth(spec)) plan.width_folds = WidthFolds(spec, training, roles, kWidthSearchRows);
  return plan;
}

// Has each held-out row predicted from the kept rows in its partition. With `is_in_pool`, it is
// among those, and only the row itself is left out.
void AddParts(const Rows& training, size_t exact_rows, const Split& split, bool is_in_pool,
              Validation& validation) {
  const Partitioning partitioning = MakePartitioning(Gather(training, split.kept), exact_rows);
  const std::vector<RowNumbers> routed = Route(partitioning.cuts, Gather(training, split.held_out));
  for (size_t partition = 0; partition < routed.size(); ++partition) {
    if (routed[partition].empty()) continue;
    const RowNumbers queries = Gather(split.held_out, routed[partition]);
    ValidationPart& part = validation.parts.emplace_back();
    part.rows = Gather(split.kept, partitioning.partitions[partition]);
    std::erase_if(part.rows,
                  [&](uint32_t row) { return std::ranges::binary_search(queries, row); });
    part.folds = {{.rows = {part.rows.size(), part.rows.size() + queries.size()},
                   .is_row_by_row = is_in_pool}};
    for (const uint32_t row : queries) {
      part.rows.push_back(row);
      part.places.push_back(static_cast<uint32_t>(std::ranges::lower_bound(validation.rows, row) -
                                                  validation.rows.begin()));
    }
  }
}

// A solve across tasks cannot leave out one row at a time. So it leaves out a fold of the scored
// rows at a time, and that is at most an eighth of its rows.
std::vector<Split> AssessmentSplits(const Roles& roles) {
  if (!roles.splits.empty()) return roles.splits;
  const size_t folds =
      roles.is_in_pool ? (((8 * roles.scored.size()) - 1) / roles.pool.size()) + 1 : 1;
  std::vector<Split> splits(std::min(folds, roles.scored.size()));
  for (size_t place = 0; place < roles.scored.size(); ++place)
    splits[place % splits.size()].held_out.push_back(roles.scored[place]);
  for (Split& split : splits)
    std::ranges::set_difference(roles.pool, split.held_out, std::back_inserter(split.kept));
  return splits;
}

// Leave-one-out, unless that would break up groups.
Validation SelectionOn(const v1::RunSpec& spec, const Rows& training, const RowNumbers& rows,
                       size_t limit, Random& random) {
  FoldedSample sample = FoldsOf(spec, training, rows, limit, kSelectionFolds, random);
  if (training.groups().empty()) sample.folds = {LeaveOneOut({0, sample.rows.size()})};
  const RowNumbers predicted = Gather(sample.rows, RowsOf(sample.folds));
  return {predicted, {{sample.rows, sample.folds, IndicesIn({0, predicted.size()})}}};
}

}  // namespace

absl::StatusOr<DataPlan> Regression::Plan() const {
  const RowNumbers distinct =
      SearchesKernels(spec()) ? DistinctRows(training()) : IndicesIn({0, training().count()});
  KGP_ASSIGN_OR_RETURN(const Roles roles, AssignRoles(spec(), schema(), training(), distinct));
  DataPlan plan{.distinct = distinct,
                .searched = roles.searched,
                .assessment = {roles.scored},
                .error_kind = roles.error_kind,
                .measures = PlanMeasures(spec(), training(), roles),
                .baseline = EuclideanBaseline{WidthFolds(spec(), training(), roles, kSampleRows)}};
  if (!EndsInPredictor(spec())) return plan;

  const size_t exact_rows = ExactRows(spec(), training().features());
  PlanRanks(schema(), training(), plan);
  plan.assessment.ranks = plan.searched_ranks;
  plan.assessment_splits = AssessmentSplits(roles);
  plan.backtests = PlanBacktests(spec(), schema(), training(), distinct);
  if (training().count() <= exact_rows || !HasLinearFit(spec())) {
    plan.partitioning = MakePartitioning(training(), exact_rows);
    if (roles.splits.empty())
      AddParts(training(), exact_rows, {roles.pool, roles.scored}, roles.is_in_pool,
               plan.assessment);
    for (const Split& split : roles.splits)
      AddParts(training(), exact_rows, split, false, plan.assessment);
  }
  if (SearchesKernels(spec())) plan.folds = SearchFolds(spec(), schema(), training(), plan);
  if (SearchesKernels(spec()) || FitsMatrix(spec()) || spec().retune())
    plan.final_sample = FinalSample(spec(), schema(), training(), plan);
  if (FitsPlainKernel(spec())) {
    Random random(spec().seed(), Purpose::kTuningRows);
    plan.selection = SelectionOn(spec(), training(), DistinctRows(training()), kSampleRows, random);
    plan.selection.ranks = plan.ranks;
  }
  return plan;
}

}  // namespace kgp
