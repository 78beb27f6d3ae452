// A model that loads predicts a finite value or none for each row, within its interval, and can be
// explained.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "client/explain/overview.h"
#include "client/explain/typesetting.h"
#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/base/text.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/expr/print.h"
#include "common/model/explanation/shapley.h"
#include "common/model/explanation/support.h"
#include "common/model/model_file.h"
#include "common/model/predictor.h"
#include "common/model/stored_fit.h"
#include "common/model/uncertainty.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"

namespace kgp::fuzz {
namespace {

void Explain(const v1::Model& model, const Predictor& predictor, const Rows& queries) {
  Require(IsUtf8(EquationsText(EquationsOf(predictor, model.schema()))), "a formula is text");
  if (!predictor.is_compact()) {
    OutOfSampleOf(model, predictor).IgnoreError();
    SupportOf(predictor, queries, std::vector(queries.count(), IndicesIn({0, 1}))).IgnoreError();
  }
  const std::string overview = OverviewText(OverviewOf(model, predictor));
  Require(
      IsUtf8(overview) && std::cmp_less_equal(std::ranges::count(overview, '\n'), kOverviewLines),
      "an overview is text that fits its screen");
  const std::vector<Contributions> contributions =
      Shapley(predictor, model.schema()).Of(Slice(queries, {0, 1}));
  Require(contributions.size() == ScoreCount(predictor.target()),
          "each score has its contributions");
  if (PredictsClasses(predictor.program())) {
    Require(std::ranges::all_of(
                predictor.Predict(queries).probabilities,
                [](double value) { return std::isnan(value) || (value > 0 && value <= 1); }),
            "a probability is above 0, and at most 1");
    return;
  }
  if (const auto uncertainty = Uncertainty::Create(model, predictor); uncertainty.ok()) {
    const Predictions predictions = predictor.Predict(queries);
    const Interval first =
        uncertainty->For(queries, {}, predictions).front().distribution.Central(0.5);
    Require(std::isnan(predictions.values.front()) ||
                (std::isfinite(first.lower) && std::isfinite(first.upper) &&
                 first.lower <= predictions.values.front() &&
                 predictions.values.front() <= first.upper),
            "an interval is finite, and holds its prediction");
  }
}

void LoadAndPredict(const std::string& file) {
  const absl::StatusOr<v1::Model> model = DecodeModel(file);
  if (!model.ok()) return;
  for (const v1::Fit& fit : {model->summary().fit(), model->summary().baseline()}) {
    const absl::StatusOr<Predictor> predictor = Predictor::Create(*model, fit);
    if (!predictor.ok()) continue;
    Rows queries = RandomRows(3, model->schema().features_size(), 1);
    queries.column(0)[0] = std::numeric_limits<float>::max();
    const Predictions predictions = predictor->Predict(queries);
    Require(std::ranges::count_if(predictions.values,
                                  [](double value) { return std::isfinite(value); }) +
                    predictions.unanswered_rows.size() ==
                3,
            "each row has a finite prediction, or is listed as having none");
    Explain(*model, *predictor, queries);
  }
}

// No mutation keeps a hash right, so each input also goes behind a header of its own.
void RunModel(const std::string& input) {
  LoadAndPredict(input);
  LoadAndPredict(
      fmt::format("kgp-model {} {}\n{}", kModelFormatVersion, ContentHash(input), input));
}

v1::Model ModelInTwoPartitions(const Program& program) {
  v1::Model model;
  for (size_t feature = 0; feature < kSeedFeatures; ++feature)
    model.mutable_schema()->add_features()->set_deviation(1);
  v1::Column& target = *model.mutable_schema()->mutable_target();
  target.set_deviation(1);
  target.mutable_transform()->set_kind(v1::Transform::KIND_LOG);
  target.mutable_transform()->set_deviation(2);
  *model.mutable_rows() = RowsToProto(RandomRows(6, kSeedFeatures, 2));
  model.mutable_summary()->mutable_fit()->set_measure(PrintProgram(program));
  if (!IsPredictor(program)) return model;
  std::vector<v1::Solution> solutions;
  for (const Member& member : MembersOf(program)) {
    const std::vector<double> ones(EstimatorOf(member.program).CoefficientCount(4), 1);
    solutions.emplace_back().mutable_coefficients()->Assign(ones.begin(), ones.end());
  }
  model.MergeFrom(StoreFit({{{0, 0}}, {{0, 1, 2, 3}, {2, 3, 4, 5}}}, {solutions, solutions}));
  return model;
}

std::vector<std::string> ModelSeeds() {
  std::vector<std::string> seeds;
  for (const std::string_view name :
       {"model-v1.kgp", "model-v1-blend.kgp", "model-v3.kgp", "model-v6.kgp", "model-v7.kgp"}) {
    const std::string file =
        ReadFile(fmt::format(KGP_SOURCE_DIR "/tests/samples/{}", name), kMaxModelBytes).value();
    seeds.push_back(file);
    seeds.push_back(DecodeModel(file).value().SerializeAsString());
  }
  for (const Program& program : SeedPrograms()) {
    const v1::Model model = ModelInTwoPartitions(program);
    RequireOk(Predictor::Create(model, model.summary().fit()).status());
    seeds.push_back(model.SerializeAsString());
  }
  return seeds;
}

}  // namespace

Target ModelTarget() { return {"model", ModelSeeds, RunModel, &v1::Model::default_instance()}; }

}  // namespace kgp::fuzz
