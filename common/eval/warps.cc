#include "common/eval/warps.h"

#include <cmath>
#include <utility>

#include "common/data/ranks.h"

namespace kgp {

std::vector<double> FeatureWarps::Values(size_t node) const {
  const Op op = tree.op(node);
  if (op == Op::kValue || op == Op::kRank) {
    const auto column = rows.column(feature + (op == Op::kRank ? FeaturesOfRanked(rows) : 0));
    return {column.begin(), column.end()};
  }
  const double constant = constants[tree.ConstantOf(node, feature)];
  std::vector<double> values = Values(tree.argument(node, 1));
  if (op == Op::kSquash) {
    for (double& value : values) value = std::tanh(constant * value);
    return values;
  }
  const std::vector<double> others = Values(tree.argument(node, 2));
  for (size_t row = 0; row < values.size(); ++row) {
    values[row] = (constant * values[row]) + ((1 - constant) * others[row]);
  }
  return values;
}

void FeatureWarps::AddGradient(size_t node, std::vector<double> adjoints,
                               std::span<double> gradient) const {
  const Op op = tree.op(node);
  if (op == Op::kValue || op == Op::kRank) return;
  const size_t place = tree.ConstantOf(node, feature);
  const double constant = constants[place];
  const std::vector<double> inner = Values(tree.argument(node, 1));
  if (op == Op::kSquash) {
    for (size_t row = 0; row < inner.size(); ++row) {
      const double value = std::tanh(constant * inner[row]);
      adjoints[row] *= 1 - (value * value);
      gradient[place] += adjoints[row] * inner[row];
    }
  } else {
    std::vector<double> others = Values(tree.argument(node, 2));
    for (size_t row = 0; row < inner.size(); ++row) {
      gradient[place] += adjoints[row] * (inner[row] - others[row]);
      others[row] = adjoints[row] * (1 - constant);
    }
    AddGradient(tree.argument(node, 2), std::move(others), gradient);
  }
  for (double& adjoint : adjoints) adjoint *= constant;
  AddGradient(tree.argument(node, 1), std::move(adjoints), gradient);
}

}  // namespace kgp
