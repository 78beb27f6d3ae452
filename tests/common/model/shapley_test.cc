#include "common/model/explanation/shapley.h"

#include <bit>
#include <cmath>
#include <numeric>

#include <gtest/gtest.h>

#include "common/expr/print.h"
#include "common/measure/euclidean.h"
#include "tests/support/fixtures.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

// By the definition, with every coalition predicted for every background row.
std::vector<double> BruteForce(const Predictor& predictor, const Rows& background,
                               const std::vector<float>& query) {
  const size_t players = query.size();
  std::vector<double> worths;
  for (uint32_t coalition = 0; coalition < 1U << players; ++coalition) {
    Rows hybrids = background;
    for (size_t player = 0; player < players; ++player) {
      if ((coalition >> player & 1) != 0) std::ranges::fill(hybrids.column(player), query[player]);
    }
    worths.push_back(FiniteMean(predictor.Predict(hybrids).values));
  }
  const auto factorial = [](size_t number) { return std::tgamma(static_cast<double>(number + 1)); };
  std::vector<double> values(players);
  for (uint32_t coalition = 0; coalition + 1 < worths.size(); ++coalition) {
    const size_t size = std::popcount(coalition);
    for (size_t player = 0; player < players; ++player)
      values[player] += factorial(size) * factorial(players - size - 1) / factorial(players) *
                        (worths[coalition | (1U << player)] - worths[coalition]);
  }
  return values;
}

struct Misses {
  double largest = 0;
  double stated = 0;
};

Misses MissesOf(const Program& program, const Rows& rows) {
  const v1::Model model = ModelOf(program, rows);
  const Predictor predictor = PredictorOf(model);
  const Shapley shapley(predictor, model.schema());
  const Rows query = RandomRows(1, rows.features(), 7);
  const Contributions own = shapley.Of(query).front();
  EXPECT_NEAR(std::accumulate(own.by_column.begin(), own.by_column.end(), own.base),
              predictor.Predict(query).values[0], 1e-9);
  const std::vector<double> exact = BruteForce(predictor, shapley.background(), RowAt(query, 0));
  Misses misses{0, own.standard_error};
  for (size_t column = 0; column < exact.size(); ++column)
    misses.largest = std::max(misses.largest, std::abs(own.by_column.at(column) - exact[column]));
  return misses;
}

TEST(ShapleyTest, WithFewColumnsEveryModelsValuesAreExact) {
  std::vector<Program> programs = RandomRidgePrograms(12, 4, 1);
  programs.push_back(EuclideanMeasure(1));
  programs.push_back(Parsed("(warped-ridge 0.1 0.3 (decay (root 0 (sum (gap rank)))))"));
  for (const Program& program : programs) {
    const Misses misses = MissesOf(program, RandomRows(100, 4, 1));
    EXPECT_LT(misses.largest, 1e-6) << PrintProgram(program);
    EXPECT_EQ(misses.stated, 0);
  }
}

TEST(ShapleyTest, SamplingIsExactUnlessThreeColumnsActTogether) {
  for (const char* program : {"(ridge 0.1 (each (or (tent rank) (dot value))))",
                              "(ridge 0.1 (power 2 (shift 1 (each (dot value)))))"}) {
    const Misses misses = MissesOf(Parsed(program), RandomRows(200, 10, 1));
    EXPECT_LT(misses.largest, 1e-8) << program;
    EXPECT_LT(misses.stated, 1e-8) << program;
  }
}

TEST(ShapleyTest, TheStatedErrorOfASampleIsAboutItsTrueOne) {
  Rows rows = RandomRows(400, 10, 1);
  for (size_t row = 0; row < rows.count(); ++row)
    rows.targets()[row] = rows.column(0)[row] * rows.column(1)[row] * rows.column(2)[row];
  const Misses misses =
      MissesOf(Parsed("(ridge 0.01 (decay (sum (scale 0.05 (sqrgap value)))))"), rows);
  EXPECT_LT(misses.stated, 0.1);
  EXPECT_LT(misses.largest, 4 * misses.stated);
  EXPECT_GT(misses.largest, misses.stated / 4);
}

TEST(ShapleyTest, ALinearModelsValuesAreItsTermsAboutTheMeansOfAllRows) {
  const Rows rows = RandomRows(600, 30, 1);
  const v1::Model model = ModelOf(Parsed("(direct (add f0 (mul 3 f2)))"), rows);
  const Rows query = RandomRows(1, 30, 2);
  const Contributions own = Shapley(PredictorOf(model), model.schema()).Of(query).front();
  const auto gap = [&](size_t feature) {
    return query.column(feature)[0] -
           FiniteMean({rows.column(feature).begin(), rows.column(feature).end()});
  };
  // A random background of 100 would miss the second by 0.35.
  EXPECT_NEAR(own.by_column[0], gap(0), 0.01);
  EXPECT_NEAR(own.by_column[2], 3 * gap(2), 0.01);
  EXPECT_EQ(own.by_column[1], 0);
}

TEST(ShapleyTest, ARowsValuesDependOnNoOtherRowAndScaleWithItsExposure) {
  const v1::Model model =
      ModelOf(Parsed("(ridge 0.1 (decay (sum (gap rank))))"), RandomRows(100, 12, 1));
  const Shapley shapley(PredictorOf(model), model.schema());
  Rows queries = RandomRows(5, 12, 2);
  queries.column(3)[2] = 1e30F;
  const std::vector<Contributions> all = shapley.Of(queries, {}, 2);
  const Contributions alone = shapley.Of(Slice(queries, {3, 4}), std::vector{2.0}).front();
  EXPECT_EQ(alone.base, 2 * all[3].base);
  for (size_t column = 0; column < 12; ++column)
    EXPECT_EQ(alone.by_column[column], 2 * all[3].by_column[column]);
}

TEST(ShapleyTest, RowsInStepsGetThePredictionsOfUnrelatedOnes) {
  Rows steps = RandomRows(50, 8, 2);
  // Taking a wild value's terms away again must leave nothing of them.
  steps.column(4)[20] = 1e6F;
  for (size_t row = 1; row < steps.count(); ++row) {
    for (size_t feature = 0; feature < steps.features(); ++feature) {
      if (feature != row % 8) steps.column(feature)[row] = steps.column(feature)[row - 1];
    }
  }
  for (const Program& program : RandomRidgePrograms(30, 8, 1)) {
    const Predictor predictor = PredictorOf(ModelOf(program, RandomRows(150, 8, 1)));
    const std::vector<double> apart = predictor.Predict(steps).values;
    const std::vector<double> along = predictor.Predict(steps, Succession::kInSteps).values;
    for (size_t row = 0; row < apart.size(); ++row)
      EXPECT_NEAR(along[row], apart[row], 1e-7 * (1 + std::abs(apart[row])))
          << PrintProgram(program);
  }
}

TEST(ShapleyTest, AFeatureIsUsedUnlessEveryWayToItHasAWeightOfZero) {
  const auto used = [](std::string_view program) {
    return PredictorOf(ModelOf(Parsed(program), RandomRows(20, 3, 1))).used_features();
  };
  EXPECT_EQ(used("(ridge 0.1 (decay (sum (scale [1 0 2] (gap rank)))))"),
            (std::vector{true, false, true}));
  EXPECT_EQ(
      used("(ridge 0.1 (or (each (gain [0 0 1] (dot value))) (dot (total (times [0 1 0] rank)))))"),
      (std::vector{false, true, true}));
  EXPECT_EQ(used("(ridge 0.1 (or (gain 0 (each (dot value))) (or noise (each match))))"),
            (std::vector{false, false, false}));
  EXPECT_EQ(used("(ridge 0.1 same)"), (std::vector{true, true, true}));
  EXPECT_EQ(used("(local-linear 0.1 (sum (scale [1 0 0] (gap value))))"),
            (std::vector{true, true, true}));
  EXPECT_EQ(used("(direct (sin f1))"), (std::vector{false, true, false}));
}

}  // namespace
}  // namespace kgp
