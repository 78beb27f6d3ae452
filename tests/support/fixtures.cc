#include "tests/support/fixtures.h"

#include <algorithm>
#include <cmath>

#include "common/data/ranks.h"
#include "common/expr/parse.h"
#include "common/expr/print.h"
#include "common/measure/generation.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"

namespace kgp {

namespace {

bool CanFill(const Primitive& primitive, const Slot& slot, int depth) {
  const Signature& signature = primitive.signature;
  const bool recurs = signature.arity > 0 && !signature.has_body &&
                      signature.arguments[signature.arity - 1] == slot.type;
  const bool fits_scope = slot.scope > 0 ? !signature.has_body : !primitive.is_variable;
  return signature.result == slot.type && fits_scope && (depth > 0 || !recurs);
}

// Appends a random subtree for the slot. Once `depth` is used up, it takes the shortest way out.
void GrowKernel(const Slot& slot, int depth, size_t features, Random& random, Program& program) {
  if (slot.type == Type::kDegree) {
    program.push_back({Op::kConstant, static_cast<float>(1 + random.Below(2))});
    return;
  }
  if (slot.type == Type::kScale || slot.type == Type::kShare || slot.type == Type::kFactor) {
    Node& node = program.emplace_back();
    if (slot.scope > 0 && random.Chance(0.5))
      node = {Op::kPerFeature, 0, std::vector<float>(features)};
    const double least = slot.type == Type::kFactor ? -0.4 : 0.1;
    for (float& value : ConstantsOf(node))
      value = static_cast<float>(least + (0.8 * random.Unit()));
    return;
  }
  std::vector<Op> choices;
  for (const Primitive& primitive : kPrimitives) {
    if (CanFill(primitive, slot, depth)) choices.push_back(primitive.op);
  }
  const Op op = random.Pick(choices);
  // Unsquashed, nested exponentials leave no digits for a test to compare.
  if (op == Op::kGrow) program.insert(program.end(), {{Op::kSquash}, {Op::kConstant, 0.5}});
  program.push_back({op});
  for (size_t argument = 0; argument < SignatureOf(op).arity; ++argument) {
    const Slot below = ArgumentSlot(slot, op, argument);
    GrowKernel(below, below.type == slot.type ? depth - 1 : 2, features, random, program);
  }
}

}  // namespace

std::vector<Program> RandomRidgePrograms(size_t count, size_t features, uint32_t seed) {
  Random random = TestRandom(seed);
  std::vector<Program> programs(count, {{Op::kRidge}, {Op::kConstant, 0.3F}});
  for (Program& program : programs) GrowKernel({Type::kKernel}, 2, features, random, program);
  return programs;
}

double Poisson(double mean, Random& random) {
  double time = 0;
  for (int count = 0;; ++count) {
    time -= std::log1p(-random.Unit());
    if (time >= mean) return count;
  }
}

Program Parsed(std::string_view text) { return ParseProgram(text).value(); }

v1::RunSpec SpecWith(std::string_view json) {
  v1::RunSpec changes = SpecFromJson(json).value();
  if (!changes.has_preset()) changes.set_preset("kernelgp1");
  return ResolveSpec(changes).value();
}

Rows RandomRows(size_t count, size_t features, uint32_t seed) {
  Random random = TestRandom(seed);
  Rows rows(count, features);
  for (size_t row = 0; row < count; ++row) {
    for (size_t feature = 0; feature < features; ++feature) {
      rows.column(feature)[row] = static_cast<float>((4 * random.Unit()) - 2);
    }
    rows.targets()[row] = std::sin(rows.column(0)[row]) + (0.5 * rows.column(features - 1)[row]);
  }
  return rows;
}

Rows WithNoise(Rows rows, double signal, double deviation, uint32_t seed) {
  Random random = TestRandom(seed);
  for (double& target : rows.targets()) {
    target = (signal * target) + (deviation * std::sqrt(12.0) * (random.Unit() - 0.5));
  }
  return rows;
}

Rows InClasses(Rows rows, size_t classes) {
  std::vector<uint32_t> order = IndicesIn({0, rows.count()});
  std::ranges::stable_sort(order, {}, [&rows](uint32_t row) { return rows.targets()[row]; });
  for (size_t rank = 0; rank < order.size(); ++rank) {
    const size_t own = rank * classes / order.size();
    rows.targets()[order[rank]] = static_cast<double>(own);
  }
  return rows;
}

Rows WithRanks(const Rows& rows) { return Ranks(rows).Apply(rows); }

std::vector<Program> RandomMeasures(size_t count, uint32_t seed) {
  Random random = TestRandom(seed);
  std::vector<Program> programs = RampedHalfAndHalf(KernelGp1Grammar(6), count, 1, 6, random);
  for (size_t index = 1; index < count; index += 5) {
    const std::string own = PrintProgram(programs[index]);
    const std::string other = PrintProgram(programs[index - 1]);
    const std::vector<std::string> forms = {fmt::format("(sqrt {})", own),
                                            fmt::format("(sub {} (mul 0.5 {}))", own, other),
                                            fmt::format("(add (sin {}) (exp 0.1))", other)};
    programs[index] = Parsed(random.Pick(forms));
  }
  return programs;
}

std::vector<Program> RandomNestedMeasures(size_t count, size_t features, uint32_t seed) {
  Random random = TestRandom(seed);
  const Grammar grammar = KernelGp2Grammar(6);
  std::vector<Program> programs;
  while (programs.size() < count) {
    const Growth growth = random.Chance(0.5) ? Growth::kFull : Growth::kGrow;
    Program program = RandomProgram(grammar, 3 + random.Below(4), growth, random);
    if (!ReadsLists(program)) continue;
    const std::vector<Slot> slots = SlotsOf(program);
    for (size_t place = 0; place < program.size(); ++place) {
      if (program[place].op != Op::kConstant || slots[place].scope == 0 || random.Chance(0.7))
        continue;
      program[place] = {Op::kPerFeature, 0, std::vector<float>(features)};
      for (float& value : program[place].per_feature) value = static_cast<float>(random.Unit());
    }
    programs.push_back(std::move(program));
  }
  return programs;
}

std::string AsCsv(const Rows& rows) {
  std::string csv;
  for (size_t feature = 1; feature <= rows.features(); ++feature)
    csv += fmt::format("f{},", feature);
  csv += "y\n";
  for (size_t row = 0; row < rows.count(); ++row) {
    for (const double value : RowAt(rows, row)) csv += fmt::format("{},", value);
    csv += fmt::format("{}\n", rows.targets()[row]);
  }
  return csv;
}

}  // namespace kgp
