#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace kgp {

// What a stream is for. Each purpose has its own streams, so drawing more for one never changes
// another. The values are part of every seeded result.
enum class Purpose : uint8_t {
  kBreeding = 0,
  kQueryRows = 1,
  kReplacement = 2,
  kValidationRows = 3,
  kBaselineRows = 4,
  kScoredRows = 5,
  kTestRows = 6,
  kTuningRows = 7,
  kProbes = 8,
  kWalks = 9,
  kExplainedRows = 10,
  kFittedRows = 11,
  kLandmarks = 12,
  kCoalitions = 13,
  kPrototypes = 14,
};

// A seeded stream that is the same with every standard library: the standard fixes the engine and
// its seeding, but not the distributions, so those are written here.
class Random {
 public:
  Random(uint32_t seed, Purpose purpose, uint32_t island = 0, uint32_t generation = 0);

  // Uniform in [0, bound). The bound must be positive.
  size_t Below(size_t bound);
  // Uniform in [0, 1).
  double Unit();
  bool Chance(double probability) { return Unit() < probability; }

  template <typename Container>
  const auto& Pick(const Container& choices) {
    return choices[static_cast<int>(Below(choices.size()))];
  }

  // min(count, bound) distinct numbers below `bound`, in random order. Takes time in proportion to
  // their number.
  std::vector<uint32_t> Sample(size_t count, size_t bound);

 private:
  std::mt19937_64 engine_;
};

// From the system, for ids, and never zero. Nothing that shapes a model may use it.
uint64_t UnseededNumber();

}  // namespace kgp
