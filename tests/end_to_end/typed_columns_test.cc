#include <cmath>
#include <sstream>

#include <absl/time/time.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

class TypedColumnsTest : public ClientFixture {
 protected:
  // `cells` gives a row's features, and its target without the noise.
  template <typename Cells>
  void Write(const std::string& name, std::string_view header, Range numbers, Cells cells) {
    std::string csv = fmt::format("{},y\n", header);
    for (const uint32_t row : IndicesIn(numbers)) {
      const auto [features, target] = cells(row);
      csv += fmt::format("{},{}\n", features, target + (0.1 * random.Unit()));
    }
    folder.Write(name, csv);
  }

  Ending Fit(const Words& flags = {}) const {
    return Client(Words{"submit", "t.csv", "--json", "--force", "--out", "m.kgp", "--effort",
                        "quick", "--generations", "1", "--test", "new.csv"} +
                  flags);
  }

  void ExpectEveryCommandToWork() const {
    ASSERT_THAT(Client({"export", "m.kgp", "--out", "m.py"}), ExitsWith(0));
    std::istringstream lines(Process(folder, {KGP_TEST_PYTHON, "m.py", "new.csv"}).Wait().out);
    std::vector<double> exported;
    for (std::string line; std::getline(lines, line);) {
      if (line != "prediction") exported.push_back(std::stod(line));
    }
    EXPECT_THAT(exported,
                testing::Pointwise(testing::DoubleNear(1e-4), Predict("m.kgp", "new.csv")));
    for (const Words& command :
         {Words{"explain", "m.kgp", "new.csv"}, Words{"report", "m.kgp", "--out", "-"},
          Words{"predict", "m.kgp", "new.csv", "--interval", "0.8"},
          Words{"refit", "m.kgp", "new.csv", "--append", "--out", "r.kgp"}})
      EXPECT_THAT(Client(command), ExitsWith(0)) << command.front();
  }

  Random random = TestRandom(1);
};

TEST_F(TypedColumnsTest, EveryLabelCountsAndOnlyANewOneIsUnknown) {
  const auto cells = [this](uint32_t row) {
    const double size = random.Unit();
    return std::pair(fmt::format("town {},{}", row % 150, size), std::sin(row % 150) + size);
  };
  Write("t.csv", "town,size", {0, 600}, cells);
  Write("new.csv", "town,size", {0, 150}, cells);
  const Ending fitted = Fit();
  EXPECT_EQ(fitted.Lines("data").at(0)["features"], nlohmann::json({"town", "size"}));
  EXPECT_LT(fitted.Result()["test"]["nmse"], 0.05);
  EXPECT_EQ(Client({"predict", "m.kgp", "t.csv"}).err, "");

  folder.Write("new.csv", folder.Read("new.csv") + "elsewhere,0.5,0.5\n");
  EXPECT_THAT(Client({"predict", "m.kgp", "new.csv"}),
              ExitsWith(0, "1 row, the first on line 152: a label is not"));
  EXPECT_NEAR(Predict("m.kgp", "new.csv").back(), 0.55, 0.2);
  ExpectEveryCommandToWork();

  ASSERT_THAT(Client({"submit", "t.csv", "--preset", "euclidean"}),
              ExitsWith(0, "the 32 commonest count"));
  EXPECT_EQ(Client({"predict", "t-y.kgp", "t.csv"}).err, "");
}

TEST_F(TypedColumnsTest, ARefitLearnsTheLabelsOfItsNewRows) {
  const auto cells = [this](uint32_t row) {
    const double size = random.Unit();
    return std::pair(fmt::format("town {},{}", row / 20, size), std::sin(row / 20) + size);
  };
  Write("t.csv", "town,size", {0, 200}, cells);
  Write("new.csv", "town,size", {160, 300}, cells);
  ASSERT_THAT(Fit(), ExitsWith(0));
  ASSERT_THAT(Client({"refit", "m.kgp", "new.csv", "--append", "--out", "r.kgp"}), ExitsWith(0));
  for (const char* file : {"t.csv", "new.csv"}) {
    EXPECT_EQ(Client({"predict", "r.kgp", file}).err, "");
    EXPECT_LT(Client({"score", "r.kgp", file, "--json"}).Lines("score").at(0)["nmse"], 0.02);
  }
}

TEST_F(TypedColumnsTest, TenThousandLabelsAreOneFeatureAndAllCount) {
  Write("t.csv", "shop", {0, 30'000}, [](uint32_t row) {
    return std::pair(fmt::format("shop {}", row % 10'000), 1.0 * (row % 7));
  });
  const Ending checked = Client({"submit", "t.csv", "--dry-run"});
  EXPECT_THAT(checked, ExitsWith(0, "Features: shop\n  shop: a category of 10,000 labels\n"));
}

TEST_F(TypedColumnsTest, LabelsThatRepeatOnlyNowAndThenAreStillACategory) {
  Write("t.csv", "shop,note,x", {0, 300}, [](uint32_t row) {
    return std::pair(fmt::format("shop {},note {},{}", row % 200, row % 290, row % 7),
                     1.0 * (row % 5));
  });
  EXPECT_THAT(Client({"submit", "t.csv", "--dry-run"}), ExitsWith(0, "Features: shop, x\n"));
}

TEST_F(TypedColumnsTest, AWeekdayAnHourAndASeasonCarryOnPastTheTrainingRows) {
  const auto cells = [](uint32_t row) {
    const int64_t hours = 61 * int64_t{row};
    const absl::Time time = absl::FromUnixSeconds(3600 * hours);
    const bool is_weekend = (hours / 24 + 3) % 7 >= 5;
    const double season = std::sin(static_cast<double>(hours) / 24 / 58.13);
    return std::pair(absl::FormatTime("%Y-%m-%d %H:%M", time, absl::UTCTimeZone()),
                     season + (is_weekend ? 1 : 0) + (hours % 24 == 8 ? 2 : 0));
  };
  Write("t.csv", "when", {0, 400}, cells);
  Write("new.csv", "when", {400, 520}, cells);
  EXPECT_LT(Fit().Result()["test"]["nmse"], 0.05);
  EXPECT_THAT(Client({"explain", "m.kgp", "--formula"}).out, testing::HasSubstr("weekday(when)"));
  ExpectEveryCommandToWork();
}

TEST_F(TypedColumnsTest, AWildTargetIsRefusedWithItsCellAndTheWaysOut) {
  Write("new.csv", "x", {0, 50}, [](uint32_t row) { return std::pair(row, row / 50.0); });
  const std::string clean = folder.Read("new.csv");
  for (const auto& [more, words] :
       {std::pair{"3,9999\n", "line 52, column \"y\": the target is 9999, while 50 of the 51"},
        {"3,-200\n4,-200\n5,-200\n6,-200\n7,-200\n", "-200, as in 4 other rows"},
        {"3,40\n4,-77\n", "pass --na -77"}}) {
    folder.Write("t.csv", clean + more);
    EXPECT_THAT(Fit(), ExitsWith(2, words));
    EXPECT_THAT(Fit({"--keep-extreme-targets"}), ExitsWith(0));
  }
  EXPECT_GT(Fit({"--na", "40", "--na", "-77"}).Result()["test"]["r2"], 0.9);
  EXPECT_THAT(Client({"refit", "m.kgp", "new.csv", "--out", "r.kgp"}), ExitsWith(0));
  folder.Write("more.csv", clean + "3,9999\n");
  EXPECT_THAT(Client({"refit", "m.kgp", "more.csv", "--out", "s.kgp"}),
              ExitsWith(2, "--keep-extreme-targets"));
}

TEST_F(TypedColumnsTest, FarTargetsThatAFeatureExplainsPass) {
  for (const uint32_t period : {4, 25}) {
    std::string csv = "plan,seats,y\n";
    for (uint32_t row = 0; row < 100; ++row) {
      const bool is_dear = row % period == 0;
      csv += fmt::format("{},{},{}\n", is_dear ? "large" : "small", row % 7,
                         is_dear ? 480 : 10 + (row % 7));
    }
    folder.Write("t.csv", csv);
    EXPECT_THAT(Client({"submit", "t.csv", "--dry-run"}), ExitsWith(0));
    EXPECT_THAT(Client({"submit", "t.csv", "--dry-run", "--ignore", "plan"}),
                ExitsWith(2, "lie between"));
  }
}

TEST_F(TypedColumnsTest, ASkewedTargetsTrendGoesOnPastTheTrainingRows) {
  const auto cells = [](uint32_t row) { return std::pair(row, std::exp(row / 25.0)); };
  Write("t.csv", "x", {0, 100}, cells);
  Write("new.csv", "x", {100, 110}, cells);
  ASSERT_THAT(Client({"submit", "t.csv", "--out", "m.kgp", "--measure",
                      "(warped-ridge 0.001 1.05 (each (dot value)))"}),
              ExitsWith(0));
  EXPECT_NEAR(Predict("m.kgp", "new.csv").back(), std::exp(109 / 25.0), 12);
  Write("new.csv", "x", {90, 130}, cells);
  ExpectEveryCommandToWork();
}

TEST_F(TypedColumnsTest, WithNoSearchTheScoredRowsStillStayOutOfTheLabelsEffects) {
  // Pure noise, which the effects of many labels would remember.
  std::string numbers = "a,b,c,d,e,f,g,h,y\n";
  std::string classes = numbers;
  for (size_t row = 0; row < 600; ++row) {
    std::string cells;
    for (size_t column = 0; column < 8; ++column) cells += fmt::format("k{},", random.Below(30));
    const double target = random.Unit();
    numbers += fmt::format("{}{}\n", cells, target);
    classes += cells + (target < 0.5 ? "low\n" : "high\n");
  }
  for (const auto& [table, head] : {std::pair{numbers, "ridge 1"}, {classes, "gp-classifier 1"}}) {
    folder.Write("t.csv", table);
    const std::string measure =
        fmt::format("({} (each (or (dot value) (gain 0.001 match))))", head);
    EXPECT_GT(Client({"submit", "t.csv", "--json", "--force", "--measure", measure})
                  .Result()["training"]["nmse"],
              0.95)
        << head;
  }
}

TEST_F(TypedColumnsTest, ClassesThatFollowARuleOfLabelsAreLearned) {
  // No label has an effect by itself.
  for (const std::string name : {"t.csv", "new.csv"}) {
    std::string csv = "a,b,c,d,y\n";
    for (size_t row = 0; row < 300; ++row) {
      const size_t first = random.Below(4);
      const size_t second = random.Below(4);
      csv += fmt::format("k{},k{},k{},k{},{}\n", first, second, random.Below(5), random.Below(5),
                         (first + second) % 4 < 2 ? "in" : "out");
    }
    folder.Write(name, csv);
  }
  EXPECT_GT(Fit().Result()["test"]["accuracy"], 0.95);
}

TEST_F(TypedColumnsTest, AHeavyTailIsFittedAndKeepsItsMeanButACodeInItIsNamed) {
  // Most claims are nothing, and the rest have a Pareto tail.
  const auto cells = [this](uint32_t row) {
    return std::pair(row % 10,
                     row % 3 == 0 ? (1 + (row % 10)) / std::pow(0.001 + random.Unit(), 0.7) : 0);
  };
  Write("t.csv", "x", {0, 300}, cells);
  folder.Write("new.csv", folder.Read("t.csv"));
  const nlohmann::json scores = Fit().Result()["test"];
  EXPECT_LT(std::abs(scores["bias"].get<double>()), 0.1 * scores["mae"].get<double>());
  folder.Write("t.csv", folder.Read("t.csv") + "1,-99\n");
  EXPECT_THAT(Fit(), ExitsWith(0, "pass --na -99"));
}

TEST_F(TypedColumnsTest, AStoredModelOfFormat5PredictsAsItDid) {
  folder.Write("new.csv", "day,kind,size\n2024-03-09,b,2.5\n2024-01-10,other,1\n");
  EXPECT_THAT(Predict(KGP_SOURCE_DIR "/tests/samples/model-v5.kgp", "new.csv"),
              testing::Pointwise(testing::DoubleNear(1e-6), {6.844612590468, 1.8027319133628357}));
  const std::string classifier = KGP_SOURCE_DIR "/tests/samples/model-v5-classes.kgp";
  const auto lines =
      Client({"predict", classifier, "new.csv", "--probabilities", "--json"}).Lines("prediction");
  EXPECT_NEAR(lines.at(0)["probabilities"]["low"], 0.004117522725449632, 1e-8);
}

}  // namespace
}  // namespace kgp
