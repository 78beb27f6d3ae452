#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"
#include "common/data/sampling.h"
#include "kgp/v1/spec.pb.h"

// How a run sets rows aside. Every list here is of training rows' numbers.

namespace kgp {

// The cross-validation that picks among finalists.
inline constexpr size_t kChoiceFolds = 5;
inline constexpr size_t kChoiceRows = 4000;
// Past this, blocks cost far less than one likelihood of all the rows.
inline constexpr size_t kWholeRows = 1200;

Grouping GroupingOf(const v1::RunSpec& spec, const Rows& rows);

// By whole groups or times if there are any, and otherwise with each class in proportion.
absl::StatusOr<Split> HoldOut(const v1::RunSpec& spec, const Rows& training,
                              const std::vector<uint32_t>& rows, double fraction);

// With one group or time, a cross-validation would have no rows to predict from.
absl::Status CheckGroups(const Rows& training, const std::vector<uint32_t>& searched);

}  // namespace kgp
