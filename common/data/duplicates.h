#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/data/rows.h"

namespace kgp {

// The rows that are not copies, in rising order. A copy agrees with an earlier row in every
// feature and in the target. But where the target has few values, as counts and ratings do, and
// rows with equal features often differ in it, such agreement is chance, and no row is a copy.
std::vector<uint32_t> DistinctRows(const Rows& rows);

// A duplicate would give its original's class away. But if few rows differ, new ones will be copies
// too.
std::vector<uint32_t> RowsToValidateClassesOn(const Rows& rows);

bool HasMoreValuesThan(std::span<const double> numbers, size_t count);

// How many of the rows equal one of the others, in every feature and in the target.
size_t CountRowsAmong(const Rows& rows, const Rows& others);

}  // namespace kgp
