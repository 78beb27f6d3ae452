#include "common/estimators/warped_ridge/warped_linear_fit.h"

#include <cmath>

#include "common/estimators/ridge/solver.h"
#include "common/estimators/warped_ridge/student_noise.h"

namespace kgp {
namespace {

class WarpedLinearFit : public LinearFit {
 public:
  WarpedLinearFit(const Program& program, const TargetWarp& warp, bool is_robust, Rows rows)
      : LinearFit({}), warp_(warp), rows_(std::move(rows)) {
    Rows warped = rows_;
    unwarping_ = WarpTargets(warp_, warped);
    mutable_system() = RidgeSystemOf(program, warped);
    if (is_robust) plain_noises_ = system().noises;
  }

  bool is_gaussian() const override { return plain_noises_.empty(); }

  double Refine(std::span<const Cavity> cavities) override {
    double change = 0;
    for (size_t row = 0; row < plain_noises_.size(); ++row) {
      double& noise = mutable_system().noises[row];
      const double trust = TrustFor(plain_noises_[row], system().targets[row] - cavities[row].mean,
                                    cavities[row].variance, plain_noises_[row] / noise);
      const double ratio = plain_noises_[row] / trust / noise;
      change += (ratio - 1 - std::log(ratio)) / 2;
      noise *= ratio;
    }
    return change / static_cast<double>(rows_.count());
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
  TargetWarp warp_;
  Rows rows_;
  Unwarping unwarping_;
  // Before any trust. Empty unless it is robust.
  std::vector<double> plain_noises_;
};

}  // namespace

std::unique_ptr<LinearFit> MakeWarpedLinearFit(const Program& program, const TargetWarp& warp,
                                               bool is_robust, const Rows& rows) {
  return std::make_unique<WarpedLinearFit>(program, warp, is_robust, rows.WithFeatures(0));
}

}  // namespace kgp
