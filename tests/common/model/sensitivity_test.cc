#include "common/model/sensitivity.h"

#include <gtest/gtest.h>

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
  const std::vector<EffectPoint> points =
      EffectOf(predictor, model.schema(), SourceColumns(model.schema())[2]);
  ASSERT_EQ(points.size(), 21U);
  EXPECT_NEAR(points.back().value - points.front().value, 4, 0.05);
  for (const EffectPoint& point : points)
    EXPECT_NEAR(point.prediction - points[0].prediction, 3 * (point.value - points[0].value), 1e-5);
}

}  // namespace
}  // namespace kgp
