// A model's learned distance, on a scale that people can read.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "common/data/preprocessing.h"
#include "common/model/predictor.h"

namespace kgp {

struct SimilarRow {
  uint32_t row = 0;
  double similarity = 0;
};

// It is 1 between equal rows, and on average 0 between two random ones. For a kernel, that is the
// correlation of the two rows' predictions before any target is seen, once their common level is
// taken away. Thread-safe.
class Similarity {
 public:
  // Absent if the model compares no rows, or tells none apart.
  static std::optional<Similarity> Of(const Predictor& predictor);

  // As a matrix of pair_matrix.h.
  std::vector<double> Between(const Rows& rows, const Rows& others) const;

  // On average, between each row and the other at its place.
  double MeanOfPairs(const Rows& rows, const Rows& others) const;

  // For each query, the training rows that are most like it, from the most on.
  std::vector<std::vector<SimilarRow>> Neighbours(const Rows& queries, size_t count) const;

  // Two coordinates for each row, by classical multidimensional scaling.
  struct Map {
    std::vector<double> across;
    std::vector<double> up;
    // The fraction of the rows' dissimilarity that the two show.
    double shown = 0;
  };
  Map MapOf(const Rows& rows) const;

 private:
  explicit Similarity(Predictor predictor) : predictor_(std::move(predictor)) {}

  Predictor predictor_;
  double usual_dissimilarity_ = 1;
};

}  // namespace kgp
