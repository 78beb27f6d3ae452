#include "common/estimators/ridge/solver.h"

#include <future>

#include "common/kernel/expansion.h"
#include "common/kernel/gram.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

constexpr std::string_view kSmooth = "(ridge 0.01 (decay (root 1 (sum (sqrgap value)))))";

TEST(RidgeTest, AWeightOfTwoCountsAsTwoRows) {
  const Program program = Parsed(kSmooth);
  Rows weighted = WithNoise(WithRanks(RandomRows(4, 2, 1)), 1, 1, 2);
  const Rows repeated = Gather(weighted, std::vector<uint32_t>{0, 1, 1, 2, 3});
  weighted.weights() = {1, 2, 1, 1};
  const auto fitted = [&](const Rows& rows) {
    return KernelSums(program, weighted, rows, SolveRidge(program, rows, 0).value().coefficients);
  };
  EXPECT_THAT(fitted(weighted), testing::Pointwise(testing::DoubleNear(1e-8), fitted(repeated)));
}

TEST(RidgeTest, RepeatedRowsFitButASingularMatrixIsRefused) {
  const Rows rows = Gather(WithRanks(RandomRows(5, 2, 1)), std::vector<uint32_t>{0, 1, 1, 2, 3, 3});
  EXPECT_THAT(SolveRidge(Parsed(kSmooth), rows, 0), IsOk());
  EXPECT_THAT(SolveRidge(Parsed("(ridge 0 (gain 0 same))"), rows, 0), FailsWith("Raise NOISE"));
}

TEST(RidgeTest, FitsOnManyThreadsAtOnceGiveTheSameBits) {
  const Rows rows = WithRanks(RandomRows(200, 2, 1));
  const auto fit = [&rows] { return SolveRidge(Parsed(kSmooth), rows, 0).value().left_out; };
  const std::vector<double> alone = fit();
  std::vector<std::future<std::vector<double>>> fits(40);
  for (auto& future : fits) future = std::async(std::launch::async, fit);
  for (auto& future : fits) EXPECT_EQ(future.get(), alone);
}

TEST(RidgeTest, AFarTargetOfLittleWeightIsNoFailure) {
  Rows rows = WithRanks(RandomRows(4, 1, 1));
  rows.weights() = {1, 1, 1e-9, 1};
  for (const double target : {1e8, 1e12}) {
    rows.targets()[2] = target;
    const absl::StatusOr<RidgeSolution> fit = SolveRidge(Parsed("(ridge 1 same)"), rows, 0);
    ASSERT_TRUE(fit.ok()) << target;
    EXPECT_NEAR(fit->coefficients[2] * (1 + 1e9) / target, 1, 1e-12);
  }
}

TEST(RidgeTest, NoiseNeverEntersAPrediction) {
  const Rows rows = WithRanks(WithNoise(RandomRows(30, 2, 1), 1, 1, 2));
  const auto predictions = [&rows](std::string_view text) {
    const Program program = Parsed(text);
    return KernelSums(program, rows, rows, SolveRidge(program, rows, 0).value().coefficients);
  };
  EXPECT_THAT(
      predictions("(ridge 0.1 (or (each (tent rank)) (gain 0.4 noise)))"),
      testing::Pointwise(testing::DoubleNear(1e-6), predictions("(ridge 0.5 (each (tent rank)))")));
}

}  // namespace
}  // namespace kgp
