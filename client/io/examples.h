// From files to the standardised rows that runs and models use.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/io/roles.h"
#include "client/io/summary.h"
#include "client/io/table.h"
#include "client/io/table_diagnostics.h"
#include "common/base/status.h"
#include "common/data/diagnostic.h"
#include "common/data/rows.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

struct Examples {
  Rows rows;
  // In the file's units, or the numbers of classes. Empty if the target was not read.
  std::vector<double> targets;
  // Empty if the rows count alike.
  std::vector<double> weights;
  // What they were divided by.
  double mean_weight = 0;
  // In the file's units. Empty unless the model has an exposure.
  std::vector<double> exposures;
  // The line of the file on which each row starts.
  std::vector<size_t> lines;
  // That file's, for messages.
  std::string path;
  // Empty unless they were asked for, and the file has them.
  std::vector<std::string> ids;
  // Empty unless the group and the time were read.
  GroupKeys keys;
  // See table_diagnostics.h.
  std::vector<size_t> rows_with_new_gaps;
  std::vector<size_t> rows_with_new_labels;
  std::vector<NewLabels> new_labels;
  // Columns that were asked for as text.
  std::vector<TableColumn> kept;
  // If they were asked for: the columns of labels, before their encoding.
  std::vector<TableColumn> categories;
  // If they were asked for: all the columns that were read, before their encoding.
  std::vector<TableColumn> cells;
  // From ReadQueries: the lines that are no rows, with their cells in those columns.
  std::vector<LeftOutLine> left_out;
  // Labels of the target that the schema lacks. Their numbers follow its classes'.
  std::vector<std::string> unseen_classes;
  // If they were asked for: the features before their rounding to floats, row after row.
  std::vector<double> doubles;
};

// What gets a line of output: a row, or else a line that was left out.
struct InputLine {
  std::optional<size_t> row;
  // Its cells in the kept columns. They last as long as the examples.
  std::vector<std::string_view> kept;
};

// In the file's order.
std::vector<InputLine> InputLines(const Examples& examples);

struct TrainingData {
  // From the training rows alone.
  v1::Schema schema;
  Rows training;
  v1::Origins origins;
  std::optional<Examples> test;
  FileFacts file;
  // Those that are features, or might have been.
  std::vector<ColumnSummary> columns;
  // The names of the columns that shape the splits, or empty.
  std::string group;
  std::string time;
  // Left out, since their weight is zero.
  size_t weightless_rows = 0;
  Diagnostics diagnostics;
};

// `target` is kTarget, kClass or kAnyTarget.
absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec,
                                              const FileOptions& options = {},
                                              Reading target = Reading::kTarget);

// The features that all of a file's rows give. Of the target, it has at most the name.
absl::StatusOr<v1::Schema> ReadFeatureSchema(const std::string& path,
                                             const v1::RunSpec::Table& spec,
                                             const FileOptions& options, Target target);

// The table's columns have the schema's names.
Examples Encode(const Table& table, const v1::Schema& schema, Target target);

// Adds the spellings of a missing value that the spec has.
FileOptions WithMissing(FileOptions options, const v1::RunSpec::Table& spec);

// Empty past the limit on rows.
v1::Origins OriginsOf(const Examples& examples);

// A file of rows for a model. Its columns are found by name, in any order and among any others.
struct ExampleFile {
  std::string path;
  FileOptions options;
  // What the user should know of how it was read.
  std::function<void(const v1::Diagnostic&)> warn;
  // Its id columns are read too and, along with targets, its group and time.
  v1::RunSpec::Table named_by;
  bool needs_doubles = false;
  bool needs_categories = false;
  // For ReadQueries. A column is not read unless one of its features is used, and those are then 0.
  // If this is empty, all are.
  std::vector<bool> used_features;
  bool needs_cells = false;
};

// With their targets, and their weights if the file has them. There must be at least one.
absl::StatusOr<Examples> ReadExamples(const ExampleFile& file, const v1::Schema& schema);

// Without targets, and in parts. `kept` names columns, or numbers them from 1.
absl::Status ReadQueries(const ExampleFile& file, const v1::Schema& schema,
                         const std::vector<std::string>& kept,
                         const std::function<absl::Status(const Examples&)>& consume);

}  // namespace kgp
