// The columns that are not features: the weight, the group and the time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/io/table.h"

namespace kgp {

// Zero if the table has no weights.
double MeanWeight(const Table& table);

// Scaled to a mean of 1. Empty if the table has no weights. At least one must be above zero.
std::vector<double> WeightsOf(const Table& table);

// The rows that have no weight column, or a weight above zero.
std::vector<uint32_t> RowsThatCount(const Table& table);

// Each has an entry for each row, or none if the table lacks that column. As in Origins.
struct GroupKeys {
  std::vector<uint64_t> groups;
  std::vector<double> times;
};
GroupKeys KeysOf(const Table& table);

// A number for each row, as Rows has it. With both a group and a time, the groups go by their last
// time. Empty if there is neither.
std::vector<uint32_t> GroupsOf(const GroupKeys& keys);
std::vector<uint32_t> GroupsOf(const Table& table);

}  // namespace kgp
