#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/base/random.h"
#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/data/sampling.h"
#include "kgp/v1/data.pb.h"

// A target of classes, and samples that respect them. Such a row's target is its class's number.

namespace kgp {

inline bool HasClasses(const v1::Column& target) { return !target.classes().empty(); }
inline size_t ClassOf(const Rows& rows, size_t row) {
  return static_cast<size_t>(rows.targets()[row]);
}

std::vector<std::string> LabelsOf(const v1::Column& target);
inline const std::string& LabelOf(const v1::Column& target, double number) {
  return target.classes(static_cast<int>(number)).label();
}

// Passes a column that has none.
absl::Status CheckClasses(const v1::Column& target);
// Each target must be a whole number below `classes`.
absl::Status CheckClassNumbers(const Rows& rows, size_t classes);

// By class, up to the last that has a row: the places of its rows, in rising order.
std::vector<std::vector<uint32_t>> RowsByClass(std::span<const double> targets);

// Each class's share of the rows' weight.
std::vector<double> ClassPriors(const Rows& rows, size_t classes);

bool HasClassWeights(const v1::Column& target);

// Holds out `fraction` of each class, as nearly as whole rows allow, but no class's last row.
Split StratifiedSplit(std::span<const double> targets, double fraction, Random& random);

// At most `limit` rows, in rising order. They have the classes in their own proportions, but each
// at least once if the limit allows.
std::vector<uint32_t> StratifiedSample(std::span<const double> targets, size_t limit,
                                       Random& random);

// The same, with as many of each class as of any other, as far as their rows go.
std::vector<uint32_t> EvenSample(std::span<const double> targets, size_t limit, Random& random);

// All the rows, in at most `folds` folds that each have their share of each class.
FoldedSample StratifiedFolds(std::span<const double> targets, size_t folds, Random& random);

}  // namespace kgp
