#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/program/program.h"
#include "kgp/v1/spec.pb.h"

// The three kernels of "Feature Maps and Kernels", and the settings that cross-validation tries.

namespace kgp {

// x'z, (gamma x'z + 1)^degree or exp(-gamma |x - z|^2).
struct PlainKernel {
  enum class Kind : uint8_t { kLinear, kPolynomial, kRbf };

  Kind kind = Kind::kRbf;
  double gamma = 1;
  uint32_t degree = 1;
};

absl::StatusOr<PlainKernel::Kind> PlainKindNamed(std::string_view name);

inline double GammaOf(double sigma) { return 1 / (2 * sigma * sigma); }
// Of a predictor that has the RBF kernel.
double SigmaOf(const Program& predictor);

// (svm CONSTANT KERNEL) or (ridge CONSTANT KERNEL).
Program PlainProgram(Op predictor, double constant, const PlainKernel& kernel);

// The spec's predictor and kernel, with each setting that the spec leaves open, the smoothest
// first. The settings suit the scale of the rows' features.
std::vector<Program> PlainGrid(const v1::RunSpec& spec, const Rows& rows);

// A coarser one, of SVMs with the RBF kernel.
std::vector<Program> BaselineGrid(const Rows& rows);

}  // namespace kgp
