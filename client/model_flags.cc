#include "client/model_flags.h"

#include <string>

#include "client/commands/compact_command.h"
#include "client/commands/explain_commands.h"
#include "client/commands/export_command.h"
#include "client/commands/refit.h"
#include "client/commands/report_command.h"
#include "client/flags.h"
#include "client/io/numbers.h"
#include "common/base/command_line.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

constexpr size_t kMostNeighbours = 1'000'000;

// It starts a group in the help, so it comes last.
CLI::Option* AddData(CLI::App& command, ModelOptions& options, const std::string& help) {
  CLI::Option* data =
      command.add_option("DATA", options.data_path, help + "; - for standard input")
          ->check(RefuseEmpty);
  command
      .add_option("--na", options.file.missing, "Also means missing, beside the model's; repeats")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  AddFileFormatFlags(command, options.file);
  return data;
}

std::string RefuseAllButShares(const std::string& text) {
  const std::optional<double> share = ParseNumber(text);
  return share > 0 && share < 1 ? "" : Quoted(text) + " is not between 0 and 1, as 0.9 is for 90%";
}

void AddThresholdFlag(CLI::App& command, ModelOptions& options) {
  command
      .add_option("--threshold", options.thresholds,
                  "For classes: predict this one from this probability up; repeats")
      ->type_name("LABEL=P")
      ->allow_extra_args(false);
}

void AddReasonsFlag(CLI::App& command, ModelOptions& options, const std::string& help) {
  command.add_option("--reasons", options.reasons, help)
      ->type_name("N")
      ->check(CLI::Range(size_t{1}, kMaxFeatures).description(""));
}

void AddCompactFlags(CLI::App& command, ModelOptions& options) {
  AddOutFlags(command, options.out_path, options.force, "The compact model")->required();
  command
      .add_option("--prototypes", options.prototypes, "The most; each takes three training rows")
      ->check(CLI::Range(size_t{1}, kMostPrototypes).description(""))
      ->capture_default_str();
  AddJsonFlag(command, options.json);
  AddData(command, options, "New rows with a target, to compare the two models on");
}

void AddDistributionFlags(CLI::App& command, ModelOptions& options, const std::string& verb) {
  command
      .add_option("--interval", options.interval,
                  verb + " lower and upper, which cover this fraction of rows, and unusual")
      ->type_name("FRACTION")
      ->check(RefuseAllButShares);
  command.add_option("--quantiles", options.quantiles, verb + " q0.1 and so on, for each of these")
      ->type_name("0.1,0.5,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(RefuseAllButShares);
}

void AddPredictFlags(CLI::App& command, ModelOptions& options) {
  command.add_option("--keep", options.kept, "Copy this column to the output; repeats")
      ->type_name("COLUMN")
      ->allow_extra_args(false);
  AddDistributionFlags(command, options, "Add");
  command.add_flag("--probabilities", options.shows_probabilities,
                   "For classes: add p_LABEL for each");
  AddThresholdFlag(command, options);
  command.add_flag("--contributions", options.shows_contributions,
                   "Add base, and c_COLUMN for each: Shapley values that add up");
  AddReasonsFlag(command, options, "Add the largest contributions, in words");
  AddThreadsFlag(command, options.threads);
  AddJsonFlag(command, options.json);
  AddData(command, options, "A table with the model's columns")->required();
}

void AddRefitFlags(CLI::App& command, ModelOptions& options) {
  AddOutFlags(command, options.out_path, options.force, "The new model")->required();
  command.add_flag("--append", options.appends, "Keep the model's own rows too");
  command.add_flag("--keep-extreme-targets", options.keeps_extreme_targets,
                   "Fit targets that lie far from all the others");
  command.add_flag("--retune", options.retunes, "Tune the hyperparameters again");
  AddThreadsFlag(command, options.threads);
  AddJsonFlag(command, options.json);
  AddLinkFlags(command, options.link);
  AddData(command, options, "The new rows, with their targets")->required();
}

}  // namespace

std::map<const CLI::App*, ModelCommand> AddModelCommands(CLI::App& app, ModelOptions& options) {
  std::map<const CLI::App*, ModelCommand> commands;
  const auto add = [&](const char* name, ModelCommand body, const char* help,
                       std::initializer_list<const char*> examples) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    commands[&command] = body;
    std::string footer = examples.size() > 1 ? "Examples:" : "Example:";
    for (const char* example : examples)
      footer += fmt::format("\n  kgp-client {} houses.kgp{}", name, example);
    command.footer(footer);
    command.add_option("MODEL", options.model_path, "A file that submit saved")->required();
    return command;
  };

  AddPredictFlags(add("predict", PredictCommand, "Write a prediction for each row, as CSV",
                      {" new.csv > predictions.csv", " new.csv --interval 0.9 --keep address"}),
                  options);

  CLI::App& score =
      add("score", ScoreCommand, "Measure a model's error on rows with a target", {" test.csv"});
  score.add_option("--interval", options.interval, "The level whose coverage to give; default 0.9")
      ->type_name("FRACTION")
      ->check(RefuseAllButShares);
  AddThresholdFlag(score, options);
  AddThreadsFlag(score, options.threads);
  AddJsonFlag(score, options.json);
  AddData(score, options, "A table with the model's columns and its target")->required();

  CLI::App& explain =
      add("explain", ExplainCommand, "Say what matters to a model, or why it predicts what it does",
          {"", " --formula", " new.csv --reasons 3 --neighbours 10"});
  explain
      .add_option("--neighbours,--neighbors", options.neighbours,
                  "Comparable training rows to show for each row")
      ->check(CLI::Range(size_t{1}, kMostNeighbours))
      ->capture_default_str();
  AddReasonsFlag(explain, options, "Columns to show for each row; default 5");
  explain.add_flag("--formula", options.shows_formula,
                   "Show the equations in full, and every column's importance");
  AddThreadsFlag(explain, options.threads);
  AddJsonFlag(explain, options.json);
  AddData(explain, options, "Rows whose predictions to explain");

  CLI::App& report = add("report", ReportCommand, "Write one HTML page about a model",
                         {" --out houses.html", " test.csv --out houses.html"});
  AddOutFlags(report, options.out_path, options.force, "The page; - for stdout")->required();
  AddThreadsFlag(report, options.threads);
  AddData(report, options, "Rows with a target to judge it on");

  CLI::App& exporter = add(
      "export", ExportCommand, "Write the model for ONNX or Python, or its formula as text",
      {" --out houses.onnx --interval 0.9", " --out houses.py", " --format latex > formula.tex"});
  exporter
      .add_option("--format", options.format,
                  "Default: by --out's ending, or sexpr. onnx and python may hold training rows")
      ->check(CLI::IsMember({"sexpr", "latex", "python", "onnx"}));
  AddDistributionFlags(exporter, options, "For onnx: add");
  AddOutFlags(exporter, options.out_path, options.force, "In place of stdout");

  AddCompactFlags(
      add("compact", CompactCommand, "Distil a model into one that holds no training row",
          {" --out small.kgp", " test.csv --prototypes 100 --out small.kgp"}),
      options);
  AddJsonFlag(add("info", InfoCommand, "Show a model file's versions, spec, scores and size", {""}),
              options.json);
  AddRefitFlags(add("refit", RefitCommand, "Keep a model's formula, and take in new rows",
                    {" all.csv --out new.kgp", " march.csv --append --retune --out new.kgp"}),
                options);
  return commands;
}

}  // namespace kgp
