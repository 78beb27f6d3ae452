#include "common/base/random.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace kgp {

Random::Random(uint32_t seed, Purpose purpose, uint32_t island, uint32_t generation) {
  std::seed_seq key{seed, static_cast<uint32_t>(purpose), island, generation};
  engine_.seed(key);
}

// The bias is under bound / 2^64.
size_t Random::Below(size_t bound) { return engine_() % bound; }

double Random::Unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

// A Fisher-Yates shuffle that stops early, and stores only the places it has disturbed.
std::vector<uint32_t> Random::Sample(size_t count, size_t bound) {
  // The same draws, where the whole list costs less than a map of what has moved.
  if (count >= bound / 16) {
    std::vector<uint32_t> all(bound);
    std::iota(all.begin(), all.end(), 0);
    for (size_t place = 0; place < std::min(count, bound); ++place)
      std::swap(all[place], all[place + Below(bound - place)]);
    all.resize(std::min(count, bound));
    return all;
  }
  std::unordered_map<size_t, size_t> moved;
  const auto value_at = [&moved](size_t place) {
    const auto found = moved.find(place);
    return found == moved.end() ? place : found->second;
  };
  std::vector<uint32_t> sample(count);
  for (size_t place = 0; place < sample.size(); ++place) {
    const size_t chosen = place + Below(bound - place);
    sample[place] = static_cast<uint32_t>(value_at(chosen));
    moved[chosen] = value_at(place);
  }
  return sample;
}

uint64_t UnseededNumber() {
  std::random_device system;
  return std::uniform_int_distribution<uint64_t>(1)(system);
}

}  // namespace kgp
