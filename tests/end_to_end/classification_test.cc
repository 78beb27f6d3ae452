#include <cmath>

#include "tests/end_to_end/class_fixture.h"

namespace kgp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using ClassificationTest = ClassFixture;

TEST_F(ClassificationTest, ATextTargetEndsInAClassifierWhateverTheWorkers) {
  const nlohmann::json result =
      Fit(brief_search + Words{"--threads", "1", "--test", "new.csv"}).Result();

  EXPECT_EQ(result["classes"], nlohmann::json({"low", "mid", "top"}));
  EXPECT_EQ(result["held_out"]["rows"], 36);
  EXPECT_GT(result["test"]["accuracy"], 0.85);
  EXPECT_LT(result["test"]["log_loss"], 0.4);
  EXPECT_EQ(ScoreOn("new.csv")["accuracy"], result["test"]["accuracy"]);

  const std::string alone = folder.Read("m.kgp");
  TestCluster cluster;
  cluster.AddWorker(2);
  cluster.AddWorker();
  EXPECT_THAT(Fit(brief_search + cluster.Flag()), ExitsWith(0));
  EXPECT_TRUE(folder.Read("m.kgp") == alone);

  // Written out, it is calibrated on other folds.
  EXPECT_NEAR(
      Fit({"--measure", result["measure"], "--test", "new.csv"}).Result()["test"]["accuracy"],
      result["test"]["accuracy"], 0.02);
}

TEST_F(ClassificationTest, ANamedPredictorHasNoRival) {
  for (const std::string predictor : {"svm", "gp-classifier"}) {
    const nlohmann::json result =
        Fit(brief_search + Words{"--predictor", predictor, "--single", "--test", "new.csv"})
            .Result();
    EXPECT_THAT(result["measure"].get<std::string>(), testing::StartsWith("(" + predictor + " "));
    EXPECT_GT(result["test"]["accuracy"], 0.85);
  }
}

TEST_F(ClassificationTest, AnEnsembleAveragesItsMembersInEveryCommand) {
  const auto first_probability = [this](const std::string& program) {
    EXPECT_THAT(Fit({"--measure", program}), ExitsWith(0));
    return Client({"predict", "m.kgp", "new.csv", "--probabilities", "--json"})
        .Lines("prediction")
        .at(0)["probabilities"]["mid"]
        .get<double>();
  };
  const std::string svm = "(svm 3 (each (dot value)))";
  const std::string process = "(gp-classifier 3 (decay (sum (gap rank))))";
  const double expected = (0.25 * first_probability(svm)) + (0.75 * first_probability(process));
  EXPECT_NEAR(first_probability(fmt::format("(blend 0.25 {} {})", svm, process)), expected, 1e-12);

  ASSERT_THAT(Client({"export", "m.kgp", "--out", "m.py"}), ExitsWith(0));
  EXPECT_NEAR(
      std::stod(
          CellsOf(
              Process(folder, {KGP_TEST_PYTHON, "m.py", "new.csv", "--probabilities"}).Wait().out)
              .at(1)
              .at(2)),
      expected, 1e-6);
  EXPECT_THAT(Client({"explain", "m.kgp", "new.csv", "--formula"}).out,
              HasSubstr("weighted mean of 2 classifiers"));
  EXPECT_THAT(Client({"report", "m.kgp", "--out", "-"}), ExitsWith(0));
  EXPECT_THAT(Client({"refit", "m.kgp", "new.csv", "--retune", "--out", "r.kgp"}), ExitsWith(0));
  EXPECT_GT(ScoreOn("t.csv", "r.kgp")["accuracy"], 0.85);
}

TEST_F(ClassificationTest, ItSolvesWhatLibsvmSolves) {
  const Rows pair = InClasses(WithNoise(RandomRows(150, 3, 3), 1, 0.5, 3), 2);
  std::string sparse;
  for (size_t row = 0; row < pair.count(); ++row) {
    sparse += fmt::format("{} 1:{} 2:{} 4:{}\n", (2 * pair.targets()[row]) - 1, pair.column(0)[row],
                          pair.column(1)[row], pair.column(2)[row]);
  }
  folder.Write("pair", sparse);
  for (const auto& [own, theirs] :
       {std::pair<Words, Words>{{"linear"}, {"-t", "0"}},
        {{"polynomial", "--degree", "3"}, {"-t", "1", "-d", "3", "-g", "1", "-r", "1"}},
        {{"rbf", "--sigma", "2"}, {"-t", "2", "-g", "0.125"}}}) {
    const Ending peer = Process(folder, Words{"svm-train", "-c", "0.5", "-e", "1e-6"} + theirs +
                                            Words{"pair", "peer"})
                            .Wait();
    const double objective = std::stod(peer.out.substr(peer.out.find("obj = ") + 6));
    const Words flags = {"--no-standardise", "--cost", "0.5", "--tolerance", "1e-6", "--kernel"};
    EXPECT_NEAR(Fit(flags + own, "pair").Result()["dual_objective"].get<double>() / objective, 1,
                1e-5)
        << own[0];
    EXPECT_THAT(Process(folder, {"svm-predict", "pair", "peer", "labels"}).Wait(), ExitsWith(0));
    EXPECT_EQ(Client({"predict", "m.kgp", "pair"}).out, "prediction\n" + folder.Read("labels"))
        << own[0];
  }
}

TEST_F(ClassificationTest, CrossValidationPicksWhatIsNotGivenForSvmAndRidge) {
  folder.Write("numbers.csv", AsCsv(rows));
  const nlohmann::json classes = Fit({"--preset", "svm", "--test", "new.csv"}).Result();
  EXPECT_GT(classes["test"]["accuracy"], 0.8);
  EXPECT_EQ(classes["validation"]["rows"], 180);
  EXPECT_THAT(
      Fit({"--kernel", "polynomial", "--cost", "0.125"}).Result()["measure"].get<std::string>(),
      testing::StartsWith("(svm 0.125 (power "));

  std::map<std::string, double> errors;
  for (const char* kernel : {"linear", "polynomial", "rbf"})
    errors[kernel] = Fit({"--predictor", "ridge", "--kernel", kernel}, "numbers.csv")
                         .Result()["training"]["nmse"];
  EXPECT_LT(errors["polynomial"], errors["linear"] / 2);
  EXPECT_LT(errors["rbf"], 0.01);
}

TEST_F(ClassificationTest, ThePredictionIsTheLikeliestClass) {
  Fit(fixed_rbf);
  const std::vector<Words> lines =
      CellsOf(Client({"predict", "m.kgp", "new.csv", "--probabilities", "--keep", "y"}).out);
  ASSERT_EQ(lines.size(), 301U);
  EXPECT_THAT(lines[0], ElementsAre("prediction", "p_low", "p_mid", "p_top", "y"));
  double log_loss = 0;
  for (const Words& line : std::span(lines).subspan(1)) {
    const std::map<std::string, double> chances = {
        {"low", std::stod(line[1])}, {"mid", std::stod(line[2])}, {"top", std::stod(line[3])}};
    EXPECT_NEAR(chances.at("low") + chances.at("mid") + chances.at("top"), 1, 1e-12);
    EXPECT_EQ(chances.at(line[0]),
              std::max({chances.at("low"), chances.at("mid"), chances.at("top")}));
    log_loss -= std::log(chances.at(line[4])) / 300;
  }
  EXPECT_NEAR(ScoreOn("new.csv")["log_loss"], log_loss, 1e-9);
  EXPECT_THAT(Client({"predict", "m.kgp", "new.csv", "--interval", "0.9"}),
              ExitsWith(2, "Use --probabilities"));
}

TEST_F(ClassificationTest, AnExplanationsPullsSumToAScoreForThePrediction) {
  folder.Write("t.csv", Labelled(ClassRows(120, 2, 1)));
  Fit(fixed_rbf);
  const Ending ending = Client({"explain", "m.kgp", "new.csv", "--json", "--neighbours", "2"});
  EXPECT_EQ(ending.Lines("importance").back()["column"], "f2");
  ASSERT_EQ(ending.Lines("explanation").size(), 300U);
  for (const nlohmann::json& row : ending.Lines("explanation")) {
    double score = row["bias"].get<double>() + row["others_pull"].get<double>();
    for (const nlohmann::json& neighbour : row["neighbours"]) {
      score += neighbour["pull"].get<double>();
      // Only a support vector pulls.
      if (neighbour["pull"] == 0) continue;
      EXPECT_EQ(neighbour["pull"] > 0, neighbour["target"] == row["prediction"]);
    }
    EXPECT_GT(score, 0);
  }
  EXPECT_THAT(Client({"explain", "m.kgp", "--formula"}).out,
              HasSubstr(R"(y = "mid" if score < 0, and otherwise "low")"));
}

TEST_F(ClassificationTest, AnUnseenLabelIsWrongInAScoreAndANewClassInARefit) {
  Fit(fixed_rbf);
  folder.Write("other.csv", Labelled(ClassRows(90, 3, 4), {"low", "mid", "apex"}));
  EXPECT_THAT(Client({"score", "m.kgp", "other.csv"}),
              ExitsWith(0, "the model has no class \"apex\""));
  EXPECT_LE(ScoreOn("other.csv")["accuracy"], 2.0 / 3);
  EXPECT_LT(ScoreOn("other.csv")["log_loss"], 1);

  const Words refit = {"refit", "m.kgp", "other.csv", "--out", "r.kgp", "--force", "--json"};
  EXPECT_EQ(Client(refit + Words{"--append"}).Result()["classes"],
            nlohmann::json({"apex", "low", "mid", "top"}));
  EXPECT_GT(ScoreOn("t.csv", "r.kgp")["accuracy"], 0.8);
  Fit(brief_search + Words{"--class-weight", "top=2"});
  EXPECT_EQ(Client(refit + Words{"--retune"}).Result()["classes"],
            nlohmann::json({"apex", "low", "mid"}));
  EXPECT_GT(ScoreOn("other.csv", "r.kgp")["accuracy"], 0.9);
}

TEST_F(ClassificationTest, ARareClassIsFoundIfItStandsApartOrIsWeighted) {
  const auto write = [this](const char* name, uint32_t seed, double noise) {
    Rows source = RandomRows(1000, 3, seed);
    std::ranges::copy(source.column(0), source.targets().begin());
    source = InClasses(WithNoise(source, 1, noise, seed), 100);
    for (size_t row = 0; row < source.count(); ++row) {
      source.targets()[row] = source.targets()[row] == 99 ? 1 : 0;
      if (noise == 0) source.column(0)[row] += static_cast<float>(source.targets()[row]);
    }
    folder.Write(name, Labelled(source));
  };
  write("t.csv", 1, 0);
  write("new.csv", 2, 0);
  Fit(brief_search + Words{"--set", "tuning.rows=150"});
  EXPECT_GT(ScoreOn("new.csv")["balanced_accuracy"], 0.94);

  write("t.csv", 1, 1);
  write("new.csv", 2, 1);
  const Words linear = {"--kernel", "linear", "--cost", "1"};
  EXPECT_THAT(Fit(linear), ExitsWith(0, "--class-weight balanced"));
  // The shares alone give 0.056.
  EXPECT_LT(ScoreOn("new.csv")["log_loss"], 0.06);
  Fit(linear + Words{"--class-weight", "balanced"});
  EXPECT_GT(ScoreOn("new.csv")["balanced_accuracy"], 0.75);
}

TEST_F(ClassificationTest, AClassThatIsSeldomTheLikelierStillGetsItsOdds) {
  double ideal = 0;
  for (const auto& [name, count] : {std::pair{"t.csv", 1000U}, {"new.csv", 4000U}}) {
    Rows source = RandomRows(count, 3, count);
    Random random = TestRandom(count + 1);
    ideal = 0;
    for (size_t row = 0; row < count; ++row) {
      const double chance = 1 / (1 + std::exp(2.5 - (1.3 * source.column(0)[row])));
      source.targets()[row] = random.Chance(chance) ? 1 : 0;
      ideal -= std::log(source.targets()[row] == 1 ? chance : 1 - chance) / count;
    }
    folder.Write(name, Labelled(source));
  }
  const nlohmann::json result =
      Fit(brief_search + Words{"--set", "tuning.rows=200", "--single", "--test", "new.csv"})
          .Result();
  // The class priors are 0.08 worse.
  EXPECT_LT(result["test"]["log_loss"], ideal + 0.02) << result["measure"];
  for (const nlohmann::json& row :
       Client({"explain", "m.kgp", "t.csv", "--json", "--neighbours", "1"}).Lines("explanation"))
    ASSERT_GT(row["bias"].get<double>() + row["others_pull"].get<double>() +
                  row["neighbours"][0]["pull"].get<double>(),
              -1e-5);
}

TEST_F(ClassificationTest, CopiesOfARowFlatterNeitherTheModelNorItsLead) {
  std::string csv = folder.Read("t.csv");
  for (int copy = 0; copy < 400; ++copy) csv += "-2,0,-2,low\n";
  folder.Write("t.csv", csv);
  const Ending ending = Fit({"--cost", "10", "--sigma", "1.5"});
  EXPECT_THAT(ending, ExitsWith(0, "399 of the 580 rows repeat"));
  EXPECT_EQ(ending.Result()["training"]["rows"], 181);
  EXPECT_NEAR(ending.Result()["shares"]["log_loss"], std::log(3), 1e-3);
}

TEST_F(ClassificationTest, ALoneRowAndContradictoryRowsGiveSoundModels) {
  folder.Write("lone.csv", folder.Read("t.csv") + "1,1,1,odd\n");
  std::string twins = "f1,f2,f3,y\n";
  for (int row = 0; row < 80; ++row)
    twins += fmt::format("{},0,0,{}\n", row / 4, row % 4 == 0 ? "low" : "top");
  folder.Write("twins.csv", twins);
  for (const Words& flags : {brief_search, Words{"--preset", "svm"}}) {
    EXPECT_THAT(Fit(flags, "lone.csv"), ExitsWith(0, "have the class \"odd\""));
    EXPECT_GT(ScoreOn("new.csv")["accuracy"], 0.8);
    EXPECT_THAT(Fit(flags, "twins.csv"), ExitsWith(0, "lead over the class priors"));
    EXPECT_NEAR(ScoreOn("twins.csv")["log_loss"], 0.5623, 0.03);
  }
}

TEST_F(ClassificationTest, RowWeightsGroupsAndTheRowLimitHold) {
  // Each row has a light twin of another class.
  std::string csv = "w,g,f1,y\n";
  for (int row = 0; row < 150; ++row)
    csv += fmt::format("9,{0},{1},{2}\n1,{0},{1},{3}\n", row % 10, row, row < 75 ? "a" : "b",
                       row < 75 ? "b" : "a");
  folder.Write("t.csv", csv);
  for (const char* role : {"--group", "--time"})
    EXPECT_NEAR(Fit(fixed_rbf + Words{"--weight", "w", role, "g"}).Result()["training"]["accuracy"],
                0.9, 0.03);
  const Ending sampled = Fit(fixed_rbf + Words{"--set", "exact_rows=100"});
  EXPECT_THAT(sampled, ExitsWith(0, "a sample of 100 of the 300 rows"));
}

TEST_F(ClassificationTest, AStoredModelOfFormat3KeepsItsProbabilities) {
  folder.Write("new.csv", "size,kind\n4.4,v\n6.4,u\n");
  const std::string model = KGP_SOURCE_DIR "/tests/samples/model-v3.kgp";
  const auto lines =
      Client({"predict", model, "new.csv", "--probabilities", "--json"}).Lines("prediction");
  EXPECT_NEAR(lines.at(0)["probabilities"]["low"], 0.0465617352, 1e-8);
  EXPECT_NEAR(lines.at(1)["probabilities"]["top"], 0.1573860362, 1e-8);
  EXPECT_THAT(Client({"report", model, "--out", "-"}), ExitsWith(0));
}

TEST_F(ClassificationTest, ACombinationThatMakesNoSenseIsRefused) {
  for (const auto& [flags, words] : std::vector<std::pair<Words, const char*>>{
           {{"--preset", "kernelgp1"},
            "the target \"y\" is text: the preset kernelgp1 predicts numbers"},
           {{"--predictor", "ridge"}, "For classes, use svm"},
           {{"--task", "regression"}, "--task classification"},
           {{"--task", "ranking"}, "regression, classification"},
           {{"--target-transform", "log"}, "classes have no use"},
           {{"--kernel", "linear", "--sigma", "1"}, "no use for svm.sigma"},
           {{"--preset", "svm", "--sigma", "1", "--gamma", "1"}, "two forms"},
           {{"--preset", "svm", "--kernel", "cosine"}, "linear, polynomial, rbf"},
           {{"--preset", "svm", "--cost", "0"}, "not above 0"},
           {{"--preset", "svm", "--target", "f1"}, "--task regression"},
           {{"--measure", "(svm 1 (power 1.5 same))"}, "whole number"},
           {{"--measure", "(svm 0 same)"}, "above zero"},
           {{"--measure", "(blend 0.5 (svm 1 same) (ridge 2 same))"}, "cannot mix"}}) {
    EXPECT_THAT(Fit(flags), ExitsWith(2, words)) << words;
  }
  EXPECT_THAT(Client({"experiment", "t.csv", "--method", "svm"}), ExitsWith(2, "predicts classes"));
}

}  // namespace
}  // namespace kgp
