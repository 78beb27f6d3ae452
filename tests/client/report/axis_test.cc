#include "client/report/axis.h"

#include <cmath>

#include <gmock/gmock.h>

#include "client/output/text_layout.h"

namespace kgp {
namespace {

using testing::ElementsAre;

TEST(AxisTest, TicksAreRound) {
  EXPECT_THAT(Axis({3, 97}, Axis::Scale::kLinear).Ticks(), ElementsAre(0, 20, 40, 60, 80, 100));
  EXPECT_THAT(Axis({1, 2}, Axis::Scale::kWholeNumbers).Ticks(), ElementsAre(1, 2));
  EXPECT_THAT(Axis({1, 1000}, Axis::Scale::kLogarithmic).Ticks(), ElementsAre(1, 10, 100, 1000));
  EXPECT_THAT(Axis({3, 60}, Axis::Scale::kLogarithmic).Ticks(), ElementsAre(5, 10, 20, 50));
}

TEST(AxisTest, DatesFallOnTheFirstOfAMonthOrOnAWholeHour) {
  // From 2023-12-20 to 2024-12-10: January, April, July and October.
  EXPECT_THAT(Axis({19711, 20067}, Axis::Scale::kDates).Ticks(),
              ElementsAre(19723, 19814, 19905, 19997));
  EXPECT_THAT(Axis({0.1, 0.9}, Axis::Scale::kDates).Ticks(), ElementsAre(0.25, 0.5, 0.75));
}

TEST(AxisTest, LargeNumbersAreShortButTellTheirTicksApart) {
  EXPECT_EQ(ShortFigure(1'200'000, 200'000), "1.2M");
  EXPECT_EQ(ShortFigure(-350'000, 50'000), "-350k");
  EXPECT_EQ(ShortFigure(1'000'020, 20), "1.00002M");
  EXPECT_EQ(ShortFigure(1980, 20), "1980");
  EXPECT_EQ(ShortFigure(47.65, 0.05), "47.65");
  EXPECT_EQ(ShortFigure(-1e-17, 0.2), "0");
}

TEST(AxisTest, AnyValuesGivePlacesOnTheChartAndFewTicks) {
  for (const Axis::Scale scale :
       {Axis::Scale::kLinear, Axis::Scale::kLogarithmic, Axis::Scale::kDates}) {
    for (const std::vector<double>& values : std::vector<std::vector<double>>{{},
                                                                              {0},
                                                                              {7, 7},
                                                                              {1, 1 + 1e-15},
                                                                              {-1e249, 1e249},
                                                                              {5e-324, 1e249},
                                                                              {5e-324},
                                                                              {NAN, INFINITY, 2}}) {
      const Axis axis(values, scale);
      for (const double value : values) {
        if (!axis.CanShow(value)) continue;
        EXPECT_THAT(axis.PlaceOf(value), testing::AllOf(testing::Gt(0), testing::Lt(1))) << value;
      }
      EXPECT_LT(axis.Ticks().size(), 12U);
    }
  }
}

}  // namespace
}  // namespace kgp
