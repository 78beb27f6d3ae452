#include "client/explain/equations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "client/explain/kernel_math.h"
#include "client/explain/own_units.h"
#include "client/explain/typesetting.h"
#include "common/expr/print.h"
#include "common/kernel/kernel_walk.h"
#include "common/measure/euclidean.h"
#include "tests/support/fixtures.h"
#include "tests/support/models.h"

namespace kgp {
namespace {

using testing::HasSubstr;

// Works a formula out as its key tells a reader to, in the table's own units.
struct FormulaReader {
  const v1::Schema& schema;
  const std::vector<Equation>& definitions;
  const Rows& rows;
  size_t row;
  size_t training_row;

  double InTrainingRow(const Math& math) const {
    return FormulaReader{schema, definitions, rows, training_row, row}.Value(math);
  }

  double Call(const Math& math) const {
    const Math& argument = math.parts.front();
    if (math.text == "rank")
      return 0.5 + (rows.ranks(static_cast<size_t>(argument.number))[row] / std::sqrt(12.0));
    if (math.text == "same" && argument.kind == Math::Kind::kWords)
      return RowAt(rows, row) == RowAt(rows, training_row) ? 1 : 0;
    const double x = Value(argument);
    const std::map<std::string, double> values = {{"same", x == InTrainingRow(argument) ? 1 : 0},
                                                  {"exp", std::exp(x)},
                                                  {"ln", std::log(x)},
                                                  {"tanh", std::tanh(x)},
                                                  {"tent", std::fdim(4, x) / 4},
                                                  {"logscale", std::log1p(std::max(x, -0.99))},
                                                  {"grow", std::exp(std::min(x, 20.0))}};
    return values.at(math.text);
  }

  double Value(const Math& math) const {
    if (math.kind == Math::Kind::kCall) return Call(math);
    std::vector<double> parts(math.parts.size());
    std::ranges::transform(math.parts, parts.begin(),
                           [this](const Math& part) { return Value(part); });
    const auto feature = static_cast<int>(math.number);
    switch (math.kind) {
      case Math::Kind::kFeature:
        return schema.features(feature).mean() +
               (schema.features(feature).deviation() * rows.column(feature)[row]);
      case Math::Kind::kSymbol:
        return Value(std::ranges::find(definitions, math, &Equation::left)->right);
      case Math::Kind::kSum:
        return std::reduce(parts.begin(), parts.end());
      case Math::Kind::kProduct:
        return std::reduce(parts.begin(), parts.end(), 1.0, std::multiplies());
      case Math::Kind::kQuotient:
        return parts[0] / parts[1];
      case Math::Kind::kNegative:
        return -parts[0];
      case Math::Kind::kSquare:
        return parts[0] * parts[0];
      case Math::Kind::kPower:
        return std::pow(parts[0], math.number);
      case Math::Kind::kAbsolute:
        return std::abs(parts[0]);
      case Math::Kind::kRoot:
        return std::sqrt(parts[0]);
      case Math::Kind::kGap:
        return parts[0] - InTrainingRow(math.parts[0]);
      case Math::Kind::kPrimed:
        return InTrainingRow(math.parts[0]);
      default:
        return math.number;
    }
  }
};

v1::Model HouseModel(const Program& program) {
  v1::Model model = ModelOf(program, RandomRows(10, 3, 1));
  v1::Schema& schema = *model.mutable_schema();
  const auto set = [](v1::Column& column, const char* name, double mean,
                      double deviation) -> v1::Column& {
    column.set_name(name);
    column.set_mean(mean);
    column.set_deviation(deviation);
    return column;
  };
  set(*schema.mutable_features(0), "ground rent", -40, 10).set_unit("$");
  set(*schema.mutable_features(1), "sold", 19753, 100).set_form(v1::Column::FORM_DATE);
  set(*schema.mutable_features(2), "town", 0.5, 0.5).set_label("Leeds");
  set(*schema.mutable_target(), "price", 250, 50);
  return model;
}

// On one line.
std::string FormulaOf(const Program& program) {
  const v1::Model model = HouseModel(program);
  std::string text;
  for (const Equation& line : EquationsOf(PredictorOf(model), model.schema()).lines)
    text += fmt::format("{}; ", fmt::join(PiecesOf(line), " "));
  return text;
}

TEST(EquationsTest, AKernelsFormulaHasTheKernelsValue) {
  const v1::Schema schema = HouseModel(Parsed(kManhattan)).schema();
  const Rows rows = WithRanks(Gather(RandomRows(4, 3, 1), std::vector<uint32_t>{0, 1, 2, 3, 0}));
  for (const Program& program : RandomRidgePrograms(300, 3, 1)) {
    MathWriter writer(schema);
    const Math math = KernelMath(LastArgument(program), writer);
    const std::vector<Equation> definitions = writer.TakeDefinitions();
    // The last row equals the first, but does not share its noise.
    for (size_t row = 1; row < rows.count(); ++row) {
      const double expected = WalkKernel(LastArgument(program), rows, 0, row);
      const FormulaReader reader{schema, definitions, rows, 0, row};
      ASSERT_NEAR(reader.Value(math), expected, 1e-9 * (1 + std::abs(expected)))
          << PrintProgram(program);
    }
  }
}

TEST(EquationsTest, WeightsBecomeDistancesInTheColumnsUnits) {
  EXPECT_EQ(FormulaOf(Parsed("(ridge 0.1 (decay (sum (plus (scale [4 0 0] (sqrgap value)) (scale "
                             "[0 2 1] (gap value))))))")),
            "price = 250 + Σ c·similarity; similarity = exp(−d₁); "
            "d₁ = (Δ“ground rent”/$5)² + |Δsold|/(50 days) + |Δ[town = Leeds]|/0.5; ");
  EXPECT_THAT(FormulaOf(EuclideanMeasure(0.5, Op::kGaussian)),
              HasSubstr("weight = exp(−0.5·t²); t = 2·√((Δ“ground rent”/$10)² + "));
}

TEST(EquationsTest, AnEvolvedMeasureKeepsItsLoopsAndItsBrackets) {
  EXPECT_THAT(
      FormulaOf(Parsed("(reduce (zip x0 x) (sub (mul acc -2) (sub a (sqrdiff b -1))))")),
      HasSubstr("t = fold(acc ← acc·(−2) − (a − (b − (−1))²) for (a, b) in pairs(row₁, row₁′)); "
                "row₁ = ((“ground rent” + $40)/$10, (sold − 2024-01-31)/(100 days), "));
  EXPECT_THAT(
      FormulaOf(Parsed("(reduce x (reduce (filter x0 (lt a a1)) (add acc acc1)))")),
      HasSubstr("fold(acc₂ ← acc₂ + acc for (a₂, b₂) in keep((a₂, b₂) in row₁ if a₂ < a))"));
  EXPECT_EQ(FormulaOf(Parsed("(direct (log f2))")),
            "price = 250 + 50·log(|([town = Leeds] − 0.5)/0.5|); ");
}

TEST(EquationsTest, RoundingNeverSwampsWhatVaries) {
  v1::Model model = ModelOf(Parsed("(direct f0)"), RandomRows(10, 1, 1));
  model.mutable_schema()->mutable_features(0)->set_name("c");
  model.mutable_schema()->mutable_target()->set_mean(-51.504912);
  model.mutable_schema()->mutable_target()->set_deviation(0.002);
  EXPECT_THAT(EquationsText(EquationsOf(PredictorOf(model), model.schema())),
              HasSubstr("y = −51.504912 + 0.002·(“c”/1)"));
  EXPECT_THAT(FormulaOf(Parsed("(ridge 0.1 (decay (root 312.34 (sum (gap value)))))")),
              HasSubstr("312.3²) − 312.3"));
}

TEST(EquationsTest, ValuesShowAsTheTableHadThem) {
  v1::Column column;
  column.set_deviation(0.2);
  EXPECT_EQ(ValueInUnits(column, -1.3e-8), "0");
  EXPECT_EQ(ValueInUnits(column, 100.10000001), "100.1");
  column.set_unit("s");
  EXPECT_EQ(ValueInUnits(column, 52'200), "14:30:00");
  EXPECT_EQ(ValueInUnits(column, -3727.5), "-1:02:07.5");
  EXPECT_EQ(ValueInUnits(column, 12.5), "12.5 s");
  column.set_unit("%");
  EXPECT_EQ(ValueInUnits(column, 0.125), "12.5%");
  column.set_form(v1::Column::FORM_DATE);
  EXPECT_EQ(ValueInUnits(column, 19753.5), "2024-01-31 12:00");
  column.set_deviation(5000);
  EXPECT_EQ(ValueInUnits(column, 19752.9997), "2024-01-31");
}

}  // namespace
}  // namespace kgp
