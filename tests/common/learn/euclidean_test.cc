#include "common/learn/euclidean.h"

#include <cmath>

#include <gmock/gmock.h>

#include "common/eval/scalar_walk.h"
#include "tests/support/fixtures.h"
#include "tests/support/oracle.h"

namespace kgp {
namespace {

TEST(EuclideanTest, TheMeasureIsDistanceOverWidth) {
  EXPECT_FLOAT_EQ(Walk(EuclideanMeasure(0.25), std::vector<float>{1, 1}, std::vector<float>{4, 5}),
                  20);
}

TEST(EuclideanTest, FoldErrorsMatchTheDefinition) {
  const Rows rows = RandomRows(300, 2, 1);
  const Range fold{240, 270};
  const std::vector<double> errors =
      FoldErrorsByWidth(rows, {fold}, std::vector<double>{0.01, 0.3, 20});
  for (const auto& [index, width] : {std::pair{0, 0.01}, {1, 0.3}, {2, 20.0}}) {
    double expected = 0;
    for (size_t query = fold.begin; query < fold.end; ++query) {
      std::vector<double> t(rows.count(), INFINITY);
      for (size_t row = 0; row < rows.count(); ++row) {
        if (row >= fold.begin && row < fold.end) continue;
        t[row] = std::hypot(rows.column(0)[row] - rows.column(0)[query],
                            rows.column(1)[row] - rows.column(1)[query]) /
                 width;
      }
      expected += std::pow(OracleAverage(t, rows.targets()) - rows.targets()[query], 2);
    }
    EXPECT_NEAR(errors.at(index), expected, 1e-5 * expected) << width;
  }
}

TEST(EuclideanTest, AFoldInTimeIgnoresLaterRows) {
  const Rows rows = RandomRows(300, 2, 1);
  const std::vector<double> widths = {0.3};
  const double error = FoldErrorsByWidth(rows, {{40, 70}, true}, widths).at(0);
  EXPECT_NEAR(error, FoldErrorsByWidth(Slice(rows, {0, 70}), {{40, 70}}, widths).at(0), 1e-6);
  EXPECT_GT(error, FoldErrorsByWidth(rows, {{40, 70}}, widths).at(0));
}

}  // namespace
}  // namespace kgp
