// Standard GP: the program's value is the prediction, and reads no other row.

#include "common/estimators/registry.h"
#include "common/measure/smoother.h"

namespace kgp {
namespace {

class FormulaFit : public SingleFit {
 public:
  using SingleFit::SingleFit;

  absl::Status Attribute(const Rows& /*queries*/, std::span<const Contest> /*contests*/,
                         const AttributionSink& /*sink*/) const override {
    return absl::OkStatus();
  }

 private:
  std::vector<double> Means(const Rows& queries, Succession /*succession*/) const override {
    Evaluator evaluator;
    evaluator.Load(program());
    const std::vector<float> values = DirectValues(evaluator, queries);
    return {values.begin(), values.end()};
  }
};

class Direct : public Estimator {
 public:
  Direct() : Estimator({.name = "direct", .rule = PredictionRule::kFormula}) {}

  std::unique_ptr<Fitted> Load(const Program& program, std::shared_ptr<const Rows> references,
                               const v1::Solution& /*solution*/) const override {
    return std::make_unique<FormulaFit>(program, std::move(references));
  }
};

}  // namespace

const Estimator& FormulaEstimator() {
  static const Direct estimator;
  return estimator;
}

}  // namespace kgp
