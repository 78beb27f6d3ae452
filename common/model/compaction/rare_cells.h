// Which rows could single someone out, and which seem to be of one person (docs/sharing.md).
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "common/data/rows.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// How many of these rows are of different groups. Without groups, all are.
size_t GroupsAmong(const Rows& rows, const std::vector<uint32_t>& chosen);

inline bool IsRareAmong(size_t count, size_t rows) { return 20 * count < rows; }

// The cells whose number is rare in its column. It refers to the rows for as long as it lives.
class RareCells {
 public:
  RareCells(const Rows& rows, const v1::Schema& schema);

  bool AreIn(uint32_t row) const;
  // They are of one group, or share two rare cells, as the visits of one patient do.
  bool AreOfOne(uint32_t row, uint32_t other) const;

 private:
  const Rows& rows_;
  bool has_groups_ = false;
  // For each feature that is a number, and each row.
  std::vector<std::pair<size_t, std::vector<bool>>> is_rare_;
};

}  // namespace kgp
