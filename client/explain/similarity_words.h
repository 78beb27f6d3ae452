// Says what "similar" means to a model, in the table's names and units.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/model/explanation/importance.h"

namespace kgp {

struct SimilarityWords {
  // A sentence that leads to the list. Empty if the model compares no rows.
  std::string lead;
  // As in "area, by 400: 50% similar".
  std::vector<std::string> columns;
};

// For the first few of these columns.
SimilarityWords SimilarityInWords(const Predictor& predictor, const v1::Schema& schema,
                                  std::span<const Importance> importances);

}  // namespace kgp
