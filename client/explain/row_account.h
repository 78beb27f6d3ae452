#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "client/io/examples.h"
#include "client/output/reasons.h"
#include "common/model/explanation/importance.h"
#include "common/model/explanation/similarity.h"
#include "common/model/explanation/support.h"

namespace kgp {

// What explain says of one prediction: its reasons, and comparable training rows. It refers to the
// model and the predictor for as long as it lives.
class RowAccount {
 public:
  // A row of some examples.
  struct Query {
    const Examples& examples;
    size_t row;
    double prediction;
    // Empty unless there are classes.
    std::span<const double> probabilities;
    const RowReasons& reasons;
    std::span<const SimilarRow> neighbours;
  };

  // It shows so many reasons.
  RowAccount(const v1::Model& model, const Predictor& predictor,
             const std::vector<Importance>& importances, size_t reasons);

  std::string Text(const Query& query) const;
  // `support` is that of the neighbours. It is null if the model has no training rows.
  std::string JsonText(const Query& query, const Support* support) const;

 private:
  // The used columns, each list by falling importance.
  struct Comparison {
    std::vector<SourceColumn> agreeing;
    std::vector<SourceColumn> differing;
  };
  Comparison Compare(const Query& query, uint32_t row) const;

  // From 1. It is more only after a refit appended rows.
  size_t FileOf(uint32_t row) const;
  std::string PlaceOf(uint32_t row) const;
  double TargetOf(uint32_t row) const;
  std::string ReasonsText(const RowReasons& reasons) const;
  std::string CaseText(const Query& query, const SimilarRow& neighbour) const;

  const v1::Model& model_;
  const Predictor& predictor_;
  std::vector<SourceColumn> columns_;
  size_t reasons_;
};

}  // namespace kgp
