#include "common/spec/presets.h"

#include "common/base/text.h"
#include "common/spec/spec_json.h"

namespace kgp {
namespace {

// Table 4 of the paper. It has one population, so the migration values are kgp's own.
constexpr std::string_view kKernelGp1 = R"({
  "preset": "kernelgp1",
  "predictor": "average",
  "table": {"target": "", "test_fraction": 0, "split_seed": 0,
            "weight": "", "group": "", "time": "", "target_transform": "none"},
  "time_limit": 0,
  "exact_rows": 15000,
  "seed": 1,
  "measure": "",
  "islands": 1,
  "population": 1000,
  "generations": 51,
  "queries": 20,
  "validation": 0,
  "shard_rows": 0,
  "breeding": {
    "elites": 1,
    "tournament": 4,
    "max_depth": 6,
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

constexpr std::string_view kAuto = R"({
  "preset": "auto",
  "effort": "normal",
  "predictor": "ridge",
  "table": {"target": "", "test_fraction": 0, "split_seed": 0,
            "weight": "", "group": "", "time": "", "target_transform": "none"},
  "time_limit": 0,
  "exact_rows": 15000,
  "seed": 1,
  "measure": "",
  "islands": 2,
  "population": 4,
  "generations": 18,
  "shard_rows": 0,
  "breeding": {"elites": 1, "tournament": 4, "crossover": 0.2},
  "migration": {"topology": "ring", "interval": 2, "count": 1, "replacement": "worst"},
  "tuning": {
    "held_out": 0.2,
    "rows": 600,
    "evaluations": 15,
    "full_evaluations": 120,
    "size_charge": 0.4,
    "stall": 6,
    "blend": 3
  }
})";

constexpr std::string_view kQuick = R"({
  "generations": 5,
  "tuning": {"rows": 300, "stall": 2}
})";

constexpr std::string_view kThorough = R"({
  "islands": 4,
  "generations": 60,
  "tuning": {"rows": 1200, "stall": 10}
})";

}  // namespace

absl::StatusOr<v1::RunSpec> PresetSpec(std::string_view name) {
  if (name == "kernelgp1") return SpecFromJson(kKernelGp1);
  if (name == "auto") return SpecFromJson(kAuto);
  return BadInput("there is no preset {}. The presets are: auto, kernelgp1", Quoted(name));
}

absl::StatusOr<v1::RunSpec> EffortSpec(std::string_view name) {
  if (name == "quick") return SpecFromJson(kQuick);
  if (name == "normal") return v1::RunSpec();
  if (name == "thorough") return SpecFromJson(kThorough);
  return BadInput("effort is {}, but must be one of: quick, normal, thorough", Quoted(name));
}

}  // namespace kgp
