#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/expr/print.h"
#include "common/expr/wire.h"
#include "common/model/model_file.h"
#include "server/methods/in_process.h"
#include "server/methods/stages.h"
#include "tests/server/methods/trainings.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

using testing::Each;

MATCHER_P(IsNotAmong, rows, "") { return std::ranges::count(rows, arg) == 0; }

TEST(TrainingTest, ValidationRowsNeverReachTheSearchButEndUpInTheModel) {
  const auto training =
      TrainingOf(SpecWith(R"({"population": 20, "generations": 3, "validation": 0.25})"),
                 RandomRows(60, 2, 1));
  const DataPlan& plan = training->context().plan;
  ASSERT_EQ(plan.assessment.rows.size(), 15U);
  for (const RowNumbers& seen :
       {plan.measures.pool, std::get<EuclideanBaseline>(plan.baseline).folds.rows}) {
    EXPECT_EQ(seen.size(), 45U);
    EXPECT_THAT(seen, Each(IsNotAmong(plan.assessment.rows)));
  }
  const v1::Model model = DecodeModel(RunInProcess(*training).value()).value();
  EXPECT_EQ(model.summary().error_kind(), v1::ERROR_KIND_VALIDATION);
  EXPECT_EQ(model.rows().count(), 60U);
}

TEST(TrainingTest, NeitherAHeldOutRowNorItsDuplicateReachesTheSearchForKernels) {
  std::vector<uint32_t> twice(120);
  for (uint32_t row = 0; row < twice.size(); ++row) twice[row] = row / 2;
  const auto training =
      TrainingOf(SpecWith(R"({"preset": "auto"})"), Gather(RandomRows(60, 2, 1), twice));
  const DataPlan& plan = training->context().plan;
  ASSERT_EQ(plan.assessment.rows.size(), 12U);
  for (const RowNumbers& searched : {plan.searched, plan.folds.at(0).fitness.parts.at(0).rows,
                                     plan.folds.at(2).selection.parts.at(0).rows,
                                     std::get<EuclideanBaseline>(plan.baseline).folds.rows}) {
    EXPECT_EQ(searched.size(), 48U);
    EXPECT_THAT(Gather(twice, searched), Each(IsNotAmong(Gather(twice, plan.assessment.rows))));
  }
  EXPECT_EQ(plan.assessment.parts.at(0).rows.size(), 60U);
  EXPECT_EQ(plan.final_sample.rows.size(), 60U);
  for (const SearchFold& fold : plan.folds) {
    EXPECT_THAT(fold.sample.rows,
                testing::AllOf(testing::SizeIs(32), Each(IsNotAmong(plan.assessment.rows))));
    EXPECT_THAT(fold.fitness.rows, Each(IsNotAmong(fold.sample.rows)));
    EXPECT_THAT(fold.selection.rows, Each(IsNotAmong(fold.sample.rows)));
  }
  EXPECT_EQ(plan.partitioning.partitions.at(0).size(), 120U);
}

TEST(TrainingTest, ALargeTableIsTunedOnBoundedBlocksAndASmootherScoredByPartition) {
  const auto training =
      TrainingOf(SpecWith(R"({"preset": "auto", "predictor": "average", "exact_rows": 2000})"),
                 RandomRows(9000, 2, 1));
  const DataPlan& plan = training->context().plan;
  EXPECT_EQ(plan.final_sample.rows.size(), 9000U);
  EXPECT_EQ(plan.final_sample.block_rows, 800U);
  std::vector<uint32_t> places;
  for (const ValidationPart& part : plan.assessment.parts) {
    EXPECT_LE(part.rows.size(), 2000U);
    EXPECT_TRUE(std::ranges::equal(std::span(part.rows).last(part.places.size()),
                                   Gather(plan.assessment.rows, part.places)));
    places.insert(places.end(), part.places.begin(), part.places.end());
  }
  std::ranges::sort(places);
  EXPECT_EQ(places, IndicesIn({0, 1800}));
}

TEST(TrainingTest, ALabelsEffectOwesNothingToTheRowsThatJudgeIt) {
  Rows rows = RandomRows(200, 2, 1);
  for (size_t row = 0; row < rows.count(); ++row) rows.column(1)[row] = static_cast<float>(row % 3);
  v1::Schema schema = SchemaOf(rows);
  for (const char* label : {"a", "b", "c"})
    schema.mutable_features(1)->mutable_labels()->add_texts(label);
  const auto plan_of = [&](const Rows& own) {
    return Training::Create(SpecWith(R"({"preset": "auto"})"), {schema, "", own})
        .value()
        ->context()
        .plan;
  };
  const DataPlan plan = plan_of(rows);
  const auto effect = [](const Validation& validation) {
    return validation.ranks->knots(1).front().rank;
  };

  Rows changed = rows;
  for (const uint32_t row : plan.assessment.rows) changed.targets()[row] += 1;
  EXPECT_EQ(effect(plan_of(changed).assessment), effect(plan.assessment));
  for (const uint32_t row : plan.folds.at(0).selection.rows) changed.targets()[row] += 1;
  EXPECT_EQ(effect(plan_of(changed).folds.at(0).selection), effect(plan.folds.at(0).selection));
  EXPECT_NE(effect(plan_of(changed).folds.at(1).selection), effect(plan.folds.at(1).selection));
}

TEST(TrainingTest, ACrashAfterAnyStageRepeatsNoneBeforeItAndChangesNoBit) {
  std::set<std::string> seen;
  for (const char* json :
       {R"({"preset": "auto", "population": 2, "generations": 2})",
        R"({"preset": "auto", "population": 2, "generations": 2, "task": "classification"})",
        R"({"preset": "svm", "task": "classification"})",
        R"({"preset": "mahalanobis", "matrix": "full"})", R"({"preset": "euclidean"})",
        R"({"population": 20, "generations": 2, "simplify": 0.1})"}) {
    const v1::RunSpec spec = SpecWith(json);
    const Rows rows = Classifies(spec) ? InClasses(RandomRows(60, 2, 1), 3) : RandomRows(60, 2, 1);
    History calm;
    const std::string model = RunInProcess(*TrainingOf(spec, rows), std::ref(calm)).value();
    for (const std::string& name : calm.names) seen.insert(name.substr(0, name.find('/')));
    for (size_t done = 1; done <= calm.points.size(); ++done) {
      History rest;
      EXPECT_TRUE(
          RunInProcess(*TrainingOf(spec, rows, calm.points[done - 1]), std::ref(rest)).value() ==
          model)
          << json << " after " << calm.names[done - 1];
      EXPECT_THAT(rest.names,
                  testing::UnorderedElementsAreArray(
                      calm.names.begin() + static_cast<ptrdiff_t>(done), calm.names.end()));
    }
  }
  EXPECT_THAT(seen, testing::UnorderedElementsAre("tune", "validate", "vary", "assess", "retune",
                                                  "fit", "baseline", "score", "shorten"));
}

TEST(TrainingTest, TheFinalistWithTheLeastErrorAndNoUnansweredRowWins) {
  const v1::RunSpec spec = SpecWith(R"({"islands": 2, "population": 20, "generations": 1})");
  const Rows rows = RandomRows(60, 2, 1);
  History calm;
  ASSERT_THAT(RunInProcess(*TrainingOf(spec, rows), std::ref(calm)), IsOk());
  SavedProgress saved = calm.points.at(std::ranges::find(calm.names, "score") - calm.names.begin());
  auto& scored = *saved.stages.back().mutable_candidates();
  ASSERT_GE(scored.size(), 2);
  scored[0].set_nmse(1e-9);
  scored[0].set_unanswered(1);
  scored[1].set_nmse(1e-8);
  scored[1].set_unanswered(0);
  ASSERT_NE(scored[0].program().SerializeAsString(), scored[1].program().SerializeAsString());
  const v1::Model model = DecodeModel(RunInProcess(*TrainingOf(spec, rows, saved)).value()).value();
  v1::RunSpec written = spec;
  written.set_measure(PrintProgram(ProgramFromProto(scored[1].program()).value()));
  EXPECT_EQ(
      model.summary().fit().measure(),
      DecodeModel(RunInProcess(*TrainingOf(written, rows)).value())->summary().fit().measure());
}

TEST(RunDataTest, ADatasetMustBeWholeAndMatchItsSchema) {
  const Rows rows = RandomRows(60, 2, 1);
  const std::vector<std::string> shards = CutIntoShards(rows, 25);
  const auto fetch = [&shards](const std::string& address) {
    return shards.at(std::stoul(address));
  };
  v1::Dataset dataset;
  *dataset.mutable_schema() = SchemaOf(rows);
  for (const char* address : {"0", "1", "2"}) dataset.add_shards(address);
  EXPECT_EQ(LoadRunData(dataset, fetch).value().training, rows);
  dataset.mutable_schema()->add_features();
  EXPECT_THAT(LoadRunData(dataset, fetch), FailsWith("do not match the schema"));
  dataset.mutable_schema()->mutable_features()->RemoveLast();
  dataset.set_shards(1, "2");
  EXPECT_FALSE(LoadRunData(dataset, fetch).ok());
}

}  // namespace
}  // namespace kgp
