#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "common/eval/step_kernels.h"
#include "common/program/primitives.h"

// The vector loop behind KernelRows.

namespace kgp {

inline constexpr size_t kRowBlock = 64;

// One column's values for that many rows.
struct alignas(kVectorBytes) RowBlock : std::array<float, kRowBlock> {};

// A kernel or a distance, with its features written out and its factors multiplied through.
struct KernelSum {
  struct Term {
    size_t column = 0;
    double weight = 0;
  };
  struct Pairings {
    Op op = Op::kGap;
    std::vector<Term> terms;
  };
  // A bend of one sum, or the product of two.
  struct Part {
    Op op = Op::kDecay;
    double weight = 0;
    double constant = 0;
    std::vector<KernelSum> arguments;
  };

  double constant = 0;
  std::vector<Pairings> pairings;
  std::vector<Part> parts;
};

// The sum between one row, which has a value for each column, and as many others as there are
// `values`. `blocks` has a block for each column, and then the next rows' blocks.
using FillRow = void (*)(const KernelSum& sum, std::span<const float> left, const RowBlock* blocks,
                         std::span<float> values);

// The one for this processor. Inner products have terms that cancel, so a sum with one is taken in
// doubles. All other terms are positive, and floats keep their digits.
FillRow FindFillRow(bool has_inner_product);

}  // namespace kgp
