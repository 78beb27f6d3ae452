#include "client/flags.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "client/io/numbers.h"
#include "common/base/command_line.h"
#include "common/rpc/credential_flags.h"

namespace kgp {
namespace {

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

// In the spec, zero asks for cross-validation.
std::string RefuseAllButPositives(const std::string& text) {
  return ParseNumber(text) > 0 ? "" : Quoted(text) + " is not above 0";
}

template <typename Value>
using NamedValues = std::vector<std::pair<std::string, Value>>;

// The help lists only the names, and not their short forms.
template <typename Value>
void AddChoiceFlag(CLI::App& command, const std::string& flag, std::optional<Value>& value,
                   const std::string& help, NamedValues<Value> names,
                   const NamedValues<Value>& short_forms = {}) {
  std::string listed;
  for (const auto& [name, meaning] : names) listed += (listed.empty() ? "" : "|") + name;
  names.insert(names.end(), short_forms.begin(), short_forms.end());
  const CLI::callback_t set = [=, &value](const CLI::results_t& texts) {
    const std::string& text = texts.front();
    const auto found = std::ranges::find(names, text, &std::pair<std::string, Value>::first);
    if (found == names.end())
      throw CLI::ValidationError(flag, Quoted(text) + " is none of " + listed);
    value = found->second;
    return true;
  };
  command.add_option(flag, set, help)->type_name(listed);
}

}  // namespace

std::string RefuseNonUtf8(const std::string& value) {
  return IsUtf8(value) ? "" : "the value is not UTF-8 text";
}

CLI::Option* AddFileFlag(CLI::App& command, const std::string& flag, std::string& path,
                         const std::string& help) {
  return command.add_option(flag, path, help)->type_name("FILE")->check(RefuseEmpty);
}

void AddColumnFlags(CLI::App& command, SpecFlags& spec) {
  const auto flag = std::bind_front(AddSpecFlag, std::ref(command), std::ref(spec.named));
  command.option_defaults()->group("Table");
  flag("--target", "COLUMN", "table.target", "What to predict; default: the last column");
  flag("--feature", "COLUMN", "table.features", "Use only these columns; repeats")->take_all();
  flag("--ignore", "COLUMN", "table.ignore", "Skip these columns; repeats")->take_all();
  flag("--categorical", "COLUMN", "table.categorical", "Read as categories; repeats")->take_all();
  flag("--id", "COLUMN", "table.id", "Names the rows, so it is no feature; repeats")->take_all();
  flag("--na", "TEXT", "table.na", "Also means missing, as -999 may; repeats")->take_all();
  command.add_flag_callback(
      "--no-standardise,--no-standardize",
      [&spec] { spec.named.mutable_table()->set_standardise(false); },
      "Leave the features on their own scales");
}

void AddTableFlags(CLI::App& command, SpecFlags& spec) {
  AddColumnFlags(command, spec);
  command.add_flag_callback(
      "--keep-extreme-targets",
      [&spec] { spec.named.mutable_table()->set_keep_extreme_targets(true); },
      "Fit targets that lie far from all the others, and do not refuse them");
  const auto flag = std::bind_front(AddSpecFlag, std::ref(command), std::ref(spec.named));
  flag("--task", "NAME", "task",
       "regression or classification; default: the second for a text target");
  flag("--class-weight", "LABEL=WEIGHT", "table.class_weights",
       "How much a class counts in the decision, or balanced; repeats")
      ->take_all();
  flag("--weight", "COLUMN", "table.weight", "How much each row counts");
  flag("--exposure", "COLUMN", "table.exposure",
       "The target is in proportion to it, as to a duration");
  flag("--group", "COLUMN", "table.group", "Rows that stay together in every split");
  flag("--time", "COLUMN", "table.time", "An order: every split tests on later rows");
  flag("--target-transform", "NAME", "table.target_transform", "none (default), log or log1p");
  flag("--target-range", "NAME", "table.target_range",
       "auto (default), any, positive, non-negative, count, proportion or percentage");
  flag("--test-fraction", "FRACTION", "table.test_fraction",
       "Keep this fraction of DATA to score at the end");
  flag("--split-seed", "N", "table.split_seed", "Picks those rows; default 0");
}

void AddFileFormatFlags(CLI::App& command, FileOptions& options) {
  command.option_defaults()->group("File (kgp works these out, and says if it cannot)");
  command
      .add_option("--encoding", options.encoding, "Default: UTF-8; or windows-1252, utf-16, ...")
      ->type_name("NAME");
  AddChoiceFlag<char>(
      command, "--delimiter", options.delimiter, "Between cells",
      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"spaces", kSpaces}},
      {{",", ','}, {";", ';'}, {"\t", '\t'}, {"\\t", '\t'}, {"|", '|'}, {" ", kSpaces}});
  command
      .add_flag_callback(
          "--libsvm", [&options] { options.delimiter = kSparse; },
          "LIBSVM's sparse format, as in: +1 3:0.5 7:1")
      ->excludes("--delimiter");
  AddChoiceFlag<size_t>(command, "--first-index", options.first_index,
                        "In a LIBSVM file for a model: the index of the model's first column",
                        {{"0", 0}, {"1", 1}});
  command
      .add_option_function<uint32_t>(
          "--header-line", [&options](uint32_t line) { options.header_line = line; },
          "The line of the columns' names; 0 if there is none")
      ->type_name("N");
  command.add_option("--sheet", options.sheet, "Of a workbook; default: its only sheet of data")
      ->type_name("NAME");
  command.add_flag(
      "--all-rows", options.keeps_all_rows,
      "Keep the lines that look like totals, like the header, or have only empty cells");
  AddChoiceFlag<char>(command, "--decimal", options.decimal_mark, "The decimal mark",
                      {{"point", '.'}, {"comma", ','}}, {{".", '.'}, {",", ','}});
  AddChoiceFlag<DateOrder>(command, "--date-order", options.date_order,
                           "Of day, month and year in 03/04/05",
                           {{"dmy", DateOrder::kDayFirst},
                            {"mdy", DateOrder::kMonthFirst},
                            {"ymd", DateOrder::kYearFirst}});
  AddChoiceFlag<Percent>(command, "--percent", options.percent,
                         "Beside 12%, a plain number is 0.12 or 12",
                         {{"fraction", Percent::kFraction}, {"whole", Percent::kWhole}});
}

void AddTimeLimitFlag(CLI::App& command, v1::RunSpec& spec) {
  AddSpecFlag(command, spec, "--time-limit", "TIME", "time_limit", "For the whole run, as in 90s");
}

void AddSearchFlags(CLI::App& command, SpecFlags& spec) {
  const auto flag = std::bind_front(AddSpecFlag, std::ref(command), std::ref(spec.named));
  command.option_defaults()->group("Search (submit --dry-run shows the defaults)");
  flag("--preset", "NAME", "preset",
       "auto (default), svm, kernelgp1, kernelgp2, stdgp, stdgp-all, euclidean or mahalanobis");
  flag("--effort", "NAME", "effort", "For auto: quick, normal (default) or thorough");
  AddTimeLimitFlag(command, spec.named);
  command.add_flag_callback(
      "--single", [&spec] { spec.named.mutable_tuning()->set_blend(1); },
      "For auto: one program, not an ensemble");
  flag("--predictor", "NAME", "predictor",
       "For auto, this one alone: ridge, warped-ridge, robust-ridge, tweedie-ridge, average or "
       "local-linear; for "
       "classes, svm "
       "or gp-classifier");
  flag("--kernel", "NAME", "kernel",
       "For svm: linear, polynomial or rbf (default). For euclidean and kernelgp: logistic "
       "(default), gaussian, biweight, cosine, epanechnikov, "
       "triangular, tricube or triweight");
  flag("--cost", "C", "svm.cost",
       "For svm: the price of a row inside the margin; default: cross-validated")
      ->check(RefuseAllButPositives);
  flag("--noise", "NOISE", "svm.noise", "For svm with --predictor ridge, in its place")
      ->check(RefuseAllButPositives);
  flag("--sigma", "SIGMA", "svm.sigma", "For svm: the RBF's width; default: cross-validated")
      ->check(RefuseAllButPositives);
  flag("--gamma", "GAMMA", "svm.gamma", "Or 1 / (2 sigma^2); in a polynomial, the factor of x'z")
      ->check(RefuseAllButPositives);
  flag("--degree", "N", "svm.degree", "For svm: the polynomial's; default: cross-validated")
      ->check(RefuseAllButPositives);
  flag("--tolerance", "GAP", "svm.tolerance", "For classes: where the solver stops; default 0.001");
  flag("--cache-mib", "N", "svm.cache_mib", "For classes: the solver's cache; default 256");
  flag("--width", "WIDTH", "width", "For euclidean: use this, and do not search");
  flag("--matrix", "NAME", "matrix", "For mahalanobis: diagonal (default) or full");
  flag("--primitives", "NAMES", "primitives",
       "For GP presets: the functions to use, as in add,mul,sin")
      ->take_all();
  AddFileFlag(command, "--initial", spec.initial_path, "Programs to start the search from");
  flag("--simplify", "FRACTION", "simplify",
       "For GP presets: shorten the result for this much more error, as in 0.02");
  flag("--measure", "PROGRAM", "measure", "No search: fit this program as written");
  flag("--seed", "N", "seed", "The same data, spec and seed give the same model");
  flag("--islands", "N", "islands", "Populations that exchange elites");
  flag("--topology", "NAME", "migration.topology", "Who sends to whom: ring, complete or none");
  flag("--population", "N", "population", "Programs on each island");
  flag("--generations", "N", "generations", "The most, counting the first");
  flag("--queries", "N|all", "queries", "For GP presets: rows that score each generation");
  flag("--validation", "FRACTION", "validation",
       "For GP presets: pick the result on this fraction");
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

void AddThreadsFlag(CLI::App& command, size_t& threads, const char* help) {
  command.add_option("--threads", threads, help)->check(CLI::Range(1, kMaxThreads));
}

void AddThreadsFlag(CLI::App& command, LinkOptions& link) {
  AddThreadsFlag(command, link.threads, "For a local run; default: all cores");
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

}  // namespace kgp
