#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "common/base/status.h"
#include "common/data/rows.h"

namespace kgp {

struct Shard {
  // The number of the first row within its dataset.
  size_t first_row = 0;
  Rows rows;
  v1::Origins origins;
  // In place of rows.
  std::vector<double> numbers;
};

// The most rows that a shard of this size can hold, and at least one.
size_t RowsThatFit(size_t bytes, size_t features);

std::string EncodeShard(const Rows& rows, size_t first_row = 0);

// Serialised shards of `shard_rows` rows each, in order. Their addresses are their ContentHash.
std::vector<std::string> CutIntoShards(const Rows& rows, size_t shard_rows,
                                       const v1::Origins& origins = {});

// Each list must be empty or have an entry for each of the rows, within the limits.
absl::Status CheckOrigins(const v1::Origins& origins, size_t rows);

absl::StatusOr<Shard> DecodeShard(const std::string& bytes);

// A task's input may also be a list of numbers.
std::string EncodeNumbers(std::span<const double> numbers);
absl::StatusOr<Shard> DecodeTaskInput(const std::string& bytes);

// Undoes the cut. Refuses shards that leave a gap, overlap or differ in their features.
absl::StatusOr<Rows> JoinShards(std::span<const Shard> shards);

}  // namespace kgp
