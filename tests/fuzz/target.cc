#include "tests/fuzz/target.h"

#include <cstdio>
#include <cstdlib>

#include "tests/support/fixtures.h"

namespace kgp::fuzz {

void Require(bool holds, std::string_view promise, std::source_location place) {
  if (holds) return;
  fmt::print(stderr, "{}:{}: broken promise: {}\n", place.file_name(), place.line(), promise);
  std::abort();
}

void RequireOk(const absl::Status& status, std::source_location place) {
  Require(status.ok(), "no error, but " + MessageOf(status), place);
}

const std::vector<Program>& SeedPrograms() {
  static const std::vector<Program> programs = [] {
    std::vector<Program> all = RandomRidgePrograms(30, kSeedFeatures, 1);
    for (const Program& measure : RandomMeasures(12, 1)) all.push_back(measure);
    for (const Program& nested : RandomNestedMeasures(12, kSeedFeatures, 1)) all.push_back(nested);
    for (const std::string_view text : {
             "(direct (mul f0 (exp f1)))",
             "(tricube (reduce (zip x0 (filter x (lt a 0))) (add acc (absdiff a b))))",
             "(reduce (zip x0 x) (add acc (mul [1 0.5] (absdiff a b))))",
             "(average (sum (scale [1 2] (gap rank))))",
             "(average (reduce (zip x0 x) (add acc (sqrdiff a b))))",
             "(local-linear 0.01 (root 0.5 (sum (sqrgap value))))",
             "(ridge 0.1 (or (decay (sum (scale [1 0.01] (sqrgap value)))) (gain 0.1 same)))",
             "(blend 0.5 (ridge 1 same) (ridge 0.1 (each (dot value))))",
             "(ridge 0.1 (power 2 (shift 1 (each (dot value)))))",
         }) {
      all.push_back(Parsed(text));
    }
    return all;
  }();
  return programs;
}

}  // namespace kgp::fuzz
