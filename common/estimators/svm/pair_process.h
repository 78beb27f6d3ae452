#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/base/random.h"
#include "common/data/rows.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/estimators/svm/probit.h"
#include "common/linalg/cholesky.h"

namespace kgp {

// A Gaussian process classifier for two classes' rows, with a probit likelihood, by expectation
// propagation (Rasmussen and Williams, "Gaussian Processes for Machine Learning", sections 3.6 and
// 5.5.2). Laplace's approximation would be cheaper, but where classes are nearly separable it
// favours kernels that are far too smooth (Kuss and Rasmussen, "Assessing Approximate Inference for
// Binary Gaussian Process Classification").
//
// Each row has a Gaussian site. With the covariance G and the sites' precisions W, the matrix B is
// I + sqrt(W) G sqrt(W).
class PairProcess {
 public:
  // `own` are the pair's rows, rising. Their covariance is `scale` times the kernel.
  PairProcess(const SymmetricMatrix& gram, double scale, const Rows& rows,
              std::vector<uint32_t> own, uint32_t first_class);

  // Updates all sites at once, round after round, from guesses of the cavities. It ends once a
  // round would gain less than `tolerance` in log likelihood for each row. False if the kernel
  // overflows. The rest may be called only after this has succeeded.
  bool Settle(std::vector<Cavity> guesses, double tolerance);

  const std::vector<uint32_t>& own() const { return own_; }
  const std::vector<Cavity>& cavities() const { return cavities_; }

  // The negative log marginal likelihood.
  double Loss() const;
  // Adds the loss's derivative by the covariance. The factor is spent.
  void AddAdjoint(SymmetricMatrix& adjoint);
  // Adds u v', made symmetric, for two random vectors of covariance (G + 1/W)^-1.
  void AddProbe(Random& random, SymmetricMatrix& adjoint) const;

  // What turns a latent mean into log odds, for a row as uncertain as those near the boundary.
  double LogOddsPerMean() const { return kgp::LogOddsPerMean(UsualVariance()); }
  // Its score is the latent mean times `factor`, and its rows are numbered as the matrix's.
  v1::Machine AsMachine(double factor) const;
  // Of the cavities near the boundary.
  double UsualVariance() const { return kgp::UsualVariance(sites_, cavities_); }

 private:
  size_t size() const { return own_.size(); }
  Site WantedSite(size_t row) const;
  bool UpdateCavities();

  std::vector<uint32_t> own_;
  double scale_;
  std::vector<Probit> likelihoods_;
  SymmetricMatrix covariance_;
  std::vector<Site> sites_;
  std::vector<Cavity> cavities_;
  // Of W.
  std::vector<double> roots_;
  // The latent means are G times the coefficients.
  std::vector<double> coefficients_;
  std::vector<double> means_;
  double log_determinant_ = 0;
  InverseFactor inverse_;
};

}  // namespace kgp
