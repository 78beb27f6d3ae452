#include "client/export/predictors.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "client/export/kernels.h"
#include "client/export/measures.h"
#include "client/export/numerics.h"
#include "common/data/classes.h"
#include "common/estimators/local/local_fit.h"
#include "common/estimators/registry.h"
#include "common/estimators/svm/calibration.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/measure/head.h"

namespace kgp::graph {
namespace {

// The rows that any member's classifier reads, in rising order.
std::vector<uint32_t> SupportRows(const Predictor& predictor) {
  std::set<uint32_t> rows;
  const size_t members = MembersOf(predictor.program()).size();
  for (size_t member = 0; member < members; ++member) {
    for (const v1::Machine& machine : predictor.solution(member).classifier().machines())
      rows.insert(machine.rows().begin(), machine.rows().end());
  }
  if (rows.empty()) rows.insert(0);
  return {rows.begin(), rows.end()};
}

Partitioning RowsToCompare(const Predictor& predictor) {
  if (!HasClasses(predictor.target())) return predictor.partitioning();
  return {.partitions = {SupportRows(predictor)}};
}

// From [queries, 1, references] to [queries, references, 1].
Tensor AsColumn(Tensor row) { return Reshape(row, {0, -1, 1}); }

Tensor Dot(Tensor a, Tensor b) { return MatMul(a, AsColumn(b)); }

Tensor ExpansionOf(const Inference& inference, size_t member) {
  return Dot(inference.Kernel(inference.members[member].program),
             inference.references.ByPlace([&](size_t partition, size_t place) {
               return inference.predictor->solution(member, partition)
                   .coefficients(static_cast<int>(place));
             }));
}

// As Unwarping::MeanAt.
Tensor UnwarpedMean(const Inference& inference, size_t member) {
  const auto part = [&](double Unwarping::* number) {
    return inference.references.ByPartition([&](size_t partition) {
      return UnwarpingIn(inference.predictor->solution(member, partition)).*number;
    });
  };
  const double bend = WarpOf(inference.members[member].program).bend;
  const Tensor warped = part(&Unwarping::level) + ExpansionOf(inference, member);
  const Tensor ceiling = part(&Unwarping::ceiling);
  const Tensor logarithm = bend * Min(warped, ceiling);
  const double least = std::log(TargetWarp::kFloor);
  const Tensor ratio =
      Where(logarithm < least, TargetWarp::kFloor * (1 + logarithm - least), Exp(logarithm));
  return ((part(&Unwarping::factor) * ratio * (1 + (bend * Max(warped - ceiling, 0)))) - 1) / bend;
}

// The reference rows' weights, which sum to 1. They are NaN if no row has any.
absl::StatusOr<Tensor> LocalWeights(const Inference& inference, const Program& program) {
  const ReferenceRows& references = inference.references;
  const Rows& rows = references.rows();
  const Subtree nearness = IsPredictor(program) ? LastArgument(program) : Subtree(program);
  Tensor costs;
  if (TypeOf(nearness) == Type::kDistance) {
    costs = inference.Kernel(program);
  } else {
    KGP_ASSIGN_OR_RETURN(
        const Tensor t, MeasureOf(nearness, inference.queries, references.side(), rows.features()));
    costs = CostsUnder(IsPredictor(program) ? Op::kLogistic : HeadOf(program), t);
  }
  // Weights are relative to the nearest row's, so they cannot all underflow.
  const Tensor gaps = costs - Least(costs, 2);
  const Tensor weights = references.ByRow([&rows](uint32_t row) { return rows.weight(row); }) *
                         Where(gaps < kNegligibleCost, Exp(-gaps), 0);
  return weights / Sum(weights, 2);
}

// The unknowns are the slopes and then the level. The targets ride along as one more column.
Tensor LocalLevel(const Inference& inference, Tensor weights, Tensor targets, double penalty) {
  const size_t slopes = inference.references.rows().features();
  const Tensor zeros = AsNumber(weights < 0);
  const Tensor offsets = inference.references.side().columns - inference.queries.columns;
  const Tensor design = Concat({offsets, zeros + 1, zeros + targets}, 1);
  std::vector<double> penalties(slopes, penalty + kLeastPenalty);
  penalties.resize(slopes + 2);
  const Tensor normal = MatMul(design, Transpose(design, {0, 2, 1}) * AsColumn(weights));
  const auto [rest, is_definite] =
      Eliminate(normal + DiagonalMatrix(weights.graph(), penalties), slopes);
  const Tensor pivot = EntryOf(rest, slopes, slopes);
  return Where(And(is_definite, 0 < pivot), EntryOf(rest, slopes, slopes + 1) / pivot, NAN);
}

absl::StatusOr<Tensor> MeanByRule(const Inference& inference, size_t member) {
  const Program& program = inference.members[member].program;
  const Rows& rows = inference.references.rows();
  const PredictionRule rule = EstimatorOf(program).traits().rule;
  if (rule == PredictionRule::kKernelExpansion) return ExpansionOf(inference, member);
  if (rule == PredictionRule::kWarpedExpansion) return UnwarpedMean(inference, member);
  if (rule == PredictionRule::kFormula)
    return MeasureOf(program, inference.queries, inference.queries, rows.features());
  KGP_ASSIGN_OR_RETURN(const Tensor weights, LocalWeights(inference, program));
  const Tensor targets =
      inference.references.ByRow([&rows](uint32_t row) { return rows.targets()[row]; });
  if (rule == PredictionRule::kLocalAverage) return Dot(weights, targets);
  return LocalLevel(inference, weights, targets, Estimator::SettingOf(program));
}

// [queries, pairs of classes].
Tensor PairScores(Tensor kernel, const v1::Classifier& classifier,
                  const std::vector<uint32_t>& support) {
  int width = 1;
  for (const v1::Machine& machine : classifier.machines())
    width = std::max(width, machine.rows_size());
  std::vector<uint32_t> places;
  std::vector<double> coefficients;
  std::vector<double> biases;
  for (const v1::Machine& machine : classifier.machines()) {
    for (const uint32_t row : machine.rows())
      places.push_back(
          static_cast<uint32_t>(std::ranges::lower_bound(support, row) - support.begin()));
    coefficients.insert(coefficients.end(), machine.coefficients().begin(),
                        machine.coefficients().end());
    biases.push_back(machine.bias());
    places.resize(biases.size() * width);
    coefficients.resize(places.size());
  }
  Graph& graph = kernel.graph();
  const Shape shape = {classifier.machines_size(), width};
  const Tensor terms = Take(Reshape(kernel, {0, -1}), graph.Places(places, shape), 1) *
                       graph.Numbers(coefficients, shape);
  return Reshape(Sum(terms, 2), {0, -1}) + graph.Numbers(biases);
}

// As AppendProbabilities.
Tensor CalibratedProbabilities(Tensor scores, const Calibrations& calibrations, size_t classes) {
  Graph& graph = scores.graph();
  const auto by_pair = [&](auto number) {
    std::vector<double> all;
    std::ranges::transform(calibrations, std::back_inserter(all), number);
    return graph.Numbers(all);
  };
  const auto by_side = [&](double (v1::Calibration::Side::*number)() const) {
    return Where(0 < scores, by_pair([&](const auto& own) { return (own.first().*number)(); }),
                 by_pair([&](const auto& own) { return (own.second().*number)(); }));
  };
  const Tensor sizes = (by_side(&v1::Calibration::Side::slope) *
                        Pow(Abs(scores), by_side(&v1::Calibration::Side::power))) +
                       (kLeastOddsSlope * Abs(scores));
  const Tensor odds = Exp(Clamp(Where(scores < 0, -sizes, sizes) + by_pair(&v1::Calibration::prior),
                                -kMostLogOdds, kMostLogOdds));
  // For each class, where the odds against it lie among those for and against each first class.
  const std::vector<ClassPair> pairs = PairsOf(classes);
  std::vector<uint32_t> places;
  for (size_t own = 0; own < classes; ++own) {
    for (uint32_t pair = 0; pair < pairs.size(); ++pair) {
      if (pairs[pair].second == own) places.push_back(pair);
      if (pairs[pair].first == own) places.push_back(static_cast<uint32_t>(pairs.size()) + pair);
    }
  }
  const auto count = static_cast<int64_t>(classes);
  const Tensor against =
      Take(Concat({odds, 1 / odds}, 1), graph.Places(places, {count, count - 1}), 1);
  const Tensor chances = 1 / (1 + Reshape(Sum(against, 2), {0, -1}));
  return chances / Sum(chances, 1);
}

}  // namespace

Inference::Inference(const Predictor& own, const v1::Schema& schema, Tensor features)
    : predictor(&own),
      members(MembersOf(own.program())),
      queries((IsPredictor(own.program()) ? RankedQueries : QueriesAsNumbers)(features, schema,
                                                                              own.ranks())),
      references(own.training(), RowsToCompare(own), queries) {}

Tensor Inference::Kernel(Subtree program) const {
  const Side& side = references.side();
  // A kernel that reads neither row would otherwise lack their axes.
  const Tensor zeros = AsNumber(Pick(queries.columns, 0, 1) + Pick(side.columns, 0, 1) < -HUGE_VAL);
  return KernelOf(LastArgument(program), {queries, side}, references.rows()) + zeros;
}

absl::StatusOr<Tensor> MeanOf(const Inference& inference, size_t member) {
  KGP_ASSIGN_OR_RETURN(const Tensor mean, MeanByRule(inference, member));
  return Reshape(mean, {0, 1});
}

absl::StatusOr<Tensor> MeansOf(const Inference& inference) {
  Tensor total = 0;
  for (size_t member = 0; member < inference.members.size(); ++member) {
    KGP_ASSIGN_OR_RETURN(const Tensor mean, MeanOf(inference, member));
    total = total + (inference.members[member].weight * mean);
  }
  return total;
}

Tensor ProbabilitiesOf(const Inference& inference) {
  const Predictor& predictor = *inference.predictor;
  const std::vector<uint32_t> support = SupportRows(predictor);
  Tensor total = 0;
  for (size_t member = 0; member < inference.members.size(); ++member) {
    const auto& [weight, program] = inference.members[member];
    const v1::Classifier& classifier = predictor.solution(member).classifier();
    const Tensor scores = PairScores(inference.Kernel(program), classifier, support);
    total = total + (weight * CalibratedProbabilities(scores, classifier.calibrations(),
                                                      predictor.target().classes_size()));
  }
  return total;
}

}  // namespace kgp::graph
