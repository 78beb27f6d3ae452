#include "client/export/errors.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "client/export/numerics.h"
#include "common/data/schema.h"
#include "common/model/error_basis.h"

namespace kgp::graph {
namespace {

using Field = google::protobuf::RepeatedField<double>;

// As ErrorCases.
struct Cases {
  Tensor features;
  Tensor zeros;
  Tensor means;
  Tensor deviations;
  Tensor exposures;
};

// Legendre's, from degree 0.
std::vector<Tensor> Polynomials(Tensor x, int degree) {
  std::vector<Tensor> all = {1, x};
  all.reserve(degree + 1);
  for (int n = 1; n < degree; ++n)
    all.push_back(((((2 * n) + 1) * x * all[n]) - (n * all[n - 1])) / (n + 1));
  return all;
}

Tensor LogsOfRoom(Tensor room) {
  return Where(IsFinite(room), Log(Max(room, 0) + ErrorBasis::kSoftening), 0);
}

Tensor FeatureTerms(const v1::Schema& schema, const v1::ErrorBasis& basis, Tensor features) {
  Graph& graph = features.graph();
  const std::vector<uint32_t> chosen(basis.features().begin(), basis.features().end());
  std::vector<bool> has_codes;
  has_codes.reserve(chosen.size());
  for (const uint32_t feature : chosen)
    has_codes.push_back(CodeCount(schema.features(static_cast<int>(feature))) > 0);
  const Tensor values =
      Clamp(Take(features, graph.Places(chosen), 1), -kFarthestValue, kFarthestValue);
  const Tensor ranks =
      AsFloat(Interpolated(values, std::vector(basis.ranks().begin(), basis.ranks().end())));
  const std::vector<Tensor> curves =
      Polynomials(Clamp(ranks / std::numbers::sqrt3, -1, 1), ErrorBasis::kPerFeature);
  std::vector<Tensor> terms;
  terms.reserve(ErrorBasis::kPerFeature);
  for (int term = 0; term < ErrorBasis::kPerFeature; ++term) {
    terms.push_back(WithAxis(
        Where(graph.Conditions(has_codes), AsNumber(Equal(values, term)), curves[term + 1]), 2));
  }
  return Reshape(Concat(terms, 2), {0, -1});
}

// As ErrorBasis::Design.
Tensor DesignOf(const v1::Schema& schema, const v1::ErrorBasis& basis, const Cases& cases) {
  const double unit = UnitOfTarget(schema.target());
  const Bounds bounds = BoundsOf(schema.target());
  std::vector<Tensor> columns =
      Polynomials(Interpolated(cases.means, {&basis.mean_ranks(), 1}), ErrorBasis::kRankDegree);
  columns.insert(columns.end(),
                 {LogsOfRoom((cases.means - (cases.exposures * bounds.lower)) / unit),
                  LogsOfRoom(((cases.exposures * bounds.upper) - cases.means) / unit),
                  Log(cases.exposures), Log(cases.deviations)});
  for (Tensor& column : columns) {
    if (column.is_plain()) column = cases.zeros + column;
  }
  if (!basis.features().empty()) columns.push_back(FeatureTerms(schema, basis, cases.features));

  Graph& graph = cases.means.graph();
  const Tensor held =
      Clamp(Concat(columns, 1), NumbersIn(graph, basis.least()), NumbersIn(graph, basis.most()));
  std::vector<bool> is_first(basis.least_size());
  is_first.front() = true;
  return Where(graph.Conditions(is_first), 1,
               (held - NumbersIn(graph, basis.centres())) * NumbersIn(graph, basis.factors()));
}

Tensor Regression(Tensor design, const v1::ErrorBasis& basis, const Field& coefficients) {
  std::vector<double> all(coefficients.begin(), coefficients.end());
  all.resize(basis.least_size());
  return MatMul(design, design.graph().Numbers(all, {std::ssize(all), 1}));
}

// As ErrorBands::At.
Tensor KnotsAt(const v1::ErrorModel& errors, Tensor means) {
  v1::Knots places;
  *places.mutable_at() = errors.band_middles();
  while (places.values_size() < places.at_size()) places.add_values(places.values_size());
  Graph& graph = means.graph();
  const Tensor shares =
      Max(1 - Abs(Interpolated(means, {&places, 1}) - NumbersIn(graph, places.values())), 0);
  const int bands = errors.band_middles_size();
  return MatMul(shares,
                NumbersIn(graph, errors.band_knots(), {bands, errors.band_knots_size() / bands}));
}

// Before any widening.
Distributions PlainDistributions(const v1::Schema& schema, const v1::ErrorModel& errors,
                                 const Cases& cases) {
  const v1::Column& target = schema.target();
  const Bounds bounds =
      target.deviation() > 0 ? BoundsOf(target) : Bounds{OwnMean(target), OwnMean(target)};
  const Tensor design = DesignOf(schema, errors.basis(), cases);
  const auto regression = [&](const Field& own) { return Regression(design, errors.basis(), own); };
  const auto chance = [&](const Field& own) {
    return own.empty() ? 0 : 1 / (1 + Exp(-Clamp(regression(own), -20, 15)));
  };
  Distributions all{.mean = cases.means,
                    .lower = bounds.lower * cases.exposures,
                    .upper = bounds.upper * cases.exposures,
                    .is_whole = target.range() == v1::TARGET_RANGE_COUNT,
                    .at_lower = chance(errors.at_lower()),
                    .unit = UnitOfTarget(target),
                    .warp = {static_cast<PowerWarp::Kind>(errors.warp())},
                    .knots = KnotsAt(errors, cases.means)};
  if (!errors.at_upper().empty()) all.at_upper = (1 - all.at_lower) * chance(errors.at_upper());
  const Tensor centre = Max(cases.means, errors.least_centre()) / all.unit;
  all.scale =
      Exp(Clamp(Log(cases.deviations) + LogSlopeAt(all.warp, centre) + regression(errors.scale()),
                -600, 600));
  all.centre = Warped(all.warp, centre) + (all.scale * regression(errors.shift()));
  return all;
}

// For each knot.
Tensor FactorsOf(const v1::Widening& widening, Tensor excesses) {
  std::vector<double> factors(widening.factors().rbegin(), widening.factors().rend());
  factors.push_back(widening.factors(0));
  factors.insert(factors.end(), widening.factors().begin(), widening.factors().end());
  return excesses.graph().Numbers(factors) * Max(excesses / widening.allowed_excess(), 1);
}

// As Deviations::CasesFor.
Tensor OnScaleOfMeans(const v1::Column& target, Tensor deviations, Tensor means, Tensor exposures) {
  Tensor factors = exposures;
  if (target.has_transform() && target.deviation() > 0) {
    const Tensor shifts = target.transform().kind() == v1::Transform::KIND_LOG1P ? exposures : 0;
    factors = (means + shifts) * target.deviation() / OwnDeviation(target);
  }
  return Held(factors * deviations, 1e-100, 1e100);
}

Tensor UsualExposures(const v1::ErrorModel& errors, const Queries& queries) {
  return Clamp(queries.exposures, errors.least_exposure(), errors.most_exposure());
}

}  // namespace

Tensor ExposureRatios(const v1::ErrorModel& errors, const Queries& queries) {
  return queries.exposures / UsualExposures(errors, queries);
}

Distributions DistributionsOf(const v1::Schema& schema, const v1::Intervals& intervals,
                              const Queries& queries, Tensor means, Tensor deviations) {
  const v1::ErrorModel& errors = intervals.errors();
  const Tensor ratios = ExposureRatios(errors, queries);
  const Tensor divisors = Where(Equal(ratios, 0), 1, ratios);
  Cases cases{queries.all_features, queries.zeros, means / divisors,
              OnScaleOfMeans(schema.target(), deviations, means, queries.exposures) / divisors,
              UsualExposures(errors, queries)};
  const Tensor usual =
      Regression(DesignOf(schema, errors.basis(), cases), errors.basis(), errors.usual_deviation());
  const Tensor excesses =
      Held(cases.deviations / Exp(usual) / errors.most_usual_ratio(), 1, HUGE_VAL);
  cases.deviations = cases.deviations / excesses;

  Tensor factors = FactorsOf(intervals.widening(), excesses);
  for (int number = intervals.forecasts_size(); number-- > 0;) {
    const v1::Intervals::Forecast& forecast = intervals.forecasts(number);
    factors = Where(forecast.end() < Pick(queries.all_features, forecast.feature(), 1),
                    FactorsOf(forecast.widening(), excesses), factors);
  }
  Distributions all = PlainDistributions(schema, errors, cases).Widened(factors).Exposed(ratios);
  all.mean = means;
  return all;
}

}  // namespace kgp::graph
