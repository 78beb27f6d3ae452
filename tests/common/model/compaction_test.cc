#include "common/model/compaction/compaction.h"

#include <cmath>
#include <set>

#include <gtest/gtest.h>

#include "common/measure/euclidean.h"
#include "common/model/model_file.h"
#include "common/model/uncertainty.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

constexpr std::string_view kWideRidge = "(ridge 0.04 (decay (sum (scale 0.3 (sqrgap value)))))";

Compaction Compacted(const v1::Model& model, size_t prototypes = kUsualPrototypes) {
  return Compact(model, PredictorOf(model), prototypes).value();
}

double SquaredErrorOn(const v1::Model& model, const Rows& rows) {
  const std::vector<double> predictions = PredictorOf(model).Predict(rows).values;
  double sum = 0;
  for (size_t row = 0; row < rows.count(); ++row)
    sum += std::pow(predictions[row] - rows.targets()[row], 2);
  return sum / static_cast<double>(rows.count());
}

// Copies, and rows that are the mean of their neighbours, are what could slip through.
TEST(CompactionTest, NoPrototypeIsATrainingRow) {
  Rows grid = RandomRows(300, 3, 1);
  for (size_t feature = 0; feature < grid.features(); ++feature) {
    for (float& value : grid.column(feature))
      value = feature == 0 ? std::copysign(1.0F, value) : std::round(2 * value);
  }
  for (const Rows& rows : {RandomRows(300, 3, 1), grid, RandomRows(2, 3, 1)}) {
    const v1::Model compact = Compacted(ModelOf(Parsed(kWideRidge), rows)).model;
    const Predictor predictor = PredictorOf(compact);
    std::set<std::vector<float>> training;
    for (size_t row = 0; row < rows.count(); ++row) training.insert(RowAt(rows, row));
    EXPECT_GT(4 * predictor.training().count(), training.size());
    for (size_t row = 0; row < predictor.training().count(); ++row)
      EXPECT_FALSE(training.contains(RowAt(predictor.training(), row)));

    const std::string bytes = EncodeModel(compact);
    for (const double target : rows.targets())
      EXPECT_EQ(bytes.find(reinterpret_cast<const char*>(&target), 0, sizeof(target)),
                std::string::npos);
    EXPECT_FALSE(compact.has_rows() || compact.has_origins() || compact.has_exam() ||
                 compact.has_out_of_fold());
  }
}

// Six visits of each of 60 patients, which differ only in the last feature.
Rows Visits() {
  std::vector<uint32_t> patients(360);
  for (uint32_t row = 0; row < patients.size(); ++row) patients[row] = row / 6;
  Rows rows = Gather(RandomRows(60, 3, 1), patients);
  for (size_t row = 0; row < rows.count(); ++row)
    rows.column(2)[row] = 0.01F * static_cast<float>(row % 6);
  rows.groups() = patients;
  return rows;
}

TEST(CompactionTest, NoPrototypeHasOnePatientsCells) {
  Rows with_one_rare_cell = Visits();
  std::ranges::fill(with_one_rare_cell.column(1), 0.0F);
  Rows without_groups = Visits();
  without_groups.groups().clear();
  for (const Rows& rows : {with_one_rare_cell, without_groups}) {
    const Predictor predictor = PredictorOf(Compacted(ModelOf(Parsed(kWideRidge), rows)).model);
    EXPECT_GT(predictor.training().count(), 100U);
    for (const float value : predictor.training().column(0))
      EXPECT_EQ(std::ranges::count(rows.column(0), value), 0);
  }
}

TEST(CompactionTest, RowsOfAFewKindsKeepTheirPredictionsAndTheirShares) {
  Rows rows = RandomRows(400, 2, 1);
  for (size_t row = 0; row < rows.count(); ++row) {
    rows.column(0)[row] = rows.column(0)[row] > 1.5 ? 1 : 0;
    rows.column(1)[row] = rows.column(1)[row] > 0 ? 1 : 0;
    rows.targets()[row] = (5.0 * rows.column(0)[row]) + rows.column(1)[row];
  }
  const Predictor predictor = PredictorOf(Compacted(ModelOf(Parsed(kWideRidge), rows)).model);
  EXPECT_THAT(predictor.Predict(rows).values,
              testing::Pointwise(testing::DoubleNear(0.1), rows.targets()));
  ASSERT_EQ(predictor.typical().count(), rows.count());
  EXPECT_EQ(std::ranges::count(predictor.typical().column(0), 1.0F),
            std::ranges::count(rows.column(0), 1.0F));
}

TEST(CompactionTest, ItKeepsTheAccuracyOfEachKindOfModel) {
  const Rows rows = WithNoise(RandomRows(600, 2, 1), 1, 0.2, 2);
  const Rows fresh = WithNoise(RandomRows(2000, 2, 3), 1, 0.2, 4);
  for (const Program& program : {Parsed(kWideRidge), EuclideanMeasure(0.15),
                                 Parsed("(blend 0.5 (warped-ridge 0.1 0.2 (decay (sum (gap "
                                        "rank)))) (ridge 0.1 (each (tent rank))))"),
                                 Parsed("(local-linear 0.01 (sum (scale 5 (sqrgap value))))")}) {
    const v1::Model full = ModelOf(program, rows);
    const v1::Model compact = Compacted(full, 100).model;
    EXPECT_EQ(compact.compact().prototypes(), 100U);
    EXPECT_LT(SquaredErrorOn(compact, fresh), 1.05 * SquaredErrorOn(full, fresh))
        << full.summary().fit().measure();
  }
}

TEST(CompactionTest, TheTrialFindsWhatIsLostAndTheIntervalsAllowForIt) {
  v1::Model full = ModelOf(Parsed(kWideRidge), WithNoise(RandomRows(900, 2, 1), 1, 0.1, 2));
  full.mutable_summary()->mutable_fit()->set_nmse(0.01);
  const Rows fresh = WithNoise(RandomRows(2000, 2, 3), 1, 0.1, 4);
  const Compaction compaction = Compacted(full, 5);
  const double lost = SquaredErrorOn(compaction.model, fresh) / SquaredErrorOn(full, fresh);
  ASSERT_GT(lost, 2);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a throw fails the test.
  const CompactionTrial& trial = compaction.trial.value();
  EXPECT_NEAR(std::log(trial.compact_error / trial.full_error), std::log(lost), std::log(2));
  EXPECT_DOUBLE_EQ(compaction.model.summary().fit().nmse(),
                   0.01 * trial.compact_error / trial.full_error);

  const Predictor predictor = PredictorOf(compaction.model);
  const std::vector<RowUncertainty> all = Uncertainty::Create(compaction.model, predictor)
                                              .value()
                                              .For(fresh, {}, predictor.Predict(fresh));
  double covered = 0;
  for (size_t row = 0; row < all.size(); ++row) {
    const auto [lower, upper] = all[row].distribution.Central(0.9);
    if (lower <= fresh.targets()[row] && fresh.targets()[row] <= upper) covered += 1.0 / 2000;
  }
  EXPECT_NEAR(covered, 0.9, 0.06);
}

TEST(CompactionTest, AFormulaPredictsAsItDid) {
  const v1::Model full = ModelOf(Parsed("(direct (mul f0 (sin f2)))"), RandomRows(90, 3, 1));
  const Compaction compaction = Compacted(full);
  const Rows fresh = RandomRows(20, 3, 2);
  EXPECT_FALSE(compaction.trial);
  EXPECT_EQ(PredictorOf(compaction.model).Predict(fresh).values,
            PredictorOf(full).Predict(fresh).values);
}

TEST(CompactionTest, ItRepeatsAndRefusesWhatIsDamaged) {
  const v1::Model full = ModelOf(Parsed(kWideRidge), RandomRows(90, 2, 1));
  const v1::Model compact = Compacted(full).model;
  EXPECT_EQ(EncodeModel(compact), EncodeModel(Compacted(full).model));
  EXPECT_THAT(Compact(compact, PredictorOf(compact)), FailsWith("compact already"));

  v1::Model damaged = compact;
  damaged.mutable_compact()->mutable_ranks()->RemoveLast();
  EXPECT_THAT(Predictor::Create(damaged, damaged.summary().fit()),
              FailsWith("the model's prototypes"));
  damaged = compact;
  damaged.mutable_compact()
      ->mutable_intervals()
      ->mutable_errors()
      ->mutable_band_knots()
      ->RemoveLast();
  EXPECT_THAT(Uncertainty::Create(damaged, PredictorOf(damaged)),
              FailsWith("the model's intervals"));
}

}  // namespace
}  // namespace kgp
