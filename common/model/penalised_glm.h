#pragma once

// Small generalised linear models with a ridge penalty, which leave-one-out loss picks.

#include <cstdint>

#include <Eigen/Core>

namespace kgp {

enum class GlmFamily : uint8_t {
  // The logarithm of the mean of responses above zero, under Laplace's likelihood.
  kScale,
  // About the median of responses whose mean size is 1.
  kShift,
  // The logit of the share of responses that are 1, and not 0.
  kShare,
};

struct GlmFit {
  // The linear predictor of each row of a design, without its offset.
  Eigen::VectorXd At(const Eigen::MatrixXd& design) const {
    return design.leftCols(coefficients.size()) * coefficients;
  }

  // For the first columns.
  Eigen::VectorXd coefficients;
  // Each row's linear predictor, with its offset, about as the other rows would give it.
  Eigen::VectorXd left_out;
  // The negative log likelihood under those.
  double loss = 0;
};

// The design's first column is all ones, and the others have deviations of up to 1. Those from
// `core` on have a penalty of their own. A group that gains little is left out.
GlmFit FitGlm(GlmFamily family, const Eigen::MatrixXd& design, Eigen::Index core,
              const Eigen::VectorXd& responses, const Eigen::VectorXd& offsets);

}  // namespace kgp
