#include "common/spec/search_space.h"

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/text.h"
#include "common/expr/ensemble.h"
#include "common/measure/head.h"
#include "common/spec/written_program.h"

namespace kgp {
namespace {

absl::StatusOr<Grammar> PresetGrammar(const v1::RunSpec& spec, size_t features) {
  const size_t depth = spec.breeding().max_depth();
  if (spec.preset() == "kernelgp1") return KernelGp1Grammar(depth);
  if (spec.preset() == "kernelgp2") return KernelGp2Grammar(depth);
  if (spec.preset().starts_with("stdgp")) return StandardGrammar(depth, features);
  return BadInput("the preset {} has none of the paper's sets of primitives", spec.preset());
}

// Without these, no program could read a row.
bool IsIndispensable(Op op) {
  return SignatureOf(op).arity == 0 || op == Op::kReduce || op == Op::kZip;
}

// Any arithmetic may join a preset's own functions.
absl::StatusOr<Op> FunctionNamed(const std::string& name, const Grammar& grammar) {
  std::vector<std::string_view> names;
  for (const Primitive& primitive : kPrimitives) {
    const bool is_own =
        primitive.op == grammar.root || std::ranges::count(grammar.ops, primitive.op) > 0;
    if (primitive.signature.arity == 0 || !(is_own || IsArithmetic(primitive.op))) continue;
    if (names.emplace_back(primitive.name) == name) return primitive.op;
  }
  return BadInput("primitives has {}, but lists only functions, of these: {}", Quoted(name),
                  fmt::join(names, ", "));
}

absl::StatusOr<Grammar> WithOnly(const v1::RunSpec& spec, Grammar grammar) {
  std::vector<Op> chosen;
  for (const std::string& name : spec.primitives()) {
    KGP_ASSIGN_OR_RETURN(const Op op, FunctionNamed(name, grammar));
    chosen.push_back(op);
  }
  if (std::ranges::any_of(chosen, IsComparison) != (std::ranges::count(chosen, Op::kFilter) > 0)) {
    return BadInput("primitives must have filter together with ge or lt, or none of the three");
  }
  // In the table's order, so that the list's own order and repeats change nothing.
  for (const Primitive& primitive : kPrimitives) {
    if (IsIndispensable(primitive.op)) continue;
    if (std::ranges::count(chosen, primitive.op) == 0) {
      std::erase(grammar.ops, primitive.op);
    } else if (std::ranges::count(grammar.ops, primitive.op) == 0) {
      grammar.ops.push_back(primitive.op);
    }
  }
  return grammar;
}

absl::Status AddInitial(const std::string& text, const v1::RunSpec& spec, size_t features,
                        std::vector<Program>& programs) {
  KGP_ASSIGN_OR_RETURN(const Program program,
                       WrittenProgram(text, spec.predictor(), spec.kernel()));
  KGP_RETURN_IF_ERROR(CheckFeatureCount(program, features));
  if (!spec.has_tuning()) {
    if (IsPredictor(program)) return BadInput("this search evolves measures, and no predictors");
    KGP_ASSIGN_OR_RETURN(const Grammar grammar, GrammarOf(spec, features));
    programs.push_back(CopyOf(WithoutHead(program)));
    return CheckBreedable(grammar, programs.back());
  }
  if (!IsPredictor(program) || ReadsLists(program) ||
      std::ranges::any_of(MembersOf(program), [](const Member& member) {
        return TypeOf(LastArgument(member.program)) == Type::kNumber;
      })) {
    return BadInput("the preset auto evolves kernels and distances, and no measures");
  }
  for (const Member& member : MembersOf(program)) programs.push_back(member.program);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Grammar> GrammarOf(const v1::RunSpec& spec, size_t features) {
  KGP_ASSIGN_OR_RETURN(Grammar grammar, PresetGrammar(spec, features));
  if (spec.primitives().empty()) return grammar;
  return WithOnly(spec, std::move(grammar));
}

Op HeadOf(const v1::RunSpec& spec) {
  return spec.predictor() == "direct" ? Op::kDirect : *SmoothingKernelNamed(spec.kernel());
}

absl::StatusOr<std::vector<Program>> InitialPrograms(const v1::RunSpec& spec, size_t features) {
  std::vector<Program> programs;
  for (int index = 0; index < spec.initial_size(); ++index) {
    KGP_RETURN_IF_ERROR(At(fmt::format("initial program {}", index + 1),
                           AddInitial(spec.initial(index), spec, features, programs)));
  }
  const size_t places = size_t{spec.islands()} * spec.population();
  if (programs.size() <= places) return programs;
  return BadInput("there are {}, but the islands have {}. Raise --population",
                  Counted(programs.size(), "initial program"), Counted(places, "place"));
}

}  // namespace kgp
