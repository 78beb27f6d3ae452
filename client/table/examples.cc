#include "client/table/examples.h"

#include <algorithm>
#include <utility>

#include "client/table/doubts.h"
#include "client/table/encoding.h"
#include "client/table/roles.h"
#include "client/table/table.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

std::string NameOf(const Table& table, Reading reading) {
  const TableColumn* column = table.Find(reading);
  return column == nullptr ? "" : column->name;
}

// The table's columns have the schema's names.
Examples Encode(const Table& table, const v1::Schema& schema, Target target) {
  Examples examples{.rows = Rows(table.rows(), schema.features().size()),
                    .lines = table.lines,
                    .first_gap_line = table.first_gap_line,
                    .rows_with_new_gaps = RowsWithNewGaps(table, schema),
                    .rows_with_new_labels = RowsWithNewLabels(table, schema)};
  for (int index = 0; index < schema.features_size(); ++index) {
    const v1::Column& feature = schema.features(index);
    const TableColumn& column =
        *std::ranges::find(table.columns, feature.name(), &TableColumn::name);
    std::ranges::transform(
        FeatureValues(feature, column), examples.rows.column(index).begin(),
        [&feature](double value) { return static_cast<float>(Standardise(feature, value)); });
  }
  if (target == Target::kRead) {
    examples.targets = table.columns.back().values;
    examples.weights = WeightsOf(table);
  }
  return examples;
}

Rows TrainingRows(const Table& table, const v1::Schema& schema) {
  Examples examples = Encode(table, schema, Target::kRead);
  std::ranges::transform(examples.targets, examples.rows.targets().begin(),
                         [&schema](double value) { return Standardise(schema.target(), value); });
  examples.rows.weights() = std::move(examples.weights);
  examples.rows.groups() = GroupsOf(table);
  return std::move(examples.rows);
}

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec) {
  KGP_ASSIGN_OR_RETURN(Table training, ReadTable(path, [&spec](const Header& header) {
                         return TrainingColumns(header, spec);
                       }));
  TrainingData data{.group = NameOf(training, Reading::kGroup),
                    .time = NameOf(training, Reading::kTime)};
  const std::vector<uint32_t> counted = RowsThatCount(training);
  data.weightless_rows = training.rows() - counted.size();
  if (data.weightless_rows > 0) training = SelectRows(training, counted);

  Random random(spec.split_seed(), Purpose::kTestRows);
  const std::vector<uint32_t> groups = GroupsOf(training);
  const Split split =
      SplitRows(training.rows(), spec.test_fraction(), random, {groups, !spec.time().empty()});
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput(
        "{} has too few rows: {} to train on{}{}, and kgp needs at least {}", Printable(path),
        split.kept.size(), data.weightless_rows > 0 ? " with a weight above zero" : "",
        groups.empty() || split.held_out.empty() ? ""
                                                 : " after the test takes whole groups or times",
        kMinTrainingRows);
  }
  const Table test = SelectRows(training, split.held_out);
  if (test.rows() > 0) training = SelectRows(training, split.kept);

  KGP_ASSIGN_OR_RETURN(*data.schema.mutable_target(),
                       DescribeTarget(path, training, spec.target_transform()));
  data.schema.set_weight(NameOf(training, Reading::kWeight));
  for (const TableColumn& column : training.columns) {
    if (column.reading != Reading::kNumber && column.reading != Reading::kCategory) continue;
    const std::vector<v1::Column> features = FeaturesFor(column);
    if (features.empty()) data.constant_features.push_back(column.name);
    data.schema.mutable_features()->Add(features.begin(), features.end());
  }
  if (data.schema.features().empty()) {
    return BadInput("{}: every feature is constant, so there is nothing to learn from",
                    Printable(path));
  }
  KGP_RETURN_IF_ERROR(At(Printable(path), CheckSchema(data.schema)));
  data.training = TrainingRows(training, data.schema);
  data.warnings = BlurredColumns(path, training, data.schema);
  if (test.rows() > 0) data.test = Encode(test, data.schema, Target::kRead);
  return data;
}

absl::StatusOr<Examples> ReadExamples(const std::string& path, const v1::Schema& schema,
                                      Target target) {
  std::vector<std::string> names;
  std::vector<Choice> choices;
  for (const v1::Column& feature : schema.features()) {
    if (std::ranges::find(names, feature.name()) != names.end()) continue;
    names.push_back(feature.name());
    choices.push_back({0, feature.has_label() ? Reading::kCategory : Reading::kNumber});
  }
  const auto choose = [&](const Header& header) -> absl::StatusOr<std::vector<Choice>> {
    if (target == Target::kRead) {
      if (!schema.weight().empty() && HasColumn(header, schema.weight())) {
        names.push_back(schema.weight());
        choices.push_back({0, Reading::kWeight});
      }
      names.push_back(schema.target().name());
      choices.push_back({0, Reading::kTarget});
    }
    KGP_ASSIGN_OR_RETURN(const std::vector<size_t> columns, ColumnsNamed(header, names));
    for (size_t index = 0; index < columns.size(); ++index) choices[index].column = columns[index];
    return choices;
  };
  KGP_ASSIGN_OR_RETURN(Table table, ReadTable(path, choose));
  // The file's names may differ in letter case.
  for (size_t index = 0; index < names.size(); ++index) table.columns[index].name = names[index];
  if (target == Target::kRead && RowsThatCount(table).empty()) {
    return BadInput("{} has no rows to score{}", Printable(path),
                    table.rows() > 0 ? ": every weight is zero" : "");
  }
  return Encode(table, schema, target);
}

}  // namespace kgp
