#include "client/table/examples.h"

#include "client/output/formula.h"
#include "common/data/schema.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch_folder.h"

namespace kgp {
namespace {

TEST(ExamplesTest, TestRowsNeverReachTheScaling) {
  const ScratchFolder folder;
  const v1::RunSpec spec = SpecWith(R"({"table": {"test_fraction": 0.3}})");
  Rows rows = RandomRows(50, 2, 1);
  const TrainingData before =
      ReadTrainingData(folder.Write("t.csv", AsCsv(rows)), spec.table()).value();
  const std::vector<size_t> test_lines = before.test.value_or(Examples()).lines;
  ASSERT_EQ(test_lines.size(), 15U);
  ASSERT_EQ(before.training.count(), 35U);

  for (const size_t line : test_lines) rows.targets()[line - 2] = rows.column(0)[line - 2] = 1e6;
  const TrainingData after =
      ReadTrainingData(folder.Write("t.csv", AsCsv(rows)), spec.table()).value();
  EXPECT_EQ(after.schema.DebugString(), before.schema.DebugString());
  EXPECT_TRUE(after.training == before.training);
  EXPECT_THAT(after.test.value_or(Examples()).targets, testing::Each(1e6));
}

TEST(ExamplesTest, CategoriesAndGapsBecomeFeaturesThatTakeAnyNewRow) {
  const ScratchFolder folder;
  const std::string csv = "n,town,sex,m,y\n1,b,f,1,1\n,a,m,2,2\n3,b,f,3,3\n9,c,m,4,4\nNA,a,f,5,5\n";
  const v1::Schema schema = ReadTrainingData(folder.Write("t.csv", csv), {}).value().schema;
  std::vector<std::string> names;
  for (const v1::Column& feature : schema.features()) names.push_back(FeatureName(feature));
  EXPECT_THAT(names, testing::ElementsAre("n", "n is missing", "town = a", "town = b", "town = c",
                                          "sex = f", "m"));

  const Examples examples =
      ReadExamples(folder.Write("new.csv", "M,sex,town,n\n1,f,b,2\n?,x,unseen,\n"), schema,
                   Target::kSkip)
          .value();
  const auto raw = [&](size_t row) {
    std::vector<double> values;
    for (const float value : RowAt(examples.rows, row))
      values.push_back(Restore(schema.features(static_cast<int>(values.size())), value));
    return values;
  };
  EXPECT_THAT(raw(0), testing::Pointwise(testing::DoubleNear(1e-6), {2, 0, 0, 1, 0, 1, 1}));
  EXPECT_THAT(raw(1),
              testing::Pointwise(testing::DoubleNear(1e-6), {3.0, 1.0, 0.0, 0.0, 0.0, 0.6, 3.0}));
  EXPECT_THAT(examples.rows_with_new_gaps, testing::ElementsAre(1));
  EXPECT_THAT(examples.rows_with_new_labels, testing::ElementsAre(1));
}

TEST(ExamplesTest, TablesWithNothingToLearnFromAreRefused) {
  const ScratchFolder folder;
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", "a,y\n1,2\n3,4\n"), {}),
              FailsWith("t.csv has too few rows: 2 to train on, and kgp needs at least 5"));
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", "a,y\n1,1\n1,2\n1,3\n1,4\n1,5\n"), {}),
              FailsWith("every feature is constant"));
}

}  // namespace
}  // namespace kgp
