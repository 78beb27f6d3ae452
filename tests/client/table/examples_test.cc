#include "client/table/examples.h"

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

TEST(ExamplesTest, TablesWithNothingToLearnFromAreRefused) {
  const ScratchFolder folder;
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", "a,y\n1,2\n3,4\n"), {}),
              FailsWith("t.csv has too few rows: 2 to train on, and kgp needs at least 5"));
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", "a,y\n1,1\n1,2\n1,3\n1,4\n1,5\n"), {}),
              FailsWith("every feature is constant"));
}

}  // namespace
}  // namespace kgp
