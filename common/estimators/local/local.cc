// The two estimators that fit each query by itself, to the rows that are near it.

#include "common/estimators/local/local_predictors.h"
#include "common/estimators/registry.h"
#include "common/expr/trees.h"
#include "common/kernel/seeds.h"

namespace kgp {
namespace {

class NeighbourFit : public SingleFit {
 public:
  using SingleFit::SingleFit;

  absl::Status Attribute(const Rows& queries, std::span<const Contest> /*contests*/,
                         const AttributionSink& sink) const override {
    ForEachLocalFit(program(), queries, references(), OwnRow::kAbsent,
                    [&sink](size_t query, const LocalFit& fit) {
                      const std::vector<double> weights = fit.SmootherWeights();
                      sink(query, {weights});
                    });
    return absl::OkStatus();
  }

 private:
  std::vector<double> Means(const Rows& queries, Succession /*succession*/) const override {
    return LocalPredictions(program(), queries, references(), OwnRow::kAbsent);
  }
};

constexpr Likelihood kLeaveOneOut{LeftOutLikelihood};

class Local : public Estimator {
 public:
  Local(std::string_view name, PredictionRule rule)
      : Estimator({.name = name, .rule = rule, .likelihood = &kLeaveOneOut}) {}

  std::unique_ptr<Fitted> Load(const Program& program, std::shared_ptr<const Rows> references,
                               const v1::Solution& /*solution*/) const override {
    return std::make_unique<NeighbourFit>(program, std::move(references));
  }

  absl::StatusOr<v1::ValidateResult> CrossValidate(const Program& program, const Rows& rows,
                                                   std::span<const Fold> folds,
                                                   const v1::FitOptions& options) const override {
    if (!folds.front().is_row_by_row)
      return Estimator::CrossValidate(program, rows, folds, options);
    const std::vector<double> predictions = LocalPredictions(program, rows, rows, OwnRow::kLeftOut);
    v1::ValidateResult result;
    result.mutable_predictions()->Add(
        predictions.begin() + static_cast<ptrdiff_t>(folds.front().rows.begin), predictions.end());
    return result;
  }
};

class Average : public Local {
 public:
  Average() : Local("average", PredictionRule::kLocalAverage) {}

  std::vector<Program> Seeds(const Setting& setting, Random& random) const override {
    std::vector<Program> seeds = SeedDistances(setting, random);
    for (Program& seed : seeds) seed = trees::Call(Op::kAverage, seed);
    return seeds;
  }

  // A bare measure is averaged too, and needs no limit on its rows.
  absl::StatusOr<Program> Around(const Program& nearness) const override {
    return TypeOf(nearness) == Type::kNumber ? nearness : trees::Call(Op::kAverage, nearness);
  }
};

class LocalLinear : public Local {
 public:
  LocalLinear() : Local("local-linear", PredictionRule::kLocalLinear) {}

  std::vector<Program> Seeds(const Setting& setting, Random& random) const override {
    std::vector<Program> seeds = SeedDistances(setting, random);
    for (Program& seed : seeds) seed = trees::Call(Op::kLocalLinear, 0.1F, seed);
    return seeds;
  }

  absl::StatusOr<Program> Around(const Program& nearness) const override {
    constexpr float kSlopePenalty = 0.01F;
    return trees::Call(Op::kLocalLinear, kSlopePenalty, nearness);
  }
};

}  // namespace

const Estimator& AverageEstimator() {
  static const Average estimator;
  return estimator;
}

const Estimator& LocalLinearEstimator() {
  static const LocalLinear estimator;
  return estimator;
}

}  // namespace kgp
