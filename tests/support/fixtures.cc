#include "tests/support/fixtures.h"

#include <cmath>

#include "common/grammar/generation.h"
#include "common/program/parse.h"
#include "common/program/print.h"
#include "common/spec/spec.h"
#include "common/spec/spec_json.h"

namespace kgp {

Program Parsed(std::string_view text) { return ParseProgram(text).value(); }

v1::RunSpec SpecWith(std::string_view json) {
  v1::RunSpec changes = SpecFromJson(json).value();
  changes.set_preset("kernelgp1");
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

std::vector<float> RowAt(const Rows& rows, size_t row) {
  std::vector<float> values(rows.features());
  for (size_t feature = 0; feature < values.size(); ++feature) {
    values[feature] = rows.column(feature)[row];
  }
  return values;
}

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
