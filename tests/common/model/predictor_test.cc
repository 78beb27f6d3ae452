#include "common/model/predictor.h"

#include "common/model/uncertainty.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

std::vector<Predictor> PredictorsOfEachKind() {
  std::vector<Predictor> predictors;
  for (const char* text :
       {"(reduce (zip x0 x) (add acc (exp (sqrdiff a b))))",
        "(local-linear 0.1 (sum (scale 3 (sqrgap value))))",
        "(ridge 0.1 (and (shift 1 (each (dot rank))) (decay (root 1 (sum (gap value))))))"}) {
    predictors.push_back(PredictorOf(ModelOf(Parsed(text), RandomRows(300, 3, 1))));
  }
  return predictors;
}

TEST(PredictorTest, ThreadsChangeNoBitAndFlagTheSameRows) {
  Rows queries = RandomRows(2701, 3, 2);
  queries.column(0)[5] = queries.column(1)[2700] = 1e5;
  for (const Predictor& predictor : PredictorsOfEachKind()) {
    const Predictions alone = predictor.Predict(queries);
    const Predictions shared = predictor.PredictOnThreads(queries, 3);
    EXPECT_THAT(shared.values,
                testing::Pointwise(testing::NanSensitiveDoubleNear(0), alone.values));
    EXPECT_THAT(shared.far_rows, testing::ElementsAre(5, 2700));
    EXPECT_EQ(shared.unanswered_rows, alone.unanswered_rows);
  }
}

TEST(PredictorTest, ThreadsChangeNoInterval) {
  const v1::Model model = ModelOf(Parsed("(ridge 0.1 (decay (sum (sqrgap value))))"),
                                  WithNoise(RandomRows(300, 3, 1), 1, 0.2, 2));
  const Predictor predictor = PredictorOf(model);
  const Uncertainty uncertainty = Uncertainty::Create(model, predictor).value();
  const Rows queries = RandomRows(1801, 3, 2);
  const Predictions predictions = predictor.Predict(queries);
  const auto upper = [](const RowUncertainty& row) { return row.distribution.Quantile(0.95); };
  EXPECT_TRUE(std::ranges::equal(uncertainty.For(queries, {}, predictions),
                                 uncertainty.For(queries, {}, predictions, 2), {}, upper, upper));
}

TEST(PredictorTest, ARowAloneGetsWhatItGetsAmongOthers) {
  const Rows queries = RandomRows(40, 3, 2);
  for (const Predictor& predictor : PredictorsOfEachKind()) {
    const std::vector<double> all = predictor.Predict(queries).values;
    for (const size_t count : {1, 7}) {
      EXPECT_EQ(predictor.Predict(Slice(queries, {20, 20 + count})).values,
                std::vector(all.begin() + 20, all.begin() + 20 + static_cast<int>(count)));
    }
  }
}

}  // namespace
}  // namespace kgp
