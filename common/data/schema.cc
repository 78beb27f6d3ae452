#include "common/data/schema.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Core>

#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/cycles.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

// Its range holds the square of any double, so no finite table overflows on the way.
using Wide = long double;

bool IsScaled(const v1::Column& column) {
  return v1::Transform::Kind_IsValid(column.transform().kind()) &&
         v1::TargetRange_IsValid(column.range()) && std::isfinite(column.floor()) &&
         column.floor() >= 0 && std::isfinite(column.mean()) && std::isfinite(column.deviation()) &&
         column.deviation() >= 0 && std::isfinite(column.fill()) &&
         std::isfinite(OwnMean(column)) && std::isfinite(OwnDeviation(column)) &&
         (OwnDeviation(column) > 0 || column.deviation() == 0);
}

}  // namespace

v1::Column DescribeColumn(const std::string& name, std::span<const double> values,
                          std::span<const double> weights) {
  const Eigen::Map<const Eigen::ArrayXd> array(values.data(), std::ssize(values));
  v1::Column column;
  column.set_name(name);
  if (array.minCoeff() == array.maxCoeff()) {
    column.set_mean(values.front());
    return column;
  }
  const auto describe = [&](const auto& shares, Wide total) {
    const Wide mean = (shares * array.cast<Wide>()).sum() / total;
    const Wide variance = (shares * (array.cast<Wide>() - mean).square()).sum() / total;
    column.set_mean(static_cast<double>(mean));
    column.set_deviation(static_cast<double>(std::sqrt(variance)));
  };
  if (weights.empty()) {
    describe(Wide{1}, static_cast<Wide>(values.size()));
    return column;
  }
  Eigen::ArrayX<Wide> shares = Eigen::ArrayX<Wide>::Ones(array.size());
  std::ranges::copy(weights, shares.begin());
  describe(shares, shares.sum());
  return column;
}

double Transformed(v1::Transform::Kind kind, double value) {
  if (kind == v1::Transform::KIND_LOG) return std::log(value);
  return kind == v1::Transform::KIND_LOG1P ? std::log1p(value) : value;
}

double Standardise(const v1::Column& column, double value) {
  if (column.deviation() == 0) return 0;
  const Wide transformed = Transformed(column.transform().kind(), value);
  return static_cast<double>((transformed - column.mean()) / column.deviation());
}

double Restore(const v1::Column& column, double standardised) {
  if (column.deviation() == 0) return OwnMean(column);
  const auto value = static_cast<double>(column.mean() + (Wide{standardised} * column.deviation()));
  if (column.transform().kind() == v1::Transform::KIND_LOG) return std::exp(value);
  return column.transform().kind() == v1::Transform::KIND_LOG1P ? std::expm1(value) : value;
}

double OwnMean(const v1::Column& column) {
  return column.has_transform() ? column.transform().mean() : column.mean();
}

double OwnDeviation(const v1::Column& column) {
  return column.has_transform() ? column.transform().deviation() : column.deviation();
}

double ScaledError(const v1::Column& target, double predicted, double actual) {
  if (!target.has_transform() || target.deviation() == 0) return predicted - actual;
  return (Restore(target, predicted) - Restore(target, actual)) / OwnDeviation(target);
}

size_t CodeCount(const v1::Column& feature) {
  return feature.has_cycle() ? CodeCount(feature.cycle()) : feature.labels().texts().size();
}

absl::Status CheckSchema(const v1::Schema& schema) {
  // It travels in one message, beside the spec.
  constexpr size_t kMaxLabelsBytes = size_t{3} << 20;
  size_t label_bytes = 0;
  for (const v1::Column& feature : schema.features())
    label_bytes += feature.labels().ByteSizeLong();
  if (label_bytes > kMaxLabelsBytes)
    return BadInput(
        "the categories' labels are over the limit of {}. Shorten them, or leave a column out with "
        "--ignore",
        Mebibytes(kMaxLabelsBytes));
  const size_t features = schema.features().size();
  if (features == 0 || features > kMaxFeatures) {
    return BadInput("there are {}, and kgp takes 1 to {}", Counted(features, "feature"),
                    Grouped(kMaxFeatures));
  }
  for (const v1::Column& feature : schema.features()) {
    if (!IsScaled(feature) || !v1::Column::Cycle_IsValid(feature.cycle()))
      return BadInput("feature {} has no valid scale", Quoted(feature.name()));
    if (HasClasses(feature))
      return BadInput("feature {} has classes, as only a target may", Quoted(feature.name()));
  }
  KGP_RETURN_IF_ERROR(CheckClasses(schema.target()));
  return IsScaled(schema.target()) ? absl::OkStatus() : BadInput("the target has no valid scale");
}

absl::Status CheckDatasetSize(size_t rows, size_t features) {
  if (rows * BytesPerRow(features) <= kMaxDatasetBytes) return absl::OkStatus();
  return BadInput("{} of {} are over the limit of {} MiB", Counted(rows, "row"),
                  Counted(features, "feature"), kMaxDatasetBytes >> 20);
}

}  // namespace kgp
