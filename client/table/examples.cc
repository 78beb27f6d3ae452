#include "client/table/examples.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "client/table/encoding.h"
#include "client/table/table.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

Table SelectRows(const Table& table, const std::vector<uint32_t>& rows) {
  const auto select = [&rows](const auto& all) {
    std::remove_cvref_t<decltype(all)> some;
    some.reserve(rows.size());
    for (const uint32_t row : rows) some.push_back(all[row]);
    return some;
  };
  Table selected{.lines = select(table.lines)};
  for (const TableColumn& column : table.columns) {
    selected.columns.push_back(
        {column.name, column.is_category, select(column.values), column.labels});
  }
  return selected;
}

std::vector<size_t> RowsWithNewGaps(const Table& table, const v1::Schema& schema) {
  std::set<std::string> complete;
  for (const v1::Column& feature : schema.features()) complete.insert(feature.name());
  for (const v1::Column& feature : schema.features()) {
    if (feature.marks_missing()) complete.erase(feature.name());
  }
  std::set<size_t> rows;
  for (const TableColumn& column : table.columns) {
    if (!complete.contains(column.name)) continue;
    for (size_t row = 0; row < table.rows(); ++row) {
      if (std::isnan(column.values[row])) rows.insert(row);
    }
  }
  return {rows.begin(), rows.end()};
}

// The table's columns have the schema's names.
Examples Encode(const Table& table, const v1::Schema& schema, Target target) {
  Examples examples{.rows = Rows(table.rows(), schema.features().size()),
                    .lines = table.lines,
                    .first_gap_line = table.first_gap_line,
                    .rows_with_new_gaps = RowsWithNewGaps(table, schema)};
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
    std::ranges::transform(examples.targets, examples.rows.targets().begin(),
                           [&schema](double value) { return Standardise(schema.target(), value); });
  }
  return examples;
}

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec) {
  KGP_ASSIGN_OR_RETURN(Table training, ReadTable(path, [&spec](const Header& header) {
                         return TrainingColumns(header, spec);
                       }));
  Random random(spec.split_seed(), Purpose::kTestRows);
  const Split split = SplitRows(training.rows(), spec.test_fraction(), random);
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput("{} has too few rows: {} to train on, and kgp needs at least {}",
                    Printable(path), split.kept.size(), kMinTrainingRows);
  }
  const Table test = SelectRows(training, split.held_out);
  if (test.rows() > 0) training = SelectRows(training, split.kept);

  TrainingData data;
  *data.schema.mutable_target() =
      DescribeColumn(training.columns.back().name, training.columns.back().values);
  for (const TableColumn& column : std::span(training.columns).first(training.columns.size() - 1)) {
    const std::vector<v1::Column> features = FeaturesFor(column);
    if (features.empty()) data.constant_features.push_back(column.name);
    data.schema.mutable_features()->Add(features.begin(), features.end());
  }
  if (data.schema.features().empty()) {
    return BadInput("{}: every feature is constant, so there is nothing to learn from",
                    Printable(path));
  }
  KGP_RETURN_IF_ERROR(At(Printable(path), CheckSchema(data.schema)));
  data.training = Encode(training, data.schema, Target::kRead).rows;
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
  if (target == Target::kRead) {
    names.push_back(schema.target().name());
    choices.push_back({0, Reading::kTarget});
  }
  const auto choose = [&](const Header& header) -> absl::StatusOr<std::vector<Choice>> {
    KGP_ASSIGN_OR_RETURN(const std::vector<size_t> columns, ColumnsNamed(header, names));
    for (size_t index = 0; index < columns.size(); ++index) choices[index].column = columns[index];
    return choices;
  };
  KGP_ASSIGN_OR_RETURN(Table table, ReadTable(path, choose));
  // The file's names may differ in letter case.
  for (size_t index = 0; index < names.size(); ++index) table.columns[index].name = names[index];
  if (target == Target::kRead && table.rows() == 0) {
    return BadInput("{} has no rows to score", Printable(path));
  }
  return Encode(table, schema, target);
}

}  // namespace kgp
