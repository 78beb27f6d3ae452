// What the commands that take a model file share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/commands/server_link.h"
#include "client/io/spool.h"
#include "client/output/reporter.h"
#include "common/model/intervals.h"
#include "common/model/predictor.h"
#include "kgp/v1/model.pb.h"

namespace kgp {

struct ModelOptions {
  std::string model_path;
  std::string data_path;
  FileOptions file;
  bool json = false;
  // For those that write a file.
  std::string out_path;
  bool force = false;

  // For predict: the columns that it copies to its output, and the share that intervals cover.
  std::vector<std::string> kept;
  std::optional<double> interval;
  // For explain.
  size_t neighbours = 5;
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

// For a model of numbers. Warns if they may be too narrow.
absl::StatusOr<Intervals> IntervalsOf(const OpenModel& open, double level, Console& console);

// Also marks as unusual the rows that have a gap or a label which the training rows lack.
std::vector<Interval> FlagNovelties(std::vector<Interval> intervals, const Examples& examples);

// Passes on what a command has gathered, once it is sure to succeed.
absl::Status WriteResult(Spool& output, Console& console);

// A file that is read as the spec's model needs, with its warnings on the console.
ExampleFile FileFor(const v1::RunSpec& spec, const std::string& path, const FileOptions& options,
                    Console& console);

}  // namespace kgp
