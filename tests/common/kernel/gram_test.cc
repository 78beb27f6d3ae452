#include "common/kernel/gram.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include "common/estimators/ridge/marginal_likelihood.h"
#include "common/estimators/ridge/solver.h"
#include "common/expr/hyperparameters.h"
#include "common/expr/print.h"
#include "common/kernel/expansion.h"
#include "common/kernel/kernel_walk.h"
#include "common/selection/hyperparameter_space.h"
#include "tests/support/every_instruction_set.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

KGP_TEST_ON_EVERY_INSTRUCTION_SET(GramTest);

TEST(KernelLanguageTest, TheRandomProgramsUseEveryForm) {
  std::set<Op> used;
  for (const Program& program : RandomRidgePrograms(40, 2, 1)) {
    for (const Node& node : program) used.insert(node.op);
  }
  EXPECT_TRUE(used.contains(Op::kPerFeature));
  for (const Primitive& primitive : kPrimitives) {
    const Type type = primitive.signature.result;
    const bool is_form = type == Type::kWarp || type == Type::kDistance || type == Type::kKernel;
    EXPECT_TRUE(!is_form || used.contains(primitive.op)) << primitive.name;
  }
}

TEST_P(GramTest, MatchesThePlainWalkAcrossPartialTiles) {
  Rows plain = RandomRows(83, 2, 1);
  // Gives `same` one pair that agrees in a feature, and one that agrees in both.
  plain.column(0)[82] = plain.column(0)[0];
  for (const size_t feature : {0, 1}) plain.column(feature)[64] = plain.column(feature)[15];
  Rows rows = WithRanks(plain);
  rows.categories() = {0};
  for (const Program& program : RandomRidgePrograms(100, 2, 1)) {
    const SymmetricMatrix gram = NoisyGram(program, HyperparametersOf(program), rows);
    for (const auto& [row, column] :
         {std::pair{0, 0}, {82, 82}, {82, 0}, {64, 15}, {80, 16}, {17, 16}}) {
      double expected = WalkKernel(Argument(program, 1), rows, row, column);
      if (row == column) expected += (kJitter * expected) + program[1].value;
      ASSERT_NEAR(gram.at(row, column), expected, 1e-11 * (1 + std::abs(expected)))
          << PrintProgram(program);
    }
  }
}

TEST(KernelLanguageTest, EveryKernelIsPositiveSemiDefinite) {
  const Rows rows = WithRanks(RandomRows(60, 3, 2));
  for (const Program& program : RandomRidgePrograms(500, 3, 2)) {
    // With no noise but enough to cover rounding, a factor exists only if no eigenvalue is
    // negative.
    std::vector<double> constants = HyperparametersOf(program);
    constants.front() = 1e-7;
    ASSERT_TRUE(Cholesky::Of(NoisyGram(program, constants, rows))) << PrintProgram(program);
  }
}

TEST_P(GramTest, TheLikelihoodsGradientMatchesFiniteDifferences) {
  Rows rows = WithRanks(RandomRows(67, 2, 3));
  rows.weights().assign(rows.count(), 1);
  rows.weights()[5] = 3;
  for (const Program& program : RandomRidgePrograms(40, 2, 1)) {
    const std::vector<double> constants = HyperparametersOf(program);
    const auto at = [&](size_t place, double step) {
      std::vector<double> moved = constants;
      moved[place] += step;
      return MarginalLikelihood(program, moved, rows).value_or(LikelihoodValue{NAN});
    };
    const std::vector<double> gradient = at(0, 0).gradient;
    const HyperparameterSpace space(program, {.ard_deviation = 1});
    for (const HyperparameterSpace::Axis& axis : space.axes()) {
      const size_t place = axis.place;
      // A longer step would cross the kink of some pair's absolute gap.
      const double slope = (at(place, 1e-7).loss - at(place, -1e-7).loss) / 2e-7;
      ASSERT_NEAR(gradient.at(place), slope, 1e-4 * (1 + std::abs(slope)))
          << "constant " << place << " of " << PrintProgram(program);
    }
  }
}

TEST_P(GramTest, ProductsMatchTheMatrixInEitherDigits) {
  const Rows rows = WithRanks(RandomRows(150, 2, 1));
  const Rows others = Slice(rows, {70, 150});
  const std::span<const double> numbers = rows.targets();
  for (const Program& program : RandomRidgePrograms(40, 2, 1)) {
    const SymmetricMatrix gram = Gram(program, HyperparametersOf(program), rows);
    const std::vector<double> expected = gram.Times(numbers);
    const std::vector<double> at_others = KernelSums(program, others, rows, numbers);
    const std::vector<double> at_rows = KernelSums(program, rows, others, others.targets());
    const double size =
        1 + std::ranges::max(GramDiagonal(program, HyperparametersOf(program), rows));
    for (const Digits digits : {Digits::kDouble, DigitsFor(program, 0, 1)}) {
      const auto near = testing::DoubleNear(size * (digits == Digits::kFloat ? 1e-4 : 1e-11));
      const GramProducts products =
          MultiplyGram(program, others, rows, others.targets(), numbers, digits);
      ASSERT_THAT(GramTimes(program, rows, numbers, digits), testing::Pointwise(near, expected))
          << PrintProgram(program);
      ASSERT_THAT(products.left, testing::Pointwise(near, at_others));
      ASSERT_THAT(products.right, testing::Pointwise(near, at_rows));
    }
  }
}

TEST_P(GramTest, ARoughLikelihoodIsNearTheExactOneHoweverLittleTheNoise) {
  const Rows rows = WithRanks(RandomRows(67, 2, 3));
  size_t in_floats = 0;
  for (const Program& program : RandomRidgePrograms(40, 2, 1)) {
    for (const double noise : {0.1, 1e-3, 1e-6}) {
      std::vector<double> constants = HyperparametersOf(program);
      constants.front() = noise;
      std::vector<RowHints> hints(rows.count());
      const LikelihoodValue exact =
          MarginalLikelihood(program, constants, rows).value_or(LikelihoodValue{NAN});
      const LikelihoodValue rough =
          MarginalLikelihood(program, constants, rows, hints).value_or(LikelihoodValue{NAN});
      in_floats += rough.loss != exact.loss ? 1 : 0;
      ASSERT_NEAR(rough.loss, exact.loss, 0.02 + (1e-3 * std::abs(exact.loss)))
          << PrintProgram(program);
      // By each logarithm, as tuning takes them.
      for (size_t place = 0; place < constants.size(); ++place)
        ASSERT_NEAR(constants[place] * rough.gradient[place],
                    constants[place] * exact.gradient[place], 0.05 + (1e-3 * std::abs(exact.loss)))
            << PrintProgram(program);
    }
  }
  EXPECT_GT(in_floats, 30U);
}

TEST(KernelLanguageTest, AZeroWeightIsTheSameAsNoFeature) {
  const Rows wide = WithRanks(RandomRows(40, 2, 1));
  Rows second = wide.WithFeatures(1);
  std::ranges::copy(wide.column(1), second.column(0).begin());
  const Rows narrow = WithRanks(second);
  const auto likelihood = [](std::string_view weights, const Rows& rows) {
    const Program program =
        Parsed(fmt::format("(ridge 0.1 (decay (sum (scale [{}] (root 1 (gap rank))))))", weights));
    return MarginalLikelihood(program, HyperparametersOf(program), rows)
        .value_or(LikelihoodValue{NAN});
  };
  LikelihoodValue sparse = likelihood("0 2", wide);
  EXPECT_EQ(sparse.loss, likelihood("2", narrow).loss);
  sparse.gradient.erase(sparse.gradient.begin() + 1);
  EXPECT_EQ(sparse.gradient, likelihood("2", narrow).gradient);
}

}  // namespace
}  // namespace kgp
