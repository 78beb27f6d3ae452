#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "client/output/text_layout.h"
#include "client/table/examples.h"
#include "common/model/class_model.h"
#include "common/model/sensitivity.h"
#include "common/model/support.h"

namespace kgp {

// What explain says of one prediction: the training rows behind it. It refers to the model and its
// rows for as long as it lives.
class RowAccount {
 public:
  // A row of some examples, with its prediction.
  struct Query {
    const Examples& examples;
    size_t row;
    double prediction;
    const Support& support;
    // For classes: what the support belongs to, and the row's probabilities.
    const Contest* contest = nullptr;
    std::span<const double> probabilities;
  };

  // As text, each row shows its cells in the most important columns.
  RowAccount(const v1::Model& model, const Rows& training,
             const std::vector<Importance>& importances);

  // What the shares mean.
  std::string Heading() const;
  std::string Text(const Query& query) const;
  std::string JsonText(const Query& query) const;

 private:
  // From 1. It is more only after a refit appended rows.
  size_t FileOf(uint32_t row) const;
  std::string PlaceOf(uint32_t row) const;
  double TargetOf(uint32_t row) const;
  // What the listed rows leave of the whole.
  std::vector<TextRow> RestOf(const Query& query) const;
  std::string Verdict(const Query& query) const;

  const v1::Model& model_;
  const Rows& training_;
  std::vector<SourceColumn> shown_;
};

}  // namespace kgp
