// kgp-client's commands and flags.
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <absl/strings/numbers.h>

#include "client/cluster/child_process.h"
#include "client/commands/experiment.h"
#include "client/commands/interrupts.h"
#include "client/commands/landscape.h"
#include "client/commands/model_commands.h"
#include "client/commands/run_commands.h"
#include "client/commands/submit.h"
#include "client/commands/transform.h"
#include "client/completion.h"
#include "client/flags.h"
#include "client/model_flags.h"
#include "common/base/command_line.h"
#include "common/linalg/blas.h"

namespace kgp {
namespace {

CLI::App* AddSubmit(CLI::App& app, SubmitOptions& options) {
  CLI::App& command = *app.add_subcommand("submit", "Learn a model from a table, and save it");
  command.footer(
      "Examples:\n  kgp-client submit houses.csv --target price --test-fraction 0.3\n"
      "  kgp-client submit houses.csv --id address --na -999 --dry-run");
  command
      .add_option("DATA", options.data_path,
                  "A table: CSV, .xlsx, .ods, Parquet; - for standard input")
      ->required();
  CLI::Option* out =
      AddOutFlags(command, options.out_path, options.force, "The model; default: DATA-TARGET.kgp");
  command.add_option("--name", options.name, "For list, and for use in place of the run's id")
      ->check(RefuseEmpty)
      ->check(RefuseNonUtf8);
  CLI::Option* detach = AddDetachFlag(command, options.detach)->excludes(out);
  command
      .add_option("--request-id", options.request_id, "Repeats with this id start no second run")
      ->check(RefuseEmpty)
      ->check(RefuseNonUtf8);
  AddThreadsFlag(command, options.link);
  AddJsonFlag(command, options.json);
  command.add_flag("--dry-run", options.dry_run, "Check the input, and print the spec as a config");
  AddLinkFlags(command, options.link);
  AddTableFlags(command, options.spec);
  AddFileFlag(command, "--test", options.test_path, "Or: score these rows at the end");
  detach->excludes("--test");
  AddFileFormatFlags(command, options.file);
  command.add_option("--test-sheet", options.test_sheet, "Of the workbook that --test names")
      ->type_name("NAME")
      ->needs("--test");
  AddSearchFlags(command, options.spec);
  return &command;
}

CLI::App* AddExperiment(CLI::App& app, ExperimentOptions& options) {
  CLI::App& command = *app.add_subcommand(
      "experiment", "Compare methods over many runs, as the paper's Table 6 does");
  command.footer(
      "Each table and search flag goes to every method that has a use for it. Here --test-fraction "
      "is 0.3\nby default.\n\nExamples:\n  kgp-client experiment boston.csv yacht.csv --runs 10\n"
      "  kgp-client experiment yacht.csv --method kernelgp1 --method kernelgp1:validation=0.2");
  command.add_option("DATA", options.data_paths, "Tables as text, such as CSV")->required();
  command
      .add_option("--method,--methods", options.methods,
                  "Repeats; default: euclidean,kernelgp1,kernelgp2,stdgp,stdgp-all")
      ->type_name("PRESET[:KEY=VALUE]...")
      ->allow_extra_args(false)
      ->check(RefuseNonUtf8);
  const CLI::Range counts(uint32_t{1}, uint32_t{kMaxExperimentRuns});
  command.add_option("--runs", options.runs, "Seeds for each method that searches, on each split")
      ->check(counts)
      ->capture_default_str();
  command.add_option("--splits", options.splits, "Ways to set each table's test rows aside")
      ->check(counts)
      ->capture_default_str();
  command
      .add_option("--against", options.against, "For the t-tests; default: stdgp-all, or the first")
      ->type_name("METHOD");
  AddFileFlag(command, "--out", options.out_path, "A CSV row for each run; goes on from any it has")
      ->capture_default_str();
  command.add_flag("--force", options.force, "Drop whatever else that file has");
  static const std::map<std::string, TableFormat> formats = {{"text", TableFormat::kText},
                                                             {"markdown", TableFormat::kMarkdown},
                                                             {"latex", TableFormat::kLatex}};
  CLI::Option* format =
      command
          .add_option_function<std::string>(
              "--format",
              [&options](const std::string& name) { options.format = formats.at(name); },
              "Of the table on stdout; default: text")
          ->check(CLI::IsMember(formats));
  command
      .add_flag_callback(
          "--json", [&options] { options.format = TableFormat::kJson; }, "Write JSON Lines")
      ->excludes(format);
  command
      .add_option("--parallel", options.parallel, "Runs at once; default: enough for the workers")
      ->check(CLI::Range(1, 256));
  AddThreadsFlag(command, options.link);
  AddLinkFlags(command, options.link);
  AddTableFlags(command, options.spec);
  AddFileFormatFlags(command, options.file);
  AddSearchFlags(command, options.spec);
  return &command;
}

CLI::App* AddLandscape(CLI::App& app, LandscapeOptions& options) {
  CLI::App& command = *app.add_subcommand(
      "landscape", "Take random walks from a model's program, as the paper's Figure 2 does");
  command.footer("Example:\n  kgp-client landscape yacht.kgp --out walks.csv --svg walks.svg");
  command.add_option("MODEL", options.model_path, "A file that submit saved")->required();
  command.add_option("DATA", options.data_path,
                     "Rows with a target; a standard GP model keeps none");
  AddFileFlag(command, "--svg", options.svg_path, "Plot the walks");
  AddOutFlags(command, options.out_path, options.force, "The walks as CSV, in place of stdout");
  WalkSettings& settings = options.settings;
  const auto add_count = [&command](const char* flag, uint32_t& count, const char* help) {
    command.add_option(flag, count, help)
        ->check(CLI::Range(uint32_t{1}, UINT32_MAX).description(""))
        ->capture_default_str();
  };
  add_count("--walks", settings.walks, "How many");
  add_count("--steps", settings.steps, "Subtree mutations in each");
  add_count("--queries", settings.queries, "The most training rows that score a program");
  command.add_option("--seed", settings.seed, "The same model and seed give the same walks")
      ->capture_default_str();
  command.add_option("--preset", settings.preset, "Whose primitives to use; default: the model's")
      ->type_name("NAME");
  AddThreadsFlag(command, settings.threads);
  AddJsonFlag(command, options.json);
  return &command;
}

CLI::App* AddTransform(CLI::App& app, TransformOptions& options) {
  CLI::App& command =
      *app.add_subcommand("transform", "Write a kernel's feature map or its Gram matrix, as CSV");
  command.footer(
      "Examples:\n  kgp-client transform train.csv --map polynomial --degree 3 --out mapped.csv\n"
      "  kgp-client transform test.csv --map gram --model wine.kgp --training train.csv");
  command.add_option("DATA", options.data_path, "A table: CSV, .xlsx, .ods, Parquet")->required();
  command
      .add_option("--map", options.map,
                  "rbf is its Taylor series; gram has a column for each training row")
      ->required()
      ->check(CLI::IsMember({"polynomial", "rbf", "gram"}));
  CLI::Option* model = AddFileFlag(command, "--model", options.model_path,
                                   "Use its features and scales, and for gram its kernel");
  AddFileFlag(command, "--training", options.training_path,
              "The rows that set the scales, and gram's columns; default: DATA");
  command.add_option("--kernel", options.kernel, "For gram; default: the model's, or rbf")
      ->check(CLI::IsMember({"linear", "polynomial", "rbf"}));
  command
      .add_option("--degree", options.degree,
                  "Of the polynomial (default 2), or the series' last (default 4)")
      ->type_name("N");
  CLI::Option* sigma = command.add_option(
      "--sigma", options.sigma, "The RBF's width; default: the root of the number of features");
  command
      .add_option("--gamma", options.gamma,
                  "Or 1 / (2 sigma^2); in a polynomial, the factor of x'z")
      ->excludes(sigma);
  command.add_option("--keep", options.kept, "Copy this column to the output; repeats")
      ->type_name("COLUMN")
      ->allow_extra_args(false);
  AddOutFlags(command, options.out_path, options.force, "In place of stdout");
  AddColumnFlags(command, options.columns);
  command.add_flag("--no-target", options.has_no_target, "The last column is a feature too")
      ->excludes("--target", model);
  AddFileFormatFlags(command, options.file);
  command
      .add_option("--training-sheet", options.training_sheet,
                  "Of the workbook that --training names")
      ->type_name("NAME")
      ->needs("--training");
  return &command;
}

using RunCommand = absl::Status (*)(const RunOptions&, Console&);

std::map<const CLI::App*, RunCommand> AddRunCommands(CLI::App& app, RunOptions& options) {
  std::map<const CLI::App*, RunCommand> commands;
  const auto add = [&](const char* name, RunCommand body, const char* help,
                       const char* example) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.footer(fmt::format("Example:\n  kgp-client {} {}", name, example));
    commands[&command] = body;
    if (body != ListCommand && body != WorkersCommand) {
      command.add_option("RUN", options.run, "The run's id, or its name")
          ->required()
          ->check(RefuseNonUtf8);
    }
    AddLinkFlags(command, options.link);
    return command;
  };

  CLI::App& watch =
      add("watch", WatchCommand, "Follow a run to its end", "first --server 127.0.0.1:50051");
  watch.add_option("--from", options.first_generation, "The first generation to show");
  CLI::App& show =
      add("show", ShowCommand, "Describe a run, and its result", "first --state-dir runs");
  CLI::App& list = add("list", ListCommand, "List the runs", "--state-dir runs");
  CLI::App& workers = add("workers", WorkersCommand, "List the workers that are connected",
                          "--server 127.0.0.1:50051");
  CLI::App& stop = add("stop", StopCommand, "Finish a run with the best so far",
                       "first --server 127.0.0.1:50051");

  CLI::App& resume = add("resume", ResumeCommand, "Go on with a run from its checkpoint",
                         "first --state-dir runs --more-generations 20 --out better.kgp");
  resume
      .add_option("--more-generations", options.more_generations,
                  "Default: those that its spec has left")
      ->check(CLI::Range(uint32_t{1}, UINT32_MAX));
  AddTimeLimitFlag(resume, options.spec);
  AddDetachFlag(resume, options.detach)
      ->excludes(AddOutFlags(resume, options.out_path, options.force, "Save the new model"));

  add("delete", DeleteCommand, "Remove a run, and the data that no other run uses",
      "first --state-dir runs")
      .add_flag("--force", options.force, "Even if it has not ended");

  CLI::App& fetch = add("fetch", FetchCommand, "Save a run's model, or write a table of it as CSV",
                        "first --state-dir runs --out first.kgp");
  AddOutFlags(fetch, options.out_path, options.force,
              "The model; or the table, in place of stdout");
  CLI::Option* history = fetch.add_flag("--history", options.history, "Each generation and island");
  CLI::Option* front =
      fetch.add_flag("--front", options.front, "Error against size")->excludes(history);
  fetch.add_flag("--population", options.population, "The last generation's programs")
      ->excludes(history, front);

  for (CLI::App* command : {&watch, &show, &list, &workers, &resume})
    AddJsonFlag(*command, options.json);
  for (CLI::App* command : {&watch, &stop, &resume}) AddThreadsFlag(*command, options.link);
  return commands;
}

int ClientMain(int argc, char** argv) {
  // The Python package names itself there.
  const char* parent = std::getenv("KGP_END_WITH_PARENT");
  if (pid_t id = 0; parent != nullptr && absl::SimpleAtoi(parent, &id)) EndWithParent(id);
  ExitOnInterrupt();
  PrepareBlas();
  CLI::App app("Learns from a table what similar rows are, and predicts from them.", "kgp-client");
  app.require_subcommand(0, 1);
  app.footer(
      "Each command has its own --help.\n\nExamples:\n"
      "  kgp-client submit houses.csv --target price --out houses.kgp\n"
      "  kgp-client predict houses.kgp new.csv > predictions.csv\n"
      "  kgp-client report houses.kgp --out houses.html");
  Console console;
  SubmitOptions submit;
  ModelOptions model;
  RunOptions run;
  ExperimentOptions experiment;
  LandscapeOptions landscape;
  TransformOptions transform;

  std::map<const CLI::App*, std::function<absl::Status()>> commands;
  commands[AddSubmit(app, submit)] = [&] { return SubmitCommand(submit, console); };
  for (const auto& [command, body] : AddModelCommands(app, model)) {
    commands[command] = std::bind_front(body, std::cref(model), std::ref(console));
  }
  commands[AddTransform(app, transform)] = [&] { return TransformCommand(transform, console); };
  for (const auto& [command, body] : AddRunCommands(app, run)) {
    commands[command] = std::bind_front(body, std::cref(run), std::ref(console));
  }
  commands[AddExperiment(app, experiment)] = [&] { return ExperimentCommand(experiment, console); };
  commands[AddLandscape(app, landscape)] = [&] { return LandscapeCommand(landscape, console); };
  std::string shell;
  commands[AddCompletion(app, shell)] = [&] {
    console.Result(CompletionScript(app, shell));
    return absl::OkStatus();
  };

  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kExitBadInput;
  }
  for (LinkOptions* link : {&submit.link, &run.link, &experiment.link}) ReadServerVariable(*link);
  absl::Status status = commands.at(app.get_subcommands().front())();
  status.Update(console.status());
  if (!status.ok()) console.Warn(DiagnosticOf(status));
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::ClientMain, argc, argv); }
