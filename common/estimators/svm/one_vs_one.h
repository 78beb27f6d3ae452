#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/data/sampling.h"
#include "common/estimators/svm/smo.h"
#include "common/expr/program.h"
#include "common/kernel/succession.h"
#include "kgp/v1/classifier.pb.h"

// One SVM for each pair of classes. Every program here is (svm C KERNEL), and all rows have
// ranks. A row's bound is C times its weight. Under svm-balanced, a binary SVM's two
// classes then share the total equally.

namespace kgp {

struct ClassPair {
  uint32_t first = 0;
  uint32_t second = 0;

  bool operator==(const ClassPair&) const = default;
};

// In the order of a Classifier's binary SVMs.
std::vector<ClassPair> PairsOf(size_t classes);
inline ClassPair PairAt(size_t classes, size_t place) { return PairsOf(classes)[place]; }

inline bool IsBalancedSvm(Subtree program) { return program.front().op == Op::kBalancedSvm; }

// If a class has no row, the binary SVM always speaks for the other.
absl::StatusOr<v1::Machine> FitBinarySvm(const Program& program, const Rows& rows, ClassPair pair,
                                         const SmoOptions& solver);

// Turns the support vectors' places in `numbers`, which rise, into those numbers.
void Renumber(std::span<const uint32_t> numbers, v1::Classifier& classifier);

// Whether any binary SVM ran out of steps.
bool HasGivenUp(const v1::Classifier& classifier);

// The rows that any binary SVM has, in rising order.
std::vector<uint32_t> SupportVectors(const v1::Classifier& classifier);

// Calls `sink` with each query's number, and its score from each binary SVM. A score may be
// infinite, or NaN.
void ForEachScoredRow(const Program& program, const v1::Classifier& classifier, const Rows& queries,
                      const Rows& references,
                      const std::function<void(size_t, std::span<const double>)>& sink,
                      Succession succession = Succession::kUnrelated);

// Checks one from outside against the number of rows that it refers to.
absl::Status CheckBinarySvm(const v1::Machine& machine, size_t rows);

}  // namespace kgp
