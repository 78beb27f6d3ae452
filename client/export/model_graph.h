#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "client/export/inputs.h"
#include "common/model/uncertainty.h"

namespace kgp {

// All that a model does to a table, from which both exports are written. It refers to nothing of
// the model's.
struct ModelGraph {
  // Each is [rows, some], and NaN for a row with no prediction.
  struct Output {
    // "prediction", which for classes is one's number. Then "probabilities", or any "lower",
    // "upper", "unusual" and "quantiles".
    std::string name;
    graph::Tensor value;
  };

  // `uncertainty` is null for an export with no intervals. Fails if the program has no export.
  static absl::StatusOr<ModelGraph> Create(const v1::Schema& schema, const Predictor& predictor,
                                           const Uncertainty* uncertainty);

  std::unique_ptr<graph::Graph> steps;
  std::vector<graph::InputColumn> columns;
  std::vector<Output> outputs;
  // About how many numbers its largest tensor has for each row.
  size_t numbers_per_row = 1;
  // The number of cases behind its intervals, or zero.
  size_t interval_cases = 0;

  size_t training_rows = 0;
  size_t prototypes = 0;
  // As in "holds 250 training rows".
  std::string Holdings() const;
};

}  // namespace kgp
