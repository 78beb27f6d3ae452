#include "server/search/finalists.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/kernel/kernel_variation.h"
#include "common/kernel/seeds.h"
#include "common/selection/ensemble_selection.h"
#include "common/selection/screening.h"

namespace kgp {
namespace {

// In log likelihood. The best of an island's children gains about as much by chance.
constexpr double kLeastGain = 3;

struct RankedFounder {
  Finalist finalist;
  // Behind each island's fittest, summed.
  double lag = 0;
};

RankedFounder FounderIn(const Program& founder, std::span<const Population> islands, size_t folds) {
  RankedFounder ranked{{std::vector<Program>(folds, founder)}};
  for (size_t fold = 0; fold < islands.size(); ++fold) {
    const auto own = std::ranges::find(islands[fold], ShapeOf(founder), [](const Individual& each) {
      return ShapeOf(each.program);
    });
    if (own == islands[fold].end()) continue;
    ranked.finalist.by_fold[fold] = own->program;
    ranked.lag += std::isinf(own->error) ? HUGE_VAL : own->error - islands[fold].front().error;
  }
  return ranked;
}

}  // namespace

std::vector<Finalist> FinalistsOf(const std::vector<Program>& founders,
                                  std::span<const Population> first,
                                  std::span<const Population> last, size_t folds,
                                  size_t most_founders) {
  std::vector<RankedFounder> ranked;
  ranked.reserve(founders.size());
  for (const Program& founder : founders)
    ranked.push_back(FounderIn(founder, first.first(std::min(folds, first.size())), folds));
  std::ranges::stable_sort(ranked, {}, &RankedFounder::lag);

  std::vector<Finalist> finalists;
  std::set<std::vector<Op>> shapes;
  // With no generation, whoever waits wants an answer soon.
  size_t room = first.empty() ? 1 : most_founders;
  for (RankedFounder& founder : ranked) {
    const Program& program = founder.finalist.by_fold.front();
    const bool is_simple = IsAdditiveModel(program);
    if ((!is_simple && room == 0) || !shapes.insert(ShapeOf(program)).second) continue;
    room -= is_simple ? 0 : 1;
    finalists.push_back(std::move(founder.finalist));
  }
  for (size_t island = 0; island < last.size(); ++island) {
    const Program& best = last[island].front().program;
    const double gain = first[island].front().error - last[island].front().error;
    if (std::isnan(gain) || gain < kLeastGain || !shapes.insert(ShapeOf(best)).second) continue;
    Finalist& finalist = finalists.emplace_back(Finalist{.gain = gain});
    finalist.by_fold.assign(folds, Unscreened(Untuned(best)));
    finalist.by_fold[island % folds] = best;
    finalist.home_fold = island % folds;
  }
  return finalists;
}

}  // namespace kgp
