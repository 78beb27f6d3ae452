#include "common/data/schema.h"

#include <cmath>

#include <Eigen/Core>

#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

// Its range holds the square of any double, so no finite table overflows on the way.
using Wide = long double;

bool IsScaled(const v1::Column& column) {
  return std::isfinite(column.mean()) && std::isfinite(column.deviation()) &&
         column.deviation() >= 0 && std::isfinite(column.fill());
}

}  // namespace

v1::Column DescribeColumn(const std::string& name, std::span<const double> values) {
  const Eigen::Map<const Eigen::ArrayXd> array(values.data(), std::ssize(values));
  v1::Column column;
  column.set_name(name);
  if (array.minCoeff() == array.maxCoeff()) {
    column.set_mean(values.front());
    return column;
  }
  const Wide mean = array.cast<Wide>().mean();
  column.set_mean(static_cast<double>(mean));
  column.set_deviation(static_cast<double>(std::sqrt((array.cast<Wide>() - mean).square().mean())));
  return column;
}

double Standardise(const v1::Column& column, double value) {
  if (column.deviation() == 0) return 0;
  return static_cast<double>((Wide{value} - column.mean()) / column.deviation());
}

double Restore(const v1::Column& column, double standardised) {
  return static_cast<double>(column.mean() + (Wide{standardised} * column.deviation()));
}

absl::Status CheckSchema(const v1::Schema& schema) {
  const size_t features = schema.features().size();
  if (features == 0 || features > kMaxFeatures) {
    return BadInput("there are {}, and kgp takes 1 to {}", Counted(features, "feature"),
                    Grouped(kMaxFeatures));
  }
  for (const v1::Column& feature : schema.features()) {
    if (!IsScaled(feature))
      return BadInput("feature {} has no valid scale", Quoted(feature.name()));
  }
  return IsScaled(schema.target()) ? absl::OkStatus() : BadInput("the target has no valid scale");
}

}  // namespace kgp
