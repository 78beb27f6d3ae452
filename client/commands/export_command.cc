#include "client/commands/export_command.h"

#include <unistd.h>

#include "client/commands/delivery.h"
#include "client/commands/model_commands.h"
#include "client/explain/typesetting.h"
#include "client/export/onnx_file.h"
#include "client/export/rounding.h"
#include "client/export/script.h"
#include "common/data/classes.h"
#include "common/expr/print.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

std::string FormatOf(const ModelOptions& options) {
  if (!options.format.empty()) return options.format;
  if (options.out_path.ends_with(".onnx")) return "onnx";
  if (options.out_path.ends_with(".py")) return "python";
  return options.out_path.ends_with(".tex") ? "latex" : "sexpr";
}

bool AsksForIntervals(const ModelOptions& options) {
  return options.interval || !options.quantiles.empty();
}

absl::Status CheckExportFlags(const ModelOptions& options) {
  if (FormatOf(options) != "onnx" && AsksForIntervals(options)) {
    return BadInput("--interval and --quantiles are for --format onnx.{}",
                    FormatOf(options) == "python" ? " A Python export takes them when it runs"
                                                  : " Leave them out");
  }
  if (FormatOf(options) == "onnx" && WritesToStdout(options) && isatty(STDOUT_FILENO) != 0)
    return BadInput(
        "an ONNX file is not text, so it cannot go to a terminal. Pass --out FILE.onnx");
  return CheckOut(options);
}

std::optional<std::string> WarnOfRounding(const Predictor& predictor, Console& console) {
  std::optional<std::string> warning = RoundingWarning(predictor);
  if (warning) console.Warn(Diagnose("approximation", *warning));
  return warning;
}

absl::Status DeliverPredictor(const ModelOptions& options, std::string_view kind,
                              const ModelGraph& graph, const std::string& bytes, Console& console) {
  return Deliver(options, fmt::format("{}, which holds {},", kind, graph.Holdings()), bytes,
                 console, graph.training_rows > 0 ? Readers::kOwner : Readers::kAll);
}

absl::Status ExportOnnx(const ModelOptions& options, const OpenModel& open, Console& console) {
  if (HasClasses(open.predictor.target()) && AsksForIntervals(options)) {
    return BadInput("{} predicts classes, which have no {}. Its export gives their probabilities",
                    options.model_path, options.interval ? "interval" : "quantiles");
  }
  OnnxOptions onnx{.level = options.interval};
  KGP_ASSIGN_OR_RETURN(onnx.quantiles, QuantilesAskedFor(options));
  std::optional<Uncertainty> uncertainty;
  if (AsksForIntervals(options)) {
    KGP_ASSIGN_OR_RETURN(
        uncertainty,
        At(options.model_path, UncertaintyFor(open, onnx.level, onnx.quantiles, console)));
  }
  KGP_ASSIGN_OR_RETURN(
      const ModelGraph graph,
      At(options.model_path, ModelGraph::Create(open.model.schema(), open.predictor,
                                                uncertainty ? &*uncertainty : nullptr)));
  onnx.warning = WarnOfRounding(open.predictor, console);
  KGP_ASSIGN_OR_RETURN(const std::string bytes,
                       At(options.model_path, OnnxFile(open.model, graph, onnx)));
  return DeliverPredictor(options, "ONNX model", graph, bytes, console);
}

// Absent for classes, and where intervals would be all that the file holds training rows for.
std::optional<Uncertainty> UncertaintyForPython(const OpenModel& open, Console& console) {
  const Predictor& predictor = open.predictor;
  if (HasClasses(predictor.target()) || (IsDirect(predictor.program()) && !predictor.is_compact()))
    return std::nullopt;
  absl::StatusOr<Uncertainty> uncertainty = UncertaintyOf(open, console);
  if (uncertainty.ok()) return *std::move(uncertainty);
  console.Warn(Diagnose("approximation", fmt::format("the export has no intervals: {}",
                                                     std::string(uncertainty.status().message()))));
  return std::nullopt;
}

absl::Status ExportPython(const ModelOptions& options, const OpenModel& open, Console& console) {
  const std::optional<Uncertainty> uncertainty = UncertaintyForPython(open, console);
  KGP_ASSIGN_OR_RETURN(
      const ModelGraph graph,
      At(options.model_path, ModelGraph::Create(open.model.schema(), open.predictor,
                                                uncertainty ? &*uncertainty : nullptr)));
  const std::string script =
      PythonScript(open.model, graph, WarnOfRounding(open.predictor, console));
  return DeliverPredictor(options, "predictor", graph, script, console);
}

}  // namespace

absl::Status ExportCommand(const ModelOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(CheckExportFlags(options));
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  const std::string format = FormatOf(options);
  if (format == "onnx") return ExportOnnx(options, open, console);
  if (format == "python") return ExportPython(options, open, console);
  if (format == "latex")
    return Deliver(options, "formula",
                   EquationsLatex(EquationsOf(open.predictor, open.model.schema())), console);
  return Deliver(options, "program", PrintProgram(open.predictor.program()) + '\n', console);
}

}  // namespace kgp
