#include "client/research/comparison.h"

#include <cmath>

#include <gmock/gmock.h>

#include "client/research/comparison_table.h"
#include "tests/support/fixtures.h"

namespace kgp {
namespace {

using testing::HasSubstr;

Experiment FinishedExperiment() {
  Experiment experiment{{"a_b"}};
  for (const char* preset : {"euclidean", "stdgp", "stdgp-all"})
    experiment.methods.push_back({preset, SpecWith(fmt::format(R"({{"preset": "{}"}})", preset))});
  const auto add = [&](size_t method, double training, double test, double width = 0) {
    experiment.runs.push_back(
        {.method = method,
         .split = 1,
         .scores = RunScores{.width = width, .training_nmse = training, .test_nmse = test}});
  };
  add(0, 1, 0.5, 0.25);
  // The best by training error is not the best by test error.
  add(1, 0.2, 1);
  add(1, 0.1, 2);
  add(1, 0.3, 2997);
  add(1, 0.4, INFINITY);
  add(2, 0.1, 0.3);
  add(2, 0.2, 0.1);
  return experiment;
}

std::string TableAs(TableFormat format) {
  const Experiment experiment = FinishedExperiment();
  return ComparisonTable(experiment, Summarise(experiment, DefaultReference(experiment.methods)),
                         format);
}

TEST(ComparisonTest, TheTableHasTheShapeOfThePapers) {
  EXPECT_THAT(TableAs(TableFormat::kText), testing::StartsWith(R"(test NMSE        a_b
euclidean        0.5 (0.25)
stdgp
  best of 4      2
  mean           1e+03 (1.7e+03)
  p              0.49
  1,000 or more  25%
  infinite       25%
stdgp-all
  best of 2      0.3
  mean           0.2 (0.14)
  1,000 or more  0%
  infinite       0%
)"));
}

TEST(ComparisonTest, MarkdownAndLatexHoldTheSameCells) {
  EXPECT_THAT(
      TableAs(TableFormat::kMarkdown),
      testing::StartsWith("| test NMSE | a\\_b |\n| --- | --- |\n| euclidean | 0.5 (0.25) |\n"));
  EXPECT_THAT(TableAs(TableFormat::kLatex), HasSubstr("test NMSE & a\\_b \\\\\n"));
  EXPECT_THAT(TableAs(TableFormat::kLatex), HasSubstr("\\quad infinite & 25\\% \\\\\n"));
}

}  // namespace
}  // namespace kgp
