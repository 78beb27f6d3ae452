#include <cmath>

#include "tests/end_to_end/client_fixture.h"
#include "tests/support/oracle.h"

namespace kgp {
namespace {

using PredictionsTest = ClientFixture;
using testing::DoubleNear;
using testing::Pointwise;

double Deviation(std::span<const float> values) {
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += value;
    squares += value * value;
  }
  const auto count = static_cast<double>(values.size());
  return std::sqrt((squares / count) - (sum * sum / count / count));
}

// Under the measure that folds `step` over the gaps |a - b| of standardised rows.
std::vector<double> FoldedPredictions(const Rows& training, const Rows& queries, double start,
                                      double (*step)(double acc, double gap)) {
  std::vector<double> predictions;
  for (size_t query = 0; query < queries.count(); ++query) {
    std::vector<double> t(training.count(), start);
    for (size_t feature = 0; feature < training.features(); ++feature) {
      const std::span<const float> column = training.column(feature);
      const double deviation = Deviation(column);
      for (size_t row = 0; row < t.size(); ++row) {
        t[row] = step(t[row],
                      std::abs(double{column[row]} - queries.column(feature)[query]) / deviation);
      }
    }
    predictions.push_back(OracleAverage(t, training.targets()));
  }
  return predictions;
}

// Under the measure offset + the Manhattan distance.
std::vector<double> ExpectedPredictions(const Rows& training, const Rows& queries, double offset) {
  return FoldedPredictions(training, queries, offset,
                           [](double acc, double gap) { return acc + gap; });
}

TEST_F(PredictionsTest, TheMeasuresOfThePapersTable5Predict) {
  const Rows queries = RandomRows(30, 3, 2);
  folder.Write("new.csv", AsCsv(queries));
  const auto expect = [&](const std::string& body, double (*step)(double, double)) {
    ASSERT_THAT(Client(submit + Words{"--force", "--measure", "(reduce (zip x0 x) " + body + ")"}),
                ExitsWith(0));
    EXPECT_THAT(Predict("t-y.kgp", "new.csv"),
                Pointwise(DoubleNear(1e-4), FoldedPredictions(rows, queries, 0, step)));
  };
  // Concrete.
  expect("(add (sqrdiff (sub -0.962 (absdiff b a)) (exp (absdiff a b))) (mul acc 0.524))",
         [](double acc, double gap) {
           return std::pow(-0.962 - gap - std::exp(gap), 2) + (acc * 0.524);
         });
  // Parkinsons.
  expect("(sub (sub (add (log acc) acc) (absdiff a b)) (absdiff a b))", [](double acc, double gap) {
    return (acc == 0 ? 0 : std::log(std::abs(acc))) + acc - (2 * gap);
  });
}

TEST_F(PredictionsTest, AMeasureGivesTheNadarayaWatsonAverage) {
  const Rows queries = RandomRows(30, 3, 2);
  folder.Write("new.csv", AsCsv(queries));
  ASSERT_THAT(Client(submit + Words{"--measure", std::string(kManhattan)}), ExitsWith(0));
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"),
              Pointwise(DoubleNear(1e-6), ExpectedPredictions(rows, queries, 0)));
}

TEST_F(PredictionsTest, SoItDoesWhereEveryWeightWouldUnderflow) {
  const Rows queries = RandomRows(30, 3, 2);
  folder.Write("new.csv", AsCsv(queries));
  ASSERT_THAT(Client(submit + Words{"--measure", fmt::format("(add 800 {})", kManhattan)}),
              ExitsWith(0));
  // Floats near 800 lie 6e-5 apart.
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"),
              Pointwise(DoubleNear(3e-5), ExpectedPredictions(rows, queries, 800)));
}

// Shards serve the server's side alone, which predicts each training row from the others.
TEST_F(PredictionsTest, OneShardAndSevenAgree) {
  for (const int offset : {0, 800}) {
    const Words fit =
        submit + Words{"--force", "--measure", fmt::format("(add {} {})", offset, kManhattan)};
    const Ending one = Client(fit);
    const Ending seven = Client(fit + Words{"--shard-rows", "20"});
    EXPECT_EQ(one.Lines("started").at(0)["shards"], 1);
    EXPECT_EQ(seven.Lines("started").at(0)["shards"], 7);
    EXPECT_NEAR(one.Result()["training"]["nmse"], seven.Result()["training"]["nmse"], 1e-6);
    EXPECT_LT(seven.Result()["training"]["nmse"], 0.5);
  }
}

TEST_F(PredictionsTest, RidgeWithALinearKernelFindsALinearLawAndExtendsIt) {
  Rows linear = rows;
  for (size_t row = 0; row < linear.count(); ++row) {
    linear.targets()[row] = 7 + (3.0 * linear.column(0)[row]) - linear.column(2)[row];
  }
  folder.Write("t.csv", AsCsv(linear));
  const Ending fit = Client(submit + Words{"--measure", "(ridge 1e-6 (each (dot value)))"});
  EXPECT_LT(fit.Result()["training"]["nmse"], 1e-10);
  EXPECT_GT(fit.Result()["baseline"]["training"]["nmse"], 1e-3);
  folder.Write("new.csv", "f1,f2,f3\n0,0,0\n5,1,2\n");
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"), Pointwise(DoubleNear(1e-4), {7, 20}));
  folder.Write("far.csv", "f1,f2,f3\n1e300,0,0\n");
  EXPECT_TRUE(std::isfinite(Predict("t-y.kgp", "far.csv").at(0)));

  EXPECT_THAT(Client(submit + Words{"--force", "--measure", "(ridge 0 (gain 0 same))"}),
              ExitsWith(1, "Raise NOISE"));
}

TEST_F(PredictionsTest, ThePrintedMeasureIsWhatRuns) {
  const Ending search = Client(submit + Words{"--generations", "8", "--out", "found.kgp"});
  ASSERT_THAT(Client(submit + Words{"--measure", search.Result()["measure"]}), ExitsWith(0));
  EXPECT_EQ(Predict("t-y.kgp", "t.csv"), Predict("found.kgp", "t.csv"));
}

TEST_F(PredictionsTest, TestRowsAreScoredAndUsedForNothingElse) {
  folder.Write("test.csv", AsCsv(RandomRows(30, 3, 2)));
  const Words search = submit + Words{"--generations", "8"};
  const nlohmann::json result =
      Client(search + Words{"--test", "test.csv", "--out", "tested.kgp"}).Result();
  ASSERT_THAT(Client(search), ExitsWith(0));
  EXPECT_EQ(folder.Read("tested.kgp"), folder.Read("t-y.kgp"));

  const nlohmann::json score =
      Client({"score", "t-y.kgp", "test.csv", "--json"}).Lines("score").at(0);
  for (const char* key : {"rows", "nmse", "rmse", "mae", "r2", "bias"}) {
    EXPECT_EQ(score.at(key), result["test"].at(key));
    EXPECT_EQ(score["baseline"].at(key), result["baseline"]["test"].at(key));
  }
  EXPECT_LT(score["nmse"], 1);
  EXPECT_LT(score["baseline"]["nmse"], 0.2);
}

TEST_F(PredictionsTest, ColumnsAreFoundByNameAndAFarRowIsFlagged) {
  ASSERT_THAT(Client(submit + Words{"--measure", std::string(kManhattan)}), ExitsWith(0));
  folder.Write("plain.csv", "f1,f2,f3\n1,0,-1\n1e300,0,0\n");
  folder.Write("mixed.csv", "F3,note,f1,f2\n-1,text,1,0\n0,,1e300,0\n");
  const std::string predictions = Client({"predict", "t-y.kgp", "mixed.csv"}).out;
  EXPECT_EQ(predictions, Client({"predict", "t-y.kgp", "plain.csv"}).out);
  EXPECT_THAT(predictions, testing::MatchesRegex("prediction\n[-0-9.]+\n\"\"\n"));
  EXPECT_THAT(Client({"predict", "t-y.kgp", "plain.csv"}),
              ExitsWith(0, "line 3: the measure is never finite"));
  folder.Write("odd.csv", "f1,f2,f3\n3,0,0\n,,\n0,999999999,0\n0,0,-7\n");
  EXPECT_THAT(Client({"predict", "t-y.kgp", "odd.csv"}),
              testing::AllOf(ExitsWith(0, "2 rows, the first on line 4: far outside"),
                             ExitsWith(0, "line 3 is an empty row")));
}

TEST_F(PredictionsTest, AConstantFeatureChangesNothing) {
  std::string csv;
  std::istringstream lines(AsCsv(rows));
  for (std::string line; std::getline(lines, line);)
    csv += (csv.empty() ? "k," : "7,") + line + '\n';
  const Words search = submit + Words{"--generations", "3"};
  ASSERT_THAT(Client(search + Words{"--out", "plain.kgp"}), ExitsWith(0));
  folder.Write("t.csv", csv);
  EXPECT_EQ(Client(search).Lines("data").at(0)["constant_features"], nlohmann::json({"k"}));
  EXPECT_EQ(Predict("t-y.kgp", "t.csv"), Predict("plain.kgp", "t.csv"));
}

TEST_F(PredictionsTest, AConstantTargetGivesThatConstantAndAWarning) {
  folder.Write("t.csv", "a,y\n1,0.1\n2,0.1\n3,0.1\n4,0.1\n5,0.1\n6,0.1\n");
  EXPECT_THAT(Client(submit),
              ExitsWith(0, "warning: the target \"y\" is 0.1 in every training row"));
  EXPECT_EQ(Predict("t-y.kgp", "t.csv"), std::vector<double>(6, 0.1));
}

TEST_F(PredictionsTest, TheStoredModelOfFormat1StillPredicts) {
  const std::string samples = KGP_SOURCE_DIR "/tests/samples/";
  EXPECT_THAT(
      Predict(samples + "model-v1.kgp", KGP_SOURCE_DIR "/examples/new-rides.csv"),
      Pointwise(DoubleNear(1e-3), std::vector{59.1750, 40.5407, 58.7447, 38.2931, 44.3602}));
}

// It has every form of a kernel, two cells, a category, missing values and a log target.
TEST_F(PredictionsTest, TheStoredBlendOfFormat1StillPredicts) {
  folder.Write("new.csv", "area,age,town\n50,10,a\n150,,c\n100,30,unseen\n");
  EXPECT_THAT(Predict(KGP_SOURCE_DIR "/tests/samples/model-v1-blend.kgp", "new.csv"),
              Pointwise(DoubleNear(1e-3), std::vector{89.3843, 334.9733, 180.5155}));
}

// Its training file had decimal commas, and the day first.
TEST_F(PredictionsTest, TheStoredModelOfFormat4KeepsItsNotation) {
  for (const char* csv : {"day;litres\n02/10/2024;1,500\n", "day,litres\n2024-10-02,1.5\n"}) {
    folder.Write("new.csv", csv);
    EXPECT_THAT(Predict(KGP_SOURCE_DIR "/tests/samples/model-v4.kgp", "new.csv"),
                Pointwise(DoubleNear(1e-3), std::vector{23.2627}));
  }
}

TEST_F(PredictionsTest, ARowWithNoFiniteAnswerGetsNoneFromAnyCommand) {
  ASSERT_THAT(
      Client({"submit", "t.csv", "--preset", "euclidean", "--kernel", "tricube", "--width", "1"}),
      ExitsWith(0));
  folder.Write("near.csv", "f1,f2,f3,y\n0,0,0,1\n1,0,0,2\n");
  folder.Write("new.csv", folder.Read("near.csv") + "9,9,9,3\n");
  const auto lines = [this](const Words& command, const std::string& type) {
    return Client(command + Words{"--json"}).Lines(type);
  };
  EXPECT_EQ(
      lines({"predict", "t-y.kgp", "new.csv", "--interval", "0.9"}, "prediction").at(2).dump(),
      R"({"lower":null,"prediction":null,"type":"prediction","unusual":null,"upper":null})");
  EXPECT_TRUE(
      lines({"explain", "t-y.kgp", "new.csv"}, "explanation").at(2)["prediction"].is_null());
  const nlohmann::json score = lines({"score", "t-y.kgp", "new.csv"}, "score").at(0);
  EXPECT_EQ(score["rows"], 2);
  EXPECT_EQ(score["unanswered_rows"], 1);
  EXPECT_EQ(score["rmse"], lines({"score", "t-y.kgp", "near.csv"}, "score").at(0)["rmse"]);
  EXPECT_THAT(Client({"report", "t-y.kgp", "new.csv", "--out", "-"}).out,
              testing::AllOf(testing::HasSubstr("1 more got no prediction"),
                             testing::Not(testing::ContainsRegex("\\bnan\\b"))));
  Client({"export", "t-y.kgp", "--out", "m.py"});
  EXPECT_THAT(Process(folder, {KGP_TEST_PYTHON, "m.py", "new.csv"}).Wait().out,
              testing::EndsWith("\n\"\"\n"));
  folder.Write("far.csv", "f1,f2,f3,y\n9,9,9,3\n");
  EXPECT_THAT(Client({"score", "t-y.kgp", "far.csv"}), ExitsWith(1, "none has a prediction"));
}

TEST_F(PredictionsTest, AProgramThatFailsInCrossValidationGetsNoError) {
  EXPECT_THAT(Client(submit + Words{"--measure", "(local-linear 0.1 (exp 1000))"}),
              ExitsWith(1, "no finite prediction"));
}

TEST_F(PredictionsTest, ScoresSayHowManyRowsDuplicateTrainingRows) {
  const std::string fresh = AsCsv(RandomRows(7, 3, 2));
  folder.Write("test.csv", AsCsv(Slice(rows, {0, 3})) + fresh.substr(fresh.find('\n') + 1));
  const Ending fit =
      Client(submit + Words{"--measure", std::string(kManhattan), "--test", "test.csv"});
  EXPECT_EQ(fit.Result()["test"]["duplicate_rows"], 3);
  EXPECT_THAT(Client({"score", "t-y.kgp", "test.csv"}).out,
              testing::HasSubstr("3 of the 10 scored rows"));
}

TEST_F(PredictionsTest, AStoredPartitionedModelPredictsAsItDid) {
  EXPECT_THAT(Predict(KGP_SOURCE_DIR "/tests/samples/model-v1-partitioned.kgp",
                      KGP_SOURCE_DIR "/examples/new-rides.csv"),
              testing::Pointwise(testing::DoubleNear(1e-5),
                                 {64.4013967, 31.3862162, 63.8699130, 18.8520116, 34.2695591}));
}

}  // namespace
}  // namespace kgp
