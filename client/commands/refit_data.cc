#include "client/commands/refit_data.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "client/io/extreme_targets.h"
#include "client/io/roles.h"
#include "client/io/target_labels.h"
#include "client/io/target_numbers.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/data/preprocessing.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"

namespace kgp {
namespace {

// Of the first `kept` old rows and then the new ones, in the files' units.
Table WeightsAndTargets(const OpenModel& old, size_t kept, const Examples& examples) {
  const v1::Schema& schema = old.model.schema();
  const Rows& rows = old.predictor.training();
  const double old_mean = schema.mean_weight() > 0 ? schema.mean_weight() : examples.mean_weight;
  TableColumn weights{schema.weight(), Reading::kWeight};
  TableColumn targets{.name = schema.target().name(),
                      .reading = Reading::kTarget,
                      .form = {.unit = schema.target().unit()}};
  if (HasClasses(schema.target())) {
    targets.reading = Reading::kClass;
    targets.labels = LabelsOf(schema.target());
    std::ranges::copy(examples.unseen_classes, std::back_inserter(targets.labels));
  }
  Table table;
  for (size_t row = 0; row < kept; ++row) {
    weights.values.push_back(rows.weight(row) * old_mean);
    targets.values.push_back(
        RestoredTarget(schema.target(), rows.targets()[row],
                       schema.weight_is_exposure() ? weights.values.back() : 1));
    table.lines.push_back(0);
  }
  for (const double weight : examples.weights)
    weights.values.push_back(weight * examples.mean_weight);
  std::ranges::copy(examples.targets, std::back_inserter(targets.values));
  std::ranges::copy(examples.lines, std::back_inserter(table.lines));
  if (!schema.weight().empty()) table.columns.push_back(weights);
  table.columns.push_back(targets);
  return table;
}

v1::Origins JoinedOrigins(const v1::Origins& old, size_t kept, const v1::Origins& fresh) {
  if (kept == 0) return fresh;
  if (old.lines().empty() || fresh.lines().empty() ||
      kept + fresh.lines_size() > kMaxRowsWithOrigins)
    return {};
  v1::Origins origins = old;
  const auto pad_ids = [&] {
    const bool has_ids = !old.ids().empty() || !fresh.ids().empty();
    while (has_ids && origins.ids_size() < origins.lines_size()) origins.add_ids();
  };
  pad_ids();
  origins.add_file_starts(static_cast<uint32_t>(kept));
  origins.MergeFrom(fresh);
  pad_ids();
  if (origins.group_keys_size() != origins.lines_size()) origins.clear_group_keys();
  if (origins.times_size() != origins.lines_size()) origins.clear_times();
  return origins;
}

// Adds the new rows' labels to a feature of codes. `codes` has the old rows' and then theirs.
void LearnLabels(const Examples& examples, v1::Column& feature, std::span<float> codes) {
  const TypedColumn column =
      std::ranges::find(examples.categories, feature.name(), &TableColumn::name)->Typed();
  const auto unlisted = static_cast<float>(CodeCount(feature));
  AddLabels(column, feature);
  std::ranges::replace(codes, unlisted, static_cast<float>(CodeCount(feature)));
  std::ranges::transform(FeatureValues(feature, column), codes.last(column.values.size()).begin(),
                         [](double code) { return static_cast<float>(code); });
}

absl::Status CheckFinite(const std::string& path, const Examples& examples,
                         const v1::Schema& schema) {
  for (int feature = 0; feature < schema.features_size(); ++feature) {
    const std::span<const float> values = examples.rows.column(feature);
    const auto huge = std::ranges::find_if(values, [](float value) { return std::isinf(value); });
    if (huge == values.end()) continue;
    return BadInput("{}, column {}: the value is too large for the model's scale. Correct it",
                    LineOf(path, examples.lines[huge - values.begin()]),
                    Quoted(schema.features(feature).name()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RefitData> RefitDataOf(const OpenModel& old, const std::string& path,
                                      const Examples& examples, bool appends,
                                      bool keeps_extreme_targets) {
  RefitData data{old.model.schema()};
  if (!data.schema.weight().empty() && examples.weights.empty())
    return BadInput("{} lacks the column {}, which weighs the model's rows", FileName(path),
                    Quoted(data.schema.weight()));
  KGP_RETURN_IF_ERROR(CheckFinite(path, examples, data.schema));
  const Rows& old_rows = old.predictor.training();
  const size_t kept = appends ? old_rows.count() : 0;
  const Table all = WeightsAndTargets(old, kept, examples);
  const std::vector<uint32_t> counted = RowsThatCount(all);
  Table table = SelectRows(all, counted);
  const v1::RunSpec::Table& spec = old.model.spec().table();
  if (!keeps_extreme_targets) KGP_RETURN_IF_ERROR(CheckExtremeTargets(path, table, spec).status());
  const bool has_classes = HasClasses(data.schema.target());
  KGP_ASSIGN_OR_RETURN(*data.schema.mutable_target(),
                       has_classes ? DescribeClasses(path, table, spec, /*may_lack_classes=*/true)
                                   : DescribeTarget(path, table, spec));
  if (std::vector<std::string> weightless; has_classes)
    table.columns.back().values =
        ClassNumbers(table.columns.back(), data.schema.target(), weightless);
  data.schema.set_mean_weight(MeanWeight(table));

  Rows joined(all.rows(), old_rows.features());
  for (size_t feature = 0; feature < joined.features(); ++feature) {
    std::ranges::copy(old_rows.column(feature).first(kept), joined.column(feature).begin());
    std::ranges::copy(examples.rows.column(feature), &joined.column(feature)[kept]);
    v1::Column& own = *data.schema.mutable_features(static_cast<int>(feature));
    if (own.has_labels()) LearnLabels(examples, own, joined.column(feature));
  }
  if (!examples.rows.groups().empty()) {
    // Failing better knowledge, new groups come after the old, which suits later times too.
    joined.groups() = old_rows.groups();
    joined.groups().resize(kept);
    const uint32_t first = kept > 0 ? std::ranges::max(joined.groups()) + 1 : 0;
    for (const uint32_t group : examples.rows.groups()) joined.groups().push_back(first + group);
  }
  data.training = Gather(joined, counted);
  std::ranges::transform(
      FittedTargets(table, spec), data.training.targets().begin(),
      [&data](double value) { return Standardise(data.schema.target(), value); });
  data.training.weights() = WeightsOf(table);

  // Every old row has a weight above zero.
  std::vector<uint32_t> fresh;
  for (const uint32_t row : std::span(counted).subspan(kept))
    fresh.push_back(static_cast<uint32_t>(row - kept));
  const GroupKeys keys{Gather(examples.keys.groups, fresh), Gather(examples.keys.times, fresh)};
  data.origins = JoinedOrigins(old.model.origins(), kept,
                               OriginsOf({.lines = Gather(examples.lines, fresh),
                                          .ids = Gather(examples.ids, fresh),
                                          .keys = keys}));
  if (kept > 0 && KnowsGroups(data.origins)) {
    data.training.groups() =
        GroupsOf(GroupKeys{{data.origins.group_keys().begin(), data.origins.group_keys().end()},
                           {data.origins.times().begin(), data.origins.times().end()}});
  }
  return data;
}

}  // namespace kgp
