#include <cmath>

#include <absl/strings/str_split.h>

#include "common/model/explanation/importance.h"
#include "common/model/model_file.h"
#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;

class ExplainTest : public ClientFixture {
 protected:
  const Words quick = {"submit", "t.csv", "--json", "--generations",
                       "2",      "--out", "m.kgp",  "--force"};
};

TEST_F(ExplainTest, ItFindsTheColumnsThatMatterAndTheLinesBehindAPrediction) {
  const std::vector<std::string> lines = absl::StrSplit(AsCsv(rows), '\n', absl::SkipEmpty());
  std::string named = "A title\nname," + lines[0] + '\n';
  for (size_t row = 1; row < lines.size(); ++row) named += fmt::format("r{},{}\n", row, lines[row]);
  folder.Write("t.csv", named);
  ASSERT_THAT(Client(quick + Words{"--id", "NAME", "--test-fraction", "0.2"}), ExitsWith(0));

  const Ending ending = Client({"explain", "m.kgp", "t.csv", "--json", "--neighbours", "999"});
  EXPECT_EQ(ending.Lines("importance").at(2)["column"], "f2");
  EXPECT_LT(ending.Lines("importance").at(2)["share"], 0.02);
  const std::vector<nlohmann::json> explanations = ending.Lines("explanation");
  ASSERT_EQ(explanations.size(), rows.count());
  EXPECT_EQ(explanations[5]["id"], "r6");
  const double mean = ReadModel(folder.Path("m.kgp"))->schema().target().mean();
  double sum = mean * explanations[5]["mean_share"].get<double>();
  for (const nlohmann::json& neighbour : explanations[5]["neighbours"]) {
    const size_t line = neighbour["line"];
    EXPECT_EQ(neighbour["id"], fmt::format("r{}", line - 2));
    sum += neighbour["share"].get<double>() * rows.targets()[line - 3];
  }
  EXPECT_NEAR(sum, Predict("m.kgp", "t.csv")[5], 1e-6);
  EXPECT_THAT(Client({"explain", "m.kgp", "t.csv"}).out, HasSubstr("\nLine 8 (r6): predicted "));
}

TEST_F(ExplainTest, TheExamIsWhatTheAnnouncedErrorCameFrom) {
  for (const Words& flags :
       {Words{}, Words{"--preset", "kernelgp1", "--population", "30", "--validation", "0.3"}}) {
    ASSERT_THAT(Client(quick + flags), ExitsWith(0));
    const v1::Model model = ReadModel(folder.Path("m.kgp")).value();
    ASSERT_EQ(model.exam().rows_size(), static_cast<int>(model.summary().scored_rows()));
    double squares = 0;
    for (int place = 0; place < model.exam().rows_size(); ++place) {
      const double target = model.rows().targets(static_cast<int>(model.exam().rows(place)));
      squares += std::pow(model.exam().predictions(place) - target, 2);
    }
    EXPECT_NEAR(squares / model.exam().rows_size(), model.summary().fit().nmse(), 1e-9);
    EXPECT_THAT(model.progress().generations(), testing::ElementsAre(1, 2));
  }
}

TEST_F(ExplainTest, IntervalsComeWithTheUnusualFlagBeforeTheKeptColumns) {
  ASSERT_THAT(Client(quick), ExitsWith(0));
  // The gap is in f1, since a model may drop f2, which then goes unread.
  folder.Write("new.csv", "f1,f2,f3\n0,0,0\n1e300,0,0\n,0,0\n");
  const Words predict = {"predict", "m.kgp", "new.csv", "--interval"};
  EXPECT_THAT(Client(predict + Words{"0.9", "--keep", "f3"}).out,
              testing::MatchesRegex("prediction,lower,upper,unusual,f3\n.*,0,0\n.*,1,0\n.*,1,0\n"));
  const std::vector<double> plain = Predict("m.kgp", "new.csv");
  const std::vector<nlohmann::json> lines =
      Client(predict + Words{"0.9", "--json"}).Lines("prediction");
  for (size_t row = 0; row < plain.size(); ++row) {
    EXPECT_EQ(lines.at(row)["prediction"], plain[row]);
    EXPECT_LT(lines.at(row)["lower"].get<double>(), plain[row]);
    EXPECT_GT(lines.at(row)["upper"].get<double>(), plain[row]);
  }
  EXPECT_THAT(Client({"explain", "m.kgp", "new.csv"}).out,
              HasSubstr("the training median stands in for it.\n"));
  EXPECT_THAT(Client(predict + Words{"90"}), ExitsWith(2, "as 0.9 is for 90%"));
  EXPECT_THAT(Client(predict + Words{"0.999"}), ExitsWith(2, "140 rows"));
  folder.Write("new.csv", "f1,f2,f3,lower\n0,0,0,0\n");
  EXPECT_THAT(Client(predict + Words{"0.9", "--keep", "lower"}).out,
              testing::StartsWith("prediction,lower,upper,unusual,lower (2)\n"));
}

TEST_F(ExplainTest, InfoGivesTheRunsOwnFigures) {
  const nlohmann::json result = Client(quick).Result();
  const nlohmann::json info = Client({"info", "m.kgp", "--json"}).Lines("info").at(0);
  EXPECT_EQ(info["held_out"], result["held_out"]);
  EXPECT_EQ(info["rows"], rows.count());
  EXPECT_EQ(info["spec"]["generations"], 2);
  EXPECT_THAT(Client({"info", "m.kgp"}).out,
              HasSubstr("140: the model file holds every training row"));

  folder.Write("t.csv", "A title\n\n" + AsCsv(rows));
  ASSERT_THAT(Client(quick), ExitsWith(0));
  EXPECT_EQ(Client({"info", "m.kgp", "--json"}).Lines("info").at(0), info);
}

TEST_F(ExplainTest, AnExportedProgramFitsToTheSamePredictions) {
  ASSERT_THAT(Client(quick), ExitsWith(0));
  const std::string program = Client({"export", "m.kgp", "--format", "sexpr"}).out;
  ASSERT_THAT(Client({"submit", "t.csv", "--measure", program}), ExitsWith(0));
  EXPECT_EQ(Predict("t-y.kgp", "t.csv"), Predict("m.kgp", "t.csv"));
  EXPECT_THAT(Client({"export", "m.kgp", "--out", "m.kgp", "--force"}),
              ExitsWith(2, "is an input"));
  EXPECT_THAT(Client({"report", "m.kgp", "--out", "t.csv"}), ExitsWith(2, "--force"));
}

TEST_F(ExplainTest, EveryCommandTakesTheStoredModelsOfEarlierReleases) {
  for (const char* name : {"model-v1.kgp", "model-v1-blend.kgp", "model-v2.kgp"}) {
    const std::string path = std::string(KGP_SOURCE_DIR "/tests/samples/") + name;
    const v1::Model model = ReadModel(path).value();
    const v1::Schema& schema = model.schema();
    std::string csv = schema.target().name();
    const std::vector<SourceColumn> columns = SourceColumns(schema);
    for (const SourceColumn& column : columns) csv += ',' + column.name;
    for (int row = 1; row <= 8; ++row) {
      csv += fmt::format("\n{}", row);
      for (const SourceColumn& column : columns) {
        const v1::Column& feature = schema.features(column.features[0]);
        csv += fmt::format(",{}{}{}", feature.form() == v1::Column::FORM_DATE ? "2024-01-1" : "",
                           row % 5, feature.unit());
      }
    }
    folder.Write("new.csv", csv);
    EXPECT_THAT(Client({"predict", path, "new.csv", "--interval", "0.8"}),
                ExitsWith(0, model.spec().preset() == "euclidean" ? "" : "too narrow"));
    EXPECT_THAT(Client({"explain", path, "new.csv"}).out, HasSubstr("  training row "));
    EXPECT_THAT(Client({"info", path}).out, HasSubstr("rows embedded"));
    EXPECT_THAT(Client({"report", path, "--out", "r.html", "--force"}), ExitsWith(0));
    EXPECT_THAT(Client({"refit", path, "new.csv", "--append", "--out", "n.kgp", "--force"}),
                ExitsWith(0));
  }
}

}  // namespace
}  // namespace kgp
