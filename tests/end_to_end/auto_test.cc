#include <cmath>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

class AutoTest : public ClientFixture {
 protected:
  const Words fit = {"submit", "t.csv", "--json", "--force", "--preset", "auto"};
};

Rows WithNoise(Rows rows, double signal, double deviation, uint32_t seed) {
  Random random = TestRandom(seed);
  for (double& target : rows.targets()) {
    target = (signal * target) + (deviation * std::sqrt(12.0) * (random.Unit() - 0.5));
  }
  return rows;
}

TEST_F(AutoTest, BeatsTheBaselineAndAnnouncesAboutItsTestError) {
  folder.Write("t.csv", AsCsv(WithNoise(rows, 1, 0.1, 1)));
  folder.Write("test.csv", AsCsv(WithNoise(RandomRows(300, 3, 2), 1, 0.1, 3)));
  const nlohmann::json result = Client(fit + Words{"--test", "test.csv"}).Result();
  EXPECT_LT(result["test"]["rmse"], 0.115);
  EXPECT_GT(result["baseline"]["test"]["rmse"], 0.15);
  EXPECT_EQ(result["held_out"]["rows"], 28);
  const double ratio =
      result["held_out"]["nmse"].get<double>() / result["test"]["nmse"].get<double>();
  EXPECT_THAT(ratio, testing::AllOf(testing::Gt(0.6), testing::Lt(1.6)));
}

TEST_F(AutoTest, ThreadsAndReplaysGiveTheSameModelAndItsTextPredictsTheSame) {
  folder.Write("t.csv", AsCsv(WithNoise(rows, 1, 0.1, 1)));
  const nlohmann::json result = Client(fit + Words{"--threads", "1", "--out", "one.kgp"}).Result();
  EXPECT_EQ(result["stop_reason"], "stalled");
  ASSERT_THAT(Client(fit + Words{"--threads", "2", "--out", "two.kgp"}), ExitsWith(0));
  ASSERT_THAT(Client(fit + Words{"--generations", result["generations"].dump()}), ExitsWith(0));
  EXPECT_EQ(folder.Read("one.kgp"), folder.Read("two.kgp"));
  EXPECT_EQ(folder.Read("one.kgp"), folder.Read("t-y.kgp"));

  ASSERT_THAT(Client(fit + Words{"--measure", result["measure"]}), ExitsWith(0));
  EXPECT_EQ(Predict("t-y.kgp", "t.csv"), Predict("one.kgp", "t.csv"));
}

TEST_F(AutoTest, AwkwardTablesFitOrAreRefusedWithTheCause) {
  const Words brief = fit + Words{"--generations", "2"};
  const Rows repeated = Gather(rows, std::vector<uint32_t>{0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 7});
  for (const Rows& table : {RandomRows(12, 3, 1), RandomRows(12, 40, 1), repeated}) {
    folder.Write("t.csv", AsCsv(table));
    ASSERT_THAT(Client(brief), ExitsWith(0));
    EXPECT_THAT(Predict("t-y.kgp", "t.csv"), testing::Each(testing::DoubleNear(0, 5)));
  }
  folder.Write("t.csv", AsCsv(WithNoise(rows, 0, 0, 1)));
  EXPECT_THAT(Client(brief), ExitsWith(0, "always predicts that"));
  folder.Write("t.csv", AsCsv(Slice(repeated, {0, 7})));
  EXPECT_THAT(Client(brief), ExitsWith(2, "too few rows: 3 distinct ones"));
}

}  // namespace
}  // namespace kgp
