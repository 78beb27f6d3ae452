#pragma once

// A target of numbers, which is a table's last column. Every row has a weight above zero.

#include <string>
#include <vector>

#include "client/io/table.h"
#include "common/data/diagnostic.h"
#include "kgp/v1/spec.pb.h"

namespace kgp {

// What a model is fitted to: the targets, per unit of the spec's exposure if it has one.
std::vector<double> FittedTargets(const Table& table, const v1::RunSpec::Table& spec);

// Their scale and range. Refuses a value that the spec's transform or range cannot take.
absl::StatusOr<v1::Column> DescribeTarget(const std::string& path, const Table& table,
                                          const v1::RunSpec::Table& spec);

// If it has only a few whole numbers, which may stand for classes.
Diagnostics MayBeClasses(const TableColumn& column);

}  // namespace kgp
