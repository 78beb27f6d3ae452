#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kgp/v1/data.pb.h"

namespace kgp {

// From a row's probabilities to its predicted class. By default that is the likeliest.
class Decision {
 public:
  struct Threshold {
    size_t number = 0;
    // Above 0.
    double probability = 0;
  };

  Decision() = default;
  // With the weights of the target's classes. No two thresholds are for the same class.
  explicit Decision(const v1::Column& target, std::vector<Threshold> thresholds = {});

  // A class that reaches its threshold wins, and of several the one that is most times over it.
  // Otherwise it is the class without one that has the greatest weighted probability. The first of
  // equals wins.
  size_t ClassFor(std::span<const double> probabilities) const;

 private:
  std::vector<double> weights_;
  std::vector<Threshold> thresholds_;
};

}  // namespace kgp
