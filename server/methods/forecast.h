#pragma once

#include "server/methods/context.h"
#include "server/search/finalists.h"

namespace kgp {

// From the spec and the plan alone.
Forecast ForecastOf(const Context& run);
// Once it is known what kinds of program lead. The fittest comes first.
Forecast ForecastAfterSearch(const Context& run, const std::vector<Finalist>& finalists);

// As watchers get it, for a run that has finished this generation.
v1::RunForecast ForecastToProto(const Context& run, uint32_t generation);

// For a search for kernels: the most founders, besides the simple ones, that become finalists, and
// the most members of its ensemble.
size_t MostFounders(const v1::RunSpec& spec);
size_t MostMembers(const Context& run);

// The nominal seconds for so many of the paper's programs on so many query rows.
double ScoringSeconds(const Context& run, size_t programs, size_t queries);

// The search's nominal seconds that are likely to be left after this generation.
double SearchSecondsAfter(const Context& run, uint32_t generation);

}  // namespace kgp
