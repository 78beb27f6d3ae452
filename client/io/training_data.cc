// The part of examples.h that makes a schema.

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/io/examples.h"
#include "client/io/extreme_targets.h"
#include "client/io/leaks.h"
#include "client/io/roles.h"
#include "client/io/table_diagnostics.h"
#include "client/io/target_labels.h"
#include "client/io/target_numbers.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/data/ranks.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

// More would crowd the message that carries a schema.
constexpr size_t kMostHeaderBytes = size_t{1} << 18;

std::string NameOf(const Table& table, Reading reading) {
  const TableColumn* column = table.Find(reading);
  return column == nullptr ? "" : column->name;
}

absl::Status CheckUnscaled(const std::string& path, const Table& table, const TableColumn& column) {
  const auto huge = std::ranges::find_if(
      column.values, [](double value) { return std::abs(value) > kFarthestValue; });
  if (huge == column.values.end()) return absl::OkStatus();
  return BadInput(
      "{}, column {}: {} is beyond {:g}, the limit for a feature that is not standardised. Scale "
      "the column, or leave out --no-standardise",
      LineOf(path, table.lines[huge - column.values.begin()]), Quoted(column.name), *huge,
      kFarthestValue);
}

absl::Status CheckFeatureLimit(const v1::Schema& schema) {
  constexpr size_t kMostNamed = 5;
  if (std::cmp_less_equal(schema.features_size(), kMaxFeatures)) return absl::OkStatus();
  std::vector<std::pair<std::string, size_t>> sources;
  for (const SourceColumn& column : SourceColumns(schema)) {
    if (column.features.size() > 1) sources.emplace_back(column.name, column.features.size());
  }
  std::ranges::stable_sort(sources, std::greater(),
                           [](const auto& source) { return source.second; });
  std::vector<std::string> named;
  for (const auto& [name, count] : std::span(sources).first(std::min(sources.size(), kMostNamed)))
    named.push_back(fmt::format("{} makes {}", Quoted(name), count));
  if (sources.size() > kMostNamed)
    named.push_back(
        fmt::format("and {} make several", Counted(sources.size() - kMostNamed, "other column")));
  return BadInput(
      "{} are over the limit of {}. A category may make one for each label, a date several, and a "
      "number with gaps two: {}. Leave some out with --ignore",
      Counted(schema.features_size(), "feature"), Grouped(kMaxFeatures), fmt::join(named, ", "));
}

// The date comes with its cycles, or a trend would be lost. The search judges it on later rows.
void AddFeaturesOfTime(const Table& training, TrainingData& data) {
  const TableColumn* time = training.Find(Reading::kTime);
  if (time == nullptr) return;
  const std::vector<v1::Column> features = FitPreprocessing(time->Typed(), Preprocessing::kTyped);
  if (std::ranges::none_of(features, &v1::Column::has_cycle)) return;
  data.columns.push_back(SummaryOf(*time, features));
  data.schema.mutable_features()->Add(features.begin(), features.end());
}

absl::Status DescribeFeatures(const std::string& path, const Table& training,
                              const v1::RunSpec::Table& spec, bool time_gives_cycles,
                              TrainingData& data) {
  const bool standardises = !spec.has_standardise() || spec.standardise();
  Preprocessing preprocessing =
      standardises ? Preprocessing::kIndicators : Preprocessing::kUnscaled;
  if (spec.preprocessing() == "typed") preprocessing = Preprocessing::kTyped;
  for (const TableColumn& column : training.columns) {
    const bool is_read = column.reading == Reading::kNumber || column.reading == Reading::kCategory;
    if (!is_read && column.reading != Reading::kUnused) continue;
    if (!standardises) KGP_RETURN_IF_ERROR(CheckUnscaled(path, training, column));
    const std::vector<v1::Column> features =
        is_read ? FitPreprocessing(column.Typed(), preprocessing) : std::vector<v1::Column>();
    data.columns.push_back(SummaryOf(column, features));
    data.schema.mutable_features()->Add(features.begin(), features.end());
  }
  if (time_gives_cycles) AddFeaturesOfTime(training, data);
  if (data.schema.features().empty()) {
    return BadInput(
        "{}: every feature is constant, or is an id or free text, so there is nothing to learn "
        "from",
        FileName(path));
  }
  KGP_RETURN_IF_ERROR(At(FileName(path), CheckFeatureLimit(data.schema)));
  if (const v1::Notation notation = NotationToProto(data.file.notation);
      notation.ByteSizeLong() > 0)
    *data.schema.mutable_notation() = notation;
  const std::vector<std::string>& names = data.file.layout.names;
  size_t bytes = 0;
  for (const std::string& name : names) bytes += name.size() + 2;
  if (bytes <= kMostHeaderBytes) data.schema.mutable_columns()->Add(names.begin(), names.end());
  return At(FileName(path), CheckSchema(data.schema));
}

void EncodeTraining(const Table& table, const v1::RunSpec::Table& spec, TrainingData& data) {
  Examples examples = Encode(table, data.schema, Target::kRead);
  if (!HasClasses(data.schema.target())) examples.targets = FittedTargets(table, spec);
  std::ranges::transform(examples.targets, examples.rows.targets().begin(), [&data](double value) {
    return Standardise(data.schema.target(), value);
  });
  examples.rows.weights() = std::move(examples.weights);
  examples.rows.groups() = GroupsOf(table);
  data.schema.set_mean_weight(examples.mean_weight);
  data.origins = OriginsOf(examples);
  data.training = std::move(examples.rows);
}

absl::StatusOr<Split> SplitOffTest(const std::string& path, const Table& table,
                                   const v1::RunSpec::Table& spec, const TrainingData& data) {
  Random random(spec.split_seed(), Purpose::kTestRows);
  const std::vector<uint32_t> groups = GroupsOf(table);
  const TableColumn& target = table.columns.back();
  Split split =
      target.reading == Reading::kClass && groups.empty()
          ? StratifiedSplit(target.values, spec.test_fraction(), random)
          : SplitRows(table.rows(), spec.test_fraction(), random, {groups, !spec.time().empty()});
  if (split.kept.size() >= kMinTrainingRows) return split;
  return BadInput(
      "{} has too few rows: {} to train on{}{}{}, and kgp needs at least {}", FileName(path),
      split.kept.size(), data.weightless_rows > 0 ? " with a weight above zero" : "",
      data.file.rows_without_target > 0 ? fmt::format(" with a target in {}", Quoted(target.name))
                                        : "",
      groups.empty() || split.held_out.empty() ? "" : " after the test takes whole groups or times",
      kMinTrainingRows);
}

}  // namespace

absl::StatusOr<TrainingData> ReadTrainingData(const std::string& path,
                                              const v1::RunSpec::Table& spec,
                                              const FileOptions& options, Reading target) {
  TrainingData data;
  bool time_gives_cycles = false;
  const auto choose = [&](const Layout& layout) {
    absl::StatusOr<std::vector<Choice>> choices = TrainingColumns(Header(layout.names), spec);
    if (!choices.ok()) return choices;
    choices->back().reading = target;
    time_gives_cycles = std::ranges::any_of(*choices, &Choice::gives_cycles);
    return choices;
  };
  KGP_ASSIGN_OR_RETURN(Table training,
                       ReadWhole(path, WithMissing(options, spec), choose, data.file));
  data.group = NameOf(training, Reading::kGroup);
  data.time = NameOf(training, Reading::kTime);

  const std::vector<uint32_t> counted = RowsThatCount(training);
  data.weightless_rows = training.rows() - counted.size();
  if (data.weightless_rows > 0) training = SelectRows(training, counted);

  // Held-out rows too: a wild target among them would wreck the reported error.
  KGP_ASSIGN_OR_RETURN(data.diagnostics, CheckExtremeTargets(path, training, spec));
  KGP_ASSIGN_OR_RETURN(const Split split, SplitOffTest(path, training, spec, data));
  const Table test = SelectRows(training, split.held_out);
  if (test.rows() > 0) training = SelectRows(training, split.kept);

  const absl::StatusOr<v1::Column> described = training.columns.back().reading == Reading::kClass
                                                   ? DescribeClasses(path, training, spec)
                                                   : DescribeTarget(path, training, spec);
  if (!described.ok() && data.file.rows_without_target > 0) {
    return BadInput("{}. Left out, since a target such as NA or null means missing: {}",
                    MessageOf(described.status()), Counted(data.file.rows_without_target, "row"));
  }
  KGP_ASSIGN_OR_RETURN(*data.schema.mutable_target(), described);
  data.schema.set_weight(NameOf(training, Reading::kWeight));
  data.schema.set_weight_is_exposure(!spec.exposure().empty());
  KGP_RETURN_IF_ERROR(DescribeFeatures(path, training, spec, time_gives_cycles, data));
  // Before the categories take their room as features.
  KGP_RETURN_IF_ERROR(At(FileName(path), CheckDatasetSize(std::max(training.rows(), test.rows()),
                                                          data.schema.features().size())));
  EncodeTraining(training, spec, data);
  const Diagnostics unasked = target == Reading::kAnyTarget && spec.exposure().empty()
                                  ? MayBeClasses(training.columns.back())
                                  : Diagnostics();
  for (const Diagnostics& some :
       {BlurredColumns(path, training, data.schema), LookAlikeLabels(training),
        LeakingColumns(training), ClassWarnings(training.columns.back(), data.schema.target()),
        unasked}) {
    for (const v1::Diagnostic& diagnostic : some)
      data.diagnostics.emplace_back(diagnostic).mutable_place()->set_file(FileName(path));
  }
  if (test.rows() > 0) data.test.emplace(Encode(test, data.schema, Target::kRead)).path = path;
  return data;
}

absl::StatusOr<v1::Schema> ReadFeatureSchema(const std::string& path,
                                             const v1::RunSpec::Table& spec,
                                             const FileOptions& options, Target target) {
  TrainingData data;
  const auto choose = [&](const Layout& layout) {
    absl::StatusOr<std::vector<Choice>> choices =
        TrainingColumns(Header(layout.names), spec, target);
    if (choices.ok() && target == Target::kRead) {
      data.schema.mutable_target()->set_name(choices->back().name);
      choices->pop_back();
    }
    return choices;
  };
  KGP_ASSIGN_OR_RETURN(const Table table,
                       ReadWhole(path, WithMissing(options, spec), choose, data.file));
  if (table.rows() == 0) return BadInput("{} has no rows", FileName(path));
  KGP_RETURN_IF_ERROR(DescribeFeatures(path, table, spec, /*time_gives_cycles=*/false, data));
  return data.schema;
}

}  // namespace kgp
