#include "common/learn/ridge.h"

#include <future>
#include <numeric>

#include "common/learn/gram.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

constexpr std::string_view kSmooth = "(ridge 0.01 (decay (root 1 (sum (sqrgap value)))))";

TEST(RidgeTest, LeftOutPredictionsMatchFitsWithoutTheRow) {
  const Program program = Parsed(kSmooth);
  const Rows rows = WithRanks(RandomRows(90, 2, 1));
  const RidgeFit whole = FitRidge(program, rows).value();
  for (const uint32_t row : {0, 40, 89}) {
    std::vector<uint32_t> others(rows.count());
    std::iota(others.begin(), others.end(), 0);
    others.erase(others.begin() + row);
    const Rows rest = Gather(rows, others);
    const std::vector<double> prediction = KernelSums(program, Slice(rows, {row, row + 1}), rest,
                                                      FitRidge(program, rest).value().coefficients);
    EXPECT_NEAR(whole.left_out[row], prediction.at(0), 1e-9);
  }
}

TEST(RidgeTest, RepeatedRowsNeedSomeNoise) {
  const Rows rows = Gather(WithRanks(RandomRows(5, 2, 1)), std::vector<uint32_t>{0, 1, 1, 2, 3, 3});
  EXPECT_THAT(FitRidge(Parsed(kSmooth), rows), IsOk());
  EXPECT_THAT(FitRidge(Parsed("(ridge 0 (each (dot value)))"), rows), FailsWith("Raise NOISE"));
}

TEST(RidgeTest, FitsOnManyThreadsAtOnceGiveTheSameBits) {
  const Rows rows = WithRanks(RandomRows(200, 2, 1));
  const auto fit = [&rows] { return FitRidge(Parsed(kSmooth), rows).value().left_out; };
  const std::vector<double> alone = fit();
  std::vector<std::future<std::vector<double>>> fits(40);
  for (auto& future : fits) future = std::async(std::launch::async, fit);
  for (auto& future : fits) EXPECT_EQ(future.get(), alone);
}

}  // namespace
}  // namespace kgp
