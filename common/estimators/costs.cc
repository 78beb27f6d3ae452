#include "common/estimators/costs.h"

#include <algorithm>
#include <cmath>

#include "common/estimators/registry.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/flat_kernel.h"

namespace kgp {
namespace {

constexpr double kFlopsPerSecond = 4e10;
constexpr double kPerPair = 0.5e-9;
constexpr double kPerPairing = 0.08e-9;
constexpr double kPerPart = 0.8e-9;
constexpr double kPerNodeOfMeasure = 0.03e-9;

double SecondsOf(const KernelSum& sum) {
  double seconds = 0;
  for (const KernelSum::Pairings& pairings : sum.pairings)
    seconds += kPerPairing * static_cast<double>(pairings.terms.size());
  for (const KernelSum::Part& part : sum.parts) {
    seconds += kPerPart;
    for (const KernelSum& argument : part.arguments) seconds += SecondsOf(argument);
  }
  return seconds;
}

}  // namespace

Costs::Costs(const Setting& setting, size_t classes)
    : shape_(0, setting.features),
      of_cube_(std::min(1.0, 4 / std::max(1.0, static_cast<double>(classes)))) {
  shape_.categories() = setting.categories;
}

double Costs::OfFlops(double flops) { return flops / kFlopsPerSecond; }

double Costs::Pair(const Program& program) const {
  if (!IsPredictor(program) || TypeOf(LastArgument(program)) == Type::kNumber)
    return kPerPair + (kPerNodeOfMeasure * static_cast<double>(program.size() * shape_.features()));
  return kPerPair +
         SecondsOf(FlatKernel(IndexedTree(program), HyperparametersOf(program), shape_).sum);
}

// The kernel is evaluated twice and differentiated, in floats, and small matrices run below the
// peak.
double Costs::Likelihood(const Program& program, size_t rows) const {
  const auto size = static_cast<double>(rows);
  const double factorisations = PredictsClasses(program) ? 2 * of_cube_ : 1;
  return (size * size * (Pair(program) + 5e-9)) + OfFlops(factorisations * std::pow(size, 3));
}

double Costs::Fit(const Program& program, size_t rows) const {
  const auto size = static_cast<double>(rows);
  return (size * size * Pair(program) / 2) +
         OfFlops(of_cube_ * EstimatorOf(program).UsualFitWork(rows) / 3);
}

}  // namespace kgp
