#include "client/table/examples.h"

#include <algorithm>
#include <utility>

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
  Table selected{.names = table.names, .lines = select(table.lines)};
  for (const std::vector<double>& column : table.columns)
    selected.columns.push_back(select(column));
  return selected;
}

void DropColumn(size_t column, Table& table) {
  table.names.erase(table.names.begin() + static_cast<ptrdiff_t>(column));
  table.columns.erase(table.columns.begin() + static_cast<ptrdiff_t>(column));
}

// The table has the schema's features, and then perhaps its target.
Examples Encode(Table table, const v1::Schema& schema) {
  const size_t features = schema.features().size();
  Examples examples{.rows = Rows(table.rows(), features),
                    .lines = std::move(table.lines),
                    .first_gap_line = table.first_gap_line};
  for (size_t feature = 0; feature < features; ++feature) {
    const v1::Column& column = schema.features(static_cast<int>(feature));
    std::ranges::transform(
        table.columns[feature], examples.rows.column(feature).begin(),
        [&column](double value) { return static_cast<float>(Standardise(column, value)); });
  }
  if (table.columns.size() > features) {
    examples.targets = std::move(table.columns.back());
    std::ranges::transform(examples.targets, examples.rows.targets().begin(),
                           [&schema](double value) { return Standardise(schema.target(), value); });
  }
  return examples;
}

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec) {
  KGP_ASSIGN_OR_RETURN(Table training,
                       ReadTable(path, Use::kTraining, [&spec](const Header& header) {
                         return TrainingColumns(header, spec);
                       }));
  Random random(spec.split_seed(), Purpose::kTestRows);
  const Split split = SplitRows(training.rows(), spec.test_fraction(), random);
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput("{} has too few rows: {} to train on, and kgp needs at least {}",
                    Printable(path), split.kept.size(), kMinTrainingRows);
  }
  Table test = SelectRows(training, split.held_out);
  if (test.rows() > 0) training = SelectRows(training, split.kept);

  TrainingData data;
  *data.schema.mutable_target() = DescribeColumn(training.names.back(), training.columns.back());
  for (size_t feature = 0; feature + 1 < training.columns.size();) {
    v1::Column column = DescribeColumn(training.names[feature], training.columns[feature]);
    if (column.deviation() > 0) {
      *data.schema.add_features() = std::move(column);
      ++feature;
    } else {
      data.constant_features.push_back(column.name());
      DropColumn(feature, training);
      DropColumn(feature, test);
    }
  }
  if (data.schema.features().empty()) {
    return BadInput("{}: every feature is constant, so there is nothing to learn from",
                    Printable(path));
  }
  data.training = Encode(std::move(training), data.schema).rows;
  if (test.rows() > 0) data.test = Encode(std::move(test), data.schema);
  return data;
}

absl::StatusOr<Examples> ReadExamples(const std::string& path, const v1::Schema& schema,
                                      Target target) {
  std::vector<std::string> names;
  for (const v1::Column& feature : schema.features()) names.push_back(feature.name());
  if (target == Target::kRead) names.push_back(schema.target().name());
  KGP_ASSIGN_OR_RETURN(Table table,
                       ReadTable(path, Use::kWithModel, [&names](const Header& header) {
                         return ColumnsNamed(header, names);
                       }));
  if (target == Target::kRead && table.rows() == 0) {
    return BadInput("{} has no rows to score", Printable(path));
  }
  return Encode(std::move(table), schema);
}

}  // namespace kgp
