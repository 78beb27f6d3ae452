#include "common/tasks/execution.h"

#include <cmath>
#include <utility>

#include "common/base/bounds.h"
#include "common/data/classes.h"
#include "common/data/limits.h"
#include "common/estimators/registry.h"
#include "common/expr/wire.h"
#include "common/measure/euclidean.h"
#include "common/measure/head.h"
#include "common/measure/smoother.h"
#include "common/selection/tuning.h"
#include "common/tasks/system_execution.h"

namespace kgp {
namespace {

// Each is well beyond what a server asks. They bound a task's time and memory.
constexpr double kMaxTaskPrograms = 1000;
constexpr double kMaxTaskWidths = 4000;
constexpr double kMaxTaskFolds = 32;

constexpr double kMaxTaskSums = 170'000;
// The evaluator multiplies by a width's reciprocal, as a float.
constexpr double kMaxTaskWidth = 1e30;

absl::Status CheckShardShape(const Rows& rows, size_t most_rows, size_t most_features) {
  if (rows.count() <= most_rows && rows.features() <= most_features) return absl::OkStatus();
  return BadInput("the shard is {} by {}, but this task takes at most {} rows by {} columns",
                  rows.count(), rows.features(), most_rows, most_features);
}

absl::Status LoadNumber(const v1::Program& message, size_t features, Evaluator& evaluator) {
  KGP_ASSIGN_OR_RETURN(const Program program, ProgramFromProto(message));
  if (IsPredictor(program)) return BadInput("only a measure can be smoothed");
  KGP_RETURN_IF_ERROR(CheckFeatureCount(program, features));
  evaluator.Load(program);
  return absl::OkStatus();
}

absl::Status RunSmooth(const v1::SmoothTask& task, const Shard& shard, v1::SmoothResult& result) {
  KGP_RETURN_IF_ERROR(
      CheckWithin("the number of programs", task.programs_size(), 1, kMaxTaskPrograms));
  KGP_RETURN_IF_ERROR(CheckWithin(
      "programs times queries", static_cast<double>(task.programs_size()) * task.queries().count(),
      1, kMaxTaskSums));
  KGP_ASSIGN_OR_RETURN(const Rows queries, RowsFromProto(task.queries()));
  const std::span<const uint32_t> query_rows(task.query_rows().data(), task.query_rows_size());
  if (queries.features() != shard.rows.features()) {
    return BadInput("the queries and the shard differ in their features");
  }
  if (!query_rows.empty() && query_rows.size() != queries.count()) {
    return BadInput("only some queries have a row number");
  }
  Evaluator evaluator;
  const OnCutOff on_cut_off = task.abandons_cut_off() ? OnCutOff::kAbandon : OnCutOff::kGoOn;
  for (int index = 0; index < task.programs_size(); ++index) {
    KGP_RETURN_IF_ERROR(LoadNumber(task.programs(index), queries.features(), evaluator));
    for (const WeightedSums& sums : Smooth(evaluator, queries, query_rows, shard.rows,
                                           shard.first_row, on_cut_off, task.is_in_time())) {
      result.add_log_scales(sums.log_scale);
      result.add_weights(sums.weights);
      result.add_weighted_targets(sums.weighted_targets);
    }
    if (evaluator.has_cut_off()) result.add_cut_off(index);
  }
  return absl::OkStatus();
}

absl::Status RunDirect(const v1::DirectTask& task, const Rows& rows, v1::DirectResult& result) {
  KGP_RETURN_IF_ERROR(
      CheckWithin("the number of programs", task.programs_size(), 1, kMaxTaskPrograms));
  Evaluator evaluator;
  for (const v1::Program& message : task.programs()) {
    KGP_RETURN_IF_ERROR(LoadNumber(message, rows.features(), evaluator));
    if (!IsDirect(evaluator.program())) return BadInput("the task needs direct programs");
    const std::vector<float> values = DirectValues(evaluator, rows);
    double squares = 0;
    uint32_t failures = 0;
    for (size_t row = 0; row < values.size(); ++row) {
      const bool is_finite = std::isfinite(values[row]);
      const double error = (is_finite ? values[row] : 0) - rows.targets()[row];
      squares += rows.weight(row) * error * error;
      failures += is_finite ? 0 : 1;
    }
    result.add_squared_errors(squares);
    result.add_failures(failures);
  }
  return absl::OkStatus();
}

absl::Status RunWidths(const v1::WidthTask& task, const Shard& shard, v1::WidthResult& result) {
  KGP_RETURN_IF_ERROR(CheckShardShape(shard.rows, kWidthSearchRows, kMaxFeatures));
  KGP_ASSIGN_OR_RETURN(const Op kernel, SmoothingKernelNamed(task.kernel()));
  KGP_ASSIGN_OR_RETURN(const Fold fold, FoldFromProto(task.fold(), shard.rows.count()));
  KGP_RETURN_IF_ERROR(CheckWithin("the number of widths", task.widths_size(), 1, kMaxTaskWidths));
  for (const double width : task.widths())
    KGP_RETURN_IF_ERROR(CheckWithin("a width", width, 1 / kMaxTaskWidth, kMaxTaskWidth));
  const std::vector<double> errors = FoldErrorsByWidth(
      shard.rows, fold, std::span(task.widths().data(), task.widths_size()), kernel);
  result.mutable_squared_errors()->Add(errors.begin(), errors.end());
  return absl::OkStatus();
}

absl::StatusOr<Program> PredictorFor(const v1::Program& message, const Rows& rows) {
  KGP_ASSIGN_OR_RETURN(Program program, ProgramFromProto(message));
  if (!IsPredictor(program) || program.front().op == Op::kBlend)
    return BadInput("the task needs one predictor");
  if (!rows.has_ranks()) return BadInput("the shard's rows have no ranks");
  KGP_RETURN_IF_ERROR(
      CheckWithin("the number of features", static_cast<double>(rows.features()), 1, kMaxFeatures));
  if (PredictsClasses(program)) KGP_RETURN_IF_ERROR(CheckClassNumbers(rows, kMaxClasses));
  KGP_RETURN_IF_ERROR(CheckFeatureCount(program, rows.features()));
  return program;
}

absl::Status CheckOptions(const v1::FitOptions& options, const Program& program, const Rows& rows) {
  KGP_RETURN_IF_ERROR(
      CheckShardShape(rows, EstimatorOf(program).traits().most_rows + kSampleRows, kMaxFeatures));
  if (PredictsClasses(program)) {
    KGP_RETURN_IF_ERROR(CheckWithin("the number of classes", options.classes(), 2, kMaxClasses));
    KGP_RETURN_IF_ERROR(CheckClassNumbers(rows, options.classes()));
  }
  if (options.calibrations().empty()) return absl::OkStatus();
  return EstimatorOf(program).CheckCalibrations(options.calibrations(), options.classes());
}

absl::Status RunFit(const v1::FitTask& task, const Rows& rows, v1::Solution& result) {
  KGP_ASSIGN_OR_RETURN(const Program program, PredictorFor(task.program(), rows));
  KGP_RETURN_IF_ERROR(CheckOptions(task.options(), program, rows));
  const Estimator& estimator = EstimatorOf(program);
  if (task.part() >= estimator.PartCount(task.options().classes()))
    return BadInput("a fit of {} has no part {}", estimator.traits().name, task.part());
  KGP_ASSIGN_OR_RETURN(result, estimator.FitPart(program, rows, task.options(), task.part()));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Fold>> FoldsFor(
    const google::protobuf::RepeatedPtrField<v1::Fold>& messages, const Rows& rows) {
  KGP_RETURN_IF_ERROR(CheckWithin("the number of folds", messages.size(), 1, kMaxTaskFolds));
  std::vector<Fold> folds;
  for (const v1::Fold& fold : messages) {
    if (!folds.empty() && fold.begin() < folds.back().rows.end)
      return BadInput("the folds overlap, or are out of order");
    if (fold.is_row_by_row() && messages.size() > 1)
      return BadInput("a fold that goes row by row must be the only one");
    KGP_ASSIGN_OR_RETURN(folds.emplace_back(), FoldFromProto(fold, rows.count()));
  }
  return folds;
}

absl::Status RunValidate(const v1::ValidateTask& task, const Rows& rows,
                         v1::ValidateResult& result) {
  KGP_ASSIGN_OR_RETURN(const Program program, PredictorFor(task.program(), rows));
  KGP_RETURN_IF_ERROR(CheckOptions(task.options(), program, rows));
  KGP_ASSIGN_OR_RETURN(const std::vector<Fold> folds, FoldsFor(task.folds(), rows));
  absl::StatusOr<v1::ValidateResult> validated =
      EstimatorOf(program).CrossValidate(program, rows, folds, task.options());
  // A program that cannot be solved has no predictions, and its rivals go on.
  if (absl::IsFailedPrecondition(validated.status())) return absl::OkStatus();
  KGP_ASSIGN_OR_RETURN(result, std::move(validated));
  return absl::OkStatus();
}

absl::Status RunTune(const v1::TuneTask& task, const TaskInputs& inputs, v1::TuneResult& result) {
  KGP_RETURN_IF_ERROR(CheckWithin("evaluations", task.evaluations(), 0, kMaxEvaluations));
  KGP_RETURN_IF_ERROR(
      CheckWithin("complexity_penalty", task.complexity_penalty(), 0, kMaxComplexityPenalty));
  KGP_RETURN_IF_ERROR(CheckWithin("block_rows", task.block_rows(), 1, kMaxTuningRows));
  std::vector<Shard> shards;
  for (const std::shared_ptr<const Shard>& input : inputs) shards.push_back(*input);
  KGP_ASSIGN_OR_RETURN(const Rows rows, JoinShards(std::exchange(shards, {})));
  KGP_ASSIGN_OR_RETURN(const Program program, PredictorFor(task.program(), rows));
  if (TypeOf(LastArgument(program)) == Type::kNumber) return BadInput("a measure cannot be tuned");
  if (EstimatorOf(program).traits().likelihood == nullptr)
    return BadInput("{} has no likelihood to tune by", EstimatorOf(program).traits().name);

  const Program tuned =
      TuneHyperparameters(program, rows,
                          {task.block_rows(), task.evaluations(), task.complexity_penalty(),
                           task.bag(), task.screens()});
  *result.mutable_constants() = ProgramToProto(tuned).constants();
  return absl::OkStatus();
}

absl::Status RunTask(const v1::Task& task, const TaskInputs& inputs, v1::TaskResult& result) {
  KGP_RETURN_IF_ERROR(CheckWithin("the number of inputs", static_cast<double>(inputs.size()), 1,
                                  task.has_tune() || task.has_system() ? kMaxTaskInputs : 1));
  const Shard& shard = *inputs.front();
  if (shard.rows.count() == 0) return BadInput("the task's first input has no rows");
  switch (task.kind_case()) {
    case v1::Task::kSmooth:
      return RunSmooth(task.smooth(), shard, *result.mutable_smooth());
    case v1::Task::kDirect:
      return RunDirect(task.direct(), shard.rows, *result.mutable_direct());
    case v1::Task::kWidth:
      return RunWidths(task.width(), shard, *result.mutable_width());
    case v1::Task::kFit:
      return RunFit(task.fit(), shard.rows, *result.mutable_fit());
    case v1::Task::kTune:
      return RunTune(task.tune(), inputs, *result.mutable_tune());
    case v1::Task::kValidate:
      return RunValidate(task.validate(), shard.rows, *result.mutable_validate());
    case v1::Task::kSystem: {
      KGP_ASSIGN_OR_RETURN(const Program program,
                           PredictorFor(task.system().program(), shard.rows));
      return RunSystemStep(task.system(), program, inputs, *result.mutable_system());
    }
    case v1::Task::KIND_NOT_SET:
      break;
  }
  return BadInput("this worker does not know that kind of task");
}

}  // namespace

v1::TaskResult Execute(const v1::Task& task, const TaskInputs& inputs) {
  v1::TaskResult result;
  result.set_id(task.id());
  const absl::Status status = RunTask(task, inputs, result);
  if (!status.ok()) result.set_error(MessageOf(status));
  return result;
}

}  // namespace kgp
