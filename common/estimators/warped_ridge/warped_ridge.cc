// Kernel ridge regression on a warped target, for one whose effects multiply (Snelson, Rasmussen
// and Ghahramani, "Warped Gaussian Processes"). The program is (warped-ridge NOISE BEND KERNEL).
// With robust-ridge in its place, the noise has heavy tails. With tweedie-ridge, the mean is warped
// and not the target.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/bounds.h"
#include "common/estimators/registry.h"
#include "common/estimators/ridge/marginal_likelihood.h"
#include "common/estimators/ridge/posterior_variance.h"
#include "common/estimators/ridge/smoother_weights.h"
#include "common/estimators/ridge/solver.h"
#include "common/estimators/warped_ridge/student_noise.h"
#include "common/estimators/warped_ridge/target_warp.h"
#include "common/estimators/warped_ridge/tweedie_noise.h"
#include "common/estimators/warped_ridge/warped_linear_fit.h"
#include "common/expr/hyperparameters.h"
#include "common/expr/trees.h"
#include "common/kernel/expansion.h"
#include "common/kernel/seeds.h"

namespace kgp {
namespace {

constexpr size_t kUnwarpingNumbers = 3;

bool IsRobust(const Program& program) { return program.front().op == Op::kRobustRidge; }

bool IsTweedie(const Program& program) { return program.front().op == Op::kTweedieRidge; }

// Of the targets themselves, so with the warp's Jacobian.
std::optional<LikelihoodValue> WarpedLikelihood(const Program& program,
                                                std::span<const double> hyperparameters,
                                                const Rows& rows, std::span<RowHints> hints) {
  const TargetWarp warp{hyperparameters[1]};
  Rows warped = rows;
  WarpTargets(warp, warped);
  // A row's hint is its trust, which each evaluation moves a step.
  std::vector<double> trusts(rows.count(), 1);
  if (IsRobust(program) && hints.empty()) trusts = SettledTrusts(program, hyperparameters, warped);
  for (size_t row = 0; row < hints.size(); ++row) {
    if (!hints[row].empty()) trusts[row] = hints[row].front();
  }
  InverseParts parts;
  std::optional<LikelihoodValue> value = MarginalLikelihoodWithParts(
      program, hyperparameters, Trusted(warped, trusts), parts, !hints.empty());
  if (!value) return value;
  if (IsRobust(program)) {
    value->loss += DistrustCost(trusts);
    UpdateTrusts(hyperparameters.front(), warped, parts, trusts);
    for (size_t row = 0; row < hints.size(); ++row) hints[row] = {trusts[row]};
  }
  const std::vector<double>& by_target = parts.by_target;
  const double by_level =
      std::accumulate(by_target.begin(), by_target.end(), 0.0) / rows.TotalWeight();
  for (size_t row = 0; row < rows.count(); ++row) {
    const double target = rows.targets()[row];
    value->loss += std::log(warp.Stretch(target));
    value->gradient[1] += (by_target[row] - (rows.weight(row) * by_level)) * warp.ByBend(target);
    if (warp.Ratio(target) > TargetWarp::kFloor) value->gradient[1] += target / warp.Ratio(target);
  }
  return value;
}

// The gradient takes the working rows as given.
std::optional<LikelihoodValue> TweedieLikelihood(const Program& program,
                                                 std::span<const double> hyperparameters,
                                                 const Rows& rows, std::span<RowHints> hints) {
  Rows working = rows;
  SettleWorkingRows(program, hyperparameters, working);
  std::optional<LikelihoodValue> value =
      MarginalLikelihood(program, hyperparameters, working, hints);
  // The link's Jacobian is the mean, which is the square of the working weight.
  for (size_t row = 0; value && row < rows.count(); ++row)
    value->loss += 2 * std::log(working.weight(row) / rows.weight(row));
  return value;
}

std::vector<double> WarpedCurvatures(const Program& program, const Rows& rows, size_t probes) {
  std::vector<double> curvatures = MarginalCurvatures(program, rows, probes);
  curvatures[1] = static_cast<double>(rows.count());
  return curvatures;
}

// The bend puts the least target on the warp's floor. It starts as mostly noise, since a first fit
// to a few huge claims would leave working rows that no tuning recovers from.
Program TweedieSeed(const Program& kernel, const Setting& setting) {
  const auto bend =
      static_cast<float>((1 - TargetWarp::kFloor) / std::max(-setting.least_target, 1e-3));
  const float signal = std::min(0.5F, 0.2F / (bend * bend));
  return trees::Call(Op::kTweedieRidge, 1 - signal, bend, trees::Gain(signal, kernel));
}

struct WarpedSolution {
  std::vector<double> coefficients;
  Unwarping unwarping;
  // The means of the rows from `first_left_out` on.
  std::vector<double> left_out;
};

// The factor makes leave-one-out predictions add up to their targets. Evenly spaced rows are enough
// for that, and are moved to the end, where they are cheap.
absl::StatusOr<WarpedSolution> SolveWarped(const Program& program, const Rows& rows,
                                           size_t first_left_out) {
  constexpr size_t kSpacedRows = 2000;
  const size_t stride = 1 + (first_left_out / kSpacedRows);
  std::vector<uint32_t> order = IndicesIn({0, rows.count()});
  const auto tail = std::ranges::stable_partition(
      order, [&](uint32_t row) { return row < first_left_out && row % stride != 0; });
  const size_t first = rows.count() - tail.size();

  const TargetWarp warp = WarpOf(program);
  Rows warped = Gather(rows, order);
  WarpedSolution solution{std::vector<double>(rows.count()), WarpTargets(warp, warped)};
  Rows trusted = IsTweedie(program) ? Gather(rows, order) : warped;
  if (IsTweedie(program))
    solution.unwarping = SettleWorkingRows(program, HyperparametersOf(program), trusted);
  if (IsRobust(program))
    trusted = Trusted(warped, SettledTrusts(program, HyperparametersOf(program), warped));
  KGP_ASSIGN_OR_RETURN(const RidgeSolution solved, SolveRidge(program, trusted, first));
  for (size_t place = 0; place < order.size(); ++place)
    solution.coefficients[order[place]] = solved.coefficients[place];

  const Unwarping plain = solution.unwarping;
  const auto predicted = [&](size_t place) {
    return warped.weight(first + place) * warp.Ratio(plain.MeanAt(warp, solved.left_out[place]));
  };
  const auto actual = [&](size_t place) {
    return warped.weight(first + place) *
           warp.Ratio(rows.targets()[tail[static_cast<ptrdiff_t>(place)]]);
  };
  // One row's worth of a factor of 1 keeps it finite.
  double all_predicted = 1;
  double all_actual = 1;
  for (size_t place = 0; place < tail.size(); ++place) {
    all_predicted += predicted(place);
    all_actual += actual(place);
  }
  solution.unwarping = plain.WithFactor(all_actual / all_predicted);
  for (size_t place = first_left_out - first; place < tail.size(); ++place) {
    const Unwarping others =
        plain.WithFactor((all_actual - actual(place)) / (all_predicted - predicted(place)));
    solution.left_out.push_back(others.MeanAt(warp, solved.left_out[place]));
  }
  return solution;
}

class WarpedFit : public SingleFit {
 public:
  WarpedFit(const Program& program, std::shared_ptr<const Rows> references,
            const v1::Solution& solution)
      : SingleFit(program, std::move(references)),
        warp_(WarpOf(program)),
        unwarping_(UnwarpingIn(solution)),
        expansion_(this->program(), this->references(), CoefficientsOf(solution)) {}

  absl::Status Attribute(const Rows& queries, std::span<const Contest> /*contests*/,
                         const AttributionSink& sink) const override {
    return AttributeBySmoother(program(), queries, references(),
                               Means(queries, Succession::kUnrelated), sink);
  }

 private:
  std::vector<double> Means(const Rows& queries, Succession succession) const override {
    std::vector<double> means = expansion_.At(queries, succession);
    for (double& mean : means) mean = unwarping_.MeanAt(warp_, mean);
    return means;
  }

  std::vector<double> Variances(const Rows& queries, const Wanted& wanted) const override {
    std::vector<double> variances = PosteriorVariances(program(), queries, references(), wanted);
    std::ranges::transform(
        variances, Means(queries, wanted.succession), variances.begin(),
        [this](double variance, double mean) {
          return variance *
                 std::pow(std::fmin(std::fmax(warp_.Ratio(mean), TargetWarp::kFloor), 1e30), 2);
        });
    return variances;
  }

  TargetWarp warp_;
  Unwarping unwarping_;
  KernelExpansion expansion_;
};

constexpr Likelihood kWarpedLikelihood{WarpedLikelihood, WarpedCurvatures};
constexpr Likelihood kTweedieLikelihood{
    .evaluate = TweedieLikelihood, .curvatures = WarpedCurvatures, .fixed_place = 1};

class WarpedRidge : public Estimator {
 public:
  WarpedRidge(Op root, std::string_view name)
      : Estimator(
            {.name = name,
             .rule = PredictionRule::kWarpedExpansion,
             .likelihood = root == Op::kTweedieRidge ? &kTweedieLikelihood : &kWarpedLikelihood,
             .origin = "kernel ridge regression, with a noise of",
             .direct_rows = root == Op::kWarpedRidge ? kDirectRidgeRows : kDirectRidgeRows / 2,
             .why_unvalidated = kNoAccurateInverse}),
        root_(root) {}

  std::vector<Program> Seeds(const Setting& setting, Random& random) const override {
    std::vector<Program> seeds = SeedKernelsToWarp(setting, random);
    for (Program& seed : seeds) {
      seed = root_ == Op::kTweedieRidge
                 ? TweedieSeed(seed, setting)
                 : trees::Call(root_, 0.05F, setting.has_skewed_target ? 0.25F : 0.02F, seed);
    }
    return seeds;
  }

  absl::Status Check(const Program& program) const override {
    return CheckWithin(fmt::format("BEND in ({} NOISE BEND KERNEL)", traits().name),
                       WarpOf(program).bend, 1e-7, 1e7);
  }

  size_t PartCount(size_t /*classes*/) const override { return 1; }

  absl::StatusOr<v1::Solution> FitPart(const Program& program, const Rows& rows,
                                       const v1::FitOptions& /*options*/,
                                       size_t /*part*/) const override {
    KGP_RETURN_IF_ERROR(Check(program));
    KGP_ASSIGN_OR_RETURN(const WarpedSolution solved, SolveWarped(program, rows, rows.count()));
    v1::Solution solution;
    solution.mutable_coefficients()->Add(solved.coefficients.begin(), solved.coefficients.end());
    AppendUnwarping(solved.unwarping, solution);
    return solution;
  }

  std::unique_ptr<LinearFit> AsLinear(const Program& program, const Rows& rows, size_t /*classes*/,
                                      size_t /*part*/) const override {
    return MakeWarpedLinearFit(program, WarpOf(program), rows);
  }

  size_t CoefficientCount(size_t rows) const override { return rows + kUnwarpingNumbers; }

  std::unique_ptr<Fitted> Load(const Program& program, std::shared_ptr<const Rows> references,
                               const v1::Solution& solution) const override {
    return std::make_unique<WarpedFit>(program, std::move(references), solution);
  }

  absl::StatusOr<v1::ValidateResult> CrossValidate(const Program& program, const Rows& rows,
                                                   std::span<const Fold> folds,
                                                   const v1::FitOptions& options) const override {
    if (!folds.front().is_row_by_row)
      return Estimator::CrossValidate(program, rows, folds, options);
    KGP_RETURN_IF_ERROR(Check(program));
    KGP_ASSIGN_OR_RETURN(const WarpedSolution solved,
                         SolveWarped(program, rows, folds.front().rows.begin));
    v1::ValidateResult result;
    result.mutable_predictions()->Add(solved.left_out.begin(), solved.left_out.end());
    return result;
  }

  size_t FitBytes(size_t rows, const v1::FitOptions& options) const override {
    return RidgeEstimator().FitBytes(rows, options);
  }
  // Settling takes a factorisation and an inversion in each round.
  double FitWork(size_t rows) const override {
    const double settling = root_ == Op::kRobustRidge ? 6 : 4;
    return (root_ == Op::kWarpedRidge ? 1 : 1 + settling) * RidgeEstimator().FitWork(rows);
  }

 private:
  Op root_;
};

}  // namespace

const Estimator& WarpedRidgeEstimator() {
  static const WarpedRidge estimator(Op::kWarpedRidge, "warped-ridge");
  return estimator;
}

const Estimator& RobustRidgeEstimator() {
  static const WarpedRidge estimator(Op::kRobustRidge, "robust-ridge");
  return estimator;
}

const Estimator& TweedieRidgeEstimator() {
  static const WarpedRidge estimator(Op::kTweedieRidge, "tweedie-ridge");
  return estimator;
}

}  // namespace kgp
