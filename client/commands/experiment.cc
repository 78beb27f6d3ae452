#include "client/commands/experiment.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/commands/experiment_runner.h"
#include "client/commands/out_file.h"
#include "client/commands/out_file_lock.h"
#include "client/research/journal.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr double kPaperTestFraction = 0.3;

absl::StatusOr<Method> ParseMethod(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, ':');
  Method method{name};
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    const size_t equals = part->find('=');
    if (equals == std::string::npos) {
      return BadInput("the method {} is not PRESET:KEY=VALUE, as in euclidean:kernel=gaussian",
                      Quoted(name));
    }
    KGP_RETURN_IF_ERROR(
        At(Printable(parts.front() + ":" + *part),
           SetField(part->substr(0, equals), part->substr(equals + 1), method.spec)));
  }
  if (method.spec.has_preset()) return BadInput("the method {} names two presets", Quoted(name));
  method.spec.set_preset(parts.front());
  return method;
}

absl::StatusOr<Experiment> Plan(const ExperimentOptions& options) {
  KGP_ASSIGN_OR_RETURN(v1::RunSpec shared, PartialSpec(options.spec));
  std::vector<std::string> lists = options.methods;
  if (shared.has_preset()) lists.insert(lists.begin(), shared.preset());
  shared.clear_preset();
  if (!shared.table().has_test_fraction())
    shared.mutable_table()->set_test_fraction(kPaperTestFraction);
  std::vector<Method> written;
  for (const std::string& list : lists.empty() ? PaperMethods() : lists) {
    for (const std::string& name : SplitMethods(list)) {
      KGP_ASSIGN_OR_RETURN(written.emplace_back(), ParseMethod(name));
    }
  }
  KGP_ASSIGN_OR_RETURN(std::vector<Method> methods, ResolveMethods(written, shared));
  return PlanExperiment(options.data_paths, options.file, std::move(methods), options.splits,
                        options.runs);
}

absl::StatusOr<std::optional<size_t>> Reference(const std::string& name,
                                                const std::vector<Method>& methods) {
  if (name.empty()) return DefaultReference(methods);
  const auto found = std::ranges::find(methods, name, &Method::name);
  if (found != methods.end()) return std::optional<size_t>(found - methods.begin());
  std::vector<std::string> names(methods.size());
  std::ranges::transform(methods, names.begin(),
                         [](const Method& one) { return Printable(one.name); });
  return BadInput("--against {} is none of the methods: {}", Quoted(name), fmt::join(names, ", "));
}

absl::Status TakeEarlierRuns(const ExperimentOptions& options, Experiment& experiment) {
  if (std::error_code absent; !std::filesystem::exists(options.out_path, absent))
    return absl::OkStatus();
  const absl::Status status = ReadJournal(options.out_path, experiment);
  if (status.ok() || options.force) return absl::OkStatus();
  const auto kept = std::ranges::count_if(
      experiment.runs, [](const PlannedRun& run) { return run.scores.has_value(); });
  return BadInput("{}. Choose another --out, or pass --force to keep {} of the file",
                  MessageOf(status), kept == 0 ? "nothing" : "only " + Counted(kept, "row"));
}

void ReportTables(const Experiment& experiment, Console& console) {
  for (size_t table = 0; table < experiment.tables.size(); ++table) {
    const PlannedRun& first = *std::ranges::find(experiment.runs, table, &PlannedRun::table);
    const TrainingData& data = *first.data;
    console.Note(
        fmt::format("{}: {} from {}, with {} to train on and {} to test", experiment.tables[table],
                    data.schema.target().name(), Counted(data.training.features(), "feature"),
                    Counted(data.training.count(), "row"), Grouped(first.test().rows.count())));
    for (const v1::Diagnostic& diagnostic : data.diagnostics) console.Warn(diagnostic);
  }
}

}  // namespace

absl::Status ExperimentCommand(const ExperimentOptions& options, Console& console) {
  KGP_ASSIGN_OR_RETURN(Experiment experiment, Plan(options));
  KGP_ASSIGN_OR_RETURN(const auto reference, Reference(options.against, experiment.methods));
  std::vector<std::string> inputs = options.data_paths;
  inputs.insert(inputs.end(), {options.spec.config_path, options.spec.initial_path});
  KGP_RETURN_IF_ERROR(CheckOutFile(options.out_path, /*force=*/true, inputs));
  KGP_ASSIGN_OR_RETURN(const auto lock, OutFileLock::Take(options.out_path));
  KGP_RETURN_IF_ERROR(TakeEarlierRuns(options, experiment));
  ReportTables(experiment, console);
  absl::Status status = MakeMissingRuns(options, experiment, console);
  // A few failed runs leave the others worth seeing.
  if (status.ok() || absl::IsInternal(status))
    console.Result(ComparisonTable(experiment, Summarise(experiment, reference), options.format));
  return status;
}

}  // namespace kgp
