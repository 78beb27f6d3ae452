// kgp-client's commands and flags.
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "client/commands/interrupts.h"
#include "client/commands/model_commands.h"
#include "client/commands/run_commands.h"
#include "client/commands/submit.h"
#include "common/base/command_line.h"

namespace kgp {
namespace {

// An empty value is most often an unset shell variable, and must not pass for an absent flag.
std::string RefuseEmpty(const std::string& value) {
  return value.empty() ? "the value is empty" : "";
}

CLI::Option* AddFileFlag(CLI::App& command, const std::string& flag, std::string& path,
                         const std::string& help) {
  return command.add_option(flag, path, help)->type_name("FILE")->check(RefuseEmpty);
}

// A flag that sets one key of the spec.
CLI::Option* AddSpecFlag(CLI::App& command, v1::RunSpec& spec, const std::string& flag,
                         const std::string& value_name, const std::string& key,
                         const std::string& help) {
  const auto set = [&spec, flag, key](const CLI::results_t& values) {
    for (const std::string& value : values) {
      const absl::Status status = SetField(key, value, spec);
      if (!status.ok()) throw CLI::ValidationError(flag, MessageOf(status));
    }
    return true;
  };
  return command.add_option(flag, set, help)->type_name(value_name)->check(RefuseEmpty);
}

void AddTableFlags(CLI::App& command, SubmitOptions& options) {
  const auto flag = std::bind_front(AddSpecFlag, std::ref(command), std::ref(options.spec.named));
  command.option_defaults()->group("Table");
  flag("--target", "COLUMN", "table.target", "What to predict; default: the last column");
  flag("--feature", "COLUMN", "table.features", "Use only these columns; repeats")->take_all();
  flag("--ignore", "COLUMN", "table.ignore", "Skip these columns; repeats")->take_all();
  flag("--categorical", "COLUMN", "table.categorical", "Read as categories; repeats")->take_all();
  flag("--weight", "COLUMN", "table.weight", "How much each row counts");
  flag("--group", "COLUMN", "table.group", "Rows that stay together in every split");
  flag("--time", "COLUMN", "table.time", "An order: every split tests on later rows");
  flag("--target-transform", "NAME", "table.target_transform", "none (default), log or log1p");
  AddFileFlag(command, "--test", options.test_path, "Rows to score at the end");
  flag("--test-fraction", "SHARE", "table.test_fraction", "Or: keep this share of DATA for that");
  flag("--split-seed", "N", "table.split_seed", "Picks that share; default 0");
}

void AddSearchFlags(CLI::App& command, SpecFlags& spec) {
  const auto flag = std::bind_front(AddSpecFlag, std::ref(command), std::ref(spec.named));
  command.option_defaults()->group("Search (--dry-run shows the defaults)");
  flag("--preset", "NAME", "preset", "The method: auto (default) or kernelgp1");
  flag("--effort", "NAME", "effort", "For auto: quick, normal (default) or thorough");
  flag("--time-limit", "TIME", "time_limit", "Ends the search, as in 90s; the final fit follows");
  command.add_flag_callback(
      "--single", [&spec] { spec.named.mutable_tuning()->set_blend(1); },
      "For auto: one program, never a blend");
  flag("--predictor", "NAME", "predictor", "For auto: ridge (default), average or local-linear");
  flag("--measure", "PROGRAM", "measure", "No search: fit this program as written");
  flag("--seed", "N", "seed", "The same data, spec and seed give the same model");
  flag("--islands", "N", "islands", "Populations that exchange elites");
  flag("--topology", "NAME", "migration.topology", "Who sends to whom: ring, complete or none");
  flag("--population", "N", "population", "Programs on each island");
  flag("--generations", "N", "generations", "The most, counting the first");
  flag("--queries", "N|all", "queries", "For kernelgp1: rows that score each generation");
  flag("--validation", "SHARE", "validation", "For kernelgp1: pick the result on this share");
  flag("--shard-rows", "N", "shard_rows", "Reference rows in a shard");
  AddFileFlag(command, "--config", spec.config_path, "The spec as JSON; flags win");
  command.add_option("--set", spec.settings, "Any key of the spec; repeats")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

CLI::Option* AddServerFlag(CLI::App& command, std::string& server, const std::string& help) {
  return command.add_option("--server", server, help)
      ->type_name("ADDRESS")
      ->envname("KGP_SERVER")
      ->check(RefuseEmpty);
}

void AddJsonFlag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Write JSON Lines");
}

CLI::Option* AddOutFlags(CLI::App& command, std::string& path, bool& force,
                         const std::string& help) {
  CLI::Option* out = AddFileFlag(command, "--out", path, help);
  command.add_flag("--force", force, "Replace that file if it exists");
  return out;
}

CLI::App* AddSubmit(CLI::App& app, SubmitOptions& options) {
  CLI::App& command = *app.add_subcommand("submit", "Learn a model from a table, and save it");
  command.footer("Example:\n  kgp-client submit houses.csv --target price --test-fraction 0.3");
  command.add_option("DATA", options.data_path, "A CSV file with a header")->required();
  AddOutFlags(command, options.out_path, options.force, "The model; default: DATA-TARGET.kgp");
  AddServerFlag(command, options.server, "Default: a private one, for this run alone");
  command.add_option("--threads", options.threads, "For a local run; default: all cores")
      ->check(CLI::Range(1, kMaxThreads));
  AddJsonFlag(command, options.json);
  command.add_flag("--dry-run", options.dry_run, "Check the input, and print the spec as a config");
  AddTableFlags(command, options);
  AddSearchFlags(command, options.spec);
  return &command;
}

CLI::App* AddModelCommand(CLI::App& app, const std::string& name, const std::string& help,
                          ModelOptions& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.footer(fmt::format("Example:\n  kgp-client {} houses-price.kgp new.csv", name));
  command.add_option("MODEL", options.model_path, "A file that submit saved")->required();
  command.add_option("DATA", options.data_path, "A CSV file with the model's columns")->required();
  AddJsonFlag(command, options.json);
  return &command;
}

CLI::App* AddRunCommand(CLI::App& app, const std::string& name, const std::string& help,
                        RunOptions& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("RUN", options.run, "The id that submit showed")
      ->required()
      ->check([](const std::string& id) { return IsUtf8(id) ? "" : "the id is not UTF-8 text"; });
  AddServerFlag(command, options.server, "The server that holds the run")->required();
  return &command;
}

int ClientMain(int argc, char** argv) {
  ExitOnInterrupt();
  CLI::App app("Learns from a table what similar rows are, and predicts from them.", "kgp-client");
  app.require_subcommand(0, 1);
  Console console;
  SubmitOptions submit;
  ModelOptions model;
  RunOptions run;

  std::map<const CLI::App*, std::function<absl::Status()>> commands;
  commands[AddSubmit(app, submit)] = [&] { return SubmitCommand(submit, console); };
  commands[AddModelCommand(app, "predict", "Write a prediction for each row, as CSV", model)] =
      [&] { return PredictCommand(model, console); };
  commands[AddModelCommand(app, "score", "Measure a model's error on rows with a target", model)] =
      [&] { return ScoreCommand(model, console); };
  CLI::App* watch = AddRunCommand(app, "watch", "Follow a server's run to its end", run);
  AddJsonFlag(*watch, run.json);
  commands[watch] = [&] { return WatchCommand(run, console); };
  commands[AddRunCommand(app, "stop", "Finish a server's run with the best so far", run)] = [&] {
    return StopCommand(run, console);
  };
  CLI::App* fetch = AddRunCommand(app, "fetch", "Save the model of a server's run", run);
  AddOutFlags(*fetch, run.out_path, run.force, "The model")->required();
  commands[fetch] = [&] { return FetchCommand(run, console); };

  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kExitBadInput;
  }
  absl::Status status = commands.at(app.get_subcommands().front())();
  status.Update(console.status());
  if (!status.ok()) console.Note("kgp-client: " + MessageOf(status));
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::ClientMain, argc, argv); }
