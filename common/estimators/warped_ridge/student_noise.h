// Noise with Student's t distribution, as Gaussian noise whose precision has a factor for each row:
// its trust. Trusts maximise a variational bound on the likelihood (Tipping and Lawrence,
// "Variational Inference for Student-t Models").
#pragma once

#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/estimators/ridge/marginal_likelihood.h"
#include "common/expr/program.h"

namespace kgp {

// The rows, each with its weight times its trust.
Rows Trusted(Rows rows, std::span<const double> trusts);

// The trust that suits a row of this noise, from what the other rows miss its target by and their
// variance. It starts from `trust`.
double TrustFor(double noise, double miss, double variance, double trust);

// Gives each row the trust that suits the others' prediction for it. `parts` are of the trusted
// rows.
void UpdateTrusts(double noise, const Rows& rows, const InverseParts& parts,
                  std::span<double> trusts);

// After a few such updates, from 1.
std::vector<double> SettledTrusts(const Program& program, std::span<const double> hyperparameters,
                                  const Rows& rows);

// What the bound adds to the trusted rows' Gaussian loss.
double DistrustCost(std::span<const double> trusts);

}  // namespace kgp
