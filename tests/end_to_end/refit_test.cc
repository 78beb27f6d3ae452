#include <set>

#include "common/model/model_file.h"
#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class RefitTest : public ClientFixture {
 protected:
  RefitTest() {
    folder.Write("first.csv", AsCsv(Slice(rows, {0, 50})));
    folder.Write("rest.csv", AsCsv(Slice(rows, {50, rows.count()})));
    folder.Write("new.csv", AsCsv(RandomRows(60, 3, 2)));
  }

  void Fit(const Words& flags) const {
    ASSERT_THAT(Client(Words{"submit", "first.csv", "--out", "old.kgp", "--force"} + flags),
                ExitsWith(0));
  }

  Ending Refit(const std::string& data, const std::string& out, const Words& flags = {}) const {
    return Client(Words{"refit", "old.kgp", data, "--out", out, "--force", "--json"} + flags);
  }

  double ErrorOf(const std::string& model, const std::string& data = "new.csv") const {
    return Client({"score", model, data, "--json"}).Lines("score").at(0)["rmse"];
  }

  const Words ridge = {"--measure", "(ridge 0.5 (decay (sum (scale [2 2 2] (sqrgap value)))))"};
};

TEST_F(RefitTest, TheSameRowsGiveTheSameModelAndAppendingGivesWhatAllRowsGive) {
  for (const Words& flags :
       {Words{"--generations", "1"}, Words{"--preset", "euclidean", "--kernel", "gaussian"},
        Words{"--preset", "mahalanobis"},
        Words{"--preset", "kernelgp1", "--population", "30", "--generations", "2", "--validation",
              "0.2"}}) {
    Fit(flags);
    ASSERT_THAT(Refit("first.csv", "same.kgp"), ExitsWith(0, "trained on 50 of these 50 rows"));
    EXPECT_THAT(Predict("same.kgp", "new.csv"),
                Pointwise(DoubleNear(1e-9), Predict("old.kgp", "new.csv")));

    const Ending appended = Refit("rest.csv", "appended.kgp", {"--append"});
    EXPECT_EQ(appended.Lines("score").at(0)["rmse"], ErrorOf("old.kgp", "rest.csv"));
    EXPECT_EQ(appended.Result()["measure"],
              ReadModel(folder.Path("old.kgp"))->summary().fit().measure());
    ASSERT_THAT(Refit("t.csv", "all.kgp"), ExitsWith(0));
    EXPECT_THAT(Predict("appended.kgp", "new.csv"),
                Pointwise(DoubleNear(1e-7), Predict("all.kgp", "new.csv")));
    EXPECT_NE(Predict("appended.kgp", "new.csv"), Predict("old.kgp", "new.csv"));
  }
}

TEST_F(RefitTest, RetuningMendsPoorConstants) {
  for (const Words& flags : {ridge, Words{"--preset", "euclidean", "--width", "5"}}) {
    Fit(flags);
    ASSERT_THAT(Refit("t.csv", "kept.kgp"), ExitsWith(0));
    ASSERT_THAT(Refit("t.csv", "tuned.kgp", {"--retune"}), ExitsWith(0));
    EXPECT_LT(ErrorOf("tuned.kgp"), ErrorOf("kept.kgp") * 0.7);
  }
}

TEST_F(RefitTest, AppendedRowsKeepTheirWeightsAndTheirOrigins) {
  const std::string first = "a,1,1,1\nb,2,1,2\nc,3,1,3\nd,4,1,4\ne,5,1,5\n";
  const std::string rest = "z,9,0,9\nf,3,100,30\n";
  folder.Write("first.csv", "name,x,w,y\n" + first);
  folder.Write("rest.csv", "name,x,w,y\n" + rest);
  folder.Write("t.csv", "name,x,w,y\n" + first + rest);
  folder.Write("new.csv", "x,y\n3,3\n");
  Fit({"--measure", std::string(kManhattan), "--weight", "w", "--id", "name", "--target-transform",
       "log"});
  ASSERT_THAT(Refit("rest.csv", "appended.kgp", {"--append"}), ExitsWith(0));
  ASSERT_THAT(Refit("t.csv", "all.kgp"), ExitsWith(0));
  EXPECT_NEAR(Predict("appended.kgp", "new.csv").at(0), Predict("all.kgp", "new.csv").at(0), 1e-6);
  EXPECT_THAT(Client({"explain", "appended.kgp", "new.csv"}).out,
              testing::HasSubstr("file 2 line 3: f, 100% similar, has y 30"));
  const nlohmann::json appended = Client({"explain", "appended.kgp", "new.csv", "--json"})
                                      .Lines("explanation")
                                      .at(0)["neighbours"][1];
  EXPECT_EQ(appended["id"], "f");
  EXPECT_NEAR(appended["share"], 0.965, 0.005);
  EXPECT_THAT(Refit("new.csv", "x.kgp", {"--append"}), ExitsWith(2, "lacks the column \"w\""));
}

TEST_F(RefitTest, GroupsAreKeptAndIntervalsHoldForNewOnes) {
  // Each group's rows are near twins, with an offset of their own that no feature shows.
  const auto visits = [](size_t groups, size_t each, uint32_t seed) {
    const Rows own = RandomRows(groups, 3, seed);
    std::string csv = "who,u,v,y\n";
    for (size_t row = 0; row < groups * each; ++row) {
      const size_t group = row % groups;
      const double drift = 1e-5 * static_cast<double>(row);
      csv += fmt::format("p{},{},{},{}\n", group, own.column(0)[group] + drift,
                         own.column(1)[group], own.column(2)[group] + drift);
    }
    return csv;
  };
  folder.Write("first.csv", visits(150, 3, 1));
  folder.Write("new.csv", visits(500, 1, 2));
  Fit({"--preset", "euclidean", "--width", "0.02", "--group", "1"});
  ASSERT_THAT(Refit("first.csv", "new.kgp"), ExitsWith(0));
  const Rows truth = RandomRows(500, 3, 2);
  for (const char* model : {"old.kgp", "new.kgp"}) {
    const std::vector<nlohmann::json> lines =
        Client({"predict", model, "new.csv", "--interval", "0.9", "--json"}).Lines("prediction");
    int covered = 0;
    for (size_t row = 0; row < lines.size(); ++row) {
      const double target = truth.column(2)[row];
      if (lines[row]["lower"].get<double>() < target && target < lines[row]["upper"].get<double>())
        ++covered;
    }
    EXPECT_NEAR(covered, 450, 35) << model;
  }
  ASSERT_THAT(Refit("new.csv", "more.kgp", {"--append"}), ExitsWith(0));
  const v1::Model more = ReadModel(folder.Path("more.kgp")).value();
  // The first 150 names are in both files.
  EXPECT_EQ(std::set(more.rows().groups().begin(), more.rows().groups().end()).size(), 500U);
  folder.Write("bare.csv", "u,v,y\n1,2,3\n");
  EXPECT_THAT(Refit("bare.csv", "x.kgp", {"--append"}), ExitsWith(2, "\"who\""));
}

TEST_F(RefitTest, WhatCannotBeDoneIsRefusedWithTheWayOut) {
  Fit({"--measure", std::string(kManhattan)});
  EXPECT_THAT(Refit("t.csv", "x.kgp", {"--retune"}), ExitsWith(2, "submit --initial"));
  EXPECT_THAT(Refit("t.csv", "old.kgp"), ExitsWith(2, "is an input"));
  folder.Write("few.csv", AsCsv(Slice(rows, {0, 2})));
  EXPECT_THAT(Refit("few.csv", "x.kgp"), ExitsWith(2, "too few rows"));
  Fit({"--measure", "(direct f0)"});
  EXPECT_THAT(Refit("t.csv", "x.kgp"), ExitsWith(2, "reads no training rows"));
  EXPECT_EQ(folder.Read("x.kgp"), "");
}

TEST_F(RefitTest, AppendedTimesTakeTheirPlaceAmongTheOldOnes) {
  folder.Write("first.csv", "day,x,y\n10,1,1\n20,2,2\n30,3,3\n40,4,4\n50,5,5\n");
  folder.Write("rest.csv", "day,x,y\n5,1,2\n30,2,3\n");
  Fit({"--preset", "euclidean", "--time", "day"});
  ASSERT_THAT(Refit("rest.csv", "more.kgp", {"--append"}), ExitsWith(0));
  EXPECT_THAT(ReadModel(folder.Path("more.kgp"))->rows().groups(),
              testing::ElementsAre(1, 2, 3, 5, 6, 0, 3));
}

}  // namespace
}  // namespace kgp
