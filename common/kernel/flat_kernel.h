#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "common/data/rows.h"
#include "common/expr/hyperparameters.h"
#include "common/expr/primitives.h"

namespace kgp {

// A kernel or a distance, with its features written out and its factors multiplied through.
// Pairings and bends are the forms that have those roles (forms.h).
//
// Each weight is a product of hyperparameters, and `factor` is the last of them in
// FlatKernel::factors.
struct KernelSum {
  // A shift, or a pairing on one column.
  struct Term {
    size_t column = 0;
    double weight = 0;
    size_t factor = 0;
  };
  struct Pairings {
    Op op = Op::kGap;
    std::vector<Term> terms;
    // For an evaluator to number them.
    size_t number = 0;
  };
  // A bend of one sum, or the product of two.
  struct Part {
    Op op = Op::kDecay;
    double weight = 0;
    size_t factor = 0;
    // A bend's own, if it has one, and its place among the program's.
    double constant = 0;
    size_t place = 0;
    std::vector<KernelSum> arguments;
    // For an evaluator to note where it keeps the value.
    size_t tile = 0;
  };

  // The sum of the shifts.
  double constant = 0;
  std::vector<Term> shifts;
  std::vector<Pairings> pairings;
  std::vector<Part> parts;
  size_t tile = 0;
};

// What lies under a predictor that is no blend. Whatever has a weight of zero is left out.
struct FlatKernel {
  // What the pairing at this node compares, on this feature.
  struct Column {
    size_t pairing = 0;
    size_t feature = 0;
    bool has_constants = false;
  };
  // A constant that multiplies, and the factor before it in the same weight.
  struct Factor {
    size_t place = 0;
    size_t previous = 0;
  };

  FlatKernel(const IndexedTree& tree, std::span<const double> hyperparameters, const Rows& rows);

  KernelSum sum;
  // Pairings of a plain value or rank share its column.
  std::vector<Column> columns;
  // The first stands for 1, with which every weight starts.
  std::vector<Factor> factors = {Factor()};
};

}  // namespace kgp
