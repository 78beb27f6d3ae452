#include "common/model/uncertainty.h"

#include <algorithm>
#include <cmath>

#include "common/base/hash.h"
#include "common/expr/print.h"
#include "common/measure/euclidean.h"
#include "common/model/model_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

constexpr std::string_view kSmoothRidge = "(ridge 0.04 (decay (sum (scale 0.5 (sqrgap value)))))";

std::vector<RowUncertainty> UncertaintiesFor(const v1::Model& model, const Rows& queries) {
  const Predictor predictor = PredictorOf(model);
  return Uncertainty::Create(model, predictor).value().For(queries, {}, predictor.Predict(queries));
}

double WidthOf(const RowUncertainty& row) {
  const auto [lower, upper] = row.distribution.Central(0.9);
  return upper - lower;
}

TEST(UncertaintyTest, IntervalsCoverTheShareThatWasAskedFor) {
  const Rows queries = WithNoise(RandomRows(1000, 2, 3), 1, 0.2, 4);
  for (const Program& program :
       {Parsed(kSmoothRidge), EuclideanMeasure(0.2), Parsed("(direct f0)")}) {
    const v1::Model model = ModelOf(program, WithNoise(RandomRows(600, 2, 1), 1, 0.2, 2));
    const std::vector<RowUncertainty> rows = UncertaintiesFor(model, queries);
    for (const double level : {0.5, 0.9}) {
      double covered = 0;
      for (size_t row = 0; row < queries.count(); ++row) {
        const double lower = rows[row].distribution.Quantile((1 - level) / 2);
        const double upper = rows[row].distribution.Quantile((1 + level) / 2);
        if (lower <= queries.targets()[row] && queries.targets()[row] <= upper) covered += 1e-3;
      }
      // Two and a half deviations of both samples' chance.
      EXPECT_NEAR(covered, level, 0.13 * std::sqrt(level * (1 - level))) << PrintProgram(program);
    }
    EXPECT_LT(std::ranges::count(rows, true, &RowUncertainty::is_unusual), 20);
  }
}

TEST(UncertaintyTest, ARowOffTheDataIsWiderAndUnusualThoughEachValueIsInRange) {
  Rows rows = WithNoise(RandomRows(200, 2, 1), 0.1, 0.1, 2);
  std::ranges::copy(rows.column(0), rows.column(1).begin());
  Rows queries(2, 2);
  queries.column(0)[1] = 1.5;
  queries.column(1)[1] = -1.5;
  for (const Program& program : {Parsed(kSmoothRidge), EuclideanMeasure(0.2)}) {
    const std::vector<RowUncertainty> both = UncertaintiesFor(ModelOf(program, rows), queries);
    EXPECT_FALSE(both[0].is_unusual);
    EXPECT_TRUE(both[1].is_unusual);
    EXPECT_GT(WidthOf(both[1]), 3 * WidthOf(both[0]));
  }
}

TEST(UncertaintyTest, WhatTheRowsCannotVouchForIsRefused) {
  const v1::Model model = ModelOf(Parsed(kManhattan), RandomRows(9, 2, 1));
  const Uncertainty uncertainty = Uncertainty::Create(model, PredictorOf(model)).value();
  EXPECT_THAT(uncertainty.CheckLevel(0.9), IsOk());
  EXPECT_THAT(uncertainty.CheckLevel(0.91),
              FailsWith("9 rows, which is enough for a level of at most 0.9."));
  EXPECT_THAT(uncertainty.CheckQuantile(0.05), IsOk());
  EXPECT_THAT(uncertainty.CheckQuantile(0.96), FailsWith("quantiles from 0.05 to 0.95."));
}

TEST(UncertaintyTest, AFewHeldOutGroupsGiveWayToAllOfThemUnlessTheyAreTimes) {
  Rows rows = RandomRows(200, 2, 1);
  for (uint32_t row = 0; row < 200; ++row) rows.groups().push_back(row / 2);
  v1::Model model = ModelOf(Parsed(kSmoothRidge), rows);
  model.mutable_summary()->set_error_kind(v1::ERROR_KIND_HELD_OUT);
  const auto rows_used = [&model](uint32_t held_out) {
    model.clear_exam();
    for (uint32_t row = 0; row < held_out; ++row) {
      model.mutable_exam()->add_rows(row);
      model.mutable_exam()->add_predictions(0);
    }
    return OutOfSampleForIntervals(model, PredictorOf(model))->rows.size();
  };
  EXPECT_EQ(rows_used(100), 100U);
  EXPECT_EQ(rows_used(98), 200U);
  model.mutable_spec()->mutable_table()->set_time("day");
  EXPECT_EQ(rows_used(98), 98U);
}

TEST(UncertaintyTest, OutOfSampleRowsThatTheModelLacksAreRefused) {
  v1::Model model = ModelOf(Parsed(kManhattan), RandomRows(9, 2, 1));
  model.mutable_exam()->add_rows(9);
  model.mutable_exam()->add_predictions(0);
  EXPECT_THAT(OutOfSampleOf(model, PredictorOf(model)), FailsWith("do not match"));
}

TEST(UncertaintyTest, AnOlderModelsRowsAreNotPredictedFromTheFuture) {
  Rows rows = RandomRows(100, 1, 1);
  for (uint32_t row = 0; row < 100; ++row) {
    rows.groups().push_back(row);
    rows.targets()[row] = rows.column(0)[row] = static_cast<float>(row) / 50;
  }
  v1::Model model = ModelOf(EuclideanMeasure(0.02), rows);
  model.mutable_spec()->mutable_table()->set_time("day");
  model.mutable_summary()->set_error_kind(v1::ERROR_KIND_TRAINING);
  model.mutable_exam()->add_rows(0);
  model.mutable_exam()->add_predictions(0);
  const std::string payload = model.SerializeAsString();
  model = DecodeModel("kgp-model 1 " + ContentHash(payload) + "\n" + payload).value();
  const OutOfSample exam = OutOfSampleForIntervals(model, PredictorOf(model)).value();
  ASSERT_EQ(exam.rows.size(), 50U);
  for (size_t place = 0; place < exam.rows.size(); ++place)
    EXPECT_LT(exam.predictions[place], rows.targets()[exam.rows[place]]);
}

}  // namespace
}  // namespace kgp
