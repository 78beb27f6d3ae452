#include "common/eval/warps.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <absl/hash/hash.h>

#include "common/data/ranks.h"

namespace kgp {
namespace {

std::vector<double> ColumnOf(const Rows& rows, size_t column) {
  return {rows.column(column).begin(), rows.column(column).end()};
}

// Equal for equal rows, and for one in 2^53 other pairs. Nothing but that equality may be used,
// since the hash differs from process to process.
std::vector<double> Fingerprints(const Rows& ranked) {
  std::vector<double> fingerprints(ranked.count());
  std::vector<float> values(FeaturesOfRanked(ranked));
  for (size_t row = 0; row < ranked.count(); ++row) {
    for (size_t feature = 0; feature < values.size(); ++feature)
      values[feature] = ranked.column(feature)[row];
    fingerprints[row] = static_cast<double>(absl::HashOf(values) >> 11);
  }
  return fingerprints;
}

}  // namespace

std::vector<double> FeatureWarps::Paired(size_t node) const {
  if (tree.op(node) != Op::kSame) return Values(tree.argument(node, 0));
  return tree.IsInBody(node) ? ColumnOf(rows, feature) : Fingerprints(rows);
}

std::vector<double> FeatureWarps::Values(size_t node) const {
  const Op op = tree.op(node);
  if (op == Op::kValue) return ColumnOf(rows, feature);
  if (op == Op::kRank) return ColumnOf(rows, FeaturesOfRanked(rows) + feature);
  if (op == Op::kTotal) {
    std::vector<double> totals(rows.count());
    for (size_t each = 0; each < FeaturesOfRanked(rows); ++each) {
      const std::vector<double> terms = FeatureWarps{tree, constants, rows, each}.Values(node + 1);
      std::ranges::transform(totals, terms, totals.begin(), std::plus());
    }
    return totals;
  }
  if (op == Op::kGrow) {
    std::vector<double> values = Values(node + 1);
    for (double& value : values) value = std::exp(std::min(value, kGrowthLimit));
    return values;
  }

  const double constant = constants[tree.ConstantOf(node, feature)];
  std::vector<double> values = Values(tree.argument(node, 1));
  for (double& value : values)
    value = op == Op::kSquash ? std::tanh(constant * value) : constant * value;
  if (op == Op::kMix) {
    const std::vector<double> others = Values(tree.argument(node, 2));
    for (size_t row = 0; row < values.size(); ++row) values[row] += (1 - constant) * others[row];
  }
  return values;
}

void FeatureWarps::AddGradient(size_t node, std::vector<double> adjoints,
                               std::span<double> gradient) const {
  const Op op = tree.op(node);
  if (op == Op::kValue || op == Op::kRank) return;
  if (op == Op::kTotal) {
    for (size_t each = 0; each < FeaturesOfRanked(rows); ++each) {
      FeatureWarps{tree, constants, rows, each}.AddGradient(node + 1, adjoints, gradient);
    }
    return;
  }
  if (op == Op::kGrow) {
    const std::vector<double> powers = Values(node + 1);
    for (size_t row = 0; row < powers.size(); ++row) {
      adjoints[row] *= powers[row] < kGrowthLimit ? std::exp(powers[row]) : 0;
    }
    AddGradient(node + 1, std::move(adjoints), gradient);
    return;
  }

  // The other three all start from the constant times their first warp.
  const size_t place = tree.ConstantOf(node, feature);
  const double constant = constants[place];
  const std::vector<double> inner = Values(tree.argument(node, 1));
  if (op == Op::kMix) {
    std::vector<double> others = Values(tree.argument(node, 2));
    for (size_t row = 0; row < others.size(); ++row) {
      gradient[place] -= adjoints[row] * others[row];
      others[row] = adjoints[row] * (1 - constant);
    }
    AddGradient(tree.argument(node, 2), std::move(others), gradient);
  }
  for (size_t row = 0; row < inner.size(); ++row) {
    if (op == Op::kSquash) adjoints[row] *= 1 - std::pow(std::tanh(constant * inner[row]), 2);
    gradient[place] += adjoints[row] * inner[row];
    adjoints[row] *= constant;
  }
  AddGradient(tree.argument(node, 1), std::move(adjoints), gradient);
}

}  // namespace kgp
