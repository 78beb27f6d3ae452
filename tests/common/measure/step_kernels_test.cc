#include "common/measure/step_kernels.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <set>
#include <vector>

#include "common/linalg/flush_denormals.h"
#include "common/measure/scalar_walk.h"
#include "tests/support/every_instruction_set.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

using Limits = std::numeric_limits<float>;

std::vector<float> EdgeValues() {
  std::vector<float> values;
  for (const float size : {0.0F,
                           Limits::denorm_min(),
                           1e-40F,
                           Limits::min(),
                           1e-20F,
                           0.5F,
                           1.0F,
                           std::numbers::pi_v<float>,
                           87.0F,
                           88.7F,
                           88.8F,
                           104.5F,
                           200.0F,
                           kSinLimit,
                           std::nextafter(kSinLimit, 1e9F),
                           39'001.0F,
                           1e10F,
                           1e20F,
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN()}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

// The bounds that vector_primitives-inl.h states.
float Tolerance(Op op, float expected) {
  const float ulp = std::nextafter(std::abs(expected), Limits::infinity()) - std::abs(expected);
  if (op == Op::kExp) return ulp;
  if (op == Op::kLog) return 4 * ulp;
  if (op == Op::kSin) return std::max(3 * ulp, 0x1p-22F);
  return 0;
}

testing::AssertionResult MatchesScalar(Op op, float u, float v, float actual) {
  const auto flushed = [](float value) { return std::abs(value) < Limits::min() ? 0 : value; };
  const float expected = flushed(ScalarArithmetic(op, u, v));
  if (std::isnan(expected)
          ? std::isnan(actual)
          : flushed(actual) == expected || std::abs(actual - expected) <= Tolerance(op, expected)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << fmt::format("{} of {} and {} is {}, not {}",
                                                    PrimitiveOf(op).name, u, v, actual, expected);
}

KGP_TEST_ON_EVERY_INSTRUCTION_SET(StepKernelsTest);

TEST_P(StepKernelsTest, EveryPrimitiveMatchesItsScalarMeaningAtTheEdges) {
  for (const Primitive& primitive : kPrimitives) {
    if (!IsArithmetic(primitive.op) && !IsComparison(primitive.op)) continue;
    for (const float u : EdgeValues()) {
      for (const float v : EdgeValues()) {
        ASSERT_TRUE(MatchesScalar(primitive.op, u, v, VectorArithmetic(primitive.op, u, v)));
      }
    }
  }
}

TEST_P(StepKernelsTest, EveryShapeOfKernelMatchesOnRandomFloats) {
  constexpr size_t kCount = 1024 * kLanes;
  alignas(kVectorBytes) std::array<float, kCount> u{};
  alignas(kVectorBytes) std::array<float, kCount> v{};
  alignas(kVectorBytes) std::array<float, kCount> result{};
  Random random = TestRandom(1);
  for (size_t i = 0; i < kCount; ++i) {
    const auto any_bits = std::bit_cast<float>(static_cast<uint32_t>(random.Below(1ULL << 32)));
    const auto everyday =
        static_cast<float>(std::ldexp(random.Unit() - 0.5, static_cast<int>(i % 17)));
    u[i] = i % 2 == 0 ? everyday : any_bits;
    v[i] = i % 3 == 0 ? everyday / 3 : u[random.Below(i + 1)];
  }
  for (const Primitive& primitive : kPrimitives) {
    for (int shape = 0; shape < 4 && IsArithmetic(primitive.op); ++shape) {
      const bool scalar_u = (shape & 1) != 0;
      const bool scalar_v = (shape & 2) != 0;
      {
        const FlushDenormals flush;
        FindStepKernel(primitive.op, scalar_u, scalar_v)(result.data(), u.data(), v.data(), kCount);
      }
      for (size_t i = 0; i < kCount; ++i) {
        ASSERT_TRUE(
            MatchesScalar(primitive.op, u[scalar_u ? 0 : i], v[scalar_v ? 0 : i], result[i]));
      }
    }
  }
}

// An evolved measure can turn one bit into another prediction, so saved models need these.
TEST_P(StepKernelsTest, TheElementaryFunctionsKeepTheirReleasedBits) {
  if (!GetParam().name.starts_with("AVX") && GetParam().name != "NEON")
    GTEST_SKIP() << "it has no fused multiply-add";
  for (const auto& [op, released] : {std::pair{Op::kExp, 0x222f3e42d6d7d501ULL},
                                     {Op::kLog, 0xa802f507e761b86bULL},
                                     {Op::kSin, 0x26ce0287546c5e67ULL}}) {
    uint64_t digest = 0;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 40'009) {
      const float value =
          VectorArithmetic(op, std::bit_cast<float>(static_cast<uint32_t>(bits)), 0);
      digest = (31 * digest) + (std::isnan(value) ? 1 : std::bit_cast<uint32_t>(value));
    }
    EXPECT_EQ(digest, released) << PrimitiveOf(op).name;
  }
}

TEST(InstructionSetsTest, ForcingOneChangesTheKernels) {
  std::set<StepKernel> kernels;
  const std::vector<InstructionSet> sets = AvailableInstructionSets();
  for (const InstructionSet& set : sets) {
    const ForcedInstructionSet forced(set);
    kernels.insert(FindStepKernel(Op::kExp, false, false));
  }
  EXPECT_EQ(kernels.size(), sets.size());
}

}  // namespace
}  // namespace kgp
