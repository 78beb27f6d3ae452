// What the commands that take a model file share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/commands/server_link.h"
#include "client/io/spool.h"
#include "client/output/reporter.h"
#include "common/model/compaction/compaction.h"
#include "common/model/uncertainty.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

struct ModelOptions {
  std::string model_path;
  std::string data_path;
  FileOptions file;
  // For those that write a file.
  std::string out_path;
  bool force = false;
  bool json = false;

  // For predict: the columns that it copies to its output, and the quantiles as they were written.
  std::vector<std::string> kept;
  std::vector<std::string> quantiles;
  // For predict and score: the share that intervals cover, and entries such as "fraud=0.2".
  std::optional<double> interval;
  std::vector<std::string> thresholds;
  // For predict and explain. Zero means none for the first, and a few for the second.
  size_t reasons = 0;
  // For explain.
  size_t neighbours = 5;
  bool shows_formula = false;
  // For predict.
  bool shows_contributions = false;
  // For compact.
  size_t prototypes = kUsualPrototypes;
  // For export. If empty, the name of the file says.
  std::string format;
  // For refit.
  bool appends = false;
  bool retunes = false;
  bool keeps_extreme_targets = false;
  size_t threads = 0;
  // For refit. Its threads are the above.
  LinkOptions link;
  // For predict, with classes.
  bool shows_probabilities = false;
};

struct OpenModel {
  v1::Model model;
  Predictor predictor;
  unsigned format_version = 0;
};

// Errors name the file.
absl::StatusOr<OpenModel> OpenModelOf(const ModelOptions& options);

// The command's table, of which only the columns that the model uses are read.
ExampleFile QueryFile(const ModelOptions& options, const OpenModel& open, Console& console);

// With the examples' exposures.
Predictions PredictionsFor(const Predictor& predictor, const Examples& examples, size_t threads);

// For a model of numbers. Warns if its intervals may be too narrow.
absl::StatusOr<Uncertainty> UncertaintyOf(const OpenModel& open, Console& console);

// Also marks as unusual the rows that have a gap or a label which the training rows lack.
std::vector<RowUncertainty> FlagNovelties(std::vector<RowUncertainty> rows,
                                          const Examples& examples);

// From the entries of --threshold.
absl::StatusOr<Decision> DecisionOf(const v1::Column& target,
                                    const std::vector<std::string>& thresholds);

// Passes on what a command has gathered, once it is sure to succeed.
absl::Status WriteResult(Spool& output, Console& console);

// A file that is read as the spec's model needs, with its warnings on the console.
ExampleFile FileFor(const v1::RunSpec& spec, const std::string& path, const FileOptions& options,
                    Console& console);

}  // namespace kgp
