// The rows that a model's predictions refer to: its training rows, or a compact model's prototypes.
#pragma once

#include "common/data/ranks.h"
#include "common/expr/program.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

// The range of each feature in the training rows.
class FeatureRanges {
 public:
  FeatureRanges() = default;
  explicit FeatureRanges(const Rows& training);
  // The first and last knots hold them.
  FeatureRanges(const Ranks& ranks, size_t features);

  // Those with a feature outside its range by more than that range's length. Only the used
  // features count, or all if none is named.
  std::vector<size_t> FarRows(const Rows& rows, const std::vector<bool>& is_used = {}) const;

  const std::vector<std::ranges::minmax_result<float>>& all() const { return ranges_; }

 private:
  std::vector<std::ranges::minmax_result<float>> ranges_;
};

inline constexpr size_t kMostTypicalRows = 1000;

struct References {
  // As the program reads them.
  Rows rows;
  Ranks ranks;
  FeatureRanges ranges;
  // Some that lie as the training rows do, in random order and as a table would give them.
  Rows typical;
};

// Gives rows ranks if the program is a predictor, and otherwise effects in place of their codes.
Rows PreparedFor(const Program& program, const Ranks& ranks, Rows rows);

// Checks them against the schema.
absl::StatusOr<References> ReferencesOf(const v1::Model& model, const Program& program);

inline size_t TrainingRowCount(const v1::Model& model) {
  return model.has_compact() ? model.compact().training_rows() : model.rows().count();
}

}  // namespace kgp
