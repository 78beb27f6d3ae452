#include "server/search/migration.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace kgp {

std::vector<size_t> SendersTo(size_t island, const v1::RunSpec& spec) {
  const std::string& topology = spec.migration().topology();
  std::vector<size_t> senders;
  for (size_t sender = 0; sender < spec.islands(); ++sender) {
    const bool is_next_in_ring = (sender + 1) % spec.islands() == island;
    if (sender != island && (topology == "complete" || (topology == "ring" && is_next_in_ring))) {
      senders.push_back(sender);
    }
  }
  return senders;
}

size_t Settle(Population immigrants, Population& natives, const v1::RunSpec& spec, Random& random) {
  const size_t replaceable = natives.size() - spec.breeding().elites();
  // Counted from the least fit.
  std::vector<uint32_t> places(std::min(immigrants.size(), replaceable));
  if (spec.migration().replacement() == "random") {
    places = random.Sample(places.size(), replaceable);
  } else {
    std::iota(places.begin(), places.end(), 0);
  }
  Rank(immigrants);
  for (size_t index = 0; index < places.size(); ++index) {
    natives[natives.size() - 1 - places[index]] = std::move(immigrants[index]);
  }
  Rank(natives);
  return places.size();
}

}  // namespace kgp
