#include "client/io/target_numbers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/io/roles.h"
#include "common/base/text.h"
#include "common/data/schema.h"
#include "common/data/target_range.h"

namespace kgp {
namespace {

double ExposureAt(const Table& table, const v1::RunSpec::Table& spec, size_t row) {
  const TableColumn* column = spec.exposure().empty() ? nullptr : table.Find(Reading::kWeight);
  return column == nullptr ? 1 : column->values[row];
}

absl::Status TargetFault(const std::string& path, const Table& table, size_t row,
                         const std::string& cause) {
  const TableColumn& column = table.columns.back();
  return BadInput("{}, column {}: the target is {}, and {}", LineOf(path, table.lines[row]),
                  Quoted(column.name), column.values[row], cause);
}

absl::StatusOr<v1::TargetRange> RangeOf(const std::string& path, const Table& table,
                                        const v1::RunSpec::Table& spec) {
  const TableColumn& column = table.columns.back();
  if (const std::optional<v1::TargetRange> named = RangeNamed(spec.target_range())) {
    for (size_t row = 0; row < table.rows(); ++row) {
      if (IsInRange(*named, column.values[row], ExposureAt(table, spec, row))) continue;
      return TargetFault(path, table, row,
                         fmt::format("with --target-range {} it must be {}", spec.target_range(),
                                     RangeInWords(*named)));
    }
    return *named;
  }
  return RangeSuggestedBy(column.values, column.form.unit, !spec.exposure().empty());
}

}  // namespace

std::vector<double> FittedTargets(const Table& table, const v1::RunSpec::Table& spec) {
  std::vector<double> targets = table.columns.back().values;
  for (size_t row = 0; row < targets.size(); ++row) targets[row] /= ExposureAt(table, spec, row);
  return targets;
}

absl::StatusOr<v1::Column> DescribeTarget(const std::string& path, const Table& table,
                                          const v1::RunSpec::Table& spec) {
  const TableColumn& column = table.columns.back();
  const std::string& transform = spec.target_transform();
  auto kind = transform == "log" ? v1::Transform::KIND_LOG : v1::Transform::KIND_UNSPECIFIED;
  if (transform == "log1p") kind = v1::Transform::KIND_LOG1P;
  const std::vector<double> targets = FittedTargets(table, spec);
  std::vector<double> values(targets.size());
  for (size_t row = 0; row < values.size(); ++row) {
    values[row] = Transformed(kind, targets[row]);
    if (std::isfinite(values[row])) continue;
    return TargetFault(path, table, row,
                       std::isfinite(targets[row])
                           ? fmt::format("--target-transform {} needs it above {}", transform,
                                         transform == "log" ? "0. Try log1p" : "-1")
                           : "its exposure is too small to divide it by");
  }

  const std::vector<double> weights = WeightsOf(table);
  v1::Column target = DescribeColumn(column.name, values, weights);
  target.set_unit(column.form.unit);
  if (kind != v1::Transform::KIND_UNSPECIFIED) {
    const v1::Column own = DescribeColumn(column.name, targets, weights);
    target.mutable_transform()->set_kind(kind);
    target.mutable_transform()->set_mean(own.mean());
    target.mutable_transform()->set_deviation(own.deviation());
  }
  KGP_ASSIGN_OR_RETURN(const v1::TargetRange range, RangeOf(path, table, spec));
  target.set_range(range);
  if (range == v1::TARGET_RANGE_POSITIVE)
    target.set_floor(
        std::max(std::ranges::min(targets) / 2, std::numeric_limits<double>::denorm_min()));
  return target;
}

Diagnostics MayBeClasses(const TableColumn& column) {
  constexpr size_t kFewValues = 10;
  constexpr size_t kRowsPerValue = 5;
  if (column.reading != Reading::kTarget || !column.form.unit.empty()) return {};
  std::set<double> values;
  for (const double value : column.values) {
    values.insert(value + 0.0);
    if (value != std::round(value) || values.size() > kFewValues) return {};
  }
  // Two values get a warning of their own.
  if (values.size() < 3 || column.values.size() < kRowsPerValue * values.size()) return {};
  return {Diagnose("may-be-classes",
                   fmt::format("the target {} has only the values {}, and is predicted as a "
                               "number. If they stand for classes, pass --task classification",
                               Quoted(column.name), fmt::join(values, ", ")),
                   {.column = column.name})};
}

}  // namespace kgp
