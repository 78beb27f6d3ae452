#include "common/estimators/registry.h"

#include <algorithm>
#include <array>

#include "common/expr/ensemble.h"
#include "common/measure/head.h"

namespace kgp {
namespace {

struct RegistryRow {
  Op root;
  const Estimator& (*get)();
};

#define KGP_ROW(id, ...) {Op::k##id, id##Estimator},
constexpr auto kRegistry =
    std::to_array<RegistryRow>({KGP_ESTIMATORS(KGP_ROW){Op::kDirect, FormulaEstimator}});
#undef KGP_ROW

}  // namespace

const Estimator& EstimatorOf(Subtree program) {
  while (program.front().op == Op::kBlend) program = Argument(program, 1);
  const auto* row = std::ranges::find(kRegistry, program.front().op, &RegistryRow::root);
  if (row != kRegistry.end()) return row->get();
  return IsDirect(program) ? FormulaEstimator() : SmootherEstimator();
}

const Estimator* FindEstimator(std::string_view name) {
  for (const RegistryRow& row : kRegistry) {
    if (row.get().traits().name == name) return &row.get();
  }
  return nullptr;
}

std::vector<std::string> EstimatorNames() {
  std::vector<std::string> names;
  for (const RegistryRow& row : kRegistry) {
    if (std::ranges::count(names, row.get().traits().name) == 0)
      names.emplace_back(row.get().traits().name);
  }
  return names;
}

bool HasLinearFit(const Program& program) {
  return std::ranges::all_of(MembersOf(program), [](const Member& member) {
    return EstimatorOf(member.program).traits().direct_rows > 0;
  });
}

}  // namespace kgp
