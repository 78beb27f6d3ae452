#include "common/model/contributions.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "common/data/classes.h"
#include "common/selection/metrics.h"

namespace kgp {
namespace {

// Of each row's predicted class, and the likeliest of the others.
std::vector<Contest> ContestsOf(std::vector<double> probabilities, const v1::Column& target) {
  const size_t classes = target.classes().size();
  const Decision decision(target);
  std::vector<Contest> contests;
  for (size_t first = 0; first < probabilities.size(); first += classes) {
    const std::span<double> own = std::span(probabilities).subspan(first, classes);
    if (std::isnan(own.front())) std::ranges::fill(own, 0);
    const auto winner = static_cast<uint32_t>(decision.ClassFor(own));
    own[winner] = -1;
    contests.push_back({winner, static_cast<uint32_t>(Likeliest(own))});
  }
  return contests;
}

Support LargestOf(const Attribution& attribution, size_t count) {
  Support support{.bias = attribution.bias};
  std::vector<Contribution> all;
  for (size_t place = 0; place < attribution.weights.size(); ++place) {
    const double weight = attribution.weights[place];
    if (!std::isfinite(weight)) return support;
    if (weight != 0) all.push_back({attribution.rows[place], weight});
  }
  const auto end = all.begin() + static_cast<int64_t>(std::min(count, all.size()));
  std::ranges::partial_sort(all, end, {}, [](const Contribution& entry) {
    return std::pair(-std::abs(entry.weight), entry.row);
  });
  support.largest.assign(all.begin(), end);
  for (const Contribution& other : std::span(end, all.end())) support.rest += other.weight;
  return support;
}

}  // namespace

absl::StatusOr<std::vector<Support>> SupportOf(const Predictor& predictor, const Rows& queries,
                                               size_t count) {
  std::vector<Support> supports(queries.count());
  const Predictions predictions =
      HasClasses(predictor.target()) ? predictor.Predict(queries) : Predictions();
  const std::vector<Contest> contests = ContestsOf(predictions.probabilities, predictor.target());
  const auto keep = [&](size_t query, const Attribution& own) {
    if (!contests.empty() && std::isnan(predictions.values[query])) return;
    supports[query] = LargestOf(own, count);
    if (contests.empty()) return;
    supports[query].winner = contests[query].winner;
    supports[query].runner_up = contests[query].runner_up;
  };
  KGP_RETURN_IF_ERROR(predictor.fitted().Attribute(predictor.Prepared(queries), contests, keep));
  return supports;
}

}  // namespace kgp
