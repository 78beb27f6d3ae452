#pragma once

#include <string>
#include <vector>

#include "client/io/table.h"
#include "common/data/diagnostic.h"
#include "kgp/v1/data.pb.h"
#include "kgp/v1/spec.pb.h"

// From a target's labels to classes. Numbers of equal value, such as 1, +1 and 1.0, are one class.
// So are labels of one key, unless the spec says that the classes are texts.

namespace kgp {

// The place of the label's class. It may be spelled otherwise, if no other class matches too.
std::optional<size_t> FindClass(const std::vector<std::string>& classes, const std::string& label);

// The classes that the rows of the table's last column have, with the weights that the spec asks
// for.
// A weight for a class that the file lacks is an error, unless the rows may lack classes.
absl::StatusOr<v1::Column> DescribeClasses(const std::string& path, const Table& table,
                                           const v1::RunSpec::Table& spec,
                                           bool may_lack_classes = false);

// Each row's class. A label that has none joins `unseen`, and is numbered after the classes.
std::vector<double> ClassNumbers(const TableColumn& column, const v1::Column& target,
                                 std::vector<std::string>& unseen);

// Of classes that have very few rows, or two spellings. None for a target of numbers.
Diagnostics ClassWarnings(const TableColumn& column, const v1::Column& target);

}  // namespace kgp
