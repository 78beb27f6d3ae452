#include "common/spec/spec_rules.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/bounds.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/target_range.h"
#include "common/estimators/plain_grids.h"
#include "common/estimators/registry.h"
#include "common/expr/ensemble.h"
#include "common/measure/head.h"
#include "common/spec/search_space.h"
#include "common/spec/spec.h"
#include "common/spec/written_program.h"

namespace kgp {
namespace {

constexpr double kMaxIslands = 256;
constexpr double kMaxPrograms = 1'000'000;
constexpr double kMaxGenerations = 100'000;
constexpr double kMaxHeldOutShare = 0.9;
constexpr double kMaxTournament = 1000;
constexpr double kMaxRates = 100;
constexpr double kMaxWidth = 1e6;
constexpr double kMaxSimplify = 10;
constexpr double kLeastExactRows = 100;
constexpr double kMaxSeconds = 365 * 24 * 3600;
// The deepest full binary tree within kMaxProgramNodes.
constexpr size_t kMaxBredDepth = 10;
static_assert((size_t{2} << kMaxBredDepth) - 1 <= kMaxProgramNodes);

// Keeps the first rule that is broken.
class Rules {
 public:
  void Within(std::string_view field, double value, double least, double most) {
    Require(CheckWithin(field, value, least, most));
  }

  void OneOf(std::string_view field, std::string_view value,
             const std::vector<std::string>& choices) {
    if (std::ranges::find(choices, value) != choices.end()) return;
    status_.Update(BadInput("{} is {}, but must be one of: {}", field, Quoted(value),
                            fmt::join(choices, ", ")));
  }

  void Require(const absl::Status& status) { status_.Update(status); }

  const absl::Status& status() const { return status_; }

 private:
  absl::Status status_;
};

// What a preset's name stands for. Unlike its values, this never changes.
struct Method {
  std::string_view preset;
  std::string_view predictor;
  bool has_population = false;
};

constexpr auto kMethods = std::to_array<Method>({{"auto", "ridge", true},
                                                 {"kernelgp1", "average", true},
                                                 {"kernelgp2", "average", true},
                                                 {"stdgp", "direct", true},
                                                 {"stdgp-all", "direct", true},
                                                 {"euclidean", "average"},
                                                 {"mahalanobis", "average"},
                                                 {"svm", "ridge"}});

// The keys by which the rest of kgp tells the methods apart.
bool HasKeysOf(const Method& method, const v1::RunSpec& spec) {
  return spec.has_population() == method.has_population &&
         spec.has_tuning() == (method.preset == "auto") &&
         spec.has_width() == (method.preset == "euclidean") &&
         spec.has_matrix() == (method.preset == "mahalanobis");
}

void CheckMutationRates(const v1::RunSpec::Breeding& breeding, double fewest, Rules& rules) {
  rules.Within("the number of breeding.point_mutation_rates", breeding.point_mutation_rates_size(),
               fewest, kMaxRates);
  for (const double rate : breeding.point_mutation_rates()) {
    rules.Within("one of breeding.point_mutation_rates", rate, 0, 1);
  }
}

void CheckMeasureBreeding(const v1::RunSpec::Breeding& breeding, Rules& rules) {
  rules.Within("breeding.max_depth", breeding.max_depth(), 1, kMaxBredDepth);
  rules.Within("breeding.max_initial_depth", breeding.max_initial_depth(), 1, kMaxBredDepth);
  rules.Within("breeding.min_initial_depth", breeding.min_initial_depth(), 1,
               breeding.max_initial_depth());
  rules.Within("breeding.max_mutation_depth", breeding.max_mutation_depth(), 1, kMaxBredDepth);

  rules.Within("breeding.subtree_mutation", breeding.subtree_mutation(), 0, 1);
  rules.Within("breeding.point_mutation", breeding.point_mutation(), 0, 1);
  const double sum = breeding.crossover() + breeding.subtree_mutation() + breeding.point_mutation();
  if (std::abs(sum - 1) > 1e-6) {
    rules.Require(BadInput(
        "breeding.crossover, subtree_mutation and point_mutation sum to {:g}, but must sum to 1",
        sum));
  }
  rules.Within("breeding.inner_node_bias", breeding.inner_node_bias(), 0, 1);
  CheckMutationRates(breeding, 1, rules);
}

void CheckTuning(const v1::RunSpec::Tuning& tuning, Rules& rules) {
  rules.Within("tuning.held_out", tuning.held_out(), 0.01, 0.5);
  rules.Within("tuning.rows", tuning.rows(), kMinTrainingRows, kMaxTuningRows);
  rules.Within("tuning.evaluations", tuning.evaluations(), 1, kMaxEvaluations);
  rules.Within("tuning.full_evaluations", tuning.full_evaluations(), 1, kMaxEvaluations);
  rules.Within("tuning.size_charge", tuning.size_charge(), 0, kMaxComplexityPenalty);
  rules.Within("tuning.stall", tuning.stall(), 1, kMaxGenerations);
  rules.Within("tuning.blend", tuning.blend(), 1, kMaxMembers);
}

void CheckMigration(const v1::RunSpec::Migration& migration, double population, Rules& rules) {
  rules.OneOf("migration.topology", migration.topology(), {"ring", "complete", "none"});
  rules.Within("migration.interval", migration.interval(), 1, kMaxGenerations);
  rules.Within("migration.count", migration.count(), 1, population);
  rules.OneOf("migration.replacement", migration.replacement(), {"worst", "random"});
}

void CheckPredictor(const v1::RunSpec& spec, const Method& method, Rules& rules) {
  rules.OneOf("predictor", spec.predictor(), EstimatorNames());
  rules.Require(FitsPlainKernel(spec) ? PlainKindNamed(spec.kernel()).status()
                                      : SmoothingKernelNamed(spec.kernel()).status());
  if (!spec.measure().empty()) {
    rules.Require(At("measure", WrittenProgram(spec).status()));
    if (spec.predictor() == "direct" && spec.has_kernel() && spec.kernel() != "logistic")
      rules.Require(BadInput("the predictor direct has no use for a kernel"));
  } else if (spec.has_tuning()
                 ? spec.predictor() == "direct"
                 : spec.predictor() != (Classifies(spec) ? "svm" : method.predictor)) {
    rules.Require(
        BadInput("the preset {} {} for the predictor {}. For {}, use the preset {}", spec.preset(),
                 Searches(spec) && method.predictor == "average" ? "evolves measures" : "is",
                 Classifies(spec) ? "svm" : method.predictor, spec.predictor(),
                 spec.predictor() == "direct" ? "stdgp" : "auto"));
  }
  if (const Estimator* estimator = FindEstimator(spec.predictor());
      estimator != nullptr && SearchesKernels(spec)) {
    Random random(0, Purpose::kBreeding);
    if (estimator->traits().likelihood == nullptr || estimator->Seeds({1}, random).empty())
      rules.Require(
          BadInput("there is no search for the predictor {}. Write its program in --measure",
                   spec.predictor()));
  }
  if (EndsInPredictor(spec) && spec.simplify() > 0) {
    rules.Require(BadInput("simplify cannot shorten a written {} program", spec.predictor()));
  }
  if (EndsInPredictor(spec) && spec.validation() > 0) {
    rules.Require(
        BadInput("validation has nothing to pick for a written {} program. Use --test-fraction",
                 spec.predictor()));
  }
}

void CheckTask(const v1::RunSpec& spec, Rules& rules) {
  if (spec.has_task()) rules.OneOf("task", spec.task(), {"regression", "classification"});
  const Estimator* estimator = FindEstimator(spec.predictor());
  const bool is_for_classes = estimator != nullptr && estimator->traits().classifies;
  if (!Classifies(spec)) {
    if (is_for_classes)
      rules.Require(
          BadInput("the predictor {} is for classes. For numbers, use ridge", spec.predictor()));
    if (!spec.table().class_weights().empty())
      rules.Require(BadInput("regression has no use for table.class_weights"));
    return;
  }
  if (spec.preset() != "auto" && spec.preset() != "svm") {
    rules.Require(
        BadInput("the preset {} predicts numbers. For classes, use auto or svm", spec.preset()));
  }
  if (!is_for_classes) {
    rules.Require(
        BadInput("the predictor {} predicts numbers. For classes, use svm", spec.predictor()));
  }
  if (spec.table().target_transform() != "none")
    rules.Require(BadInput("classes have no use for table.target_transform"));
  if (spec.table().has_target_range() && spec.table().target_range() != "auto")
    rules.Require(BadInput("classes have no use for table.target_range"));
  if (!spec.table().exposure().empty())
    rules.Require(BadInput("classes have no use for table.exposure"));
  rules.Within("svm.tolerance", spec.svm().tolerance(), kLeastTolerance, 1);
  rules.Within("svm.cache_mib", spec.svm().cache_mib(), 1, kMaxCacheMib);
}

void CheckTarget(const v1::RunSpec::Table& table, Rules& rules) {
  rules.OneOf("table.target_transform", table.target_transform(), {"none", "log", "log1p"});
  if (table.has_target_range() && table.target_range() != "auto" &&
      !RangeNamed(table.target_range())) {
    rules.Require(BadInput("table.target_range is {}, but must be one of: auto, {}",
                           Quoted(table.target_range()), fmt::join(RangeNames(), ", ")));
  }
  if (!table.exposure().empty() && !table.weight().empty())
    rules.Require(BadInput("an exposure weighs its row, so --weight cannot go with it"));
}

void CheckPlainKernel(const v1::RunSpec& spec, Rules& rules) {
  constexpr double kLargest = 1e12;
  const v1::RunSpec::Svm& svm = spec.svm();
  const auto check = [&](std::string_view key, double value, double most, bool has_use) {
    if (value == 0) return;
    rules.Within(key, value, 1 / kLargest, most);
    if (!FitsPlainKernel(spec)) {
      rules.Require(BadInput("a written program has no use for {}", key));
    } else if (!has_use) {
      rules.Require(BadInput("{} with the kernel {} has no use for {}", spec.predictor(),
                             spec.kernel(), key));
    }
  };
  check("svm.cost", svm.cost(), kLargest, Classifies(spec));
  check("svm.noise", svm.noise(), kLargest, !Classifies(spec));
  check("svm.sigma", svm.sigma(), kLargest, spec.kernel() == "rbf");
  check("svm.gamma", svm.gamma(), kLargest, spec.kernel() != "linear");
  if (svm.degree() > 0) rules.Within("svm.degree", svm.degree(), 1, kMaxDegree);
  check("svm.degree", svm.degree(), kMaxDegree, spec.kernel() == "polynomial");
  if (svm.sigma() != 0 && svm.gamma() != 0)
    rules.Require(BadInput("svm.sigma and svm.gamma are two forms of one width. Give one of them"));
}

void CheckPreprocessing(const v1::RunSpec& spec, Rules& rules) {
  rules.OneOf("table.preprocessing", spec.table().preprocessing(), {"typed", "indicators"});
  if (spec.table().preprocessing() != "typed") return;
  const Estimator* estimator = FindEstimator(spec.predictor());
  const bool standardises = !spec.table().has_standardise() || spec.table().standardise();
  if (!spec.has_tuning() || !standardises || estimator == nullptr ||
      !HasKernel(estimator->traits().rule))
    rules.Require(
        BadInput("table.preprocessing can be typed only for the preset auto's kernels, on "
                 "standardised features"));
}

void CheckRetune(const v1::RunSpec& spec, Rules& rules) {
  const absl::StatusOr<Program> program = WrittenProgram(spec);
  if (program.ok() && IsPredictor(*program) &&
      std::ranges::none_of(MembersOf(*program), [](const Member& member) {
        return TypeOf(LastArgument(member.program)) == Type::kNumber;
      })) {
    return;
  }
  rules.Require(BadInput(
      "retune needs a written kernel or distance. The constants of a measure are found only by a "
      "search, which submit --initial can start from it"));
}

void CheckFixedMeasures(const v1::RunSpec& spec, Rules& rules) {
  if (spec.width() != 0) {
    rules.Within("width", spec.width(), 1 / kMaxWidth, kMaxWidth);
    if (!FitsWidth(spec)) rules.Require(BadInput("a written program has no use for width"));
  }
  if (spec.has_matrix()) {
    rules.OneOf("matrix", spec.matrix(), {"diagonal", "full"});
    rules.Within("matrix_evaluations", spec.matrix_evaluations(), 1, kMaxEvaluations);
  }
}

// Overlay cannot tell whether a preset has a use for a list.
void CheckSearchSpace(const v1::RunSpec& spec, Rules& rules) {
  const std::string user =
      spec.measure().empty() ? "the preset " + spec.preset() : "a written program";
  if (!spec.initial().empty() && !Searches(spec))
    rules.Require(BadInput("{} has no use for initial", user));
  if (spec.primitives().empty()) return;
  rules.Require(Searches(spec) && !spec.has_tuning()
                    ? GrammarOf(spec, 1).status()
                    : BadInput("{} has no use for primitives", user));
}

void CheckSearch(const v1::RunSpec& spec, Rules& rules) {
  rules.Within("validation", spec.validation(), 0, kMaxHeldOutShare);
  rules.Within("simplify", spec.simplify(), 0, kMaxSimplify);
  rules.Within("islands", spec.islands(), 1, kMaxIslands);
  rules.Within("population", spec.population(), 2, kMaxPrograms);
  rules.Within("islands times population", static_cast<double>(spec.islands()) * spec.population(),
               2, kMaxPrograms);
  rules.Within("generations", spec.generations(), 0, kMaxGenerations);
  rules.Within("breeding.elites", spec.breeding().elites(), 0, spec.population() - 1);
  rules.Within("breeding.tournament", spec.breeding().tournament(), 1, kMaxTournament);
  rules.Within("breeding.crossover", spec.breeding().crossover(), 0, 1);
  if (spec.has_tuning()) {
    CheckTuning(spec.tuning(), rules);
    // The preset auto has no use for them, but a spec may carry them along.
    CheckMutationRates(spec.breeding(), 0, rules);
  } else {
    CheckMeasureBreeding(spec.breeding(), rules);
  }
  CheckMigration(spec.migration(), spec.population(), rules);
}

}  // namespace

absl::Status CheckSpecSize(const v1::RunSpec& spec) {
  // Room for the longest program's text, and for a dataset's description in the same message.
  constexpr size_t kMaxSpecBytes = size_t{3} << 20;
  if (spec.ByteSizeLong() > kMaxSpecBytes)
    return BadInput("the spec is over the limit of {}", Mebibytes(kMaxSpecBytes));
  // Ignoring a key would give another model than was asked for.
  if (v1::RunSpec::GetReflection()->GetUnknownFields(spec).empty()) return absl::OkStatus();
  return BadInput("the spec has a key that this server does not know. Upgrade the server");
}

absl::Status CheckSpec(const v1::RunSpec& spec) {
  KGP_RETURN_IF_ERROR(CheckSpecSize(spec));
  const auto* method = std::ranges::find(kMethods, spec.preset(), &Method::preset);
  if (method == kMethods.end() || !HasKeysOf(*method, spec))
    return BadInput("the spec does not have the keys of a preset {}", Quoted(spec.preset()));
  Rules rules;
  rules.Within("table.test_fraction", spec.table().test_fraction(), 0, kMaxHeldOutShare);
  rules.Within("time_limit", spec.time_limit(), 0, kMaxSeconds);
  rules.Within("solve_budget", spec.solve_budget(), 0, kMaxSeconds);
  rules.Within("exact_rows", spec.exact_rows(), kLeastExactRows,
               Classifies(spec) ? double{kMaxSvmRows} : double{kMaxExactRows});
  CheckTask(spec, rules);
  CheckTarget(spec.table(), rules);
  CheckPreprocessing(spec, rules);
  if (spec.has_population()) CheckSearch(spec, rules);
  CheckFixedMeasures(spec, rules);
  CheckSearchSpace(spec, rules);
  CheckPredictor(spec, *method, rules);
  CheckPlainKernel(spec, rules);
  if (spec.retune()) CheckRetune(spec, rules);
  return rules.status();
}

}  // namespace kgp
