#include "client/io/target_labels.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "client/io/cells.h"
#include "client/io/header.h"
#include "client/io/labels.h"
#include "client/io/numbers.h"
#include "client/io/roles.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

bool IsNumeral(const std::string& label) { return ParseNumber(label).has_value(); }

// A spreadsheet may have saved the label 1 as "1,0".
std::optional<double> ValueOfLabel(const std::string& label) {
  if (IsNumeral(label)) return ParseNumber(label);
  const std::optional<Amount> amount = ParseAmount(label, ',');
  return amount && amount->unit.empty() ? std::optional(amount->number) : std::nullopt;
}

// One of each set of equal numbers, which is the first, and of other spellings, the commonest.
std::vector<std::string> WithoutRespellings(std::vector<std::string> labels,
                                            const TableColumn& column, bool are_exact) {
  std::map<std::string_view, size_t> rows;
  for (const double place : column.values) ++rows[column.labels[static_cast<size_t>(place)]];
  std::ranges::stable_sort(labels, std::greater(), [&rows](const std::string& label) {
    return IsNumeral(label) ? SIZE_MAX : rows[label];
  });
  std::set<double> numbers;
  std::set<std::string> keys;
  std::erase_if(labels, [&](const std::string& label) {
    const bool is_new = keys.insert(LabelKey(label)).second;
    if (const std::optional<double> number = ParseNumber(label))
      return !numbers.insert(*number).second;
    return !is_new && (!are_exact || IsBooleanWord(label));
  });
  return labels;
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
  const std::vector<double> shares = ClassPriors(rows, target.classes().size());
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
    return Error(absl::StatusCode::kNotFound, "there is no such class. The classes are {}",
                 Listed(LabelsOf(target)));
  if (!weighted.insert(*index).second) return BadInput("that class already has a weight");
  v1::Class& own = *target.mutable_classes(static_cast<int>(*index));
  own.set_weight(own.weight() * *weight);
  return absl::OkStatus();
}

}  // namespace

std::optional<size_t> FindClass(const std::vector<std::string>& classes, const std::string& label) {
  const auto only = [&](auto key) -> std::optional<size_t> {
    const auto& own = key(label);
    if (std::ranges::count(classes, own, key) != 1) return std::nullopt;
    return std::ranges::find(classes, own, key) - classes.begin();
  };
  if (const auto exact = only(std::identity())) return exact;
  if (const auto equal = IsNumeral(label) ? only(ParseNumber) : std::nullopt) return equal;
  if (const auto equal = ValueOfLabel(label) ? only(ValueOfLabel) : std::nullopt) return equal;
  return only(LabelKey);
}

absl::StatusOr<v1::Column> DescribeClasses(const std::string& path, const Table& table,
                                           const v1::RunSpec::Table& spec, bool may_lack_classes) {
  const TableColumn& column = table.columns.back();
  std::vector<std::string> labels = LabelsInUse(column);
  const bool are_exact = spec.text_classes() || DifferOnlyInCase(labels);
  labels = WithoutRespellings(std::move(labels), column, are_exact);
  std::ranges::sort(labels);
  if (std::ranges::all_of(labels, IsNumeral)) std::ranges::sort(labels, {}, ParseNumber);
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
    const absl::Status status =
        entry == "balanced" ? absl::OkStatus() : ApplyClassWeight(entry, target, weighted);
    // The file may have the class only in test rows, or in rows of no weight.
    const bool may_be_absent =
        may_lack_classes || FindClass(column.labels, entry.substr(0, entry.rfind('=')));
    if (!status.ok() && !(may_be_absent && absl::IsNotFound(status)))
      return BadInput("--class-weight {}: {}", Quoted(entry), MessageOf(status));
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

Diagnostics ClassWarnings(const TableColumn& column, const v1::Column& target) {
  constexpr size_t kFewRows = 5;
  if (!HasClasses(target)) return {};
  Diagnostics warnings;
  const std::vector<std::string> classes = LabelsOf(target);
  for (const std::string& label : LabelsInUse(column)) {
    const std::string& own = classes[FindClass(classes, label).value_or(0)];
    if (own == label) continue;
    warnings.push_back(Diagnose(
        "look-alike-labels",
        fmt::format("in the column {}, {} and {} are the same number or word, and so one class",
                    Quoted(column.name), Quoted(own), Quoted(label)),
        {.column = column.name}));
    break;
  }
  if (std::ranges::count(classes, column.name) > 0) {
    warnings.push_back(Diagnose(
        "doubtful-classes",
        fmt::format("the target's name {} is also one of its labels. If the file has no header, "
                    "pass --header-line 0",
                    Quoted(column.name)),
        {.column = column.name}));
  }
  std::vector<std::string> unseen;
  const std::vector<std::vector<uint32_t>> rows = RowsByClass(ClassNumbers(column, target, unseen));
  std::vector<std::string> rare;
  for (size_t each = 0; each < rows.size(); ++each) {
    if (rows[each].size() < kFewRows) rare.push_back(classes[each]);
  }
  if (rare.empty()) return warnings;
  warnings.push_back(Diagnose(
      "rare-class",
      fmt::format("under {} training rows have the class {}, which is too few to learn it well or "
                  "to score it. If it is a mistake, correct it",
                  kFewRows, Listed(rare)),
      {.column = column.name}));
  return warnings;
}

}  // namespace kgp
