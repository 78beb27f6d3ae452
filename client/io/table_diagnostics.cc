#include "client/io/table_diagnostics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "client/io/cells.h"
#include "client/io/value_reader.h"
#include "common/base/sorting.h"
#include "common/base/text.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

bool IsBlurred(const v1::Column& feature, std::vector<double> values) {
  SortNumbers(values);
  const auto distinct = std::ranges::unique(values).begin();
  const auto still_distinct = std::ranges::unique(values.begin(), distinct, {}, [&](double value) {
                                return static_cast<float>(Standardise(feature, value));
                              }).begin();
  return 2 * (still_distinct - values.begin()) <= distinct - values.begin();
}

}  // namespace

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

std::vector<size_t> RowsWithNewLabels(const Table& table, const v1::Schema& schema) {
  std::set<size_t> rows;
  for (const TableColumn& column : table.columns) {
    std::set<std::string> known;
    bool knows_all = true;
    for (const v1::Column& feature : schema.features()) {
      if (feature.name() != column.name) continue;
      for (std::string& label : LabelsIn(feature)) known.insert(std::move(label));
      knows_all &= !feature.has_rarer_labels();
    }
    if (!knows_all) continue;
    const bool has_labels = !known.empty() && column.reading == Reading::kCategory;
    for (size_t row = 0; row < column.values.size(); ++row) {
      const double value = column.values[row];
      if (has_labels ? !known.contains(column.labels[static_cast<size_t>(value)])
                     : value == kNeither)
        rows.insert(row);
    }
  }
  return {rows.begin(), rows.end()};
}

Diagnostics LookAlikeLabels(const Table& table) {
  Diagnostics warnings;
  for (const TableColumn& column : table.columns) {
    if (column.reading != Reading::kCategory && column.reading != Reading::kClass) continue;
    std::map<std::string, std::string> firsts;
    for (const std::string& label : column.labels) {
      const std::string& first = firsts.try_emplace(Folded(label), label).first->second;
      if (first == label || (column.reading == Reading::kClass && IsBooleanWord(label))) continue;
      warnings.push_back(Diagnose(
          "look-alike-labels",
          fmt::format(
              "in the column {}, {} and {} count as two labels. If they are one, spell them alike",
              Quoted(column.name), Quoted(first), Quoted(label)),
          {.column = column.name}));
      break;
    }
  }
  return warnings;
}

Diagnostics BlurredColumns(const std::string& path, const Table& table, const v1::Schema& schema) {
  Diagnostics warnings;
  for (const v1::Column& feature : schema.features()) {
    if (!feature.has_fill()) continue;
    const std::vector<double> values = FeatureValues(
        feature, std::ranges::find(table.columns, feature.name(), &TableColumn::name)->Typed());
    if (!IsBlurred(feature, values)) continue;
    const auto extreme = std::ranges::max_element(
        values, {}, [&](double value) { return std::abs(value - feature.fill()); });
    warnings.push_back(Diagnose(
        "extreme-value",
        fmt::format(
            "{}, column {}: {} is so far from the other values that most of them look equal beside "
            "it. "
            "If it means \"unknown\", name it in --na. Otherwise use the column's logarithm",
            LineOf(path, table.lines[extreme - values.begin()]), Quoted(feature.name()), *extreme),
        {FileName(path), table.lines[extreme - values.begin()], feature.name()}));
  }
  return warnings;
}

}  // namespace kgp
