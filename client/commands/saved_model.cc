#include "client/commands/saved_model.h"

#include "client/explain/overview.h"
#include "common/expr/parse.h"
#include "common/measure/head.h"
#include "common/model/compaction/compaction.h"
#include "common/model/model_file.h"

namespace kgp {

absl::StatusOr<std::string> BytesToSave(const ModelFile& file) {
  const v1::Fit& fit = file.model.summary().fit();
  KGP_ASSIGN_OR_RETURN(const Program program, ParseProgram(fit.measure()));
  if (!IsDirect(program)) return file.bytes;
  KGP_ASSIGN_OR_RETURN(const Predictor predictor, Predictor::Create(file.model, fit));
  KGP_ASSIGN_OR_RETURN(const Compaction compaction, Compact(file.model, predictor));
  return EncodeModel(compaction.model);
}

absl::StatusOr<std::string> OverviewOfRun(const v1::Model& model, bool as_json) {
  if (as_json) return "";
  KGP_ASSIGN_OR_RETURN(const Predictor predictor, Predictor::Create(model, model.summary().fit()));
  return OverviewText(OverviewOf(model, predictor));
}

}  // namespace kgp
