#include "common/spec/spec.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/sampling.h"
#include "common/data/schema.h"
#include "common/data/shard.h"
#include "common/estimators/local/mahalanobis.h"
#include "common/estimators/plain_grids.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/expr/parse.h"
#include "common/measure/monitor.h"
#include "common/spec/presets.h"
#include "common/spec/search_space.h"
#include "common/spec/spec_rules.h"
#include "common/spec/written_program.h"

namespace kgp {
namespace {

// The server holds sums for each program and query row, or constants for each program and feature.
constexpr size_t kMaxGenerationEntries = 100'000'000;

// Empties the lists that `changes` has, since Protobuf's merge would append to them. Notes each
// single value of `changes` that `base` lacks.
void PrepareMerge(const google::protobuf::Message& changes, google::protobuf::Message& base,
                  std::vector<std::string>& new_keys, const std::string& prefix = "") {
  const google::protobuf::Reflection& reflection = *changes.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(changes, &fields);
  for (const auto* field : fields) {
    if (field->is_repeated()) {
      reflection.ClearField(&base, field);
      continue;
    }
    if (!reflection.HasField(base, field)) new_keys.push_back(prefix + std::string(field->name()));
    if (field->message_type() != nullptr) {
      PrepareMerge(reflection.GetMessage(changes, field), *reflection.MutableMessage(&base, field),
                   new_keys, prefix + std::string(field->name()) + ".");
    }
  }
}

std::string_view PresetOf(const v1::RunSpec& partial) {
  if (partial.has_preset()) return partial.preset();
  const v1::RunSpec::Svm& svm = partial.svm();
  const bool has_settings =
      svm.has_cost() || svm.has_noise() || svm.has_sigma() || svm.has_gamma() || svm.has_degree();
  return has_settings || PlainKindNamed(partial.kernel()).ok() ? "svm" : kDefaultPreset;
}

bool IsForClasses(std::string_view predictor) {
  const Estimator* estimator = FindEstimator(predictor);
  return estimator != nullptr && estimator->traits().classifies;
}

bool NeedsClasses(const v1::RunSpec& partial) {
  if (partial.has_task()) return Classifies(partial);
  if (!partial.measure().empty()) return IsForClasses(OwnPredictor(partial.measure()));
  if (partial.has_predictor()) return IsForClasses(partial.predictor());
  if (partial.svm().noise() > 0) return false;
  return PresetOf(partial) == "svm" || partial.has_svm() ||
         !partial.table().class_weights().empty();
}

// A written kernel that compares no labels would tell them apart only as indicators.
bool TakesTypedColumns(const v1::RunSpec& partial) {
  if (partial.table().has_standardise() && !partial.table().standardise()) return false;
  if (!partial.measure().empty()) {
    const absl::StatusOr<Program> program = ParseProgram(partial.measure());
    return program.ok() && (Mentions(*program, Op::kDiffer) || Mentions(*program, Op::kMatch));
  }
  const Estimator* estimator = FindEstimator(partial.predictor());
  return estimator == nullptr || HasKernel(estimator->traits().rule);
}

absl::Status CheckMonitor(const Program& program, size_t features) {
  for (const Member& member : MembersOf(program)) {
    if (ForeseeCutOff(member.program, features) != CutOff::kAlways) continue;
    return BadInput(
        "with {}, it evaluates more bodies for each pair of rows than the iteration monitor's "
        "limit of {}",
        Counted(features, "feature"), Grouped(kMonitorLimit));
  }
  return absl::OkStatus();
}

absl::Status CheckGenerationSize(const v1::RunSpec& spec, size_t rows, size_t features) {
  const size_t programs = size_t{spec.islands()} * spec.population();
  const size_t queries = spec.queries() == 0 ? rows : std::min<size_t>(spec.queries(), rows);
  const size_t each = spec.has_tuning() ? features : queries;
  // Workers sum a direct program's errors over all the rows themselves.
  const bool holds_none = !Searches(spec) || (spec.predictor() == "direct" && queries == rows);
  if (holds_none || programs * each <= kMaxGenerationEntries) return absl::OkStatus();
  return BadInput(
      "{} times {} are over the limit of {} for a generation", Counted(programs, "program"),
      Counted(each, spec.has_tuning() ? "feature" : "query row"), Grouped(kMaxGenerationEntries));
}

}  // namespace

bool Searches(const v1::RunSpec& spec) { return spec.has_population() && spec.measure().empty(); }

bool FitsWidth(const v1::RunSpec& spec) { return spec.has_width() && spec.measure().empty(); }

bool FitsMatrix(const v1::RunSpec& spec) { return spec.has_matrix() && spec.measure().empty(); }

bool FitsPlainKernel(const v1::RunSpec& spec) {
  return spec.preset() == "svm" && spec.measure().empty();
}

bool SearchesKernels(const v1::RunSpec& spec) {
  return spec.has_tuning() && spec.measure().empty();
}

bool EndsInPredictor(const v1::RunSpec& spec) {
  if (spec.measure().empty())
    return SearchesKernels(spec) || FitsMatrix(spec) || FitsPlainKernel(spec);
  const absl::StatusOr<Program> program = WrittenProgram(spec);
  return program.ok() && IsPredictor(*program);
}

std::vector<std::string> Overlay(const v1::RunSpec& changes, v1::RunSpec& spec) {
  std::vector<std::string> new_keys;
  PrepareMerge(changes, spec, new_keys);
  spec.MergeFrom(changes);
  return new_keys;
}

absl::StatusOr<v1::RunSpec> ResolveSpec(const v1::RunSpec& partial) {
  KGP_RETURN_IF_ERROR(CheckSpecSize(partial));
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec preset, PresetSpec(PresetOf(partial)));
  v1::RunSpec spec = preset;
  if (spec.has_effort() && partial.has_effort()) {
    KGP_ASSIGN_OR_RETURN(const v1::RunSpec effort, EffortSpec(partial.effort()));
    Overlay(effort, spec);
  }
  if (NeedsClasses(partial)) {
    KGP_ASSIGN_OR_RETURN(const v1::RunSpec classes, ClassesSpec());
    Overlay(classes, spec);
  }
  if (!partial.measure().empty() && preset.predictor() != "direct") {
    spec.set_predictor(OwnPredictor(partial.measure()));
    if (spec.has_kernel() || partial.has_kernel()) spec.set_kernel(OwnKernel(partial.measure()));
  }
  if (spec.has_tuning()) {
    spec.mutable_tuning()->set_relatives(!partial.has_predictor());
    if (TakesTypedColumns(partial)) spec.mutable_table()->set_preprocessing("typed");
  }
  if (partial.table().has_target_range()) spec.mutable_table()->set_target_range("auto");
  if (partial.table().has_exposure()) spec.mutable_table()->set_exposure("");
  if (partial.table().has_keep_extreme_targets())
    spec.mutable_table()->set_keep_extreme_targets(false);
  if (partial.has_retune()) spec.set_retune(false);
  if (partial.has_solve_budget()) spec.set_solve_budget(0);
  if (partial.has_task()) spec.set_task("");
  if (partial.table().has_standardise()) spec.mutable_table()->set_standardise(true);
  if (partial.table().has_text_classes() && NeedsClasses(partial))
    spec.mutable_table()->set_text_classes(false);
  const std::vector<std::string> strays = Overlay(partial, spec);
  if (!strays.empty())
    return BadInput("the preset {} has no use for {}", spec.preset(), strays.back());
  KGP_RETURN_IF_ERROR(CheckSpec(spec));
  return spec;
}

absl::Status CheckSpecFitsData(const v1::RunSpec& spec, size_t rows, size_t features) {
  const size_t held_out = HeldOutCount(rows, spec.validation());
  if (rows - held_out < kMinTrainingRows) {
    return BadInput("too few rows: {} to train on{}, and kgp needs at least {}", rows - held_out,
                    held_out > 0 ? " once the validation rows are set aside" : "",
                    kMinTrainingRows);
  }
  KGP_RETURN_IF_ERROR(CheckDatasetSize(rows, features));
  if (!spec.measure().empty()) {
    KGP_ASSIGN_OR_RETURN(const Program program, WrittenProgram(spec));
    KGP_RETURN_IF_ERROR(At("measure", CheckFeatureCount(program, features)));
    KGP_RETURN_IF_ERROR(At("measure", CheckMonitor(program, features)));
  }
  KGP_RETURN_IF_ERROR(InitialPrograms(spec, features).status());
  if (FitsMatrix(spec) && spec.matrix() == "full" && features > kMaxFullMatrixFeatures) {
    return BadInput("{} are over the limit of {} for a full matrix", Counted(features, "feature"),
                    kMaxFullMatrixFeatures);
  }
  if (EndsInPredictor(spec) && rows > kMaxPredictorRows) {
    return BadInput("{} are over the limit of {} for the predictor {}", Counted(rows, "row"),
                    Grouped(kMaxPredictorRows), spec.predictor());
  }
  KGP_RETURN_IF_ERROR(CheckGenerationSize(spec, rows - held_out, features));
  const size_t fewest = (rows + kMaxShards - 1) / kMaxShards;
  const size_t most = RowsThatFit(kMaxShardBytes, features);
  const size_t shard_rows = std::min(rows, ShardRows(spec, features));
  if (shard_rows < fewest || shard_rows > most) {
    return BadInput("shard_rows is {}, but for this table it must be from {} to {}",
                    spec.shard_rows(), fewest, most);
  }
  return absl::OkStatus();
}

size_t MostFileRows(const v1::RunSpec& spec) {
  if (!EndsInPredictor(spec)) return SIZE_MAX;
  return static_cast<size_t>(
      std::ceil(double{kMaxPredictorRows} / (1 - spec.table().test_fraction())));
}

size_t ShardRows(const v1::RunSpec& spec, size_t features) {
  return spec.shard_rows() > 0 ? spec.shard_rows() : RowsThatFit(kDefaultShardBytes, features);
}

bool HasLinearFit(const v1::RunSpec& spec) {
  if (spec.measure().empty())
    return spec.tuning().relatives() || FindEstimator(spec.predictor())->traits().direct_rows > 0;
  const absl::StatusOr<Program> written = WrittenProgram(spec);
  return written.ok() && HasLinearFit(*written);
}

uint32_t RetuningEvaluations(const v1::RunSpec& spec) {
  return spec.has_tuning() ? spec.tuning().full_evaluations() : 120;
}

double SolveBudget(const v1::RunSpec& spec, size_t rows) {
  // Past this, the budget grows with the table.
  constexpr double kManyRows = 500'000;
  if (spec.has_solve_budget()) return spec.solve_budget();
  return SolveBudgetOf(spec.effort()) * std::max(1.0, static_cast<double>(rows) / kManyRows);
}

size_t ExactRows(const v1::RunSpec& spec, size_t features) {
  size_t most = spec.exact_rows();
  const absl::StatusOr<Program> written = WrittenProgram(spec);
  if (!spec.measure().empty() && written.ok()) {
    for (const Member& member : MembersOf(*written))
      most = std::min(most, EstimatorOf(member.program).traits().most_rows);
  } else if (!spec.tuning().relatives()) {
    most = std::min(most, FindEstimator(spec.predictor())->traits().most_rows);
  }
  // A partition travels as one shard, with its ranks and the rows that it is scored on.
  return std::min(most, RowsThatFit(kMaxShardBytes, 2 * features) - kSampleRows);
}

}  // namespace kgp
