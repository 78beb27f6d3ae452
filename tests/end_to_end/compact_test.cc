#include "common/model/model_file.h"
#include "tests/end_to_end/sales_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;
using testing::Not;

class CompactTest : public SalesFixture {};

TEST_F(CompactTest, ACompactModelDoesAllThatNeedsNoTrainingRow) {
  folder.Write("sales.csv", Sales(400, 1) + "sale-last,70,3,true,Lady Smith's lodge,5,$24000\n");
  ASSERT_THAT(Client(fit), ExitsWith(0));
  const nlohmann::json made =
      Client({"compact", "m.kgp", "new.csv", "--out", "c.kgp", "--json"}).Lines("compact").at(0);
  EXPECT_EQ(made["prototypes"], 133);
  EXPECT_LT(made["test"]["compact_error"], 1.2 * made["test"]["full_error"].get<double>());
  EXPECT_LT(made["trial"]["compact_error"], 1.2 * made["trial"]["full_error"].get<double>());
  for (const char* secret : {"sale-", "Lady Smith"}) {
    EXPECT_THAT(folder.Read("m.kgp"), HasSubstr(secret));
    EXPECT_THAT(folder.Read("c.kgp"), Not(HasSubstr(secret)));
  }

  const nlohmann::json score = Client({"score", "c.kgp", "new.csv", "--json"}).Lines("score").at(0);
  EXPECT_EQ(score["nmse"], made["test"]["compact_error"]);
  EXPECT_NEAR(score["coverage"], 0.9, 0.07);
  EXPECT_TRUE(score["baseline"].is_null());
  const nlohmann::json info = Client({"info", "c.kgp", "--json"}).Lines("info").at(0);
  EXPECT_EQ(info["rows"], 0);
  EXPECT_EQ(info["training_rows"], 401);
  EXPECT_THAT(Client({"explain", "c.kgp"}).out, testing::ContainsRegex("age +[0-9]+%  falls from"));
  EXPECT_THAT(Client({"explain", "c.kgp", "new.csv"}).out,
              testing::AllOf(HasSubstr("A typical row"), Not(HasSubstr("Comparable"))));
  EXPECT_THAT(Client({"report", "c.kgp", "--out", "-"}).out, HasSubstr("133 prototypes"));
  EXPECT_THAT(Client({"report", "c.kgp", "new.csv", "--out", "-"}).out, HasSubstr("<td>n/a</td>"));
  EXPECT_THAT(Client({"refit", "c.kgp", "new.csv", "--out", "n.kgp"}),
              ExitsWith(2, "Refit the full model"));
  EXPECT_THAT(Client({"compact", "c.kgp", "--out", "n.kgp"}), ExitsWith(2, "compact already"));
  EXPECT_THAT(Client({"compact", "m.kgp", "--out", "m.kgp", "--force"}),
              ExitsWith(2, "is an input"));
  EXPECT_THAT(Client({"compact", "m.kgp", "--out", "n.kgp", "--prototypes", "9"}).out,
              testing::AllOf(HasSubstr("9 prototypes stand in for 401 training rows"),
                             HasSubstr("the NMSE goes from"), HasSubstr("formal")));
}

TEST_F(CompactTest, ARareLabelThatHasAFeatureOfItsOwnIsHiddenToo) {
  folder.Write("sales.csv", Sales(400, 1) + "sale-last,70,3,true,Lady Smith's lodge,5,$24000\n");
  ASSERT_THAT(
      Client({"submit", "sales.csv", "--id", "ref", "--preset", "euclidean", "--out", "m.kgp"}),
      ExitsWith(0));
  ASSERT_THAT(Client({"compact", "m.kgp", "--out", "c.kgp"}), ExitsWith(0));
  EXPECT_THAT(folder.Read("m.kgp"), HasSubstr("Lady Smith"));
  EXPECT_THAT(folder.Read("c.kgp"), Not(HasSubstr("Lady Smith")));
  EXPECT_THAT(Client({"explain", "m.kgp"}).out, Not(HasSubstr("Lady Smith")));
}

TEST_F(CompactTest, AClassifierKeepsItsProbabilities) {
  folder.Write("classes.csv", AsCsv(InClasses(WithNoise(RandomRows(450, 3, 1), 1, 0.3, 2), 3)));
  folder.Write("more.csv", AsCsv(InClasses(WithNoise(RandomRows(900, 3, 3), 1, 0.3, 4), 3)));
  ASSERT_THAT(Client({"submit", "classes.csv", "--task", "classification", "--effort", "quick",
                      "--out", "m.kgp"}),
              ExitsWith(0));
  const nlohmann::json test = Client({"compact", "m.kgp", "more.csv", "--out", "c.kgp", "--json"})
                                  .Lines("compact")
                                  .at(0)["test"];
  EXPECT_LT(test["compact_error"], 1.03 * test["full_error"].get<double>());
  EXPECT_THAT(Client({"report", "c.kgp", "--out", "-"}).out, Not(HasSubstr("Confusion")));
  EXPECT_THAT(Client({"report", "c.kgp", "more.csv", "--out", "-"}).out, HasSubstr("Confusion"));
}

TEST_F(CompactTest, AFormulaIsSavedWithoutItsRows) {
  ASSERT_THAT(Client({"submit", "sales.csv", "--id", "ref", "--preset", "stdgp", "--population",
                      "30", "--generations", "2", "--out", "m.kgp"}),
              ExitsWith(0));
  const v1::Model model = ReadModel(folder.Path("m.kgp")).value();
  EXPECT_FALSE(model.has_rows() || model.has_origins() || model.has_exam());
  EXPECT_THAT(Client({"predict", "m.kgp", "new.csv", "--interval", "0.9", "--reasons", "1"}),
              ExitsWith(0));
  const Words walks = {"--walks", "2", "--steps", "2"};
  EXPECT_THAT(Client(Words{"landscape", "m.kgp"} + walks), ExitsWith(2, "holds no training rows"));
  EXPECT_THAT(Client(Words{"landscape", "m.kgp", "sales.csv"} + walks), ExitsWith(0));
}

TEST_F(CompactTest, AStoredModelOfFormat7AnswersAsItDid) {
  folder.Write("new.csv", "day,size,years\n2024-02-01,2,1.5\n2024-09-01,4,0.5\n");
  const std::string model = KGP_SOURCE_DIR "/tests/samples/model-v7.kgp";
  std::vector<double> answers;
  for (const nlohmann::json& line :
       Client({"predict", model, "new.csv", "--interval", "0.8", "--json"}).Lines("prediction"))
    answers.insert(answers.end(), {line["prediction"].get<double>(), line["lower"].get<double>(),
                                   line["upper"].get<double>()});
  EXPECT_THAT(answers,
              testing::Pointwise(testing::DoubleNear(1e-6), {9.28647608, 5.28967574, 13.96855644,
                                                             3.25329266, 1.48046237, 5.56406695}));
}

}  // namespace
}  // namespace kgp
