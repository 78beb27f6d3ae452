#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// Sets in `spec` each field that `changes` has. A list is replaced whole. Returns the keys that
// `spec` did not have, lists aside.
std::vector<std::string> Overlay(const v1::RunSpec& changes, v1::RunSpec& spec);

// Fills in the absent fields from the preset, and checks every value. An error names the field, its
// value and the rule.
absl::StatusOr<v1::RunSpec> ResolveSpec(const v1::RunSpec& partial);

// Checks that a resolved spec can run on training rows of this shape.
absl::Status CheckSpecFitsData(const v1::RunSpec& spec, size_t rows, size_t features);

// Whether the run evolves programs at all.
bool Searches(const v1::RunSpec& spec);

// Whether it fits one of the paper's fixed measures.
bool FitsWidth(const v1::RunSpec& spec);
bool FitsMatrix(const v1::RunSpec& spec);

// Whether it fits the linear, the polynomial or the RBF kernel.
bool FitsPlainKernel(const v1::RunSpec& spec);

inline bool Classifies(const v1::RunSpec& spec) { return spec.task() == "classification"; }

// Whether the run evolves predictor programs, with kernels or distances, and not measures.
bool SearchesKernels(const v1::RunSpec& spec);

// Whether the run's result is a predictor program, and not a measure.
bool EndsInPredictor(const v1::RunSpec& spec);

// The most rows that a file may have for this run, with those that it keeps for the test.
size_t MostFileRows(const v1::RunSpec& spec);

// The spec's shard size, with its default worked out.
size_t ShardRows(const v1::RunSpec& spec, size_t features);

// The spec's exact_rows, or fewer if its estimator or a shard cannot take that many rows of this
// width.
size_t ExactRows(const v1::RunSpec& spec, size_t features);

// Whether workers can solve the run's result together, and so on any number of rows.
bool HasLinearFit(const v1::RunSpec& spec);

// For the last tuning of a written program.
uint32_t RetuningEvaluations(const v1::RunSpec& spec);

// The spec's solve_budget, or its effort's for this many rows.
double SolveBudget(const v1::RunSpec& spec, size_t rows);

}  // namespace kgp
