// Once the server has taken a dataset, a worker does each task made from it, and the server accepts
// each result.
#include <algorithm>

#include "common/data/shard.h"
#include "common/learn/euclidean.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"
#include "inputs.pb.h"
#include "server/dispatch/fit_job.h"
#include "server/dispatch/machine_job.h"
#include "server/dispatch/scoring_job.h"
#include "server/dispatch/tune_job.h"
#include "server/dispatch/validate_job.h"
#include "server/dispatch/width_job.h"
#include "server/service/run_data.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"
#include "worker/execution.h"

namespace kgp::fuzz {
namespace {

// A job's tasks are much alike, and there may be one for each row.
constexpr size_t kTasksPerJob = 2;

void WorkOn(Job&& job, const ShardStore& store) {
  Require(job.task_count() > 0, "a job has a task");
  for (size_t index = 0; index < std::min(job.task_count(), kTasksPerJob); ++index) {
    const v1::Task task = job.MakeTask(index);
    const absl::StatusOr<Shard> shard = DecodeShard(*store.Get(task.shard()).value());
    RequireOk(shard.status());
    const v1::TaskResult result = Execute(task, *shard);
    Require(!result.has_error(), "a worker does the server's task, but " + result.error());
    RequireOk(job.Accept(index, result));
  }
}

void WorkOnEachRole(const v1::RunSpec& spec, const RunData& data, const ShardStore& store) {
  WorkOn(WidthJob(data.baseline_shard, data.baseline_folds), store);
  WorkOn(ScoringJob({EuclideanMeasure(1)}, data.scored, data.shards), store);
  if (!EndsInPredictor(spec)) return;
  // Its matrix is diagonal but for twins, so that no rows make it singular.
  const std::vector<Program> ridge = {Parsed("(ridge 1e9 same)")};
  WorkOn(FitJob(ridge, data.cells), store);
  WorkOn(ValidateJob(ridge, data.exam), store);
  if (!SearchesKernels(spec)) return;
  WorkOn(ValidateJob(ridge, {data.kernels.choice}), store);
  WorkOn(TuneJob({Parsed("(average (sum (gap rank)))")}, data.kernels.search_sample,
                 spec.tuning().evaluations(), spec.tuning().size_charge()),
         store);
}

void WorkOnClasses(const v1::RunSpec& spec, const RunData& data, const ShardStore& store) {
  const Program svm = Parsed("(svm 1 (decay (sum (gap rank))))");
  const size_t count = data.schema.target().classes().size();
  const v1::Solver solver = TrialSolver(spec.svm(), 10);
  const ClassData& classes = data.classes;
  for (const ClassTest* test :
       {&classes.exam, &classes.calibration, &classes.baseline_choice, &classes.baseline_exam})
    WorkOn(ClassifyJob({svm}, *test, count, solver), store);
  WorkOn(MachineJob(svm, classes.fitted.shard, count, solver), store);
  if (SearchesKernels(spec)) WorkOn(TuneJob({svm}, data.kernels.search_sample, 1, 0), store);
}

absl::Status Submit(const Submission& submission) {
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec spec, ResolveSpec(submission.spec()));
  ShardStore store;
  v1::Dataset dataset;
  *dataset.mutable_schema() = submission.schema();
  for (const v1::Shard& shard : submission.shards())
    dataset.add_shards(store.Put(shard.SerializeAsString()));
  KGP_ASSIGN_OR_RETURN(const RunData data, PrepareRunData(spec, dataset, store));
  (Classifies(spec) ? WorkOnClasses : WorkOnEachRole)(spec, data, store);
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
    submission.add_shards()->ParseFromString(bytes);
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
