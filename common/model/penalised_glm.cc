#include "common/model/penalised_glm.h"

#include <cmath>
#include <utility>

#include <Eigen/Cholesky>

namespace kgp {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Each row's loss, its slope, and its expected curvature.
struct GlmTerms {
  ArrayXd losses;
  ArrayXd slopes;
  ArrayXd curvatures;
};

GlmTerms TermsAt(GlmFamily family, const ArrayXd& responses, const ArrayXd& predictors) {
  if (family == GlmFamily::kScale) {
    const ArrayXd ratios = responses * (-predictors).exp();
    return {ratios + predictors, 1 - ratios, ArrayXd::Ones(ratios.size())};
  }
  if (family == GlmFamily::kShift) {
    // The absolute error, rounded off within half a unit of zero.
    const ArrayXd losses = ((responses - predictors).square() + 0.25).sqrt();
    return {losses, (predictors - responses) / losses, ArrayXd::Constant(losses.size(), 0.7)};
  }
  const ArrayXd shares = 1 / (1 + (-predictors).exp());
  return {predictors.max(0) + (-predictors.abs()).exp().log1p() - (responses * predictors),
          shares - responses, shares * (1 - shares)};
}

double StartingLevel(GlmFamily family, const ArrayXd& responses, const ArrayXd& offsets) {
  if (family == GlmFamily::kScale) return std::log((responses * (-offsets).exp()).mean());
  if (family == GlmFamily::kShift) return 0;
  return std::log((responses.sum() + 0.5) / ((1 - responses).sum() + 0.5));
}

class GlmFitter {
 public:
  GlmFitter(GlmFamily family, const MatrixXd& design, const VectorXd& responses,
            const VectorXd& offsets)
      : family_(family),
        design_(design),
        responses_(responses),
        level_(StartingLevel(family, responses, offsets)),
        offsets_(offsets.array() + level_) {}

  // Fisher scoring on as many columns as have a penalty, from another fit's coefficients.
  GlmFit Fit(const VectorXd& penalties, const VectorXd& start) const {
    constexpr int kMostSteps = 25;
    constexpr double kLeastGain = 0.01;
    const auto design = design_.leftCols(penalties.size());
    VectorXd coefficients = VectorXd::Zero(penalties.size());
    coefficients.head(start.size()) = start;
    if (start.size() > 0) coefficients[0] -= level_;
    const auto terms_at = [&](const VectorXd& own) {
      return TermsAt(family_, responses_, offsets_ + (design * own));
    };
    const auto objective = [&](const VectorXd& own) {
      return terms_at(own).losses.sum() + (own.cwiseAbs2().dot(penalties) / 2);
    };

    Eigen::LLT<MatrixXd> factor;
    for (int step = 0; step < kMostSteps; ++step) {
      const GlmTerms terms = terms_at(coefficients);
      if (step == 0 || family_ == GlmFamily::kShare) {
        MatrixXd hessian = penalties.asDiagonal();
        hessian.selfadjointView<Eigen::Lower>().rankUpdate(
            design.transpose() * terms.curvatures.sqrt().matrix().asDiagonal());
        factor.compute(hessian);
      }
      VectorXd move = factor.solve((design.transpose() * terms.slopes.matrix()) +
                                   penalties.cwiseProduct(coefficients));
      const double before = objective(coefficients);
      double after = objective(coefficients - move);
      for (int halving = 0; !(after <= before) && halving < kMostSteps; ++halving) {
        move /= 2;
        after = objective(coefficients - move);
      }
      if (after <= before) coefficients -= move;
      if (!(before - after > kLeastGain)) break;
    }

    // One Newton step away from each row.
    const GlmTerms terms = terms_at(coefficients);
    const ArrayXd spreads = factor.matrixL().solve(design.transpose()).colwise().squaredNorm();
    GlmFit fit{coefficients, offsets_ + (design * coefficients)};
    fit.left_out.array() += spreads * terms.slopes / (1 - (spreads * terms.curvatures)).max(0.05);
    fit.loss = TermsAt(family_, responses_, fit.left_out).losses.sum();
    fit.coefficients[0] += level_;
    return fit;
  }

 private:
  GlmFamily family_;
  const MatrixXd& design_;
  const VectorXd& responses_;
  double level_;
  VectorXd offsets_;
};

}  // namespace

GlmFit FitGlm(GlmFamily family, const MatrixXd& design, Eigen::Index core,
              const VectorXd& responses, const VectorXd& offsets) {
  // In log likelihood. The best of a few penalties gains about this much on noise.
  constexpr double kLeastGain = 2;
  const GlmFitter fitter(family, design, responses, offsets);
  VectorXd penalties = VectorXd::Ones(1);
  GlmFit best = fitter.Fit(penalties, {});
  for (const Eigen::Index columns : {core, design.cols()}) {
    const Eigen::Index added = columns - penalties.size();
    penalties.conservativeResize(columns);
    double best_penalty = 1000;
    double to_beat = best.loss - kLeastGain;
    for (const double penalty : {1000.0, 100.0, 10.0, 1.0}) {
      if (added == 0) break;
      penalties.tail(added).setConstant(penalty);
      GlmFit fit = fitter.Fit(penalties, best.coefficients);
      if (!(fit.loss < to_beat)) continue;
      to_beat = fit.loss;
      best_penalty = penalty;
      best = std::move(fit);
    }
    penalties.tail(added).setConstant(best_penalty);
  }
  return best;
}

}  // namespace kgp
