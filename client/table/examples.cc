#include "client/table/examples.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "client/table/doubts.h"
#include "client/table/encoding.h"
#include "client/table/leaks.h"
#include "client/table/roles.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

// More would crowd the message that carries a schema.
constexpr size_t kMostHeaderBytes = size_t{1} << 18;

std::string NameOf(const Table& table, Reading reading) {
  const TableColumn* column = table.Find(reading);
  return column == nullptr ? "" : column->name;
}

// Each row's cells in the columns of text, cut to the limit at the start of a character.
std::vector<std::string> IdsOf(const Table& table) {
  std::vector<std::string> ids;
  for (const TableColumn& column : table.columns) {
    if (column.reading != Reading::kText) continue;
    const std::string gap = ids.empty() ? "" : ", ";
    ids.resize(table.rows());
    for (size_t row = 0; row < ids.size(); ++row)
      ids[row] += gap + column.labels[static_cast<size_t>(column.values[row])];
  }
  for (std::string& id : ids) {
    if (id.size() > kMaxIdBytes) id.resize(kMaxIdBytes);
    while (!IsUtf8(id)) id.pop_back();
  }
  return ids;
}

// The table's columns have the schema's names.
Examples Encode(const Table& table, const v1::Schema& schema, Target target) {
  Examples examples{.rows = Rows(table.rows(), schema.features().size()),
                    .lines = table.lines,
                    .ids = IdsOf(table),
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
    examples.mean_weight = MeanWeight(table);
  }
  return examples;
}

void EncodeTraining(const Table& table, TrainingData& data) {
  Examples examples = Encode(table, data.schema, Target::kRead);
  std::ranges::transform(examples.targets, examples.rows.targets().begin(), [&data](double value) {
    return Standardise(data.schema.target(), value);
  });
  examples.rows.weights() = std::move(examples.weights);
  examples.rows.groups() = GroupsOf(table);
  data.schema.set_mean_weight(examples.mean_weight);
  data.origins = OriginsOf(examples);
  data.training = std::move(examples.rows);
}

absl::StatusOr<Table> ReadWhole(const std::string& path, const FileOptions& options,
                                const ColumnChooser& choose, FileFacts& facts) {
  Table whole;
  const auto keep = [&whole](Table table) {
    whole = std::move(table);
    return absl::OkStatus();
  };
  KGP_ASSIGN_OR_RETURN(facts, ReadTable(path, options, choose, Portion::kWhole, keep));
  return whole;
}

absl::Status DescribeFeatures(const Table& training, TrainingData& data) {
  for (const TableColumn& column : training.columns) {
    const bool is_read = column.reading == Reading::kNumber || column.reading == Reading::kCategory;
    if (!is_read && column.reading != Reading::kUnused) continue;
    const std::vector<v1::Column> features =
        is_read ? FeaturesFor(column) : std::vector<v1::Column>();
    data.columns.push_back(SummaryOf(column, features.size()));
    data.schema.mutable_features()->Add(features.begin(), features.end());
  }
  if (data.schema.features().empty()) {
    return BadInput(
        "every feature is constant, or is an id or free text, so there is nothing to learn from");
  }
  const std::vector<std::string>& names = data.file.layout.names;
  size_t bytes = 0;
  for (const std::string& name : names) bytes += name.size() + 2;
  if (bytes <= kMostHeaderBytes) data.schema.mutable_columns()->Add(names.begin(), names.end());
  return CheckSchema(data.schema);
}

absl::StatusOr<Header> HeaderFor(const Layout& layout, const ExampleFile& file,
                                 const v1::Schema& schema, Target target) {
  if (layout.header_line > 0) return Header(layout.names);
  KGP_ASSIGN_OR_RETURN(Header header, HeaderByPlace(layout.names.size(), schema, target));
  const bool had_header = !std::ranges::all_of(schema.columns(), &std::string::empty);
  if (had_header || std::cmp_not_equal(header.size(), schema.columns_size())) {
    file.warn(fmt::format("{} has no header, so its columns are taken to be {}",
                          FileName(file.path), Listed(header.names())));
  }
  return header;
}

void WarnOfSkips(const ExampleFile& file, const FileFacts& facts) {
  if (facts.rows_without_target > 0) {
    file.warn(fmt::format("{}: left out with no target: {}", FileName(file.path),
                          Counted(facts.rows_without_target, "row")));
  }
  if (facts.skipped.footer > 0)
    file.warn(fmt::format("{}: left out from here on, as totals or notes",
                          LineOf(file.path, facts.skipped.footer)));
}

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec,
                                              const FileOptions& options) {
  TrainingData data;
  const auto choose = [&spec](const Layout& layout) {
    return TrainingColumns(Header(layout.names), spec);
  };
  KGP_ASSIGN_OR_RETURN(Table training,
                       ReadWhole(path, WithMissing(options, spec), choose, data.file));
  data.group = NameOf(training, Reading::kGroup);
  data.time = NameOf(training, Reading::kTime);
  const std::vector<uint32_t> counted = RowsThatCount(training);
  data.weightless_rows = training.rows() - counted.size();
  if (data.weightless_rows > 0) training = SelectRows(training, counted);

  Random random(spec.split_seed(), Purpose::kTestRows);
  const std::vector<uint32_t> groups = GroupsOf(training);
  const Split split =
      SplitRows(training.rows(), spec.test_fraction(), random, {groups, !spec.time().empty()});
  if (split.kept.size() < kMinTrainingRows) {
    return BadInput(
        "{} has too few rows: {} to train on{}{}{}, and kgp needs at least {}", FileName(path),
        split.kept.size(), data.weightless_rows > 0 ? " with a weight above zero" : "",
        data.file.rows_without_target > 0
            ? fmt::format(" with a target in {}", Quoted(training.columns.back().name))
            : "",
        groups.empty() || split.held_out.empty() ? ""
                                                 : " after the test takes whole groups or times",
        kMinTrainingRows);
  }
  const Table test = SelectRows(training, split.held_out);
  if (test.rows() > 0) training = SelectRows(training, split.kept);

  KGP_ASSIGN_OR_RETURN(*data.schema.mutable_target(),
                       DescribeTarget(path, training, spec.target_transform()));
  data.schema.set_weight(NameOf(training, Reading::kWeight));
  KGP_RETURN_IF_ERROR(At(FileName(path), DescribeFeatures(training, data)));
  EncodeTraining(training, data);
  for (const std::vector<std::string>& warnings :
       {BlurredColumns(path, training, data.schema), LookAlikeLabels(training),
        LeakingColumns(training)}) {
    data.warnings.insert(data.warnings.end(), warnings.begin(), warnings.end());
  }
  if (test.rows() > 0) data.test = Encode(test, data.schema, Target::kRead);
  return data;
}

absl::StatusOr<Examples> ReadExamples(const ExampleFile& file, const v1::Schema& schema) {
  const auto choose = [&](const Layout& layout) -> absl::StatusOr<std::vector<Choice>> {
    KGP_ASSIGN_OR_RETURN(const Header header, HeaderFor(layout, file, schema, Target::kRead));
    KGP_ASSIGN_OR_RETURN(std::vector<Choice> choices, ModelColumns(header, schema, Target::kRead));
    KGP_ASSIGN_OR_RETURN(std::vector<Choice> others, GroupColumns(header, schema, file.named_by));
    std::ranges::copy(IdColumns(header, schema, file.named_by), std::back_inserter(others));
    choices.insert(choices.end() - 1, others.begin(), others.end());
    return choices;
  };
  FileFacts facts;
  KGP_ASSIGN_OR_RETURN(const Table table, ReadWhole(file.path, file.options, choose, facts));
  WarnOfSkips(file, facts);
  if (RowsThatCount(table).empty()) {
    return BadInput("{} has no rows to score{}", FileName(file.path),
                    table.rows() > 0 ? ": every weight is zero" : "");
  }
  Examples examples = Encode(table, schema, Target::kRead);
  examples.rows.groups() = GroupsOf(table);
  return examples;
}

absl::Status ReadQueries(const ExampleFile& file, const v1::Schema& schema,
                         const std::vector<std::string>& kept,
                         const std::function<absl::Status(const Examples&)>& consume) {
  const auto choose = [&](const Layout& layout) -> absl::StatusOr<std::vector<Choice>> {
    KGP_ASSIGN_OR_RETURN(const Header header, HeaderFor(layout, file, schema, Target::kSkip));
    KGP_ASSIGN_OR_RETURN(std::vector<Choice> choices, ModelColumns(header, schema, Target::kSkip));
    std::ranges::copy(IdColumns(header, schema, file.named_by), std::back_inserter(choices));
    for (const std::string& reference : kept) {
      KGP_ASSIGN_OR_RETURN(const size_t column, header.FindByNameOrNumber(reference));
      choices.push_back({column, Reading::kText, header.names()[column]});
    }
    return choices;
  };
  const auto encode = [&](Table table) {
    const auto first_kept = table.columns.end() - std::ssize(kept);
    std::vector<TableColumn> texts(std::make_move_iterator(first_kept),
                                   std::make_move_iterator(table.columns.end()));
    table.columns.erase(first_kept, table.columns.end());
    Examples examples = Encode(table, schema, Target::kSkip);
    examples.kept = std::move(texts);
    return consume(examples);
  };
  KGP_ASSIGN_OR_RETURN(const FileFacts facts,
                       ReadTable(file.path, file.options, choose, Portion::kInParts, encode));
  WarnOfSkips(file, facts);
  if (facts.skipped.first_gap > 0) {
    file.warn(
        fmt::format("line {} is an empty row, or the header again. Such lines get no prediction, "
                    "so the later ones move up",
                    facts.skipped.first_gap));
  }
  return absl::OkStatus();
}

v1::Origins OriginsOf(const Examples& examples) {
  v1::Origins origins;
  if (examples.lines.size() > kMaxRowsWithOrigins) return origins;
  for (const size_t line : examples.lines) origins.add_lines(static_cast<uint32_t>(line));
  for (const std::string& id : examples.ids) origins.add_ids(id);
  return origins;
}

FileOptions WithMissing(FileOptions options, const v1::RunSpec::Table& spec) {
  options.missing.insert(options.missing.end(), spec.na().begin(), spec.na().end());
  return options;
}

}  // namespace kgp
