#include "client/io/table_diagnostics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "client/io/labels.h"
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

// Floats lose a column's detail only if its scale is far wider than the spread of most values.
// This spares the others a sort.
bool MayBeBlurred(const v1::Column& feature, const std::vector<double>& values) {
  constexpr size_t kSampled = 1000;
  constexpr double kFar = 100;
  std::vector<double> distances;
  for (size_t row = 0; row < values.size(); row += 1 + (values.size() / kSampled)) {
    if (!std::isnan(values[row])) distances.push_back(std::abs(values[row] - feature.fill()));
  }
  if (distances.empty()) return true;
  const auto quartile = distances.begin() + (std::ssize(distances) / 4);
  std::ranges::nth_element(distances, quartile);
  return kFar * *quartile <
         std::max(feature.deviation(), std::abs(feature.fill() - feature.mean()));
}

// Of the first two labels that differ at most in their spelling, or in a stop or a NUL at the end.
std::string LookAlikesInWords(const TableColumn& column) {
  std::map<std::string, std::string> firsts;
  for (const std::string& label : column.labels) {
    const std::string key = LabelKey(label);
    const std::string stem = key.substr(0, key.find_last_not_of(std::string_view(".\0", 2)) + 1);
    const std::string& first = firsts.try_emplace(stem, label).first->second;
    if (first == label || stem.empty()) continue;
    return fmt::format("{} and {} count as {}", Quoted(first), Quoted(label),
                       LabelKey(first) == key && !DifferOnlyInCase(column.labels)
                           ? "one label. If they are two, rename one"
                           : "two labels. If they are one, spell them alike");
  }
  return "";
}

std::vector<size_t> NewLabelRows(const TableColumn& column, const v1::Schema& schema) {
  if (column.reading != Reading::kCategory && column.form.form != v1::Column::FORM_BOOLEAN)
    return {};
  std::set<std::string> known;
  for (const v1::Column& feature : schema.features()) {
    if (feature.name() != column.name) continue;
    if (feature.has_rarer_labels()) return {};
    for (std::string& label : LabelsIn(feature)) known.insert(std::move(label));
  }
  std::vector<bool> is_new;
  is_new.reserve(column.labels.size());
  for (const std::string& label : column.labels)
    is_new.push_back(!known.empty() && !known.contains(label));
  std::vector<size_t> rows;
  for (size_t row = 0; row < column.values.size(); ++row) {
    const double value = column.values[row];
    if (is_new.empty() ? value == kNeither : is_new[static_cast<size_t>(value)])
      rows.push_back(row);
  }
  return rows;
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

std::vector<size_t> RowsWithNewLabels(const std::vector<NewLabels>& columns) {
  std::set<size_t> rows;
  for (const NewLabels& column : columns) rows.insert(column.rows.begin(), column.rows.end());
  return {rows.begin(), rows.end()};
}

std::vector<NewLabels> NewLabelsByColumn(const Table& table, const v1::Schema& schema) {
  std::vector<NewLabels> all;
  for (const TableColumn& column : table.columns) {
    NewLabels own{column.name, NewLabelRows(column, schema), column.other_words};
    if (own.rows.empty()) continue;
    for (const size_t row : own.rows) {
      if (column.labels.empty() || own.labels.size() > kMostNamedLabels) break;
      const std::string& label = column.labels[static_cast<size_t>(column.values[row])];
      if (std::ranges::count(own.labels, label) == 0) own.labels.push_back(label);
    }
    all.push_back(std::move(own));
  }
  return all;
}

Diagnostics LookAlikeLabels(const Table& table) {
  Diagnostics warnings;
  for (const TableColumn& column : table.columns) {
    if (column.reading != Reading::kCategory && column.reading != Reading::kClass) continue;
    if (const auto na = std::ranges::find_if(column.labels, IsNa); na != column.labels.end()) {
      warnings.push_back(Diagnose(
          "na-is-label",
          fmt::format("in the column {}, {} is a label like the others. If it means missing, pass "
                      "--na {}",
                      Quoted(column.name), Quoted(*na), *na),
          {.column = column.name}));
    }
    if (column.reading == Reading::kClass) continue;
    if (const std::string words = LookAlikesInWords(column); !words.empty()) {
      warnings.push_back(Diagnose("look-alike-labels",
                                  fmt::format("in the column {}, {}", Quoted(column.name), words),
                                  {.column = column.name}));
    }
  }
  return warnings;
}

Diagnostics BlurredColumns(const std::string& path, const Table& table, const v1::Schema& schema) {
  Diagnostics warnings;
  for (const v1::Column& feature : schema.features()) {
    if (!feature.has_fill()) continue;
    const auto column = std::ranges::find(table.columns, feature.name(), &TableColumn::name);
    if (!MayBeBlurred(feature, column->values)) continue;
    const std::vector<double> values = FeatureValues(feature, column->Typed());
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
