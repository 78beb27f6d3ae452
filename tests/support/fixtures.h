// Seeded inputs that many tests share. Each ends the test program if it is given nonsense.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/random.h"
#include "common/data/rows.h"
#include "common/expr/program.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

inline constexpr std::string_view kManhattan = "(reduce (zip x0 x) (add acc (absdiff a b)))";

inline Random TestRandom(uint32_t seed) { return {seed, Purpose::kBreeding}; }

double Poisson(double mean, Random& random);

Program Parsed(std::string_view text);

// The preset that the JSON names, or else kernelgp1, with its changes.
v1::RunSpec SpecWith(std::string_view json);

// Features in [-2, 2), and a target that is a smooth function of the first and the last.
Rows RandomRows(size_t count, size_t features, uint32_t seed);

// Each target becomes `signal` times itself, plus uniform noise of that deviation.
Rows WithNoise(Rows rows, double signal, double deviation, uint32_t seed);

// Each target becomes a class, by its rank: the lowest rows get class 0, and all classes as many.
Rows InClasses(Rows rows, size_t classes);

Rows WithRanks(const Rows& rows);

// KernelGP1's programs, and arithmetic on one or two of those.
std::vector<Program> RandomMeasures(size_t count, uint32_t seed);

// KernelGP2's programs that read the rows. Some have a per-feature constant.
std::vector<Program> RandomNestedMeasures(size_t count, size_t features, uint32_t seed);

// (ridge NOISE KERNEL) programs that, between them, use every form of kernels.
std::vector<Program> RandomRidgePrograms(size_t count, size_t features, uint32_t seed);

// Columns f1, f2, ... and y, with every digit kept.
std::string AsCsv(const Rows& rows);

}  // namespace kgp
