#pragma once

#include "client/commands/open_model.h"

namespace kgp {

// In the order in which they were asked for. The flag has checked each.
absl::StatusOr<std::vector<double>> QuantilesAskedFor(const ModelOptions& options);

// Refuses a level or a quantile that the model's errors cannot vouch for.
absl::StatusOr<Uncertainty> UncertaintyFor(const OpenModel& open, std::optional<double> level,
                                           std::span<const double> quantiles, Console& console);

absl::Status PredictCommand(const ModelOptions& options, Console& console);
absl::Status ScoreCommand(const ModelOptions& options, Console& console);

}  // namespace kgp
