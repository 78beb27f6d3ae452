#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "common/measure/scalar_walk.h"
#include "tests/end_to_end/client_fixture.h"
#include "tests/support/oracle.h"

namespace kgp {
namespace {

template <typename Number>
void Standardise(std::span<Number> values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  double variance = 0;
  for (const double value : values) mean += value / count;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  for (Number& value : values) value = static_cast<Number>((value - mean) / std::sqrt(variance));
}

// From the plain walk and the textbook average, on standardised rows. Absent if t is ever so large
// that its last bits, or the oracle's range, would decide the weights.
std::optional<double> OracleCanberra(const Program& program, const Rows& rows) {
  double total = 0;
  for (size_t query = 0; query < rows.count(); ++query) {
    std::vector<double> t(rows.count(), INFINITY);
    for (size_t row = 0; row < t.size(); ++row) {
      if (row != query) t[row] = Walk(program, RowAt(rows, query), RowAt(rows, row));
      if (std::isfinite(t[row]) && std::abs(t[row]) > 1000) return std::nullopt;
    }
    const double prediction = OracleAverage(t, rows.targets());
    const double target = rows.targets()[query];
    total += std::abs(prediction - target) / (std::abs(prediction) + std::abs(target));
  }
  return total / static_cast<double>(rows.count());
}

class LandscapeTest : public ClientFixture {
 protected:
  LandscapeTest() { folder.Write("t.csv", AsCsv(few)); }

  void Fit(const std::string& preset, std::string_view measure) const {
    ASSERT_THAT(Client({"submit", "t.csv", "--preset", preset, "--measure", std::string(measure),
                        "--out", "<m>.kgp", "--force"}),
                ExitsWith(0));
  }

  Rows few = RandomRows(20, 3, 1);
  Words landscape = {"landscape", "<m>.kgp"};
};

TEST_F(LandscapeTest, DistancesMatchAnIndependentCalculation) {
  for (size_t feature = 0; feature < few.features(); ++feature) Standardise(few.column(feature));
  Standardise(std::span(few.targets()));
  for (const char* preset : {"kernelgp1", "kernelgp2"}) {
    Fit(preset, kManhattan);
    const std::vector<nlohmann::json> steps =
        Client(landscape + Words{"--json", "--walks", "8"}).Lines("walk_step");
    ASSERT_EQ(steps.size(), 8U * 16);
    std::set<std::string> compared;
    for (const nlohmann::json& step : steps) {
      const std::string measure = step["measure"];
      EXPECT_TRUE(step["step"] != 0 || measure == kManhattan);
      const std::optional<double> expected = OracleCanberra(Parsed(measure), few);
      if (!expected) continue;
      EXPECT_NEAR(step["canberra"], *expected, 1e-4) << measure;
      compared.insert(measure);
    }
    EXPECT_GT(compared.size(), 70U) << preset;
  }
}

TEST_F(LandscapeTest, ItWritesFiftyWalksAndTheirPlotOnAnyThreads) {
  Fit("stdgp", "(add f0 f2)");
  landscape.emplace_back("t.csv");
  ASSERT_THAT(Client(landscape + Words{"--out", "w.csv", "--svg", "w.svg"}), ExitsWith(0));
  EXPECT_EQ(std::ranges::count(folder.Read("w.csv"), '\n'), 1 + (50 * 16));
  EXPECT_EQ(Client(landscape + Words{"--threads", "1"}).out, folder.Read("w.csv"));
  EXPECT_NE(Client(landscape + Words{"--seed", "2"}).out, folder.Read("w.csv"));
  EXPECT_THAT(folder.Read("w.svg"), testing::AllOf(testing::HasSubstr("<title>&lt;m&gt;</title>"),
                                                   testing::HasSubstr("class=\"mean\"")));
  EXPECT_THAT(Client(landscape + Words{"--svg", "w.svg"}), ExitsWith(2, "--force"));
}

TEST_F(LandscapeTest, AProgramOutsideThePresetIsRefusedWithTheWayOut) {
  Fit("auto", "(ridge 1 (each (dot value)))");
  EXPECT_THAT(Client(landscape), ExitsWith(2, "--preset kernelgp1, kernelgp2 or stdgp"));
  Fit("kernelgp1", fmt::format("(sqrt {})", kManhattan));
  EXPECT_THAT(Client(landscape), ExitsWith(2, "Pass --preset kernelgp2"));
  EXPECT_THAT(Client(landscape + Words{"--preset", "kernelgp2"}), ExitsWith(0));
}

}  // namespace
}  // namespace kgp
