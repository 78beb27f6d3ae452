// What common/model/error_model.cc and its basis say of new rows, from the numbers that they
// fitted.
#pragma once

#include "client/export/distributions.h"
#include "client/export/inputs.h"
#include "kgp/v1/intervals.pb.h"

namespace kgp::graph {

// `means` are the predictions, with any exposure. `deviations` are on the standardised scale.
Distributions DistributionsOf(const v1::Schema& schema, const v1::Intervals& intervals,
                              const Queries& queries, Tensor means, Tensor deviations);

// As ErrorModel::ExposureRatio.
Tensor ExposureRatios(const v1::ErrorModel& errors, const Queries& queries);

}  // namespace kgp::graph
