#include "common/estimators/gp_classifier/probit_linear_fit.h"

#include <numeric>

#include "common/estimators/svm/probit.h"

namespace kgp {
namespace {

constexpr double kLeastSitePrecision = 1e-8;

// The system is the process's own, over the kernel's scale.
class ProbitLinearFit : public LinearFit {
 public:
  ProbitLinearFit(double scale, const Rows& rows, uint32_t first_class)
      : LinearFit({.level = kLevelVariance / scale}), scale_(scale) {
    for (size_t row = 0; row < rows.count(); ++row) {
      likelihoods_.push_back(
          ProbitOf(rows.targets()[row] == first_class ? 1 : -1, rows.weight(row)));
      sites_.push_back(SiteFor({0, 1}, likelihoods_.back(), kLeastSitePrecision));
    }
    WriteSystem();
  }

  bool is_gaussian() const override { return false; }

  double Refine(std::span<const Cavity> cavities) override {
    std::vector<Cavity> latent;
    std::vector<Site> wanted;
    double gain = 0;
    for (size_t row = 0; row < sites_.size(); ++row) {
      latent.push_back({cavities[row].mean, scale_ * cavities[row].variance});
      wanted.push_back(SiteFor(latent[row], likelihoods_[row], kLeastSitePrecision));
      gain += Divergence(latent[row], sites_[row], wanted[row]);
    }
    updates_.Apply(gain, wanted, sites_);
    factor_ = LogOddsPerMean(UsualVariance(sites_, latent));
    WriteSystem();
    return gain / static_cast<double>(sites_.size());
  }

  double ScoreOf(double sum) const override { return factor_ * sum; }

  v1::Solution SolutionOf(std::span<const uint32_t> rows,
                          std::span<const double> coefficients) const override {
    v1::Solution solution;
    v1::Machine& machine = *solution.mutable_classifier()->add_machines();
    machine.mutable_rows()->Add(rows.begin(), rows.end());
    for (const double coefficient : coefficients) machine.add_coefficients(factor_ * coefficient);
    machine.set_bias(factor_ * system().level *
                     std::accumulate(coefficients.begin(), coefficients.end(), 0.0));
    return solution;
  }

 private:
  void WriteSystem() {
    LinearSystem& own = mutable_system();
    own.targets.clear();
    own.noises.clear();
    for (const Site& site : sites_) {
      own.targets.push_back(site.shift / site.precision);
      own.noises.push_back(1 / (site.precision * scale_));
    }
  }

  double scale_;
  std::vector<Probit> likelihoods_;
  std::vector<Site> sites_;
  SiteUpdates updates_;
  double factor_ = 1;
};

}  // namespace

std::unique_ptr<LinearFit> MakeProbitLinearFit(double cost, const Rows& rows,
                                               uint32_t first_class) {
  return std::make_unique<ProbitLinearFit>(kCovariancePerCost * cost, rows, first_class);
}

}  // namespace kgp
