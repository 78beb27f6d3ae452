// Puts rows' Shapley values into words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/io/examples.h"
#include "client/output/reasons.h"
#include "common/model/explanation/shapley.h"

namespace kgp {

// For each row. Of two classes they are about the second, and of more about the predicted one. A
// cell is shown as the file had it, if the examples have their cells.
std::vector<RowReasons> ReasonsFor(const Shapley& shapley, const v1::Schema& schema,
                                   const Examples& examples, std::span<const double> predictions,
                                   size_t threads);

// As in "adds $4,000" or "divides the odds by 1.5".
std::string ContributionInWords(const v1::Column& target, double contribution);

// Where a row's reasons start from, as in "A typical row gets $300,000".
std::string BaseInWords(const v1::Column& target, const RowReasons& reasons);

// What the columns past the largest `count` do, with each sign apart. Empty if next to nothing.
std::string RestInWords(const v1::Column& target, const RowReasons& reasons, size_t count);

// Empty if sampling left next to no error.
std::string SamplingErrorInWords(const v1::Column& target, const RowReasons& reasons);

}  // namespace kgp
