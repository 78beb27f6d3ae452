#include "client/research/plan.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/hash.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "common/data/limits.h"
#include "common/data/schema.h"
#include "common/measure/head.h"
#include "common/model/predictor.h"
#include "common/selection/metrics.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

constexpr size_t kKeyLength = 24;
constexpr size_t kMaxExperimentBytes = 4 * kMaxDatasetBytes;

// A file's stem, or its whole path where two stems are equal.
absl::StatusOr<std::vector<std::string>> TableNames(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  for (const std::string& path : paths) {
    if (path == kStandardInput)
      return BadInput("an experiment reads its tables many times, so they must be files");
    if (std::ranges::count(paths, path) > 1) return BadInput("{} is named twice", Printable(path));
    names.push_back(std::ranges::count(paths, TableName(path), TableName) > 1 ? path
                                                                              : TableName(path));
  }
  return names;
}

// Methods that read a table in the same way share its rows.
class SplitCache {
 public:
  struct Entry {
    std::shared_ptr<const TrainingData> data;
    std::string hash;
  };

  explicit SplitCache(const FileOptions& options) : options_(options) {}

  absl::StatusOr<Entry> Get(const std::string& path, const v1::RunSpec::Table& reading,
                            size_t most_rows) {
    Entry& entry = entries_[{path, reading.SerializeAsString()}];
    if (entry.data) return entry;
    FileOptions options = options_;
    options.most_rows = most_rows;
    KGP_ASSIGN_OR_RETURN(TrainingData data, ReadTrainingData(path, reading, options));
    if (!data.test) return BadInput("an experiment needs test rows, but test_fraction is 0");
    if (data.schema.target().deviation() == 0) {
      return BadInput("{}: the target is constant, so methods cannot differ", Printable(path));
    }
    bytes_ +=
        (data.training.count() + data.test->rows.count()) * BytesPerRow(data.training.features());
    if (bytes_ > kMaxExperimentBytes) {
      return BadInput("the splits of the tables are over the limit of {}",
                      Mebibytes(kMaxExperimentBytes));
    }
    entry.hash = ContentHash(data.schema.SerializeAsString() +
                             RowsToProto(data.training).SerializeAsString() +
                             RowsToProto(data.test->rows).SerializeAsString() +
                             fmt::format("{} {}", fmt::join(data.test->targets, " "),
                                         fmt::join(data.test->weights, " ")));
    entry.data = std::make_shared<const TrainingData>(std::move(data));
    return entry;
  }

 private:
  const FileOptions& options_;
  std::map<std::pair<std::string, std::string>, Entry> entries_;
  size_t bytes_ = 0;
};

// Refuses what would make a table's statistics lie.
class Comparability {
 public:
  absl::Status Check(const PlannedRun& run, const std::string& rows_hash,
                     const std::vector<Method>& methods) {
    const uint32_t twin = splits_.try_emplace({run.method, rows_hash}, run.split).first->second;
    if (twin != run.split) {
      return BadInput(
          "splits {} and {} have the same rows, as with --time or with few groups, so their runs "
          "would count twice. Use --splits {}",
          twin, run.split, run.split - 1);
    }
    const PlannedRun& first = first_runs_.try_emplace(run.split, run).first->second;
    if (first.test().targets == run.test().targets && first.test().weights == run.test().weights)
      return absl::OkStatus();
    return BadInput(
        "{} and {} are tested on different rows, targets or weights, so their errors do not "
        "compare. Give each an experiment of its own",
        Quoted(methods[first.method].name), Quoted(methods[run.method].name));
  }

 private:
  // By method and rows.
  std::map<std::pair<size_t, std::string>, uint32_t> splits_;
  // By split.
  std::map<uint32_t, PlannedRun> first_runs_;
};

// `run` has its table, method and split.
absl::Status AddRuns(const std::string& path, PlannedRun run, uint32_t count, SplitCache& cache,
                     Comparability& comparability, Experiment& experiment) {
  const Method& method = experiment.methods[run.method];
  run.split_seed = method.spec.table().split_seed() + run.split - 1;
  KGP_ASSIGN_OR_RETURN(
      const SplitCache::Entry split,
      cache.Get(path, experiment.SpecOf(run).table(), MostFileRows(experiment.SpecOf(run))));
  run.data = split.data;
  KGP_RETURN_IF_ERROR(
      At(Printable(path), comparability.Check(run, split.hash, experiment.methods)));
  const Rows& rows = split.data->training;
  KGP_RETURN_IF_ERROR(At(Printable(path + ", " + method.name),
                         CheckSpecFitsData(method.spec, rows.count(), rows.features())));
  for (run.run = 1; run.run <= count; ++run.run) {
    run.seed = method.spec.seed() + run.run - 1;
    run.key = ContentHash(Version() + split.hash + experiment.SpecOf(run).SerializeAsString())
                  .substr(0, kKeyLength);
    experiment.runs.push_back(run);
  }
  return absl::OkStatus();
}

// Methods are compared on the same rows, so one with no prediction costs what the mean would miss
// by.
double NmseOf(Predictions predictions, const v1::Model& model, const Examples& test) {
  for (const size_t row : predictions.unanswered_rows)
    predictions.values[row] = OwnMean(model.schema().target());
  return Score(predictions.values, test.targets, OwnDeviation(model.schema().target()),
               test.weights)
      .nmse.value_or(INFINITY);
}

}  // namespace

v1::RunSpec Experiment::SpecOf(const PlannedRun& run) const {
  v1::RunSpec spec = methods[run.method].spec;
  spec.set_seed(run.seed);
  spec.mutable_table()->set_split_seed(run.split_seed);
  return spec;
}

std::string Experiment::NameOf(const PlannedRun& run) const {
  return fmt::format("{}, {}, split {}, run {}", tables[run.table], methods[run.method].name,
                     run.split, run.run);
}

absl::StatusOr<Experiment> PlanExperiment(const std::vector<std::string>& paths,
                                          const FileOptions& options, std::vector<Method> methods,
                                          uint32_t splits, uint32_t runs) {
  const auto runs_of = [runs](const Method& method) { return Searches(method.spec) ? runs : 1; };
  size_t total = 0;
  for (const Method& method : methods) total += paths.size() * splits * runs_of(method);
  if (total > kMaxExperimentRuns) {
    return BadInput("{} are over the limit of {} for an experiment", Counted(total, "run"),
                    Grouped(kMaxExperimentRuns));
  }
  Experiment experiment{.methods = std::move(methods)};
  KGP_ASSIGN_OR_RETURN(experiment.tables, TableNames(paths));
  SplitCache cache(options);
  for (size_t table = 0; table < paths.size(); ++table) {
    Comparability comparability;
    for (size_t method = 0; method < experiment.methods.size(); ++method) {
      for (uint32_t split = 1; split <= splits; ++split) {
        KGP_RETURN_IF_ERROR(AddRuns(paths[table], {table, method, split},
                                    runs_of(experiment.methods[method]), cache, comparability,
                                    experiment));
      }
    }
  }
  return experiment;
}

absl::StatusOr<RunScores> ScoreRun(const v1::Model& model, const Examples& test) {
  const v1::Summary& summary = model.summary();
  KGP_ASSIGN_OR_RETURN(const Predictor own, Predictor::Create(model, summary.fit()));
  KGP_ASSIGN_OR_RETURN(const Predictor baseline, Predictor::Create(model, summary.baseline()));
  const Predictions predictions = own.Predict(test.rows);
  // That charge would hide the pathology of a program that overflows.
  const bool overflows = IsDirect(own.program()) && !predictions.unanswered_rows.empty();
  return RunScores{model.spec().generations(),
                   static_cast<uint32_t>(Size(WithoutHead(own.program()))),
                   summary.width(),
                   summary.fit().nmse(),
                   overflows ? INFINITY : NmseOf(predictions, model, test),
                   NmseOf(baseline.Predict(test.rows), model, test),
                   summary.fit().measure()};
}

}  // namespace kgp
