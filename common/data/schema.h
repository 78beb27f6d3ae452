// Between a table's own units and standardised ones.
#pragma once

#include <span>
#include <string>

#include "common/base/status.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// The mean and population deviation of some finite values, at least one. Equal values give exactly
// that value, and a deviation of zero.
v1::Column DescribeColumn(const std::string& name, std::span<const double> values);

// Every value of a constant column is 0.
double Standardise(const v1::Column& column, double value);
double Restore(const v1::Column& column, double standardised);

absl::Status CheckSchema(const v1::Schema& schema);

}  // namespace kgp
