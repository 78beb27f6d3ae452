#include "common/estimators/warped_ridge/warped_linear_fit.h"

#include <cmath>

#include "common/estimators/ridge/solver.h"
#include "common/estimators/warped_ridge/student_noise.h"
#include "common/estimators/warped_ridge/tweedie_noise.h"

namespace kgp {
namespace {

class WarpedLinearFit : public LinearFit {
 public:
  WarpedLinearFit(const Program& program, const TargetWarp& warp, Rows rows)
      : LinearFit({}), root_(program.front().op), warp_(warp), rows_(std::move(rows)) {
    Rows warped = rows_;
    unwarping_ = WarpTargets(warp_, warped);
    mutable_system() = RidgeSystemOf(program, warped);
    if (root_ != Op::kWarpedRidge) plain_noises_ = system().noises;
  }

  bool is_gaussian() const override { return plain_noises_.empty(); }

  double Refine(std::span<const Cavity> cavities) override {
    return (root_ == Op::kTweedieRidge ? RefineWorkingRows(cavities) : RefineTrusts(cavities)) /
           static_cast<double>(rows_.count());
  }

  // The factor makes those predictions add up to their targets.
  void Settle(std::span<const double> left_out) override {
    const Unwarping plain = unwarping_.WithFactor(1);
    double predicted = 1;
    double actual = 1;
    for (size_t row = 0; row < rows_.count(); ++row) {
      predicted += rows_.weight(row) * warp_.Ratio(plain.MeanAt(warp_, left_out[row]));
      actual += rows_.weight(row) * warp_.Ratio(rows_.targets()[row]);
    }
    unwarping_ = plain.WithFactor(actual / predicted);
  }

  double ScoreOf(double sum) const override { return unwarping_.MeanAt(warp_, sum); }

  v1::Solution SolutionOf(std::span<const uint32_t> rows,
                          std::span<const double> coefficients) const override {
    v1::Solution solution = LinearFit::SolutionOf(rows, coefficients);
    AppendUnwarping(unwarping_, solution);
    return solution;
  }

 private:
  // Each of these two returns the rows' total change.
  double RefineTrusts(std::span<const Cavity> cavities) {
    double change = 0;
    for (size_t row = 0; row < plain_noises_.size(); ++row) {
      double& noise = mutable_system().noises[row];
      const double trust = TrustFor(plain_noises_[row], system().targets[row] - cavities[row].mean,
                                    cavities[row].variance, plain_noises_[row] / noise);
      const double ratio = plain_noises_[row] / trust / noise;
      change += (ratio - 1 - std::log(ratio)) / 2;
      noise *= ratio;
    }
    return change;
  }

  double RefineWorkingRows(std::span<const Cavity> cavities) {
    LinearSystem& own = mutable_system();
    const bool is_first = latents_.empty();
    std::vector<double> fitted(rows_.count());
    for (size_t row = 0; row < fitted.size(); ++row) {
      fitted[row] = unwarping_.level + cavities[row].mean;
      if (!is_first) fitted[row] = NextLatent(warp_, latents_[row], fitted[row]);
    }
    latents_ = is_first ? StartingLatents(warp_, rows_, std::move(fitted)) : std::move(fitted);

    double change = 0;
    double sum = 0;
    double precision = 0;
    for (size_t row = 0; row < rows_.count(); ++row) {
      const WorkingRow working = WorkingRowAt(warp_, rows_.targets()[row], latents_[row]);
      own.noises[row] = plain_noises_[row] / working.weight;
      change +=
          std::pow(working.target - unwarping_.level - own.targets[row], 2) / (2 * own.noises[row]);
      own.targets[row] = working.target;
      sum += working.target / own.noises[row];
      precision += 1 / own.noises[row];
    }
    unwarping_.level = sum / precision;
    unwarping_.ceiling = std::ranges::max(latents_);
    for (double& target : own.targets) target -= unwarping_.level;
    return change;
  }

  Op root_;
  TargetWarp warp_;
  Rows rows_;
  Unwarping unwarping_;
  // Before any trust or working weight. Empty if the noise is Gaussian.
  std::vector<double> plain_noises_;
  std::vector<double> latents_;
};

}  // namespace

std::unique_ptr<LinearFit> MakeWarpedLinearFit(const Program& program, const TargetWarp& warp,
                                               const Rows& rows) {
  return std::make_unique<WarpedLinearFit>(program, warp, rows.WithFeatures(0));
}

}  // namespace kgp
