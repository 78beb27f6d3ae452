#include "common/model/used_features.h"

#include <optional>

#include "common/expr/ensemble.h"

namespace kgp {
namespace {

// `feature` is absent outside a body.
void MarkKernelFeatures(Subtree tree, const Rows& references, std::optional<size_t> feature,
                        std::vector<bool>& is_used) {
  const Op op = tree.front().op;
  if (!PrimitiveOf(op).is_form) return;
  const Form& form = FormOf(op);
  if (form.role == Role::kOverFeatures) {
    for (size_t each = 0; each < is_used.size(); ++each)
      MarkKernelFeatures(Argument(tree, 0), references, each, is_used);
    return;
  }
  if (form.signature.arity == 0) {
    if (form.compares == Compared::kObservations) return;
    if (!feature) return is_used.assign(is_used.size(), true);
    if (form.compares == Compared::kValues || references.IsCategory(*feature))
      is_used[*feature] = true;
    return;
  }
  if (form.role == Role::kWeight) {
    const Node& weight = tree[1];
    if (ConstantsOf(weight)[weight.op == Op::kPerFeature ? feature.value_or(0) : 0] == 0) return;
  }
  for (size_t position = 0; position < form.signature.arity; ++position)
    MarkKernelFeatures(Argument(tree, position), references, feature, is_used);
}

}  // namespace

std::vector<bool> UsedFeatures(const Program& program, const Rows& references,
                               const Partitioning& partitioning) {
  // A measure's lists, and a plane's slopes, take in every feature.
  std::vector<bool> is_used(references.features(),
                            ReadsLists(program) || Mentions(program, Op::kLocalLinear));
  for (const Cut& cut : partitioning.cuts) is_used[cut.feature] = true;
  for (const Node& node : program) {
    if (node.op == Op::kFeature) is_used[node.number] = true;
  }
  if (!IsPredictor(program)) return is_used;
  for (const Member& member : MembersOf(program))
    MarkKernelFeatures(LastArgument(member.program), references, std::nullopt, is_used);
  return is_used;
}

}  // namespace kgp
