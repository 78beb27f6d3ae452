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
#include "common/rpc/credential_flags.h"

namespace kgp {
namespace {

// Protobuf refuses any other.
std::string RefuseNonUtf8(const std::string& value) {
  return IsUtf8(value) ? "" : "the value is not UTF-8 text";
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

void AddLinkFlags(CLI::App& command, LinkOptions& link) {
  const std::string group = "Server";
  // KGP_SERVER is read later, so that --state-dir can overrule it.
  CLI::Option* server = command.add_option("--server", link.server, "HOST:PORT; or set KGP_SERVER")
                            ->type_name("ADDRESS")
                            ->check(RefuseEmpty)
                            ->group(group);
  command.add_option("--state-dir", link.state_folder, "Or: a folder that keeps local runs")
      ->type_name("DIR")
      ->check(RefuseEmpty)
      ->excludes(server)
      ->group(group);
  command
      .add_option("--reconnect-seconds", link.reconnect_seconds, "How long to call a lost server")
      ->envname("KGP_RECONNECT_SECONDS")
      ->capture_default_str()
      ->group(group);
  AddCredentialFlags(command, Side::kCaller, link.credentials);
}

void AddThreadsFlag(CLI::App& command, LinkOptions& link) {
  command.add_option("--threads", link.threads, "For a local run; default: all cores")
      ->check(CLI::Range(1, kMaxThreads));
}

CLI::Option* AddDetachFlag(CLI::App& command, bool& detach) {
  return command.add_flag("--detach", detach, "Print the run's id, and return at once");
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
  AddTableFlags(command, options);
  detach->excludes("--test");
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

using RunCommand = absl::Status (*)(const RunOptions&, Console&);

std::map<const CLI::App*, RunCommand> AddRunCommands(CLI::App& app, RunOptions& options) {
  std::map<const CLI::App*, RunCommand> commands;
  const auto add = [&](const char* name, RunCommand body, const char* help) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    commands[&command] = body;
    if (body != ListCommand && body != WorkersCommand) {
      command.add_option("RUN", options.run, "The run's id, or its name")
          ->required()
          ->check(RefuseNonUtf8);
    }
    AddLinkFlags(command, options.link);
    return command;
  };

  CLI::App& watch = add("watch", WatchCommand, "Follow a run to its end");
  watch.add_option("--from", options.first_generation, "The first generation to show");
  CLI::App& show = add("show", ShowCommand, "Describe a run, and its result");
  CLI::App& list = add("list", ListCommand, "List the runs");
  CLI::App& workers = add("workers", WorkersCommand, "List the workers that are connected");
  CLI::App& stop = add("stop", StopCommand, "Finish a run with the best so far");

  CLI::App& resume = add("resume", ResumeCommand, "Go on with a run from its checkpoint");
  resume
      .add_option("--more-generations", options.more_generations,
                  "Default: those that its spec has left")
      ->check(CLI::Range(uint32_t{1}, UINT32_MAX));
  AddDetachFlag(resume, options.detach)
      ->excludes(AddOutFlags(resume, options.out_path, options.force, "Save the new model"));

  add("delete", DeleteCommand, "Remove a run, and the data that no other run uses")
      .add_flag("--force", options.force, "Even if it has not ended");

  CLI::App& fetch = add("fetch", FetchCommand, "Save a run's model, or write a table of it as CSV");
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
  for (const auto& [command, body] : AddRunCommands(app, run)) {
    commands[command] = std::bind_front(body, std::cref(run), std::ref(console));
  }

  if (const auto exit_status = ParseCommandLine(app, argc, argv)) return *exit_status;
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return kExitBadInput;
  }
  for (LinkOptions* link : {&submit.link, &run.link}) ReadServerVariable(*link);
  absl::Status status = commands.at(app.get_subcommands().front())();
  status.Update(console.status());
  if (!status.ok()) console.Note("kgp-client: " + MessageOf(status));
  return ExitStatusOf(status);
}

}  // namespace
}  // namespace kgp

int main(int argc, char** argv) { return kgp::GuardedMain(kgp::ClientMain, argc, argv); }
