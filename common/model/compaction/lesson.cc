#include "common/model/compaction/lesson.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/estimators/registry.h"
#include "common/estimators/svm/calibration.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/expr/trees.h"
#include "common/kernel/expansion.h"
#include "common/model/explanation/importance.h"
#include "common/model/explanation/scores.h"
#include "common/model/pair_matrix.h"

namespace kgp {
namespace {

// The rows, and then copies in which a few columns have other rows' cells. At its own rows alone, a
// model shows little of what it does between them.
Rows PointsAround(const Rows& rows, const std::vector<SourceColumn>& columns, size_t count) {
  constexpr size_t kColumnsForSwap = 8;
  Random random(0, Purpose::kPrototypes);
  std::vector<uint32_t> sources(count);
  for (size_t point = 0; point < count; ++point)
    sources[point] = static_cast<uint32_t>(point % rows.count());
  Rows points = Gather(rows, sources);
  for (size_t point = rows.count(); point < count && !columns.empty(); ++point) {
    const size_t donor = random.Below(rows.count());
    for (size_t swap = 0; swap <= columns.size() / kColumnsForSwap; ++swap) {
      for (const int feature : random.Pick(columns).features)
        points.column(feature)[point] = rows.column(feature)[donor];
    }
  }
  return points;
}

Lesson::Part PartOfRidge(const Predictor& teacher, size_t member, Program program,
                         const Rows& points) {
  Lesson::Part part{std::move(program), std::vector<double>(points.count()),
                    std::vector<double>(points.count(), 1)};
  const Partitioning& partitioning = teacher.partitioning();
  const std::vector<std::vector<uint32_t>> routed = Route(partitioning.cuts, points);
  for (size_t partition = 0; partition < routed.size(); ++partition) {
    const std::vector<double> sums =
        KernelSums(part.program, Gather(points, routed[partition]),
                   Gather(teacher.training(), partitioning.partitions[partition]),
                   CoefficientsOf(teacher.solution(member, partition)));
    for (size_t place = 0; place < sums.size(); ++place)
      part.sums[routed[partition][place]] = sums[place];
  }
  if (EstimatorOf(part.program).traits().rule != PredictionRule::kWarpedExpansion) return part;
  const Unwarping unwarping = UnwarpingIn(teacher.solution(member));
  AppendUnwarping(unwarping, part.rest);
  const TargetWarp warp = WarpOf(part.program);
  // Halfway between an error in the sum and one in the mean, so that cheap rows still count.
  std::ranges::transform(part.sums, part.weights.begin(),
                         [&](double sum) { return warp.Stretch(unwarping.MeanAt(warp, sum)); });
  return part;
}

Lesson::Part PartOfClassifier(const Predictor& teacher, size_t member, Program program,
                              const Rows& points) {
  // Where a class is sure, an error moves little probability.
  constexpr double kLeastWeight = 0.02;
  const v1::Classifier& classifier = teacher.solution(member).classifier();
  Lesson::Part part{std::move(program)};
  const auto add = [&](size_t /*point*/, std::span<const double> scores) {
    for (int pair = 0; pair < classifier.machines_size(); ++pair)
      part.sums.push_back(scores[pair] - classifier.machines(pair).bias());
    std::vector<double> probabilities;
    AppendProbabilities(scores, classifier.calibrations(), teacher.target().classes().size(),
                        probabilities);
    part.weights.push_back(kLeastWeight + 1 - std::ranges::max(probabilities));
  };
  ForEachScoredRow(part.program, classifier, points,
                   Gather(teacher.training(), teacher.partitioning().partitions.front()), add);
  *part.rest.mutable_classifier()->mutable_calibrations() = classifier.calibrations();
  for (const v1::Machine& machine : classifier.machines())
    part.rest.mutable_classifier()->add_machines()->set_bias(machine.bias());
  return part;
}

Program ImitatingRidge(const Predictor& teacher, const v1::Schema& schema) {
  Node weights{.op = Op::kPerFeature, .per_feature = std::vector<float>(schema.features_size())};
  for (const Importance& importance : ImportancesOf(teacher, schema)) {
    for (const int feature : importance.column.features)
      weights.per_feature[feature] = static_cast<float>(std::round(importance.share * 1e4) / 1e4);
  }
  using namespace trees;  // NOLINT(google-build-using-namespace)
  return Call(
      Op::kRidge, 0.05F,
      Decay(Root(1.0F, Sum(Scaled(Program{weights}, Plus(Gap(Rank()), SquaredGap(Value())))))));
}

// A point with no finite answer teaches nothing.
void SettleWeights(size_t real_points, Lesson::Part& part) {
  constexpr double kWeightOfMadeUpPoint = 0.3;
  const size_t each = part.sums.size() / part.weights.size();
  for (size_t point = 0; point < part.weights.size(); ++point) {
    const auto sums = std::span(part.sums).subspan(point * each, each);
    if (point >= real_points) part.weights[point] *= kWeightOfMadeUpPoint;
    if (std::ranges::all_of(sums, [](double sum) { return std::isfinite(sum); })) continue;
    std::ranges::fill(sums, 0);
    part.weights[point] = 0;
  }
  const double mean = FiniteMean(part.weights);
  for (double& weight : part.weights) weight = mean > 0 ? weight / mean : 0;
}

}  // namespace

Lesson LessonOf(const Predictor& teacher, const v1::Schema& schema, const Rows& rows,
                size_t prototypes) {
  constexpr size_t kPointsForPrototype = 8;
  const Rows points =
      PointsAround(teacher.WithoutUnused(rows), UsedColumns(teacher, schema),
                   std::max(rows.count() + (rows.count() / 4), kPointsForPrototype * prototypes));
  Lesson lesson{.points = teacher.ranks().Apply(points), .program = teacher.program()};
  if (HasKernel(teacher)) {
    const auto part_of = schema.target().classes().empty() ? PartOfRidge : PartOfClassifier;
    for (Member& member : MembersOf(teacher.program()))
      lesson.parts.push_back(
          part_of(teacher, lesson.parts.size(), std::move(member.program), lesson.points));
  } else {
    lesson.program = ImitatingRidge(teacher, schema);
    lesson.parts = {{lesson.program, teacher.fitted().Predict(teacher.Prepared(points), {}).means,
                     std::vector<double>(points.count(), 1)}};
  }
  for (Lesson::Part& part : lesson.parts) SettleWeights(rows.count(), part);
  return lesson;
}

v1::Solution SolutionWith(const Lesson::Part& part, std::span<const double> coefficients) {
  v1::Solution solution = part.rest;
  if (!solution.has_classifier()) {
    solution.mutable_coefficients()->Assign(coefficients.begin(), coefficients.end());
    solution.mutable_coefficients()->MergeFrom(part.rest.coefficients());
    return solution;
  }
  auto& machines = *solution.mutable_classifier()->mutable_machines();
  for (int place = 0; place < std::ssize(coefficients); ++place) {
    v1::Machine& machine = machines[place % machines.size()];
    machine.add_rows(place / machines.size());
    machine.add_coefficients(coefficients[place]);
  }
  return solution;
}

}  // namespace kgp
