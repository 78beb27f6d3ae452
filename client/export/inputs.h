// From the columns that an export asks for to standardised features, as in
// common/data/preprocessing.h.
#pragma once

#include <string>
#include <vector>

#include "client/export/operations.h"
#include "kgp/v1/data.pb.h"

namespace kgp::graph {

// A column of the graph's table. NaN is a gap, a date is days since 1970 began, and a boolean is 1,
// 0 or kNeither. A label is its place in `labels`, or their count if it is not there.
struct InputColumn {
  std::string name;
  v1::Column::Form form = v1::Column::FORM_UNSPECIFIED;
  std::string unit;
  // Empty for numbers. The empty label is a gap.
  std::vector<std::string> labels;
  bool has_rarer_labels = false;
  bool had_gaps = false;
  bool is_exposure = false;
  // No prediction depends on it.
  bool is_for_intervals = false;
};

// By feature: whether predictions read it, and whether anything in the export does.
struct FeatureUse {
  std::vector<bool> in_predictions;
  std::vector<bool> in_any;
};

// Those with a feature that is used, in the schema's order, and then any exposure.
std::vector<InputColumn> InputColumnsOf(const v1::Schema& schema, const FeatureUse& use);

struct Queries {
  // [rows, features], rounded to floats: all that the columns give, and the same with 0 for each
  // that no prediction reads.
  Tensor all_features;
  Tensor features;
  // The rest are [rows, 1], or plain.
  Tensor zeros;
  Tensor exposures = 1;
  // False where `predict` would refuse the file: for an infinity, or an exposure that is missing or
  // below zero.
  Tensor is_valid;
  // It has a gap or a label which the training rows lack.
  Tensor is_novel;
};

Queries ReadQueries(Graph& graph, const v1::Schema& schema, const FeatureUse& use);

}  // namespace kgp::graph
