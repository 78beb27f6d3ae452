// The Nadaraya-Watson average, straight from its definition. It shares no code with kgp's.
#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <numbers>
#include <span>
#include <string_view>

namespace kgp {

// As textbooks give it, up to a factor. A long double holds e^-11000, so this needs no rescaling
// where floats and doubles underflow.
inline long double OracleWeight(std::string_view kernel, long double t) {
  if (kernel == "logistic") return 1 / (std::exp(t) + 2 + std::exp(-t));
  if (kernel == "gaussian") return std::exp(-t * t / 2);
  const long double u = std::abs(t);
  if (u >= 1) return 0;
  const std::map<std::string_view, long double> compact = {
      {"biweight", std::pow(1 - (u * u), 2)},
      {"cosine", std::cos(std::numbers::pi * u / 2)},
      {"epanechnikov", 1 - (u * u)},
      {"triangular", 1 - u},
      {"tricube", std::pow(1 - (u * u * u), 3)},
      {"triweight", std::pow(1 - (u * u), 3)}};
  return compact.at(kernel);
}

// With no weight it is 0, the mean of standardised targets.
inline double OracleAverage(std::span<const double> t, std::span<const double> targets,
                            std::string_view kernel = "logistic") {
  long double weights = 0;
  long double total = 0;
  for (size_t row = 0; row < t.size(); ++row) {
    if (!std::isfinite(t[row])) continue;
    const long double weight = OracleWeight(kernel, t[row]);
    weights += weight;
    total += weight * targets[row];
  }
  return weights > 0 ? static_cast<double>(total / weights) : 0;
}

}  // namespace kgp
