// The rows that a query is compared with.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "client/export/operations.h"
#include "common/data/partition.h"
#include "common/data/ranks.h"

namespace kgp::graph {

// Rows as a kernel reads them. Both tensors end in the axes [features, rows].
struct Side {
  Tensor columns;
  Tensor ranks;
};

// Of [queries, features], as Ranks::Apply and Ranks::AsNumbers give them. Each query is one row.
Side RankedQueries(Tensor features, const v1::Schema& schema, const Ranks& ranks);
Side QueriesAsNumbers(Tensor features, const v1::Schema& schema, const Ranks& ranks);

// Each query's partition of the reference rows. All are padded to one length. A tensor's first axis
// is the query's or, with one partition, has a length of 1.
class ReferenceRows {
 public:
  // It refers to `rows`.
  ReferenceRows(const Rows& rows, Partitioning partitioning, const Side& queries);

  const Rows& rows() const { return *rows_; }
  const std::vector<std::vector<uint32_t>>& partitions() const { return partitions_; }
  int64_t count() const { return count_; }
  const Side& side() const { return side_; }

  // [queries, 1, count], of a value for each partition and place in it.
  Tensor ByPlace(const std::function<double(size_t, size_t)>& value, double padding = 0) const;
  // The same, of a value for each row's number.
  Tensor ByRow(const std::function<double(uint32_t)>& value, double padding = 0) const;
  // [queries, 1, 1], of a value for each partition.
  Tensor ByPartition(const std::function<double(size_t)>& value) const;

  // For places of [queries, some] in each query's partition, these two give [queries, some,
  // features] and [queries, some, 1].
  Side RowsAt(Tensor places) const;
  Tensor WeightsAt(Tensor places) const;

 private:
  using Values = std::span<const float> (Rows::*)(size_t) const;

  // These two have an entry for each partition on their first axis.
  Tensor Stored(Values values) const;
  Tensor Stored(const std::function<double(size_t, size_t)>& value, double padding) const;
  Tensor OfQueries(Tensor stored) const;
  Tensor AtPlaces(Tensor stored, int64_t width, Tensor places) const;

  Graph* graph_;
  const Rows* rows_;
  std::vector<std::vector<uint32_t>> partitions_;
  int64_t count_ = 0;
  // [queries, 1], or plain 0.
  Tensor partition_;
  Side stored_;
  Side side_;
};

}  // namespace kgp::graph
