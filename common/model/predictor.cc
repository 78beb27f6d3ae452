#include "common/model/predictor.h"

#include "common/data/schema.h"
#include "common/learn/smoother.h"
#include "common/program/parse.h"

namespace kgp {

absl::StatusOr<Predictor> Predictor::Create(const v1::Model& model, const v1::Fit& fit) {
  KGP_RETURN_IF_ERROR(At("the model's schema", CheckSchema(model.schema())));
  KGP_ASSIGN_OR_RETURN(Program measure, At("the model's measure", ParseProgram(fit.measure())));
  KGP_ASSIGN_OR_RETURN(Rows training, At("the model's rows", RowsFromProto(model.rows())));
  if (std::cmp_not_equal(training.features(), model.schema().features_size())) {
    return BadInput("the model's rows do not match its schema");
  }
  return Predictor(std::move(measure), std::move(training), model.schema().target());
}

Predictions Predictor::Predict(const Rows& rows) const {
  Evaluator evaluator;
  evaluator.Load(measure_);
  Predictions predictions;
  for (const WeightedSums& sums : Smooth(evaluator, rows, {}, training_)) {
    if (!sums.HasWeight()) predictions.unweighted_rows.push_back(predictions.values.size());
    predictions.values.push_back(Restore(target_, sums.Average()));
  }
  return predictions;
}

}  // namespace kgp
