#include <cmath>
#include <functional>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class ColumnRolesTest : public ClientFixture {
 protected:
  void WriteTable(const std::string& header, const std::function<std::string(size_t)>& line) const {
    std::string csv = header + '\n';
    for (size_t row = 0; row < rows.count(); ++row) csv += line(row) + '\n';
    folder.Write("t.csv", csv);
  }

  const Words fit = {"submit", "t.csv", "--json", "--force", "--generations", "1"};
  const Words line_fit = fit + Words{"--measure", "(ridge 1e-6 (shift 1 (each (dot value))))"};
};

TEST_F(ColumnRolesTest, WeightsDecideBetweenRowsThatDisagree) {
  // At each x, the target 0 weighs 3, the target 8 weighs 1, and the target 1000 nothing.
  WriteTable("x,w,y", [](size_t row) {
    const std::vector<std::string> rests = {"3,0", "1,8", "0,1000", "0,1000"};
    return fmt::format("{},{}", row / 4, rests[row % 4]);
  });
  folder.Write("new.csv", "x\n3\n20\n");
  for (const Words& command : {line_fit, fit + Words{"--measure", "1"}}) {
    const Ending ending = Client(command + Words{"--weight", "w"});
    EXPECT_EQ(ending.Lines("data").at(0)["weightless_rows"], 70);
    EXPECT_THAT(Predict("t-y.kgp", "new.csv"), Pointwise(DoubleNear(1e-3), {2, 2}));
  }
}

TEST_F(ColumnRolesTest, ALogTargetIsPredictedInItsOwnUnits) {
  WriteTable("x,y", [this](size_t row) {
    const double x = rows.column(0)[row];
    return fmt::format("{},{}", x, 5 * std::exp(x));
  });
  ASSERT_THAT(Client(line_fit + Words{"--target-transform", "log"}), ExitsWith(0));
  folder.Write("new.csv", "x\n0\n3\n");
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"), Pointwise(DoubleNear(1e-3), {5.0, 5 * std::exp(3)}));
  folder.Write("far.csv", "x\n1e9\n");
  EXPECT_EQ(Client({"predict", "t-y.kgp", "far.csv"}).out, "prediction\n\"\"\n");
}

TEST_F(ColumnRolesTest, GroupsKeepANearTwinFromFlatteringTheError) {
  // Each person has a target of pure chance, and five rows that barely differ.
  WriteTable("x,person,y", [this](size_t row) {
    return fmt::format("{},p{},{}", (1000 * (row / 5)) + (row % 5), row / 5,
                       rows.column(1)[row / 5]);
  });
  const Words tested = fit + Words{"--test-fraction", "0.25"};
  EXPECT_LT(Client(tested + Words{"--ignore", "person"}).Result()["held_out"]["nmse"], 0.05);
  const Ending grouped = Client(tested + Words{"--group", "person"});
  EXPECT_THAT(grouped, ExitsWith(0, "it found nothing"));
  EXPECT_GT(grouped.Result()["test"]["nmse"], 0.5);
}

TEST_F(ColumnRolesTest, ATimeMakesEverySplitTestOnLaterRows) {
  // The file runs backward in time, and its target jumps in the last fifth and again before that.
  WriteTable("day,x,y", [this](size_t row) {
    const int level = (row < 28 ? 50 : 0) + (row < 50 ? 20 : 0);
    return fmt::format("{}-01-31,{},{}", 2100 - row, rows.column(0)[row],
                       level + rows.targets()[row]);
  });
  const nlohmann::json result =
      Client(fit + Words{"--time", "day", "--test-fraction", "0.2"}).Result();
  // The date shows the first jump, and nothing shows the last.
  EXPECT_LT(result["test"]["bias"], -45);
  EXPECT_GT(result["held_out"]["nmse"], 4);
}

TEST_F(ColumnRolesTest, OneGroupOrTimeToSearchOnIsRefused) {
  WriteTable("x,k,y", [](size_t row) { return fmt::format("{},{},{}", row, row % 2, row); });
  for (const std::string flag : {"--group", "--time"})
    EXPECT_THAT(Client(fit + Words{flag, "k"}), ExitsWith(2, "too few groups or times"));
}

TEST_F(ColumnRolesTest, AnExtremeValueThatBlursItsColumnIsNamed) {
  WriteTable("x,y", [](size_t row) {
    return fmt::format("{},{}", row == 5 ? 1e14 : static_cast<double>(row), row);
  });
  EXPECT_THAT(Client(line_fit), ExitsWith(0, "line 7, column \"x\": 100000000000000 is so far"));
  WriteTable("x,y", [](size_t row) { return fmt::format("{},{}", 1'000'000'000'000 + row, row); });
  EXPECT_THAT(Client(line_fit).err, testing::Not(testing::HasSubstr("is so far")));
}

TEST_F(ColumnRolesTest, AnUnseenLabelGetsAWarningAndNeitherLabelsValue) {
  WriteTable("c,y", [](size_t row) { return row % 4 == 0 ? "no,0" : "yes,8"; });
  ASSERT_THAT(Client(line_fit), ExitsWith(0));
  folder.Write("new.csv", "c\nno\nyes\nmaybe\n");
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"), Pointwise(DoubleNear(1e-3), {0, 8, 6}));
  EXPECT_THAT(Client({"predict", "t-y.kgp", "new.csv"}),
              ExitsWith(0, "1 row, the first on line 4: a label"));
}

TEST_F(ColumnRolesTest, ABadCellInAnyRoleIsNamed) {
  WriteTable("x,k,y",
             [](size_t row) { return fmt::format("{},{},{}", row, row == 3 ? -1 : 1, row); });
  EXPECT_THAT(Client(fit + Words{"--weight", "k"}), ExitsWith(2, "line 5, column \"k\""));
  EXPECT_THAT(Client(fit + Words{"--target-transform", "log"}),
              ExitsWith(2, "line 2, column \"y\": the target is 0"));
  WriteTable("x,k,y", [](size_t row) { return fmt::format("{},31-01-24,{}", row, row); });
  EXPECT_THAT(Client(fit + Words{"--time", "k"}), ExitsWith(2, "line 2, column \"k\""));
  EXPECT_THAT(Client(fit + Words{"--group", "k"}), ExitsWith(2, "whole groups"));
}

TEST_F(ColumnRolesTest, AnErrorThatRestsOnOneRowSaysSo) {
  WriteTable("day,x,y",
             [](size_t row) { return fmt::format("{},{},{}", row == 0 ? 2 : 1, row, row); });
  EXPECT_THAT(Client({"submit", "t.csv", "--time", "day", "--preset", "euclidean"}),
              ExitsWith(0, "leave 1 row to measure the error on"));
}

// Each kind of run that holds no rows out, and a refit of it.
class EveryFitTest : public ColumnRolesTest, public testing::WithParamInterface<Words> {
 protected:
  std::vector<nlohmann::json> Results(const Words& flags) const {
    return {
        Client(Words{"submit", "t.csv", "--json", "--force"} + GetParam() + flags).Result(),
        Client({"refit", "t-y.kgp", "t.csv", "--json", "--out", "new.kgp", "--force"}).Result()};
  }
};

INSTANTIATE_TEST_SUITE_P(
    Methods, EveryFitTest,
    testing::Values(Words{"--preset", "euclidean", "--width", "0.01"},
                    Words{"--preset", "mahalanobis"},
                    Words{"--measure", "(ridge 0.001 (decay (sum (scale 99 (gap value)))))"},
                    Words{"--preset", "kernelgp1", "--population", "60", "--generations", "3"}));

TEST_P(EveryFitTest, NoRowIsJudgedByItsOwnGroup) {
  WriteTable("x,person,y", [this](size_t row) {
    return fmt::format("{},p{},{}", (1000 * (row / 5)) + (row % 5), row / 5,
                       rows.column(1)[row / 5]);
  });
  for (const nlohmann::json& result : Results({"--group", "person"})) {
    EXPECT_GT(result["training"]["nmse"], 0.7);
    EXPECT_GT(result["baseline"]["training"]["nmse"], 0.7);
  }
}

TEST_P(EveryFitTest, NoRowIsJudgedByLaterOnes) {
  // The target steps up by 1 in each tenth of the time.
  WriteTable("day,x,y", [](size_t row) { return fmt::format("{},{},{}", row, row, row / 14); });
  for (const nlohmann::json& result : Results({"--time", "day"})) {
    // No earlier target comes within 1, and the variance is 8.25.
    EXPECT_GT(result["training"]["nmse"], 0.99 / 8.25);
    EXPECT_EQ(result["training"]["rows"], 70);
  }
  folder.Write("next.csv", "x\n140\n");
  const nlohmann::json next =
      Client({"predict", "new.kgp", "next.csv", "--interval", "0.9", "--json"})
          .Lines("prediction")
          .at(0);
  EXPECT_GT(next["upper"].get<double>() - next["lower"].get<double>(), 0.5);
}

}  // namespace
}  // namespace kgp
