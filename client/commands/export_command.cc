#include "client/commands/export_command.h"

#include "client/commands/delivery.h"
#include "client/explain/typesetting.h"
#include "client/export/rounding.h"
#include "client/export/script.h"
#include "common/estimators/registry.h"
#include "common/expr/print.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

std::string FormatOf(const ModelOptions& options) {
  if (!options.format.empty()) return options.format;
  if (options.out_path.ends_with(".py")) return "python";
  return options.out_path.ends_with(".tex") ? "latex" : "sexpr";
}

}  // namespace

absl::Status ExportCommand(const ModelOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(CheckOut(options));
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  if (FormatOf(options) == "sexpr")
    return Deliver(options, "program", PrintProgram(open.predictor.program()) + '\n', console);
  if (FormatOf(options) == "latex")
    return Deliver(options, "formula",
                   EquationsLatex(EquationsOf(open.predictor, open.model.schema())), console);
  if (EstimatorOf(open.predictor.program()).traits().rule == PredictionRule::kOther)
    return BadInput("this model's predictor cannot be exported to Python");
  const std::optional<std::string> warning = RoundingWarning(open.predictor);
  if (warning) console.Warn(Diagnose("approximation", *warning));
  return Deliver(
      options,
      IsDirect(open.predictor.program()) ? "predictor" : "predictor, with all its training rows,",
      PythonScript(open.model, open.predictor, warning), console, Readers::kOwner);
}

}  // namespace kgp
