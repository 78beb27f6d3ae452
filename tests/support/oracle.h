// The Nadaraya-Watson average, straight from its definition. It shares no code with kgp's.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

namespace kgp {

// A long double holds e^-11000, so this needs no rescaling where floats and doubles underflow.
inline double OracleAverage(std::span<const double> t, std::span<const double> targets) {
  long double weights = 0;
  long double total = 0;
  for (size_t row = 0; row < t.size(); ++row) {
    if (!std::isfinite(t[row])) continue;
    const long double distance = t[row];
    const long double weight = 1 / (std::exp(distance) + 2 + std::exp(-distance));
    weights += weight;
    total += weight * targets[row];
  }
  return static_cast<double>(total / weights);
}

}  // namespace kgp
