// A worker answers any task soon, with an error or with numbers that the server can use.
#include <algorithm>
#include <array>
#include <cmath>

#include "common/data/limits.h"
#include "common/data/shard.h"
#include "common/estimators/registry.h"
#include "common/estimators/svm/calibration.h"
#include "common/estimators/svm/one_vs_one.h"
#include "common/expr/wire.h"
#include "common/measure/head.h"
#include "inputs.pb.h"
#include "server/jobs/job.h"
#include "tests/fuzz/target.h"
#include "tests/support/fixtures.h"
#include "tests/support/tasks.h"

namespace kgp::fuzz {
namespace {

void RequireSums(const v1::SmoothTask& task, const v1::SmoothResult& result) {
  const size_t count = size_t{task.queries().count()} * task.programs_size();
  Require(AreFinite(result.weights(), count) && AreFinite(result.weighted_targets(), count),
          "each program and query has finite sums");
  for (int index = 0; index < result.weights_size(); ++index) {
    Require(result.weights(index) == 0 ||
                (result.weights(index) > 0 && std::isfinite(result.log_scales(index))),
            "a sum of weights is zero, or positive with a finite scale");
  }
}

void RequireTuned(v1::Program program, const v1::TuneResult& result) {
  *program.mutable_constants() = result.constants();
  RequireOk(ProgramFromProto(program).status());
}

void RequirePredictions(const v1::ValidateTask& task, const v1::ValidateResult& result) {
  size_t count = 0;
  for (const v1::Fold& fold : task.folds()) count += fold.end() - fold.begin();
  const Program program = ProgramFromProto(task.program()).value();
  if (!PredictsClasses(program)) {
    Require(std::cmp_equal(result.predictions_size(), count), "each row has one prediction");
  } else if (!result.predictions().empty()) {
    RequireOk(
        EstimatorOf(program).CheckCalibrations(result.calibrations(), task.options().classes()));
    Require(std::ranges::all_of(result.predictions(),
                                [](double value) { return value > 0 && value <= 1; }),
            "a probability is above 0, and at most 1");
  }
}

void RequireAnswer(const v1::Task& task, size_t rows, const v1::TaskResult& result) {
  if (task.has_smooth()) {
    RequireSums(task.smooth(), result.smooth());
  } else if (task.has_direct()) {
    Require(AreFinite(result.direct().squared_errors(), task.direct().programs_size()),
            "each direct program has a finite error");
  } else if (task.has_width()) {
    const auto& errors = result.width().squared_errors();
    Require(errors.size() == task.width().widths_size() &&
                std::ranges::all_of(errors, [](double error) { return error >= 0; }),
            "each width has an error");
  } else if (task.has_fit()) {
    const Program program = ProgramFromProto(task.fit().program()).value();
    Require(AreFinite(result.fit().coefficients(), EstimatorOf(program).CoefficientCount(rows)),
            "each coefficient is finite");
    for (const v1::Machine& svm : result.fit().classifier().machines())
      RequireOk(CheckBinarySvm(svm, rows));
  } else if (task.has_system()) {
    for (const v1::SystemResult::List& list : result.system().lists())
      Require(AreFinite(list.numbers(), list.numbers_size()), "a step's numbers are finite");
  } else if (task.has_validate()) {
    RequirePredictions(task.validate(), result.validate());
  } else {
    RequireTuned(task.tune().program(), result.tune());
  }
}

void RunAssignment(const std::string& input) {
  Assignment assignment;
  if (!assignment.ParseFromString(input)) return;
  const absl::StatusOr<Shard> shard = DecodeShard(assignment.shard().SerializeAsString());
  if (!shard.ok()) return;
  // So many are allowed, but would pass for a hang under the sanitizers.
  const uint32_t evaluations = assignment.task().tune().evaluations();
  if (evaluations > 100 && evaluations <= kMaxEvaluations) return;
  if (v1::Task& task = *assignment.mutable_task(); task.has_fit()) {
    task.mutable_fit()->mutable_options()->set_precision(v1::FitOptions::PRECISION_TRIAL);
  } else if (task.has_validate()) {
    task.mutable_validate()->mutable_options()->set_precision(v1::FitOptions::PRECISION_TRIAL);
  }
  TaskInputs inputs = {std::make_shared<const Shard>(*shard)};
  for (const v1::Shard& other : assignment.others()) {
    const absl::StatusOr<Shard> decoded = DecodeTaskInput(other.SerializeAsString());
    if (decoded.ok()) inputs.push_back(std::make_shared<const Shard>(*decoded));
  }
  const v1::TaskResult result = Execute(assignment.task(), inputs);
  Require(result.id() == assignment.task().id(), "a result has its task's id");
  if (!result.has_error()) RequireAnswer(assignment.task(), shard->rows.count(), result);
}

std::vector<v1::Task> TasksFor(const Program& program) {
  std::vector<v1::Task> tasks(IsPredictor(program) ? 4 : 2);
  const v1::Program wire = ProgramToProto(program);
  if (!IsPredictor(program)) {
    v1::SmoothTask& smooth = *tasks[0].mutable_smooth();
    *smooth.add_programs() = wire;
    *smooth.mutable_queries() = RowsToProto(RandomRows(1, kSeedFeatures, 2));
    smooth.add_query_rows(3);
    tasks[1].mutable_width()->mutable_fold()->set_end(3);
    tasks[1].mutable_width()->add_widths(0.5);
    tasks[1].mutable_width()->set_kernel("gaussian");
    if (IsDirect(program)) *tasks[1].mutable_direct()->add_programs() = wire;
    return tasks;
  }
  *tasks[0].mutable_fit()->mutable_program() = wire;
  *tasks[1].mutable_validate()->mutable_program() = wire;
  tasks[2] = tasks[1];
  *tasks[1].mutable_validate()->add_folds() = FoldToProto(LeaveOneOut({2, 8}));
  tasks[2].mutable_validate()->add_folds()->set_end(3);
  v1::TuneTask& tune = *tasks[3].mutable_tune();
  *tune.mutable_program() = wire;

  tune.set_block_rows(5);
  tune.set_evaluations(3);
  tune.set_complexity_penalty(0.4);
  return tasks;
}

std::vector<v1::Task> TasksForClasses() {
  const Program program =
      Parsed("(svm 2 (or (power 2 (each (dot value))) (decay (sum (gap rank)))))");
  std::vector<v1::Task> tasks = TasksFor(program);
  v1::FitOptions options;
  options.set_classes(3);
  options.mutable_solver()->set_tolerance(1e-3);
  options.mutable_solver()->set_cache_mib(1);
  *tasks[0].mutable_fit()->mutable_options() = options;
  *tasks[2].mutable_validate()->mutable_options() = options;
  return tasks;
}

// One for each step of a large solve, on two rows that are also the landmarks.
std::vector<std::string> SystemSeeds() {
  Assignment base;
  *base.mutable_shard()->mutable_rows() = RowsToProto(WithRanks(RandomRows(2, kSeedFeatures, 1)));
  v1::SystemTask& common = *base.mutable_task()->mutable_system();
  *common.mutable_program() = ProgramToProto(Parsed("(ridge 1 (decay (sum (gap rank))))"));
  common.set_jitter(1e-6);
  v1::Shard triangle;
  for (const double entry : {2.0, 0.5, 2.0}) triangle.add_numbers(entry);
  const std::array two = {1.0, 0.5};
  std::vector<Assignment> steps(5, base);
  const auto step = [&](size_t index, bool has_block, bool has_triangle) {
    if (has_block) *steps[index].add_others() = base.shard();
    if (has_triangle) *steps[index].add_others() = triangle;
    return steps[index].mutable_task()->mutable_system();
  };
  step(0, true, false)->mutable_multiply()->mutable_right()->Add(two.begin(), two.end());
  step(1, true, false)->mutable_project()->mutable_noises()->Add(two.begin(), two.end());
  step(2, false, true)->mutable_factorise();
  step(3, true, true)->mutable_expand()->mutable_projection()->Add(two.begin(), two.end());
  v1::SystemTask::SolvePartition& partition = *step(4, true, false)->mutable_solve_partition();
  partition.mutable_landmark_coefficients()->Add(two.begin(), two.end());
  partition.add_targets(1);
  partition.add_noises(1);
  std::vector<std::string> seeds(steps.size());
  std::ranges::transform(steps, seeds.begin(), &Assignment::SerializeAsString);
  return seeds;
}

std::vector<std::string> AssignmentSeeds() {
  Rows rows = RandomRows(8, kSeedFeatures, 1);
  rows.weights().assign(rows.count(), 1);
  std::vector<std::string> seeds = SystemSeeds();
  for (const Program& program : SeedPrograms()) {
    Assignment assignment;
    *assignment.mutable_shard()->mutable_rows() =
        RowsToProto(IsPredictor(program) ? WithRanks(rows) : rows);
    for (const v1::Task& task : TasksFor(program)) {
      *assignment.mutable_task() = task;
      seeds.push_back(assignment.SerializeAsString());
    }
  }
  Assignment assignment;
  *assignment.mutable_shard()->mutable_rows() = RowsToProto(WithRanks(InClasses(rows, 3)));
  for (const v1::Task& task : TasksForClasses()) {
    *assignment.mutable_task() = task;
    seeds.push_back(assignment.SerializeAsString());
  }
  return seeds;
}

}  // namespace

Target TaskTarget() {
  return {"task", AssignmentSeeds, RunAssignment, &Assignment::default_instance()};
}

}  // namespace kgp::fuzz
