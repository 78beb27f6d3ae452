#include "common/spec/spec.h"

#include "common/spec/spec_json.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

TEST(SpecTest, EachEffortResolvesAndAllowsALargerSolveThanTheLast) {
  double last = 0;
  for (const char* effort : {"quick", "normal", "thorough"}) {
    v1::RunSpec partial;
    partial.set_effort(effort);
    const absl::StatusOr<v1::RunSpec> spec = ResolveSpec(partial);
    ASSERT_THAT(spec, IsOk());
    EXPECT_GT(SolveBudget(*spec, 1000), last);
    last = SolveBudget(*spec, 1000);
  }
}

TEST(SpecTest, KernelGp1IsTable4) {
  const v1::RunSpec spec = SpecWith("{}");
  EXPECT_EQ(spec.islands(), 1U);
  EXPECT_EQ(spec.population(), 1000U);
  EXPECT_EQ(spec.generations(), 51U);
  EXPECT_EQ(spec.queries(), 20U);
  EXPECT_THAT(spec.breeding().ShortDebugString(),
              testing::EndsWith(
                  "elites: 1 tournament: 4 max_depth: 6 min_initial_depth: 2 max_initial_depth: 4 "
                  "crossover: 0.2 subtree_mutation: 0.5 point_mutation: 0.3 inner_node_bias: 0.9 "
                  "max_mutation_depth: 4 point_mutation_rates: 0.1 point_mutation_rates: 0.3 "
                  "point_mutation_rates: 0.4"));
}

TEST(SpecTest, ZerosAndListsOverruleThePreset) {
  const v1::RunSpec spec =
      SpecWith(R"({"seed": 0, "breeding": {"elites": 0, "point_mutation_rates": [0.5]}})");
  EXPECT_EQ(spec.seed(), 0U);
  EXPECT_EQ(spec.breeding().elites(), 0U);
  EXPECT_EQ(spec.breeding().tournament(), 4U);
  EXPECT_THAT(spec.breeding().point_mutation_rates(), testing::ElementsAre(0.5));
  EXPECT_EQ(SpecToJson(SpecWith(SpecToJson(spec))), SpecToJson(spec));
}

TEST(SpecTest, ErrorsNameTheFieldItsValueAndTheRule) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("preset": "best")", "there is no preset \"best\""},
      {R"("preset": "auto", "queries": 5)", "the preset auto has no use for queries"},
      {R"("preset": "kernelgp1", "tuning": {"rows": 5})", "has no use for tuning.rows"},
      {R"("preset": "auto", "tuning": {"held_out": 0})", "tuning.held_out is 0"},
      {R"("preset": "auto", "effort": "huge")", "must be one of: quick, normal, thorough"},
      {R"("effort": "quick")", "has no use for effort"},
      {R"("predictor": "ridge")", "For ridge, use the preset auto"},
      {R"("islands": 0)", "islands is 0, but must be from 1 to 256"},
      {R"("islands": 200, "population": 10000)", "islands times population is 2000000"},
      {R"("validation": "NaN")", "validation is nan"},
      {R"("breeding": {"crossover": 0.3})", "sum to 1.1"},
      {R"("breeding": {"min_initial_depth": 5})", "min_initial_depth is 5"},
      {R"("breeding": {"elites": 1000})", "elites is 1000"},
      {R"("migration": {"topology": "star"})", "must be one of: ring, complete, none"},
      {R"("migration": {"interval": 0})", "migration.interval is 0"},
      {R"("kernel": "box")", "biweight, cosine"},
      {R"("preset": "stdgp", "kernel": "gaussian")", "stdgp has no use for kernel"},
      {R"("preset": "euclidean", "population": 5)", "euclidean has no use for population"},
      {R"("preset": "euclidean", "width": -1)", "width is -1"},
      {R"("preset": "mahalanobis", "matrix": "banded")", "must be one of: diagonal, full"},
      {R"("primitives": ["mapcar"])", "primitives has \"mapcar\""},
      {R"("preset": "kernelgp2", "primitives": ["filter"])", "filter together with ge or lt"},
      {R"("preset": "auto", "primitives": ["add"])", "auto has no use for primitives"},
      {R"("preset": "euclidean", "initial": ["1"])", "euclidean has no use for initial"},
      {R"("measure": "(add 1")", "measure: character 7"},
  };
  for (const auto& [json, message] : cases) {
    v1::RunSpec spec = SpecFromJson("{" + json + "}").value();
    if (!spec.has_preset()) spec.set_preset("kernelgp1");
    EXPECT_THAT(ResolveSpec(spec), FailsWith(message));
  }
  EXPECT_THAT(SpecFromJson(R"({"populaton": 5})"), FailsWith("populaton"));
  v1::RunSpec newer;
  v1::RunSpec::GetReflection()->MutableUnknownFields(&newer)->AddVarint(999, 1);
  EXPECT_THAT(ResolveSpec(newer), FailsWith("Upgrade the server"));
}

TEST(SpecTest, TheDataMustSuitTheSpec) {
  const v1::RunSpec ridge =
      SpecWith(R"json({"measure": "(ridge 1 (each (gain [1 2] (dot value))))"})json");
  EXPECT_THAT(CheckSpecFitsData(ridge, 2'000'000, 2), IsOk());
  EXPECT_THAT(CheckSpecFitsData(ridge, 2'000'001, 2), FailsWith("limit of 2,000,000"));
  EXPECT_THAT(CheckSpecFitsData(ridge, 100, 3), FailsWith("has 2 values for 3 features"));
  EXPECT_THAT(CheckSpecFitsData(SpecWith("{}"), 5, 3), IsOk());
  EXPECT_THAT(CheckSpecFitsData(SpecWith(R"({"validation": 0.5})"), 8, 3),
              FailsWith("too few rows: 4"));
  EXPECT_THAT(CheckSpecFitsData(SpecWith(R"({"shard_rows": 1})"), 50'000, 3),
              FailsWith("from 5 to"));
  EXPECT_THAT(CheckSpecFitsData(SpecWith("{}"), 1'000'000, 1000), FailsWith("limit of 1024 MiB"));
  EXPECT_THAT(CheckSpecFitsData(SpecWith(R"({"queries": 0})"), 100'000, 3), IsOk());
  EXPECT_THAT(CheckSpecFitsData(SpecWith(R"({"queries": 0})"), 100'001, 3),
              FailsWith("1,000 programs times 100,001 query rows are over the limit"));
  EXPECT_THAT(CheckSpecFitsData(SpecWith(R"({"preset": "auto", "population": 100000})"), 100, 501),
              FailsWith("times 501 features are over the limit"));
}

TEST(SpecTest, ProgramsMustSuitTheSearchAndTheMonitor) {
  const auto check = [](std::string_view json) {
    return CheckSpecFitsData(SpecWith(json), 50, 100);
  };
  EXPECT_THAT(check(R"j({"initial": ["(reduce x a)"]})j"), IsOk());
  EXPECT_THAT(check(R"j({"initial": ["(reduce x a)", "(exp (reduce x a))"]})j"),
              FailsWith("initial program 2"));
  EXPECT_THAT(check(R"j({"preset": "stdgp", "initial": ["f100"]})j"), FailsWith("f100"));
  EXPECT_THAT(check(R"j({"measure": "(reduce x (reduce x0 a))"})j"),
              FailsWith("iteration monitor's limit of 10,000"));
}

TEST(SpecTest, AutoIsTheDefaultAndAnEffortFillsOnlyWhatIsAbsent) {
  const v1::RunSpec normal = ResolveSpec({}).value();
  EXPECT_EQ(normal.preset(), "auto");
  const v1::RunSpec quick = SpecWith(R"({"preset": "auto", "effort": "quick", "generations": 77})");
  EXPECT_LT(quick.tuning().rows(), normal.tuning().rows());
  EXPECT_EQ(quick.generations(), 77U);
}

}  // namespace
}  // namespace kgp
