#include "client/table/class_labels.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "client/table/header.h"
#include "client/table/numbers.h"
#include "client/table/roles.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

bool IsNumeral(const std::string& label) { return ParseNumber(label).has_value(); }

std::optional<size_t> FindClass(const std::vector<std::string>& classes, const std::string& label) {
  const auto only = [&](auto is_match) -> std::optional<size_t> {
    if (std::ranges::count_if(classes, is_match) != 1) return std::nullopt;
    return std::ranges::find_if(classes, is_match) - classes.begin();
  };
  if (const auto exact = only([&](const std::string& own) { return own == label; })) return exact;
  if (IsNumeral(label))
    return only([&](const std::string& own) { return ParseNumber(own) == ParseNumber(label); });
  return only([&](const std::string& own) { return Folded(own) == Folded(label); });
}

// Each once, in the order in which the file first has them.
std::vector<std::string> LabelsInUse(const TableColumn& column) {
  const std::set<double> places(column.values.begin(), column.values.end());
  std::vector<std::string> labels;
  labels.reserve(places.size());
  for (const double place : places) labels.push_back(column.labels[static_cast<size_t>(place)]);
  return labels;
}

absl::Status CheckClassCount(const TableColumn& column, const std::vector<std::string>& labels) {
  constexpr size_t kRowsToJudge = 20;
  const size_t rows = column.values.size();
  if (labels.size() < 2) {
    return BadInput(
        "the target {} is {} in every training row, and classification needs two classes or more",
        Quoted(column.name), Quoted(labels.empty() ? "" : labels.front()));
  }
  if (labels.size() <= kMaxClasses && (rows < kRowsToJudge || 2 * labels.size() <= rows))
    return absl::OkStatus();
  return BadInput(
      "the target {} has {} in {}, {}. {}", Quoted(column.name), Counted(labels.size(), "label"),
      Counted(rows, "row"),
      labels.size() > kMaxClasses ? fmt::format("over the limit of {} classes", kMaxClasses)
                                  : "too many to be classes",
      std::ranges::all_of(labels, IsNumeral) ? "To predict it as a number, pass --task regression"
                                             : "Name another with --target");
}

// Each class then has the same total weight.
void Balance(const Table& table, v1::Column& target) {
  std::vector<std::string> unseen;
  Rows rows(table.rows(), 0);
  std::ranges::copy(ClassNumbers(table.columns.back(), target, unseen), rows.targets().begin());
  rows.weights() = WeightsOf(table);
  const std::vector<double> shares = ClassShares(rows, target.classes().size());
  for (int index = 0; index < target.classes_size(); ++index)
    target.mutable_classes(index)->set_weight(
        std::min(1 / (shares[index] * target.classes_size()), 1 / kLeastWeight));
}

absl::Status ApplyClassWeight(const std::string& entry, v1::Column& target,
                              std::set<size_t>& weighted) {
  const size_t equals = entry.rfind('=');
  const std::optional<double> weight =
      equals == std::string::npos ? std::nullopt : ParseNumber(entry.substr(equals + 1));
  if (!weight || *weight <= 0)
    return BadInput("write balanced, or LABEL=WEIGHT with a weight above 0");
  const std::optional<size_t> index = FindClass(LabelsOf(target), entry.substr(0, equals));
  if (!index)
    return BadInput("there is no such class. The classes are {}", Listed(LabelsOf(target)));
  if (!weighted.insert(*index).second) return BadInput("that class already has a weight");
  v1::Class& own = *target.mutable_classes(static_cast<int>(*index));
  own.set_weight(own.weight() * *weight);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Column> DescribeClasses(const std::string& path, const Table& table,
                                           const v1::RunSpec::Table& spec) {
  const TableColumn& column = table.columns.back();
  std::vector<std::string> labels = LabelsInUse(column);
  if (std::ranges::all_of(labels, IsNumeral)) {
    const auto value = [](const std::string& label) { return ParseNumber(label); };
    std::ranges::stable_sort(labels, {}, value);
    labels.erase(std::ranges::unique(labels, {}, value).begin(), labels.end());
  } else {
    std::ranges::sort(labels);
  }
  KGP_RETURN_IF_ERROR(At(FileName(path), CheckClassCount(column, labels)));
  v1::Column target;
  target.set_name(column.name);
  target.set_deviation(1);
  for (const std::string& label : labels) {
    v1::Class& added = *target.add_classes();
    added.set_label(label);
    added.set_weight(1);
  }
  if (std::ranges::count(spec.class_weights(), "balanced") > 0) Balance(table, target);
  std::set<size_t> weighted;
  for (const std::string& entry : spec.class_weights()) {
    if (entry != "balanced")
      KGP_RETURN_IF_ERROR(
          At("--class-weight " + Quoted(entry), ApplyClassWeight(entry, target, weighted)));
  }
  KGP_RETURN_IF_ERROR(At(FileName(path), CheckClasses(target)));
  return target;
}

std::vector<double> ClassNumbers(const TableColumn& column, const v1::Column& target,
                                 std::vector<std::string>& unseen) {
  const std::vector<std::string> classes = LabelsOf(target);
  std::map<double, double> numbers_by_place;
  std::vector<double> numbers = column.values;
  for (double& value : numbers) {
    const auto [entry, is_new] = numbers_by_place.try_emplace(value);
    if (is_new) {
      const std::string& label = column.labels[static_cast<size_t>(value)];
      const std::optional<size_t> known = FindClass(classes, label);
      entry->second = static_cast<double>(known.value_or(classes.size() + unseen.size()));
      if (!known) unseen.push_back(label);
    }
    value = entry->second;
  }
  return numbers;
}

std::vector<std::string> ClassWarnings(const TableColumn& column, const v1::Column& target) {
  constexpr size_t kFewRows = 5;
  if (!HasClasses(target)) return {};
  std::vector<std::string> warnings;
  const std::vector<std::string> classes = LabelsOf(target);
  for (const std::string& label : LabelsInUse(column)) {
    const std::string& own = classes[FindClass(classes, label).value_or(0)];
    if (own == label) continue;
    warnings.push_back(
        fmt::format("in the column {}, {} and {} are the same number, and so one class",
                    Quoted(column.name), Quoted(own), Quoted(label)));
    break;
  }
  std::vector<std::string> unseen;
  const std::vector<std::vector<uint32_t>> rows = RowsByClass(ClassNumbers(column, target, unseen));
  std::vector<std::string> rare;
  for (size_t each = 0; each < rows.size(); ++each) {
    if (rows[each].size() < kFewRows) rare.push_back(classes[each]);
  }
  if (rare.empty()) return warnings;
  warnings.push_back(
      fmt::format("under {} training rows have the class {}, which is too few to learn it well or "
                  "to score it. If it is a slip, correct it",
                  kFewRows, Listed(rare)));
  return warnings;
}

}  // namespace kgp
