#include "common/data/duplicates.h"

#include <algorithm>
#include <compare>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

namespace kgp {
namespace {

std::partial_ordering CompareFeatures(const Rows& rows, size_t left, size_t right) {
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    const std::span<const float> column = rows.column(feature);
    if (column[left] != column[right]) return column[left] <=> column[right];
  }
  return std::partial_ordering::equivalent;
}

// With 64 bits, different rows as good as never share one.
std::vector<size_t> HashesOfFeatures(const Rows& rows) {
  std::vector<size_t> hashes(rows.count());
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    for (size_t row = 0; row < hashes.size(); ++row)
      hashes[row] = absl::HashOf(hashes[row], rows.column(feature)[row]);
  }
  return hashes;
}

std::vector<size_t> HashesOf(const Rows& rows) {
  std::vector<size_t> hashes = HashesOfFeatures(rows);
  // A target that went through a transform and back differs in its last bits.
  for (size_t row = 0; row < hashes.size(); ++row)
    hashes[row] = absl::HashOf(hashes[row], static_cast<float>(rows.targets()[row]));
  return hashes;
}

// Most rows have no twin, and need not be sorted.
std::vector<uint32_t> RowsThatShareAHash(const Rows& rows) {
  const std::vector<size_t> hashes = HashesOfFeatures(rows);
  absl::flat_hash_map<size_t, uint32_t> firsts(hashes.size());
  std::vector<bool> shares(hashes.size());
  for (uint32_t row = 0; row < hashes.size(); ++row) {
    if (const auto [first, is_new] = firsts.try_emplace(hashes[row], row); !is_new)
      shares[first->second] = shares[row] = true;
  }
  std::vector<uint32_t> sharing = IndicesIn({0, rows.count()});
  std::erase_if(sharing, [&shares](uint32_t row) { return !shares[row]; });
  return sharing;
}

// Each set holds rows that agree in every feature, by rising target. Lone rows may be left out.
std::vector<std::vector<uint32_t>> SetsOfEqualFeatures(const Rows& rows) {
  std::vector<uint32_t> order = RowsThatShareAHash(rows);
  std::ranges::stable_sort(order, [&rows](uint32_t left, uint32_t right) {
    const std::partial_ordering by_features = CompareFeatures(rows, left, right);
    return std::is_eq(by_features) ? rows.targets()[left] < rows.targets()[right]
                                   : std::is_lt(by_features);
  });
  std::vector<std::vector<uint32_t>> sets;
  for (const uint32_t row : order) {
    if (sets.empty() || std::is_neq(CompareFeatures(rows, sets.back().back(), row)))
      sets.emplace_back();
    sets.back().push_back(row);
  }
  return sets;
}

bool AgreeByChance(const Rows& rows, const std::vector<std::vector<uint32_t>>& sets) {
  constexpr size_t kRowsPerValue = 4;
  constexpr double kShareInDispute = 0.1;
  const std::span<const double> targets = rows.targets();
  double twins = 0;
  double in_dispute = 0;
  for (const std::vector<uint32_t>& set : sets) {
    if (set.size() > 1) twins += static_cast<double>(set.size());
    if (targets[set.front()] != targets[set.back()]) in_dispute += static_cast<double>(set.size());
  }
  return in_dispute > kShareInDispute * twins &&
         !HasMoreValuesThan(targets, rows.count() / kRowsPerValue);
}

}  // namespace

std::vector<uint32_t> DistinctRows(const Rows& rows) {
  const std::vector<std::vector<uint32_t>> sets = SetsOfEqualFeatures(rows);
  std::vector<uint32_t> distinct = IndicesIn({0, rows.count()});
  if (AgreeByChance(rows, sets)) return distinct;
  std::vector<bool> is_copy(rows.count());
  for (const std::vector<uint32_t>& set : sets) {
    for (size_t place = 1; place < set.size(); ++place)
      is_copy[set[place]] = rows.targets()[set[place]] == rows.targets()[set[place - 1]];
  }
  std::erase_if(distinct, [&is_copy](uint32_t row) { return is_copy[row]; });
  return distinct;
}

bool HasMoreValuesThan(std::span<const double> numbers, size_t count) {
  absl::flat_hash_set<double> values;
  return std::ranges::any_of(numbers, [&](double number) {
    values.insert(number);
    return values.size() > count;
  });
}

std::vector<uint32_t> RowsToValidateClassesOn(const Rows& rows) {
  constexpr size_t kFewestDistinct = 30;
  std::vector<uint32_t> distinct = DistinctRows(rows);
  return distinct.size() < kFewestDistinct ? IndicesIn({0, rows.count()}) : distinct;
}

size_t CountRowsAmong(const Rows& rows, const Rows& others) {
  std::vector<size_t> known = HashesOf(others);
  std::ranges::sort(known);
  return std::ranges::count_if(
      HashesOf(rows), [&known](size_t hash) { return std::ranges::binary_search(known, hash); });
}

}  // namespace kgp
