// A model's answer for its own training row is partly memory. A cross-fitted model asks it about
// rows that it has been made to forget, so it answers as it would for new ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/model/predictor.h"

namespace kgp {

struct CrossFit {
  // The same formula, without a tenth of the training rows. Groups go whole, and later times with
  // them.
  Predictor predictor;
  // Some of that tenth, in random order.
  std::vector<uint32_t> rows;
};

// About how many multiplications a fit of its formula to this many rows takes, at worst.
double FitWorkOf(const Predictor& predictor, size_t rows);

// The most training rows that one fit of this much work can take, but at least a few hundred.
size_t RowsWithin(const Predictor& predictor, double work);

// Whether ten of them take no more than seconds.
bool IsQuickToFit(const Predictor& predictor);

// Seeded. They have at most `count` rows in all, and none twice. There are none if a fit fails.
std::vector<CrossFit> CrossFitsOf(const Predictor& predictor, size_t count);

}  // namespace kgp
