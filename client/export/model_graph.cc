#include "client/export/model_graph.h"

#include <algorithm>
#include <cmath>

#include "client/export/errors.h"
#include "client/export/numerics.h"
#include "client/export/variances.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"
#include "common/estimators/registry.h"
#include "common/estimators/ridge/posterior_variance.h"
#include "common/measure/head.h"

namespace kgp::graph {
namespace {

using Outputs = std::vector<ModelGraph::Output>;

Outputs OrGaps(Outputs outputs, Tensor is_answered) {
  for (ModelGraph::Output& output : outputs) output.value = Where(is_answered, output.value, NAN);
  return outputs;
}

Outputs ClassOutputs(const Inference& inference, const Queries& queries) {
  std::vector<double> weights;
  for (const v1::Class& each : inference.predictor->target().classes())
    weights.push_back(each.weight());
  const Tensor probabilities = ProbabilitiesOf(inference);
  const Tensor claims = probabilities * probabilities.graph().Numbers(weights);
  return OrGaps(
      {{"prediction", AsNumber(PlacesOfLeast(-claims, 1, 1))}, {"probabilities", probabilities}},
      And(queries.is_valid, IsFinite(Sum(probabilities, 1))));
}

// As PredictionFor and then RestoredWithin.
Tensor InTargetUnits(const Predictor& predictor, Tensor standardised, Tensor zeros) {
  const v1::Column& target = predictor.target();
  if (target.deviation() == 0) return zeros + OwnMean(target);
  if (predictor.summary().has_retransformation()) {
    const v1::Retransformation& line = predictor.summary().retransformation();
    standardised = (line.scale() * standardised) + line.offset();
  }
  // In halves, so that nothing overflows on the way to a finite number.
  Tensor values = 2 * ((target.mean() / 2) + (standardised * (target.deviation() / 2)));
  if (target.transform().kind() == v1::Transform::KIND_LOG) values = Exp(values);
  if (target.transform().kind() == v1::Transform::KIND_LOG1P) values = Expm1(values);
  const Bounds bounds = target.range() == v1::TARGET_RANGE_ANY ? Bounds() : BoundsOf(target);
  return Where(IsFinite(standardised), Clamp(values, bounds.lower, bounds.upper), NAN);
}

// As FeatureRanges::FarRows.
Tensor IsFar(const Predictor& predictor, Tensor features) {
  std::vector<float> leasts;
  std::vector<float> mosts;
  for (const auto& [least, most] : predictor.ranges().all()) {
    leasts.push_back(least);
    mosts.push_back(most);
  }
  Graph& graph = features.graph();
  const Tensor least = graph.Floats(leasts);
  const Tensor most = graph.Floats(mosts);
  const Tensor is_far = AsFloat(most - least) < AsFloat(Max(least - features, features - most));
  return 0 < Sum(AsNumber(And(is_far, graph.Conditions(predictor.used_features()))), 1);
}

absl::StatusOr<Outputs> NumberOutputs(const v1::Schema& schema, const Inference& inference,
                                      const Queries& queries, const Uncertainty* uncertainty) {
  KGP_ASSIGN_OR_RETURN(const Tensor standardised, MeansOf(inference));
  const Tensor means =
      InTargetUnits(*inference.predictor, standardised, queries.zeros) * queries.exposures;
  const Tensor is_answered = And(queries.is_valid, IsFinite(means));
  if (uncertainty == nullptr) return OrGaps({{"prediction", means}}, is_answered);

  const v1::Intervals& intervals = uncertainty->ToProto();
  KGP_ASSIGN_OR_RETURN(const Tensor variances,
                       VariancesOf(inference, uncertainty->copies(), intervals.error_variance()));
  const Tensor deviations = Sqrt(variances);
  const Distributions all = DistributionsOf(schema, intervals, queries, means, deviations);
  const auto [lower, upper] = all.Central(means.graph().Read(Input::kLevel));
  const Tensor ratios = ExposureRatios(intervals.errors(), queries);
  const Tensor is_unusual = Or(Or(queries.is_novel, IsFar(*inference.predictor, queries.features)),
                               Or(intervals.most_usual_deviation() < deviations,
                                  And(0 < ratios, kUnusualExposure < Max(ratios, 1 / ratios))));
  return OrGaps({{"prediction", means},
                 {"lower", lower},
                 {"upper", upper},
                 {"unusual", AsNumber(is_unusual)},
                 {"quantiles", all.Quantiles(means.graph().Read(Input::kProbabilities))}},
                is_answered);
}

size_t DistinctRowCount(const std::vector<std::vector<uint32_t>>& partitions, size_t rows) {
  std::vector<bool> is_held(rows);
  for (const std::vector<uint32_t>& partition : partitions) {
    for (const uint32_t row : partition) is_held[row] = true;
  }
  return std::ranges::count(is_held, true);
}

}  // namespace
}  // namespace kgp::graph

namespace kgp {

absl::StatusOr<ModelGraph> ModelGraph::Create(const v1::Schema& schema, const Predictor& predictor,
                                              const Uncertainty* uncertainty) {
  for (const Member& member : MembersOf(predictor.program())) {
    const EstimatorTraits& traits = EstimatorOf(member.program).traits();
    if (traits.rule == PredictionRule::kOther)
      return BadInput("its predictor, {}, cannot be exported", traits.name);
  }
  const graph::FeatureUse use{predictor.used_features(), uncertainty == nullptr
                                                             ? predictor.used_features()
                                                             : uncertainty->used_features()};
  ModelGraph model;
  model.steps = std::make_unique<graph::Graph>();
  model.columns = graph::InputColumnsOf(schema, use);
  const graph::Queries queries = graph::ReadQueries(*model.steps, schema, use);
  const graph::Inference inference(predictor, schema, queries.features);
  const size_t classes = schema.target().classes_size();
  if (classes > 0) {
    model.outputs = graph::ClassOutputs(inference, queries);
  } else {
    KGP_ASSIGN_OR_RETURN(model.outputs,
                         graph::NumberOutputs(schema, inference, queries, uncertainty));
  }

  const bool reads_rows = uncertainty != nullptr || !IsDirect(predictor.program());
  const size_t features = schema.features_size();
  size_t pairs = reads_rows ? inference.references.count() : 1;
  if (Mentions(predictor.program(), Op::kLocalLinear)) pairs = std::max(pairs, features);
  if (uncertainty != nullptr) {
    pairs = std::max(pairs, kPosteriorNeighbours * kPosteriorNeighbours);
    model.interval_cases = uncertainty->ToProto().cases();
  }
  model.numbers_per_row = pairs * std::max(features, classes);
  if (reads_rows) {
    (predictor.is_compact() ? model.prototypes : model.training_rows) =
        graph::DistinctRowCount(inference.references.partitions(), predictor.training().count());
  }
  return model;
}

std::string ModelGraph::Holdings() const {
  if (training_rows > 0) return Counted(training_rows, "training row");
  return prototypes > 0 ? Counted(prototypes, "prototype") + " and no training rows"
                        : "no training rows";
}

}  // namespace kgp
