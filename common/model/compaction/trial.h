// What compaction costs on rows that neither model has seen. The saved model has seen them all, so
// the formula is fitted again without some, and that fit is distilled too.
#pragma once

#include "common/model/compaction/distillation.h"
#include "common/model/out_of_sample.h"

namespace kgp {

struct CompactionTrial {
  // Some of the model's out-of-sample predictions, each moved by the gap between the two fits.
  OutOfSample sample;
  // On those rows: the NMSE or, for classes, the log loss, before and after that move.
  double full_error = 0;
  double compact_error = 0;
  // Of their difference.
  double standard_error = 0;
  // Fewer than the model's, on a large table. The prototypes were fewer in proportion.
  size_t fitted_rows = 0;
};

// The student's errors on those rows count instead if they are greater, although it has seen them.
// With few prototypes, one student may be far worse than another.
//
// `sample` is the model's own, and `training` has its rows as a table would give them.
absl::StatusOr<CompactionTrial> TryCompaction(const Predictor& predictor, const v1::Schema& schema,
                                              const Rows& training, const OutOfSample& sample,
                                              const Student& student);

}  // namespace kgp
