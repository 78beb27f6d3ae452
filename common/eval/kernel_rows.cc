#include "common/eval/kernel_rows.h"

#include <algorithm>
#include <map>
#include <utility>

#include "common/data/ranks.h"
#include "common/eval/flush_denormals.h"
#include "common/eval/warps.h"
#include "common/program/constants.h"

namespace kgp {

namespace {

class KernelLowering {
 public:
  KernelLowering(const Program& program, const Rows& rows)
      : tree_(program), constants_(FlattenConstants(program)), rows_(rows) {}

  KernelSum SumOf(size_t node, size_t feature) {
    KernelSum sum;
    Add(node, feature, 1, sum);
    return sum;
  }

  const std::vector<std::vector<float>>& columns() const { return columns_; }

 private:
  void Add(size_t node, size_t feature, double weight, KernelSum& sum) {
    if (weight == 0) return;
    const Op op = tree_.op(node);
    const auto argument = [&](size_t position) { return tree_.argument(node, position); };
    const auto constant = [&] { return constants_[tree_.ConstantOf(node, feature)]; };
    if (IsPairing(op)) {
      auto like = std::ranges::find(sum.pairings, op, &KernelSum::Pairings::op);
      if (like == sum.pairings.end()) like = sum.pairings.insert(like, {op});
      like->terms.push_back({ColumnOf(node, feature), weight});
    } else if (op == Op::kSum || op == Op::kEach) {
      for (size_t each = 0; each < FeaturesOfRanked(rows_); ++each)
        Add(argument(0), each, weight, sum);
    } else if (op == Op::kPlus || op == Op::kOr) {
      Add(argument(0), feature, weight, sum);
      Add(argument(1), feature, weight, sum);
    } else if (op == Op::kScaled || op == Op::kGain) {
      Add(argument(1), feature, weight * constant(), sum);
    } else if (op == Op::kShift) {
      sum.constant += weight * constant();
      Add(argument(1), feature, weight, sum);
    } else if (op == Op::kAnd) {
      sum.parts.push_back(
          {op, weight, 0, {SumOf(argument(0), feature), SumOf(argument(1), feature)}});
    } else if (op == Op::kDecay) {
      sum.parts.push_back({op, weight, 0, {SumOf(argument(0), feature)}});
    } else {
      sum.parts.push_back({op, weight, constant(), {SumOf(argument(1), feature)}});
    }
  }

  size_t ColumnOf(size_t pairing, size_t feature) {
    const bool is_same = tree_.op(pairing) == Op::kSame;
    if (!is_same && SignatureOf(tree_.op(pairing + 1)).arity == 0) {
      const auto [entry, is_new] =
          leaves_.try_emplace({tree_.op(pairing + 1), feature}, columns_.size());
      if (!is_new) return entry->second;
    }
    std::vector<double> warps = FeatureWarps{tree_, constants_, rows_, feature}.Paired(pairing);
    if (is_same) {
      // A float cannot hold a row's fingerprint, but it can the number of its first twin.
      std::map<double, double> firsts;
      for (double& warp : warps)
        warp = firsts.try_emplace(warp, static_cast<double>(firsts.size())).first->second;
    }
    columns_.emplace_back(warps.begin(), warps.end());
    return columns_.size() - 1;
  }

  IndexedTree tree_;
  std::vector<double> constants_;
  const Rows& rows_;
  std::vector<std::vector<float>> columns_;
  // Pairings of a plain value or rank share its column.
  std::map<std::pair<Op, size_t>, size_t> leaves_;
};

}  // namespace

KernelRows::KernelRows(const Program& program, const Rows& rows)
    : fill_(FindFillRow(Mentions(program, Op::kDot))), count_(rows.count()) {
  KernelLowering lowering(program, rows);
  kernel_ = std::make_shared<const KernelSum>(
      lowering.SumOf(program.size() - LastArgument(program).size(), 0));
  columns_ = lowering.columns().size();
  blocks_.resize(padded_count() / kRowBlock * columns_);
  for (size_t column = 0; column < columns_; ++column) {
    for (size_t row = 0; row < count_; ++row) at(row, column) = lowering.columns()[column][row];
  }
}

KernelRows KernelRows::Subset(std::span<const uint32_t> rows) const {
  KernelRows subset;
  subset.fill_ = fill_;
  subset.kernel_ = kernel_;
  subset.count_ = rows.size();
  subset.columns_ = columns_;
  subset.blocks_.resize(subset.padded_count() / kRowBlock * columns_);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t column = 0; column < columns_; ++column)
      subset.at(row, column) = at(rows[row], column);
  }
  return subset;
}

std::vector<float> KernelRows::WarpsOf(size_t row) const {
  std::vector<float> warps(columns_);
  for (size_t column = 0; column < columns_; ++column) warps[column] = at(row, column);
  return warps;
}

void KernelRows::Fill(const KernelRows& source, size_t row, std::span<float> values,
                      Way way) const {
  constexpr size_t kStrip = 8 * kRowBlock;
  const FlushDenormals flush;
  const std::vector<float> left = source.WarpsOf(row);
  std::vector<Range> strips = Blocks({0, padded_count()}, kStrip);
  if (way == Way::kBackward) std::ranges::reverse(strips);
  for (const Range& strip : strips)
    fill_(*kernel_, left, blocks_.data() + (strip.begin / kRowBlock * columns_),
          values.subspan(strip.begin, strip.size()));
}

std::vector<float> KernelRows::Diagonal() const {
  const FlushDenormals flush;
  std::vector<float> diagonal(padded_count());
  RowBlock values{};
  for (size_t row = 0; row < count_; ++row) {
    fill_(*kernel_, WarpsOf(row), blocks_.data() + (row / kRowBlock * columns_), values);
    diagonal[row] = values[row % kRowBlock];
  }
  return diagonal;
}

}  // namespace kgp
