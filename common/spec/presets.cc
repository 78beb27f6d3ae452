#include "common/spec/presets.h"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/spec/spec_json.h"

namespace kgp {
namespace {

constexpr std::string_view kEveryPreset = R"({
  "predictor": "average",
  "table": {"target": "", "test_fraction": 0, "split_seed": 0,
            "weight": "", "group": "", "time": "", "target_transform": "none",
            "preprocessing": "indicators"},
  "time_limit": 0,
  "exact_rows": 15000,
  "seed": 1,
  "measure": "",
  "shard_rows": 0
})";

// The paper has one population, so the migration values are kgp's own.
constexpr std::string_view kTable4 = R"({
  "islands": 1,
  "population": 1000,
  "generations": 51,
  "queries": 20,
  "validation": 0,
  "simplify": 0,
  "breeding": {
    "elites": 1,
    "tournament": 4,
    "min_initial_depth": 2,
    "max_initial_depth": 4,
    "crossover": 0.2,
    "subtree_mutation": 0.5,
    "point_mutation": 0.3,
    "inner_node_bias": 0.9,
    "max_mutation_depth": 4,
    "point_mutation_rates": [0.1, 0.3, 0.4]
  },
  "migration": {"topology": "ring", "interval": 5, "count": 2, "replacement": "worst"}
})";

constexpr std::string_view kKernelGp = R"({"kernel": "logistic", "breeding": {"max_depth": 6}})";
// As in the paper, nothing holds a formula within the targets' range.
constexpr std::string_view kStdGp = R"({
  "predictor": "direct",
  "table": {"target_range": "any"},
  "breeding": {"max_depth": 10}
})";

constexpr std::string_view kAuto = R"({
  "effort": "normal",
  "predictor": "ridge",
  "islands": 3,
  "population": 4,
  "generations": 18,
  "breeding": {"elites": 1, "tournament": 4, "crossover": 0.2},
  "migration": {"topology": "ring", "interval": 3, "count": 1, "replacement": "worst"},
  "tuning": {
    "held_out": 0.2,
    "rows": 400,
    "evaluations": 30,
    "full_evaluations": 60,
    "size_charge": 0.4,
    "stall": 3,
    "blend": 6,
    "relatives": true
  }
})";

constexpr std::string_view kQuick = R"({
  "generations": 1,
  "tuning": {"rows": 200, "evaluations": 20, "full_evaluations": 40, "stall": 2, "blend": 3}
})";

// Wide more than deep, so that many cores have work in every generation.
constexpr std::string_view kThorough = R"({
  "islands": 12,
  "population": 10,
  "generations": 30,
  "tuning": {"rows": 500, "evaluations": 40, "full_evaluations": 100, "stall": 6, "blend": 8}
})";

constexpr std::string_view kPlainKernel = R"({
  "predictor": "ridge",
  "kernel": "rbf",
  "svm": {"cost": 0, "noise": 0, "sigma": 0, "gamma": 0, "degree": 0}
})";

constexpr std::string_view kClasses = R"({
  "task": "classification",
  "predictor": "svm",
  "exact_rows": 100000,
  "svm": {"tolerance": 0.001, "cache_mib": 256}
})";

struct Preset {
  std::string_view name;
  // Each overrules the ones before it.
  std::array<std::string_view, 3> layers;
};

constexpr std::array kPresets = std::to_array<Preset>({
    {"auto", {kAuto}},
    {"kernelgp1", {kTable4, kKernelGp}},
    {"kernelgp2", {kTable4, kKernelGp}},
    {"stdgp", {kTable4, kStdGp}},
    {"stdgp-all", {kTable4, kStdGp, R"({"queries": 0})"}},
    {"euclidean", {R"({"kernel": "logistic", "width": 0})"}},
    {"mahalanobis", {R"({"matrix": "diagonal", "matrix_evaluations": 120})"}},
    {"svm", {kPlainKernel}},
});

absl::StatusOr<v1::RunSpec> SpecOf(const Preset& preset) {
  KGP_ASSIGN_OR_RETURN(v1::RunSpec spec, SpecFromJson(kEveryPreset));
  spec.set_preset(std::string(preset.name));
  for (const std::string_view json : preset.layers) {
    if (json.empty()) break;
    KGP_ASSIGN_OR_RETURN(const v1::RunSpec layer, SpecFromJson(json));
    spec.MergeFrom(layer);
  }
  return spec;
}

}  // namespace

std::vector<std::string> PresetNames() {
  std::vector<std::string> names;
  names.reserve(kPresets.size());
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

absl::StatusOr<v1::RunSpec> PresetSpec(std::string_view name) {
  for (const Preset& preset : kPresets) {
    if (preset.name == name) return SpecOf(preset);
  }
  return BadInput("there is no preset {}. The presets are: {}", Quoted(name),
                  fmt::join(PresetNames(), ", "));
}

absl::StatusOr<v1::RunSpec> ClassesSpec() { return SpecFromJson(kClasses); }

double SolveBudgetOf(std::string_view effort) {
  if (effort == "quick") return 8;
  return effort == "thorough" ? 10'000 : 200;
}

absl::StatusOr<v1::RunSpec> EffortSpec(std::string_view name) {
  if (name == "quick") return SpecFromJson(kQuick);
  if (name == "normal") return v1::RunSpec();
  if (name == "thorough") return SpecFromJson(kThorough);
  return BadInput("effort is {}, but must be one of: quick, normal, thorough", Quoted(name));
}

}  // namespace kgp
