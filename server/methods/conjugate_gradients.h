#pragma once

#include "common/estimators/linear_fit.h"
#include "server/methods/kernel_operator.h"

namespace kgp {

// Solves a linear system by conjugate gradients, with Nyström's approximation as the
// preconditioner. The residuals jump about, so the answer is a mean of the iterates whose own never
// rises (Zhou and Walker, "Residual Smoothing Techniques for Iterative Methods").
//
// It refers to its arguments for as long as it lives. A `Run` that is cancelled leaves the last
// whole iteration's answer.
class ConjugateGradients {
 public:
  ConjugateGradients(const KernelOperator& kernel, const LinearSystem& system,
                     const LowRank& low_rank)
      : kernel_(kernel), system_(system), low_rank_(low_rank) {}

  // Until `residual` is at most the tolerance. It saves stages under this name as it goes.
  Async<> Run(Executor& executor, std::string name, double tolerance, size_t most_iterations);

  // Squared, in the preconditioner's norm, and over that of the targets.
  double residual() const;
  size_t iterations() const { return sizes_.empty() ? 0 : sizes_.size() - 1; }
  const Numbers& coefficients() const { return mean_; }

 private:
  Async<Numbers> Preconditioned(Numbers residuals) const;
  Async<> Step();
  // Gives all that there is to save.
  Async<Candidates> Advance(double tolerance, size_t last_iteration);

  const KernelOperator& kernel_;
  const LinearSystem& system_;
  const LowRank& low_rank_;

  Numbers iterate_;
  Numbers mean_;
  Numbers residuals_;
  Numbers direction_;
  // The squared norm of each iterate's residuals, from that of zero on.
  Numbers sizes_;
};

}  // namespace kgp
