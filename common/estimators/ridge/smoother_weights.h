#pragma once

#include "common/estimators/fitted.h"
#include "common/expr/program.h"

namespace kgp {

// Gives `sink` each query's smoother weights under a (ridge NOISE KERNEL) program, changed by the
// least that makes them give its mean. That changes nothing for an exact fit of plain ridge. Of
// more reference rows than one factorisation takes, only those nearest the query get a weight.
absl::Status AttributeBySmoother(const Program& program, const Rows& queries,
                                 const Rows& references, std::span<const double> means,
                                 const AttributionSink& sink);

}  // namespace kgp
