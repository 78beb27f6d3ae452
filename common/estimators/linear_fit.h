#pragma once

#include <span>
#include <vector>

#include "kgp/v1/classifier.pb.h"

namespace kgp {

// What the other rows say of one row's latent value.
struct Cavity {
  double mean = 0;
  // 0 where nothing is known yet.
  double variance = 0;
};

// (K + level + noises) coefficients = targets, where K is the program's kernel. The level is added
// to every entry, and the noises to the diagonal.
struct LinearSystem {
  std::vector<double> targets;
  std::vector<double> noises;
  double level = 0;
};

// One part of a fit as a linear system, which workers can solve together however many rows it has.
// By itself it is kernel ridge regression.
class LinearFit {
 public:
  explicit LinearFit(LinearSystem system) : system_(std::move(system)) {}
  LinearFit(const LinearFit&) = delete;
  LinearFit& operator=(const LinearFit&) = delete;
  virtual ~LinearFit() = default;

  const LinearSystem& system() const { return system_; }

  // If not, the system has a Gaussian in place of each row's likelihood, which `Refine` improves.
  virtual bool is_gaussian() const { return true; }
  // Takes each row's cavity under the present system. Returns the rows' mean change, in nats.
  virtual double Refine(std::span<const Cavity> /*cavities*/) { return 0; }

  // Takes, for each row, about the sum that the solved system would give it from the others.
  virtual void Settle(std::span<const double> /*left_out*/) {}

  // The last two follow `Settle`. A query's mean or score, from its sum over the coefficients.
  virtual double ScoreOf(double sum) const { return sum; }
  // For a model whose reference rows have these numbers, which rise, and these coefficients.
  virtual v1::Solution SolutionOf(std::span<const uint32_t> /*rows*/,
                                  std::span<const double> coefficients) const {
    v1::Solution solution;
    solution.mutable_coefficients()->Add(coefficients.begin(), coefficients.end());
    return solution;
  }

 protected:
  LinearSystem& mutable_system() { return system_; }

 private:
  LinearSystem system_;
};

}  // namespace kgp
