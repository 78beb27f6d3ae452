#pragma once

#include <cstdint>
#include <vector>

#include "common/program/program.h"

namespace kgp {

// What a value depends on, and so how often it is computed. A step's stage is the bitwise or of its
// arguments' stages.
enum class Stage : uint8_t { kConstant = 0, kQuery = 1, kReference = 2, kPair = 3 };

// A program as straight-line steps, with constants folded and equal subexpressions shared.
struct Plan {
  using ValueId = uint32_t;

  // The inputs: the current feature of the query rows, and of the reference rows.
  static constexpr ValueId kQueryFeature = 0;
  static constexpr ValueId kReferenceFeature = 1;

  struct Value {
    Stage stage = Stage::kConstant;
    float constant = 0;
    // Outlives the step list that computes it: a reduce's accumulator, or the result.
    bool is_kept = false;
  };

  // A unary step has v equal to u.
  struct Step {
    Op op;
    ValueId result;
    ValueId u;
    ValueId v;
  };

  // A per-feature constant. It changes within a loop, so it counts as an input of the query stage.
  struct FeatureInput {
    ValueId value;
    std::vector<float> per_feature;
  };

  // The steps of one reduce. The last of them writes the accumulator.
  struct Loop {
    std::vector<Step> steps;
    ValueId accumulator = 0;
    // If the body ignores `acc`, only the last feature counts.
    bool reads_accumulator = false;
    std::vector<FeatureInput> inputs;
  };

  std::vector<Value> values;
  std::vector<Loop> loops;
  // The steps outside any reduce. They run after the loops.
  std::vector<Step> tail;
  // Always kept, and at the pair stage.
  ValueId result = 0;
};

Plan Lower(const Program& program);

}  // namespace kgp
