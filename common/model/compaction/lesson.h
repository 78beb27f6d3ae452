// What a compact model learns from: the full one's kernel sums, at its rows and near them.
#pragma once

#include <span>
#include <vector>

#include "common/expr/ensemble.h"
#include "common/model/predictor.h"

namespace kgp {

struct Lesson {
  // With ranks.
  Rows points;

  // For a member of the compact model.
  struct Part {
    Program program;
    // Point after point: its one sum or, for classes, that of each pair.
    std::vector<double> sums;
    // How much an error in them costs at each point. Their mean is 1.
    std::vector<double> weights;
    // All that takes the sums to a prediction, with no coefficient for any row.
    v1::Solution rest;
  };
  std::vector<Part> parts;
  Program program;
};

// `rows` are as a table would give them. A kernel model's members keep their kernels. Any other
// that compares rows is imitated by ridge, with a kernel from its columns' importances.
Lesson LessonOf(const Predictor& teacher, const v1::Schema& schema, const Rows& rows,
                size_t prototypes);

// The part's solution with these coefficients: prototype after prototype, one for each sum.
v1::Solution SolutionWith(const Lesson::Part& part, std::span<const double> coefficients);

}  // namespace kgp
