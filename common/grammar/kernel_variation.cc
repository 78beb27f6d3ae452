#include "common/grammar/kernel_variation.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <absl/strings/str_replace.h>

#include "common/program/parse.h"
#include "common/program/print.h"

namespace kgp {
namespace {

// In these texts, @ is the subtree being wrapped, and WIDE, NARROW, FAINT and ONES are per-feature
// constants.
constexpr std::array<std::string_view, 8> kSeeds = {
    "(ridge 0.05 (or"
    " (gain 1 (decay (root 1 (sum (plus"
    "  (plus (scale FAINT (gap value)) (scale WIDE (sqrgap value)))"
    "  (plus (scale FAINT (gap rank)) (scale WIDE (sqrgap rank))))))))"
    " (gain 0.1 (decay (root 1 (sum (plus"
    "  (plus (scale NARROW (gap value)) (scale NARROW (sqrgap value)))"
    "  (plus (scale NARROW (gap rank)) (scale NARROW (sqrgap rank))))))))))",
    "(ridge 0.05 (or"
    " (gain 1 (decay (root 1 (sum (scale WIDE (sqrgap (mix 0.5 value rank)))))))"
    " (gain 0.1 (decay (sum (scale NARROW (gap rank)))))))",
    "(ridge 0.05 (gain 1 (decay (root 1 (sum (plus"
    " (scale WIDE (gap rank)) (scale WIDE (sqrgap value))))))))",
    "(ridge 0.05 (or"
    " (each (gain WIDE (decay (root 1 (scale 0.5 (sqrgap (mix 0.5 value rank)))))))"
    " (gain 0.3 (decay (root 1 (sum (plus (scale WIDE (gap rank)) (scale WIDE (sqrgap "
    "value)))))))))",
    "(ridge 0.05 (gain 1 (decay (sum (scale WIDE (sqrgap value))))))",
    "(ridge 0.05 (gain 1 (decay (sum (scale WIDE (gap value))))))",
    "(ridge 0.05 (gain 1 (decay (log1p 1 (sum (plus"
    " (scale WIDE (gap value)) (scale WIDE (sqrgap rank))))))))",
    "(ridge 0.05 (or (each (gain FAINT (dot value)))"
    " (gain 0.5 (decay (root 1 (sum (scale NARROW (sqrgap rank))))))))",
};

struct Wrapping {
  Type type;
  size_t scope;
  std::string_view text;
};

constexpr std::array kWrappings = std::to_array<Wrapping>({
    {Type::kWarp, 1, "(mix 0.8 @ rank)"},
    {Type::kWarp, 1, "(mix 0.8 @ value)"},
    {Type::kWarp, 1, "(squash ONES @)"},
    {Type::kDistance, 1, "(plus @ (scale FAINT (gap rank)))"},
    {Type::kDistance, 1, "(plus @ (scale FAINT (sqrgap value)))"},
    {Type::kDistance, 1, "(plus @ (scale FAINT (saturate 5 (gap rank))))"},
    {Type::kDistance, 1, "(saturate 1 @)"},
    {Type::kDistance, 1, "(log1p 1 @)"},
    {Type::kDistance, 1, "(root 0.5 @)"},
    {Type::kDistance, 0, "(root 0.5 @)"},
    {Type::kDistance, 0, "(scale 2 (log1p 0.5 @))"},
    {Type::kDistance, 0, "(plus @ (sum (scale FAINT (gap rank))))"},
    {Type::kKernel, 0, "(or @ (gain 0.02 (decay (sum (scale NARROW (gap rank))))))"},
    {Type::kKernel, 0, "(or @ (gain 0.1 (decay (root 1 (sum (scale WIDE (sqrgap value)))))))"},
    {Type::kKernel, 0, "(or @ (each (gain FAINT (decay (scale 1 (gap rank))))))"},
    {Type::kKernel, 0, "(or @ (each (gain FAINT (dot value))))"},
    {Type::kKernel, 0, "(and @ (shift 1 (each (gain FAINT (dot value)))))"},
    {Type::kKernel, 0, "(and @ (shift 1 (each (gain FAINT (dot (squash 1 value))))))"},
    {Type::kKernel, 1, "(or @ (gain FAINT (dot value)))"},
});

Program Expand(std::string_view text, size_t features, const std::string& wrapped = "") {
  const auto spread = [features](double total) {
    const auto each = static_cast<float>(total / static_cast<double>(features));
    return PrintProgram(Program{{Op::kPerFeature, 0, std::vector(features, each)}});
  };
  return *ParseSubtree(
      absl::StrReplaceAll(std::string(text), {{"FAINT", spread(0.05)},
                                              {"WIDE", spread(0.5)},
                                              {"NARROW", spread(3)},
                                              {"ONES", spread(static_cast<double>(features))},
                                              {"@", wrapped}}));
}

// Each of these four gives back the parent if its change does not apply where it fell.

Program Wrap(const Program& parent, size_t features, Random& random) {
  const Wrapping& wrapping = random.Pick(kWrappings);
  const std::vector<Slot> slots = SlotsOf(parent);
  std::vector<size_t> places;
  for (size_t node = 0; node < slots.size(); ++node) {
    if (slots[node].type == wrapping.type && slots[node].scope == wrapping.scope)
      places.push_back(node);
  }
  if (places.empty()) return parent;
  const size_t place = random.Pick(places);
  return ReplaceSubtree(parent, place,
                        Expand(wrapping.text, features, PrintProgram(SubtreeAt(parent, place))));
}

Program Unwrap(const Program& parent, Random& random) {
  const size_t place = random.Below(parent.size());
  const Signature& signature = SignatureOf(parent[place].op);
  if (signature.arity < 2) return parent;
  const size_t kept = random.Below(signature.arity);
  if (signature.arguments[kept] != signature.result) return parent;
  return ReplaceSubtree(parent, place, Argument(SubtreeAt(parent, place), kept));
}

Program Swap(Program parent, Random& random) {
  constexpr std::array kLikes = std::to_array<std::pair<Op, Op>>({{Op::kValue, Op::kRank},
                                                                  {Op::kGap, Op::kSquaredGap},
                                                                  {Op::kRoot, Op::kLog1p},
                                                                  {Op::kLog1p, Op::kSaturate}});
  Op& op = parent[random.Below(parent.size())].op;
  const auto [first, second] = random.Pick(kLikes);
  if (op == first || op == second) op = op == first ? second : first;
  return parent;
}

Program Retie(Program parent, size_t features, Random& random) {
  const size_t place = random.Below(parent.size());
  Node& node = parent[place];
  if (node.op == Op::kPerFeature) {
    double sum = 0;
    for (const float value : node.per_feature) sum += value;
    node = {Op::kConstant, static_cast<float>(sum / static_cast<double>(features))};
  } else if (node.op == Op::kConstant && SlotsOf(parent)[place].scope > 0) {
    node = {Op::kPerFeature, 0, std::vector(features, node.value)};
  }
  return parent;
}

// Tries `vary` until it makes an acceptable change.
template <typename Vary>
Program Persist(const Program& parent, Vary vary) {
  constexpr int kAttempts = 100;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Program child = vary();
    if (child != parent && child.size() <= kMaxKernelNodes && CheckProgram(child).ok())
      return child;
  }
  return parent;
}

}  // namespace

std::vector<Program> SeedKernels(size_t features) {
  std::vector<Program> seeds;
  seeds.reserve(kSeeds.size());
  for (const std::string_view text : kSeeds) seeds.push_back(Expand(text, features));
  return seeds;
}

Program MutateKernel(const Program& parent, size_t features, Random& random) {
  const double draw = random.Unit();
  return Persist(parent, [&] {
    if (draw < 0.55) return Wrap(parent, features, random);
    if (draw < 0.75) return Unwrap(parent, random);
    return draw < 0.87 ? Swap(parent, random) : Retie(parent, features, random);
  });
}

Program CrossKernels(const Program& receiver, const Program& donor, Random& random) {
  const std::vector<Slot> slots = SlotsOf(receiver);
  const std::vector<Slot> donor_slots = SlotsOf(donor);
  return Persist(receiver, [&] {
    const size_t cut = random.Below(receiver.size());
    const size_t graft = random.Below(donor.size());
    const Type type = slots[cut].type;
    if ((type != Type::kDistance && type != Type::kKernel) || donor_slots[graft].type != type ||
        donor_slots[graft].scope != slots[cut].scope) {
      return receiver;
    }
    if (random.Chance(0.5)) return ReplaceSubtree(receiver, cut, SubtreeAt(donor, graft));
    const std::string own = PrintProgram(SubtreeAt(receiver, cut));
    const std::string other = PrintProgram(SubtreeAt(donor, graft));
    return ReplaceSubtree(receiver, cut,
                          *ParseSubtree(fmt::format(
                              "({} {} {})", type == Type::kKernel ? "or" : "plus", own, other)));
  });
}

}  // namespace kgp
