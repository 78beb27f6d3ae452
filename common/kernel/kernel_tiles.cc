#include "common/kernel/kernel_tiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/kernel/warps.h"
#include "common/linalg/flush_denormals.h"

namespace kgp {
namespace {

// Null unless the sum has one part, and nothing else.
const KernelSum::Part* LonePart(const KernelSum& sum) {
  const bool is_lone = sum.shifts.empty() && sum.pairings.empty() && sum.parts.size() == 1;
  return is_lone ? sum.parts.data() : nullptr;
}

}  // namespace

template <typename Number>
KernelTiles<Number>::KernelTiles(const Program& program, std::span<const double> hyperparameters,
                                 const Rows& left, const Rows& right)
    : tree_(program),
      hyperparameters_(hyperparameters),
      rows_(right),
      kernel_(tree_, hyperparameters, right),
      lefts_(std::min(left.count(), TileShape::kLeft)),
      right_(std::make_shared<const Columns>(ColumnsOf(right, TileShape::kRight))),
      left_(&left == &right ? Columns() : ColumnsOf(left, TileShape::kLeft)),
      tiles_(PlaceTiles(kernel_.sum, 0, true)),
      by_factor_(kernel_.factors.size()),
      gradient_(hyperparameters.size()) {}

template <typename Number>
KernelTiles<Number> KernelTiles<Number>::WithLeft(const Rows& left, Succession succession) const {
  KernelTiles tiles = *this;
  tiles.lefts_ = std::min(left.count(), TileShape::kLeft);
  tiles.left_ = &left == &rows_ ? Columns() : ColumnsOf(left, TileShape::kLeft);
  tiles.succession_ = succession;
  tiles.first_of_steps_ = SIZE_MAX;
  return tiles;
}

template <typename Number>
typename KernelTiles<Number>::Columns KernelTiles<Number>::ColumnsOf(const Rows& rows,
                                                                     size_t padding) const {
  // An odd number of cache lines, so that the columns spread over the cache's sets.
  constexpr size_t kLine = 64 / sizeof(Number);
  Columns columns{(((rows.count() + padding + kLine - 1) / kLine) | 1) * kLine};
  // There is always one, so that a tile's rows have an address.
  columns.warps.resize(std::max<size_t>(kernel_.columns.size(), 1) * columns.stride);
  Number* next = columns.warps.data();
  for (const FlatKernel::Column& column : kernel_.columns) {
    const FeatureWarps warps{tree_, hyperparameters_, rows, column.feature, &rows != &rows_};
    std::ranges::transform(warps.Paired(column.pairing), next,
                           [](double warp) { return static_cast<Number>(warp); });
    next += columns.stride;
  }
  return columns;
}

// The reverse pass is done with each part of the top sum before it starts the next. So those share
// their tiles, which then stay in cache.
template <typename Number>
size_t KernelTiles<Number>::PlaceTiles(KernelSum& sum, size_t first, bool is_top) {
  const KernelSum::Part* lone = LonePart(sum);
  sum.tile = first;
  if (lone == nullptr || lone->weight != 1) ++first;
  size_t end = first;
  for (KernelSum::Part& part : sum.parts) {
    part.tile = is_top ? first : end;
    // A product has two adjoints to hand down.
    size_t next = part.tile + part.arguments.size();
    for (KernelSum& argument : part.arguments) next = PlaceTiles(argument, next);
    end = std::max(end, next);
  }
  return end;
}

template <typename Number>
void KernelTiles<Number>::MoveTo(size_t first_left, size_t first_right) {
  const Columns& left = left_.warps.empty() ? *right_ : left_;
  warps_ = {{&left.warps[first_left], &right_->warps[first_right]}, left.stride, right_->stride};
}

template <typename Number>
size_t KernelTiles<Number>::FindSteps(KernelSum& sum, size_t first) {
  // Taking away a term of a larger warp would leave too much of its rounding.
  constexpr Number kLargestWarp = 100;
  for (KernelSum::Pairings& pairings : sum.pairings) {
    pairings.number = first++;
    steps_.resize(std::max(steps_.size(), first));
    PairingSteps& steps = steps_[pairings.number];
    for (size_t left = 0; left < lefts_; ++left) {
      std::vector<KernelSum::Term>& changed = steps.terms[left];
      changed.clear();
      bool is_fresh = left == 0;
      for (size_t place = 0; place < pairings.terms.size() && !is_fresh; ++place) {
        const Number* warps = warps_.of(pairings.terms[place].column).left;
        if (warps[left] == warps[left - 1]) continue;
        changed.push_back(pairings.terms[place]);
        is_fresh =
            std::abs(warps[left - 1]) > kLargestWarp || 2 * changed.size() >= pairings.terms.size();
      }
      steps.is_fresh[left] = is_fresh;
      if (is_fresh) changed = pairings.terms;
    }
  }
  for (KernelSum::Part& part : sum.parts) {
    for (KernelSum& argument : part.arguments) first = FindSteps(argument, first);
  }
  return first;
}

template <typename Number>
const TileOf<Number>& KernelTiles<Number>::Evaluate(size_t first_left, size_t first_right) {
  const FlushDenormals flush;
  MoveTo(first_left, first_right);
  if (succession_ == Succession::kInSteps &&
      std::exchange(first_of_steps_, first_left) != first_left)
    FindSteps(kernel_.sum, 0);
  return ValueOf(kernel_.sum);
}

template <typename Number>
const TileOf<Number>& KernelTiles<Number>::ValueOf(const KernelSum& sum) {
  if (!sum.parts.empty() && sum.parts.front().tile == sum.tile) return ValueOf(sum.parts.front());
  Tile& total = tiles_[sum.tile];
  operations_.fill(sum.constant, total, lefts_);
  for (const KernelSum::Pairings& pairings : sum.pairings) {
    if (succession_ == Succession::kInSteps) {
      operations_.add_pairings_in_steps(pairings.op, steps_[pairings.number], warps_, total,
                                        lefts_);
    } else {
      operations_.add_pairings(pairings, warps_, total, lefts_);
    }
  }
  for (const KernelSum::Part& part : sum.parts)
    operations_.add_multiple(part.weight, ValueOf(part), total, lefts_);
  return total;
}

template <typename Number>
const TileOf<Number>& KernelTiles<Number>::ValueOf(const KernelSum::Part& part) {
  Tile& value = tiles_[part.tile];
  const KernelSum& first = part.arguments.front();
  const KernelSum::Part* lone = LonePart(first);
  if (RoleOf(part.op) == Role::kProduct) {
    operations_.multiply(ValueOf(first), ValueOf(part.arguments.back()), value, lefts_);
  } else if (part.op == Op::kDecay && lone != nullptr && lone->op == Op::kRoot) {
    operations_.decay_of_root(*lone, ValueOf(lone->arguments.front()), tiles_[lone->tile], value,
                              lefts_);
  } else {
    operations_.bend(part, ValueOf(first), value, lefts_);
  }
  return value;
}

template <typename Number>
void KernelTiles<Number>::Reverse(size_t first_left, size_t first_right, const Tile& adjoint) {
  const FlushDenormals flush;
  MoveTo(first_left, first_right);
  slopes_.resize(right_->warps.size());
  first_slopes_ = {&slopes_[first_left], &slopes_[first_right]};
  ReverseTerms(kernel_.sum, adjoint);
  for (const KernelSum::Part& part : kernel_.sum.parts) {
    ValueOf(part);
    ReversePart(part, adjoint);
  }
}

template <typename Number>
void KernelTiles<Number>::ReverseTerms(const KernelSum& sum, const Tile& adjoint) {
  for (const KernelSum::Term& shift : sum.shifts)
    by_factor_[shift.factor] += shift.weight * operations_.total(adjoint);
  for (const auto& [op, terms, number] : sum.pairings) {
    for (const auto& [column, weight, factor] : terms) {
      Sides<Number> slopes;
      if (kernel_.columns[column].has_constants) {
        const size_t offset = column * right_->stride;
        slopes = {first_slopes_.left + offset, first_slopes_.right + offset};
      }
      by_factor_[factor] +=
          weight * operations_.reverse_pairing(op, weight, warps_.of(column), adjoint, slopes);
    }
  }
}

template <typename Number>
void KernelTiles<Number>::ReverseSum(const KernelSum& sum, const Tile& adjoint) {
  ReverseTerms(sum, adjoint);
  for (const KernelSum::Part& part : sum.parts) ReversePart(part, adjoint);
}

template <typename Number>
void KernelTiles<Number>::ReversePart(const KernelSum::Part& part, const Tile& adjoint) {
  const Tile& first = tiles_[part.arguments.front().tile];
  const PartSums sums = RoleOf(part.op) == Role::kProduct
                            ? operations_.reverse_product(part.weight, adjoint, first,
                                                          tiles_[part.arguments.back().tile],
                                                          tiles_[part.tile], tiles_[part.tile + 1])
                            : operations_.reverse_bend(part, adjoint, first, tiles_[part.tile]);
  by_factor_[part.factor] += part.weight * sums.value;
  if (HasHyperparameter(part.op)) gradient_[part.place] += part.weight * sums.by_constant;
  for (size_t argument = 0; argument < part.arguments.size(); ++argument)
    ReverseSum(part.arguments[argument], tiles_[part.tile + argument]);
}

template <typename Number>
std::vector<double> KernelTiles<Number>::Gradient() const {
  std::vector<double> gradient = gradient_;
  std::vector<double> by_factor = by_factor_;
  for (size_t factor = by_factor.size() - 1; factor > 0; --factor) {
    const auto [place, previous] = kernel_.factors[factor];
    by_factor[previous] += by_factor[factor];
    if (hyperparameters_[place] != 0)
      gradient[place] += by_factor[factor] / hyperparameters_[place];
  }
  for (size_t column = 0; column < kernel_.columns.size() && !slopes_.empty(); ++column) {
    const auto [pairing, feature, has_constants] = kernel_.columns[column];
    if (!has_constants) continue;
    const Number* slopes = &slopes_[column * right_->stride];
    FeatureWarps{tree_, hyperparameters_, rows_, feature}.AddGradient(
        tree_.argument(pairing, 0), {slopes, slopes + rows_.count()}, gradient);
  }
  return gradient;
}

template class KernelTiles<float>;
template class KernelTiles<double>;

}  // namespace kgp
