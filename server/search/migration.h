#pragma once

#include <cstddef>
#include <vector>

#include "kgp/v1/spec.pb.h"
#include "server/search/population.h"

namespace kgp {

// The islands that send their elites to `island`, in rising order.
std::vector<size_t> SendersTo(size_t island, const v1::RunSpec& spec);

// Puts scored immigrants in the place of natives, and returns how many found a place. The island's
// own elites always stay, so if there are too many immigrants, the fittest are taken.
size_t Settle(Population immigrants, Population& natives, const v1::RunSpec& spec, Random& random);

}  // namespace kgp
