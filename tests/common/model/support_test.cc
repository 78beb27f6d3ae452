#include "common/model/explanation/support.h"

#include <cmath>

#include "common/data/schema.h"
#include "common/expr/print.h"
#include "common/measure/euclidean.h"
#include "common/measure/head.h"
#include "common/model/model_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

void ExpectWeightsToGiveThePredictions(const Predictor& predictor) {
  const Rows queries = RandomRows(20, predictor.training().features(), 2);
  const std::vector<double> predictions = predictor.Predict(queries).values;
  const std::vector<Support> supports =
      SupportOf(predictor, queries,
                std::vector(queries.count(), IndicesIn({0, predictor.training().count()})))
          .value();
  for (size_t query = 0; query < queries.count(); ++query) {
    double sum = 0;
    for (size_t row = 0; row < predictor.training().count(); ++row)
      sum += supports[query].weights[row] * predictor.training().targets()[row];
    EXPECT_NEAR(sum, Standardise(predictor.target(), predictions[query]), 1e-5)
        << PrintProgram(predictor.program());
  }
}

TEST(SupportTest, WeightsTimesTargetsGiveThePrediction) {
  Rows rows = RandomRows(300, 3, 1);
  for (size_t row = 0; row < rows.count(); ++row)
    rows.weights().push_back(row % 2 == 0 ? 0.5 : 1.5);
  std::vector<Program> programs = RandomRidgePrograms(5, 3, 1);
  for (const Op kernel : kSmoothingKernels) programs.push_back(EuclideanMeasure(1.2, kernel));
  programs.push_back(
      Parsed("(blend 0.3 (average (sum (gap rank))) (average (sum (sqrgap value))))"));
  programs.push_back(Parsed(fmt::format("(local-linear 0.01 {})", kManhattan)));
  programs.push_back(Parsed("(warped-ridge 0.1 0.3 (decay (sum (gap rank))))"));
  programs.push_back(Parsed("(robust-ridge 0.1 0.3 (decay (sum (gap rank))))"));
  for (const Program& program : programs)
    ExpectWeightsToGiveThePredictions(PredictorOf(ModelOf(program, rows)));
  ExpectWeightsToGiveThePredictions(
      PredictorOf(ReadModel(KGP_SOURCE_DIR "/tests/samples/model-v1-blend.kgp").value()));
}

TEST(SupportTest, TheOtherRowsMakeUpTheWholeWithEachSignApart) {
  const Rows rows = RandomRows(50, 2, 1);
  const std::vector<std::vector<uint32_t>> asked = {{7, 3}};
  const auto support_under = [&](const Program& program) {
    return SupportOf(PredictorOf(ModelOf(program, rows)), Slice(rows, {7, 8}), asked)
        .value()
        .front();
  };
  const Support average = support_under(EuclideanMeasure(0.3));
  ASSERT_EQ(average.weights.size(), 2U);
  EXPECT_GT(average.weights[0], average.weights[1]);
  EXPECT_NEAR(average.weights[0] + average.weights[1] + average.others_above_zero, 1, 1e-12);
  EXPECT_EQ(average.others_below_zero, 0);
  // A slope's weights offset each other.
  const Support line = support_under(Parsed("(ridge 0.01 (each (dot value)))"));
  EXPECT_GT(line.others_above_zero, 0.1);
  EXPECT_LT(line.others_below_zero, -0.1);
}

}  // namespace
}  // namespace kgp
