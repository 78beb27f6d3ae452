// From a table's columns to numeric features.
//
// A number is one feature. If training rows lack it, their median fills in, and a second feature
// marks where. A category is one feature for each of its commonest labels, which is 1 where the row
// has that label. So a rare or unseen label is one that matches none. Two labels need only one
// feature.
#pragma once

#include <vector>

#include "client/table/table.h"
#include "kgp/v1/data.pb.h"

namespace kgp {

// The features that training rows of this column give, with their scales. None is constant, unless
// it keeps its own scale: a number other than zero then still counts in an inner product.
std::vector<v1::Column> FeaturesFor(const TableColumn& column, bool standardises = true);

// A feature's value for each row, not yet standardised.
std::vector<double> FeatureValues(const v1::Column& feature, const TableColumn& column);

}  // namespace kgp
