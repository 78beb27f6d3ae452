// Once the server has taken a dataset, its run ends in a model that loads, or fails with a cause.
#include <algorithm>

#include "common/data/shard.h"
#include "common/model/model_file.h"
#include "common/model/predictor.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"
#include "inputs.pb.h"
#include "server/methods/in_process.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"

namespace kgp::fuzz {
namespace {

// These bound the time, and leave the rows and their roles to the input.
void Shorten(v1::RunSpec& spec) {
  if (!Searches(spec)) return;
  spec.set_islands(1);
  spec.set_generations(0);
  if (!spec.has_tuning()) return;
  spec.mutable_tuning()->set_evaluations(1);
  spec.mutable_tuning()->set_full_evaluations(1);
}

absl::Status Submit(const Submission& submission) {
  KGP_ASSIGN_OR_RETURN(v1::RunSpec spec, ResolveSpec(submission.spec()));
  Shorten(spec);
  BlobStore uploads;
  v1::Dataset dataset;
  *dataset.mutable_schema() = submission.schema();
  for (const v1::Shard& shard : submission.shards())
    dataset.add_shards(uploads.Put([&shard] { return shard.SerializeAsString(); }));
  const auto fetch = [&uploads](const std::string& address) { return *uploads.Find(address); };
  KGP_ASSIGN_OR_RETURN(RunData data, LoadRunData(dataset, fetch));
  KGP_ASSIGN_OR_RETURN(const auto training, Training::Create(spec, std::move(data)));
  // Rows can be too extreme to fit, and then the run fails with a cause.
  const absl::StatusOr<std::string> file = RunInProcess(*training);
  const std::string cause = MessageOf(file.status());
  Require(cause.find("result is invalid") == std::string::npos,
          "the server accepts a worker's result, but " + cause);
  KGP_RETURN_IF_ERROR(file.status());
  const v1::Model model = DecodeModel(*file).value();
  RequireOk(Predictor::Create(model, model.summary().fit()).status());
  return absl::OkStatus();
}

void RunSubmission(const std::string& input) {
  Submission submission;
  if (submission.ParseFromString(input)) Submit(submission).IgnoreError();
}

std::string SubmissionOf(std::string_view json, const Rows& rows, size_t shard_rows) {
  Submission submission;
  *submission.mutable_spec() = SpecFromJson(json).value();
  for (size_t feature = 0; feature < rows.features(); ++feature)
    submission.mutable_schema()->add_features()->set_deviation(1);
  submission.mutable_schema()->mutable_target()->set_deviation(1);
  for (int each = 0; each < 3 && Classifies(submission.spec()); ++each) {
    v1::Class& added = *submission.mutable_schema()->mutable_target()->add_classes();
    added.set_label(std::to_string(each));
    added.set_weight(1);
  }
  for (const std::string& bytes : CutIntoShards(rows, shard_rows))
    Require(submission.add_shards()->ParseFromString(bytes), "a shard parses");
  RequireOk(Submit(submission));
  return submission.SerializeAsString();
}

std::vector<std::string> SubmissionSeeds() {
  const Rows plain = RandomRows(12, kSeedFeatures, 1);
  Rows grouped = plain;
  for (uint32_t row = 0; row < grouped.count(); ++row) {
    grouped.weights().push_back(0.5 + (row % 2));
    grouped.groups().push_back(row / 2);
  }
  std::vector<std::string> seeds;
  for (const std::string_view json : {
           R"({"preset": "kernelgp1", "validation": 0.25, "shard_rows": 5})",
           R"({"tuning": {"held_out": 0.2}})",
           R"({"table": {"time": "day"}})",
           R"j({"measure": "(ridge 1 same)"})j",
       }) {
    seeds.push_back(SubmissionOf(json, plain, 7));
    seeds.push_back(SubmissionOf(json, grouped, grouped.count()));
  }
  seeds.push_back(SubmissionOf(R"({"exact_rows": 100})", RandomRows(130, 1, 1), 130));
  seeds.push_back(SubmissionOf(R"({"task": "classification"})", InClasses(plain, 3), 7));
  seeds.push_back(
      SubmissionOf(R"({"task": "classification", "preset": "svm"})", InClasses(grouped, 3), 7));
  return seeds;
}

}  // namespace

Target DatasetTarget() {
  return {"dataset", SubmissionSeeds, RunSubmission, &Submission::default_instance()};
}

}  // namespace kgp::fuzz
