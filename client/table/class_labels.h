#pragma once

#include <string>
#include <vector>

#include "client/table/table.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/spec.pb.h"

// From a target's labels to classes. If all the labels are numbers, those of equal value, such as
// 1, +1 and 1.0, are one class.

namespace kgp {

// The classes that the rows of the table's last column have, with the weights that the spec asks
// for.
absl::StatusOr<v1::Column> DescribeClasses(const std::string& path, const Table& table,
                                           const v1::RunSpec::Table& spec);

// Each row's class. A label may differ from its class's in letter case, if no other class matches
// too. One that has no class joins `unseen`, and is numbered after the classes.
std::vector<double> ClassNumbers(const TableColumn& column, const v1::Column& target,
                                 std::vector<std::string>& unseen);

// Of classes that have very few rows, or two spellings. None for a target of numbers.
std::vector<std::string> ClassWarnings(const TableColumn& column, const v1::Column& target);

}  // namespace kgp
