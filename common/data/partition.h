// Cuts a table that is too large for one exact fit into overlapping partitions. A query is
// predicted from the rows of the partition that it falls in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/data/rows.h"

namespace kgp {

// A row goes left if its feature is at most the threshold.
struct Cut {
  uint32_t feature = 0;
  float threshold = 0;
};

struct Partitioning {
  // A full binary tree, level after level, whose leaves are the partitions.
  std::vector<Cut> cuts;
  // Row numbers, in rising order. Each partition also has rows from just beyond its edges.
  std::vector<std::vector<uint32_t>> partitions;
};

// The rows in each partition, once a table has been halved until they are at most `most_rows`, and
// the number of partitions.
struct PartitionShape {
  size_t rows;
  size_t count;
};
PartitionShape ShapeOfPartitions(size_t rows, size_t most_rows);

// `reaches` has, for each feature, the mean squared gap between rows that say much about each
// other. Each cut is across the feature that spans the most reaches. With none, it is across the
// one that explains most of the target.
Partitioning MakePartitioning(const Rows& rows, size_t most_rows,
                              std::span<const double> reaches = {});

// Those, from pairs of such rows: each row, and the one whose number `partners` has in its place.
std::vector<double> ReachesOf(const Rows& rows, std::span<const uint32_t> partners);

// For each partition, the numbers of the rows that fall in it.
std::vector<std::vector<uint32_t>> Route(std::span<const Cut> cuts, const Rows& rows);

}  // namespace kgp
