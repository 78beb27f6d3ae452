#include "client/io/examples.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "client/io/roles.h"
#include "client/io/table_diagnostics.h"
#include "client/io/target_labels.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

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

absl::StatusOr<Header> HeaderFor(const Layout& layout, const ExampleFile& file,
                                 const v1::Schema& schema, Target target) {
  if (layout.header_line > 0 || layout.delimiter == kSparse) return Header(layout.names);
  KGP_ASSIGN_OR_RETURN(Header header, HeaderByPlace(layout.names.size(), schema, target));
  const bool had_header = !std::ranges::all_of(schema.columns(), &std::string::empty);
  if (had_header || std::cmp_not_equal(header.size(), schema.columns_size())) {
    file.warn(Diagnose("no-header",
                       fmt::format("{} has no header, so its columns are taken to be {}",
                                   FileName(file.path), Listed(header.names())),
                       {FileName(file.path)}));
  }
  return header;
}

FileOptions OptionsFor(const ExampleFile& file, const v1::Schema& schema) {
  FileOptions options = file.options;
  options.precedent = {.notation = NotationFromProto(schema.notation()),
                       .columns = {schema.columns().begin(), schema.columns().end()},
                       .features = static_cast<size_t>(schema.features_size())};
  for (const v1::Column& feature : schema.features()) {
    std::ranges::move(LabelsIn(feature), std::back_inserter(options.precedent.labels));
  }
  return options;
}

// The features of the columns that a file must have, and the place of each among all.
struct NeededFeatures {
  v1::Schema schema;
  std::vector<int> places;
};

NeededFeatures NeededOf(const v1::Schema& schema, const std::vector<bool>& is_used) {
  NeededFeatures needed{schema};
  needed.schema.clear_features();
  for (const SourceColumn& column : SourceColumns(schema)) {
    if (!is_used.empty() &&
        std::ranges::none_of(column.features, [&](int own) { return is_used[own]; }))
      continue;
    for (const int feature : column.features) {
      *needed.schema.add_features() = schema.features(feature);
      needed.places.push_back(feature);
    }
  }
  return needed;
}

Rows AmongAllFeatures(const Rows& rows, const std::vector<int>& places, size_t features) {
  Rows all = rows.WithFeatures(features);
  for (size_t feature = 0; feature < places.size(); ++feature)
    std::ranges::copy(rows.column(feature), all.column(places[feature]).begin());
  return all;
}

void WarnOfReading(const ExampleFile& file, const FileFacts& facts) {
  if (facts.notation.is_mark_in_doubt) {
    const bool has_points = facts.notation.decimal_mark == '.';
    file.warn(Diagnose(
        "decimal-mark",
        fmt::format(
            "no used cell of {} settles its decimal mark, so the training file's holds, and {} is "
            "1234. If it is not, pass --decimal {}",
            FileName(file.path), has_points ? "1,234" : "1.234", has_points ? "comma" : "point"),
        {FileName(file.path)}));
  }
  if (facts.layout.units_line > 0) {
    file.warn(Diagnose("rows-left-out",
                       fmt::format("{}: left out, as the columns' units",
                                   LineOf(file.path, facts.layout.units_line)),
                       {FileName(file.path), facts.layout.units_line}));
  }
  if (facts.rows_without_target > 0) {
    file.warn(Diagnose("rows-left-out",
                       fmt::format("{}: left out with no target: {}", FileName(file.path),
                                   Counted(facts.rows_without_target, "row")),
                       {FileName(file.path)}));
  }
  if (facts.footer_line > 0)
    file.warn(Diagnose("rows-left-out",
                       fmt::format("{}: left out from here on, as totals or notes",
                                   LineOf(file.path, facts.footer_line)),
                       {FileName(file.path), facts.footer_line}));
}

}  // namespace

Examples Encode(const Table& table, const v1::Schema& schema, Target target) {
  Examples examples{.rows = Preprocess(schema, table.TypedColumns(), table.rows()),
                    .lines = table.lines,
                    .ids = IdsOf(table),
                    .keys = KeysOf(table),
                    .rows_with_new_gaps = RowsWithNewGaps(table, schema),
                    .new_labels = NewLabelsByColumn(table, schema)};
  examples.rows_with_new_labels = RowsWithNewLabels(examples.new_labels);
  if (const TableColumn* column = table.Find(Reading::kWeight);
      column != nullptr && schema.weight_is_exposure())
    examples.exposures = column->values;
  if (target == Target::kRead) {
    examples.targets = table.columns.back().values;
    if (HasClasses(schema.target()))
      examples.targets =
          ClassNumbers(table.columns.back(), schema.target(), examples.unseen_classes);
    examples.weights = WeightsOf(table);
    examples.mean_weight = MeanWeight(table);
  }
  return examples;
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
  KGP_ASSIGN_OR_RETURN(const Table table,
                       ReadWhole(file.path, OptionsFor(file, schema), choose, facts));
  WarnOfReading(file, facts);
  if (RowsThatCount(table).empty()) {
    return BadInput("{} has no rows to score{}", FileName(file.path),
                    table.rows() > 0 ? ": every weight is zero" : "");
  }
  Examples examples = Encode(table, schema, Target::kRead);
  examples.path = file.path;
  examples.rows.groups() = GroupsOf(table);
  if (file.needs_categories)
    std::ranges::copy_if(
        table.columns, std::back_inserter(examples.categories),
        [](const TableColumn& column) { return column.reading == Reading::kCategory; });
  return examples;
}

absl::Status ReadQueries(const ExampleFile& file, const v1::Schema& schema,
                         const std::vector<std::string>& kept,
                         const std::function<absl::Status(const Examples&)>& consume) {
  const NeededFeatures needed = NeededOf(schema, file.used_features);
  const auto choose = [&](const Layout& layout) -> absl::StatusOr<std::vector<Choice>> {
    KGP_ASSIGN_OR_RETURN(const Header header, HeaderFor(layout, file, schema, Target::kSkip));
    KGP_ASSIGN_OR_RETURN(std::vector<Choice> choices,
                         ModelColumns(header, needed.schema, Target::kSkip));
    std::ranges::copy(IdColumns(header, schema, file.named_by), std::back_inserter(choices));
    for (const std::string& reference : kept) {
      KGP_ASSIGN_OR_RETURN(const size_t column, header.FindByNameOrNumber(reference));
      choices.push_back({column, Reading::kText, header.names()[column]});
    }
    return choices;
  };
  size_t first_left_out = 0;
  const auto encode = [&](Table table) {
    const auto first_kept = table.columns.end() - std::ssize(kept);
    std::vector<TableColumn> texts(std::make_move_iterator(first_kept),
                                   std::make_move_iterator(table.columns.end()));
    table.columns.erase(first_kept, table.columns.end());
    Examples examples = Encode(table, needed.schema, Target::kSkip);
    examples.rows = AmongAllFeatures(examples.rows, needed.places, schema.features_size());
    examples.path = file.path;
    examples.kept = std::move(texts);
    examples.left_out = std::move(table.left_out);
    for (LeftOutLine& line : examples.left_out) {
      line.cells.erase(line.cells.begin(), line.cells.end() - std::ssize(kept));
      if (first_left_out == 0) first_left_out = line.line;
    }
    if (file.needs_doubles)
      examples.doubles = PreprocessInDoubles(schema, table.TypedColumns(), table.rows());
    if (file.needs_cells) examples.cells = std::move(table.columns);
    return consume(examples);
  };
  KGP_ASSIGN_OR_RETURN(const FileFacts facts, ReadTable(file.path, OptionsFor(file, schema), choose,
                                                        Portion::kInParts, encode));
  WarnOfReading(file, facts);
  if (first_left_out > 0 && first_left_out != facts.footer_line) {
    file.warn(Diagnose(
        "rows-left-out",
        fmt::format(
            "{} is an empty row, or the header again. Such lines are left out, and get no result",
            LineOf(file.path, first_left_out)),
        {FileName(file.path), first_left_out}));
  }
  return absl::OkStatus();
}

std::vector<InputLine> InputLines(const Examples& examples) {
  std::vector<InputLine> lines;
  auto left_out = examples.left_out.begin();
  const auto add_left_out_before = [&](size_t line) {
    for (; left_out != examples.left_out.end() && left_out->line < line; ++left_out)
      lines.push_back({.kept = {left_out->cells.begin(), left_out->cells.end()}});
  };
  for (size_t row = 0; row < examples.lines.size(); ++row) {
    add_left_out_before(examples.lines[row]);
    InputLine& line = lines.emplace_back(InputLine{row});
    for (const TableColumn& column : examples.kept)
      line.kept.emplace_back(column.labels[static_cast<size_t>(column.values[row])]);
  }
  add_left_out_before(SIZE_MAX);
  return lines;
}

v1::Origins OriginsOf(const Examples& examples) {
  v1::Origins origins;
  if (examples.lines.size() > kMaxRowsWithOrigins) return origins;
  for (const size_t line : examples.lines) origins.add_lines(static_cast<uint32_t>(line));
  for (const std::string& id : examples.ids) origins.add_ids(id);
  origins.mutable_group_keys()->Add(examples.keys.groups.begin(), examples.keys.groups.end());
  origins.mutable_times()->Add(examples.keys.times.begin(), examples.keys.times.end());
  return origins;
}

FileOptions WithMissing(FileOptions options, const v1::RunSpec::Table& spec) {
  options.missing.insert(options.missing.end(), spec.na().begin(), spec.na().end());
  return options;
}

}  // namespace kgp
