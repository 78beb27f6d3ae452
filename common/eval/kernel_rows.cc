#include "common/eval/kernel_rows.h"

#include <algorithm>
#include <map>
#include <utility>

#include "common/data/ranks.h"
#include "common/eval/flush_denormals.h"
#include "common/eval/warps.h"
#include "common/program/constants.h"

namespace kgp {

struct KernelRows::Sum {
  // A bend of one sum, or the product of two.
  struct Part {
    Op op;
    double weight;
    double constant;
    std::vector<Sum> arguments;
  };

  double constant = 0;
  std::map<Op, std::vector<PairingTerm>> pairings;
  std::vector<Part> parts;
};

class KernelRows::Lowering {
 public:
  Lowering(const Program& program, const Rows& rows)
      : tree_(program), constants_(FlattenConstants(program)), rows_(rows) {}

  Sum SumOf(size_t node, size_t feature) {
    Sum sum;
    Add(node, feature, 1, sum);
    return sum;
  }

  const std::vector<std::vector<float>>& columns() const { return columns_; }

 private:
  void Add(size_t node, size_t feature, double weight, Sum& sum) {
    if (weight == 0) return;
    const Op op = tree_.op(node);
    const auto argument = [&](size_t position) { return tree_.argument(node, position); };
    const auto constant = [&] { return constants_[tree_.ConstantOf(node, feature)]; };
    if (IsPairing(op)) {
      sum.pairings[op].push_back({ColumnOf(node, feature), weight});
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

KernelRows::KernelRows(const Program& program, const Rows& rows) : count_(rows.count()) {
  Lowering lowering(program, rows);
  kernel_ =
      std::make_shared<const Sum>(lowering.SumOf(program.size() - LastArgument(program).size(), 0));
  columns_ = lowering.columns().size();
  blocks_.resize(padded_count() * columns_);
  for (size_t column = 0; column < columns_; ++column) {
    for (size_t row = 0; row < count_; ++row)
      blocks_[PlaceOf(row, column)] = lowering.columns()[column][row];
  }
}

KernelRows KernelRows::Subset(std::span<const uint32_t> rows) const {
  KernelRows subset;
  subset.kernel_ = kernel_;
  subset.count_ = rows.size();
  subset.columns_ = columns_;
  subset.blocks_.resize(subset.padded_count() * columns_);
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t column = 0; column < columns_; ++column)
      subset.blocks_[PlaceOf(row, column)] = blocks_[PlaceOf(rows[row], column)];
  }
  return subset;
}

std::vector<double> KernelRows::WarpsOf(size_t row) const {
  std::vector<double> warps(columns_);
  for (size_t column = 0; column < columns_; ++column)
    warps[column] = blocks_[PlaceOf(row, column)];
  return warps;
}

void KernelRows::Evaluate(const Sum& sum, std::span<const double> left, Range rows,
                          Tile& total) const {
  std::fill_n(total.begin(), rows.size(), sum.constant);
  for (const auto& [op, terms] : sum.pairings)
    operations_->add_terms(op, terms, left, &blocks_[PlaceOf(rows.begin, 0)], rows.size(), total);
  for (const Sum::Part& part : sum.parts) {
    Tile first;
    Tile second;
    Evaluate(part.arguments.front(), left, rows, first);
    if (part.op == Op::kAnd) {
      Evaluate(part.arguments.back(), left, rows, second);
      operations_->add_product(part.weight, first, second, rows.size(), total);
    } else {
      operations_->add_bend(part.op, part.constant, part.weight, first, second, rows.size(), total);
    }
  }
}

void KernelRows::Fill(const KernelRows& source, size_t row, std::span<float> values) const {
  // Short enough that the tiles in use stay in an L1 cache beside the streaming columns.
  constexpr size_t kStrip = 256;
  const FlushDenormals flush;
  const std::vector<double> left = source.WarpsOf(row);
  Tile total;
  for (size_t begin = 0; begin < count_; begin += kStrip) {
    const Range strip{begin, std::min(begin + kStrip, padded_count())};
    Evaluate(*kernel_, left, strip, total);
    std::transform(total.begin(), total.begin() + strip.size(), &values[begin],
                   [](double value) { return static_cast<float>(value); });
  }
}

std::vector<float> KernelRows::Diagonal() const {
  const FlushDenormals flush;
  std::vector<float> diagonal(padded_count());
  Tile total;
  for (size_t row = 0; row < count_; ++row) {
    const size_t first = row - (row % kRowBlock);
    Evaluate(*kernel_, WarpsOf(row), {first, first + kRowBlock}, total);
    diagonal[row] = static_cast<float>(total[row - first]);
  }
  return diagonal;
}

}  // namespace kgp
