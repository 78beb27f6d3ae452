// The Nadaraya-Watson average under one of the paper's measures.
#include "common/measure/smoother.h"

#include <cmath>

#include "common/estimators/registry.h"
#include "common/measure/head.h"
#include "common/measure/tile_walk.h"

namespace kgp {
namespace {

class SmootherFit : public SingleFit {
 public:
  using SingleFit::SingleFit;

  absl::Status Attribute(const Rows& queries, std::span<const Contest> /*contests*/,
                         const AttributionSink& sink) const override {
    Evaluator evaluator;
    evaluator.Load(program());
    std::vector<std::vector<float>> t(queries.count());
    ForEachStrip(evaluator, queries, {0, queries.count()}, references(), [&t](const Strip& strip) {
      std::copy_n(strip.t.begin(), strip.references.size(), std::back_inserter(t[strip.query]));
    });
    for (size_t query = 0; query < t.size(); ++query) {
      const std::vector<double> weights =
          SmootherWeights(HeadOf(program()), t[query], references());
      sink(query, {weights});
    }
    return absl::OkStatus();
  }

 private:
  std::vector<double> Means(const Rows& queries, Succession /*succession*/) const override {
    Evaluator evaluator;
    evaluator.Load(program());
    std::vector<double> averages;
    for (const WeightedSums& sums : Smooth(evaluator, queries, {}, references()))
      averages.push_back(sums.HasWeight() ? sums.Average() : NAN);
    return averages;
  }
};

class Smoother : public Estimator {
 public:
  Smoother() : Estimator({.name = "average", .rule = PredictionRule::kLocalAverage}) {}

  std::unique_ptr<Fitted> Load(const Program& program, std::shared_ptr<const Rows> references,
                               const v1::Solution& /*solution*/) const override {
    return std::make_unique<SmootherFit>(program, std::move(references));
  }
};

}  // namespace

const Estimator& SmootherEstimator() {
  static const Smoother estimator;
  return estimator;
}

}  // namespace kgp
