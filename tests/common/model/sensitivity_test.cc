#include <set>

#include <gtest/gtest.h>

#include "common/measure/euclidean.h"
#include "common/model/explanation/effects.h"
#include "common/model/explanation/importance.h"
#include "common/model/explanation/interactions.h"
#include "common/model/explanation/scores.h"
#include "common/model/explanation/similarity.h"
#include "tests/support/fixtures.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

class SensitivityTest : public testing::Test {
 protected:
  const v1::Model model = ModelOf(Parsed("(direct (add f0 (mul 3 f2)))"), RandomRows(1000, 3, 1));
  const Predictor predictor = PredictorOf(model);
};

TEST_F(SensitivityTest, ALinearModelsImportancesFollowItsSlopes) {
  const std::vector<Importance> importances = ImportancesOf(predictor, model.schema());
  ASSERT_EQ(importances.size(), 3U);
  EXPECT_EQ(importances[0].column.name, "f3");
  // Two uniform values lie a third of their range apart.
  EXPECT_NEAR(importances[0].change, 3 * 4.0 / 3, 0.25);
  EXPECT_NEAR(importances[1].share, 0.25, 0.02);
  EXPECT_EQ(importances[2].change, 0);
}

TEST_F(SensitivityTest, ItsEffectsAreItsLines) {
  const SourceColumn column = SourceColumns(model.schema())[2];
  const std::vector<EffectPoint> points =
      EffectOf(predictor, model.schema(), column,
               QuantileLevels(predictor, model.schema(), column, 0, 20), ProbesOf(predictor, 50))
          .points;
  ASSERT_EQ(points.size(), 21U);
  EXPECT_NEAR(points.back().level.value - points.front().level.value, 4, 0.05);
  for (const EffectPoint& point : points)
    EXPECT_NEAR(point.means[0] - points[0].means[0],
                3 * (point.level.value - points[0].level.value), 1e-5);
}

TEST_F(SensitivityTest, RowsThatTheModelKnowsByHeartDoNotHideWhatItDoesWithNewOnes) {
  Rows rows = RandomRows(300, 30, 1);
  std::ranges::copy(rows.column(7), rows.targets().begin());
  Rows fresh = RandomRows(1000, 30, 2);
  for (const Program& program :
       {EuclideanMeasure(0.05), Parsed("(average (sum (scale 2 (sqrgap value))))"),
        Parsed("(ridge 0.01 (decay (sum (scale 0.03 (sqrgap value)))))")}) {
    const v1::Model wide = ModelOf(program, rows);
    const Predictor own = PredictorOf(wide);
    const std::vector<double> before = own.Predict(fresh).values;
    std::ranges::reverse(fresh.column(7));
    const std::vector<double> after = own.Predict(fresh).values;
    double change = 0;
    for (size_t row = 0; row < 1000; ++row) change += std::abs(after[row] - before[row]) / 1000;

    const Importance first = ImportancesOf(own, wide.schema()).front();
    EXPECT_EQ(first.column.name, "f8");
    EXPECT_NEAR(first.change, change, 0.25 * change);
  }
}

TEST_F(SensitivityTest, OnlyColumnsThatDoNotAddUpInteract) {
  const v1::Model planted = ModelOf(Parsed("(direct (add f0 (mul f1 f3)))"), RandomRows(500, 4, 1));
  const Predictor own = PredictorOf(planted);
  const std::vector<Interaction> found = InteractionsOf(own, ImportancesOf(own, planted.schema()));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ((std::set{found[0].first.name, found[0].second.name}),
            (std::set<std::string>{"f2", "f4"}));
}

TEST_F(SensitivityTest, AnEffectsStandardErrorIsThatOfItsSlope) {
  constexpr size_t kRows = 400;
  const v1::Model linear = ModelOf(Parsed("(ridge 0.01 (each (dot value)))"),
                                   WithNoise(RandomRows(kRows, 1, 1), 0, 0.5, 2));
  const Predictor own = PredictorOf(linear);
  const Rows probes = ProbesOf(own, 10);
  std::vector effects = {EffectOf(own, linear.schema(), SourceColumns(linear.schema())[0],
                                  std::vector<Level>{{-1}, {1}}, probes)};
  AddStandardErrors(own, linear.schema(), probes, effects);
  // The feature's variance is 4/3. Ten fits know a deviation to about a quarter.
  const double of_slope = 0.5 / std::sqrt(kRows * 4.0 / 3);
  EXPECT_NEAR(effects[0].points[1].standard_errors.at(0), of_slope, of_slope / 2);
}

TEST_F(SensitivityTest, NeighboursAreNearInTheColumnsThatTheKernelReads) {
  const Rows rows = RandomRows(5000, 2, 1);
  const Predictor own =
      PredictorOf(ModelOf(Parsed("(average (sum (scale [1 0] (sqrgap value))))"), rows));
  const Rows query = RandomRows(1, 2, 2);
  std::vector<uint32_t> nearest = IndicesIn({0, rows.count()});
  std::ranges::sort(nearest, {}, [&](uint32_t row) {
    return std::abs(rows.column(0)[row] - query.column(0)[0]);
  });
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a throw fails the test.
  const Similarity similarity = Similarity::Of(own).value();
  const std::vector<SimilarRow> found = similarity.Neighbours(query, 3).front();
  ASSERT_EQ(found.size(), 3U);
  for (size_t place = 0; place < found.size(); ++place) EXPECT_EQ(found[place].row, nearest[place]);
  EXPECT_NEAR(found[0].similarity, 1, 1e-4);
  EXPECT_NEAR(similarity.MeanOfPairs(RandomRows(500, 2, 3), RandomRows(500, 2, 4)), 0, 0.15);
  EXPECT_FALSE(Similarity::Of(predictor));
}

}  // namespace
}  // namespace kgp
