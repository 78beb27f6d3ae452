#include <cmath>
#include <numeric>

#include "tests/end_to_end/class_fixture.h"

namespace kgp {
namespace {

class TransformTest : public ClassFixture {
 protected:
  using Matrix = std::vector<std::vector<double>>;

  Matrix Transform(const Words& arguments) const {
    const Ending ending = Client(Words{"transform"} + arguments);
    EXPECT_THAT(ending, ExitsWith(0));
    const std::vector<Words> lines = CellsOf(ending.out);
    Matrix matrix;
    for (size_t line = 1; line < lines.size(); ++line) {
      matrix.emplace_back();
      for (const std::string& cell : lines[line]) matrix.back().push_back(std::stod(cell));
    }
    return matrix;
  }
};

TEST_F(TransformTest, ItWritesAWorkedExample) {
  folder.Write("few.csv", "a,=b\n2,0.5\n-1,0.5\n");
  EXPECT_EQ(Client({"transform", "few.csv", "--map", "polynomial", "--gamma", "2", "--no-target",
                    "--no-standardise", "--keep", "a"})
                .out,
            "1,a,\"'=b\",a^2,a*=b,\"'=b^2\",a (2)\n"
            "1,4,1,8,2.8284271247461903,0.5,2\n"
            "1,-2,1,2,-1.4142135623730951,0.5,-1\n");
}

TEST_F(TransformTest, MappedRowsOfTwoFilesGiveTheGramMatrix) {
  for (const auto& [name, map_flags, gram_flags] :
       {std::tuple<const char*, Words, Words>{"polynomial", {"--degree", "3"}, {"--degree", "3"}},
        {"rbf", {"--sigma", "3", "--degree", "14"}, {"--sigma", "3"}}}) {
    const Matrix old = Transform(Words{"t.csv", "--map", name} + map_flags);
    const Matrix fresh =
        Transform(Words{"new.csv", "--training", "t.csv", "--map", name} + map_flags);
    const Matrix gram = Transform(
        Words{"new.csv", "--training", "t.csv", "--map", "gram", "--kernel", name} + gram_flags);
    ASSERT_EQ(gram.size(), 300U);
    for (size_t row = 0; row < old.size(); ++row)
      EXPECT_NEAR(
          std::inner_product(fresh[row].begin(), fresh[row].end(), old[179 - row].begin(), 0.0),
          gram[row].at(179 - row), 1e-11);
  }
}

TEST_F(TransformTest, AModelGivesItsOwnKernel) {
  Fit({"--measure", "(svm 1 (decay (sum (scale [0.125 0.125 0.125] (sqrgap value)))))"});
  const Words gram = {"new.csv", "--map", "gram", "--training", "t.csv"};
  const Matrix learned = Transform(gram + Words{"--model", "m.kgp"});
  const Matrix plain = Transform(gram + Words{"--sigma", "2"});
  ASSERT_EQ(learned.size(), plain.size());
  for (size_t row = 0; row < plain.size(); ++row)
    ASSERT_THAT(learned[row], testing::Pointwise(testing::DoubleNear(1e-6), plain[row]));
}

TEST_F(TransformTest, AMapTooLargeIsRefusedWithItsSize) {
  const Ending ending =
      Client({"transform", "new.csv", "--map", "rbf", "--degree", "100", "--out", "map.csv"});
  EXPECT_THAT(ending, ExitsWith(2, "300 rows of 176,851 columns: 53,055,300 values"));
  EXPECT_EQ(folder.Read("map.csv"), "");
  EXPECT_THAT(Client({"transform", "t.csv", "--map", "gram", "--out", "t.csv", "--force"}),
              ExitsWith(2, "input"));
}

}  // namespace
}  // namespace kgp
