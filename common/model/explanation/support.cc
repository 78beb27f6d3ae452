#include "common/model/explanation/support.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>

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

Support SupportBy(const Attribution& attribution, const std::vector<uint32_t>& rows) {
  Support support{.weights = std::vector<double>(rows.size()), .bias = attribution.bias};
  std::unordered_map<uint32_t, size_t> places;
  for (const uint32_t row : rows) places.emplace(row, places.size());
  for (size_t place = 0; place < attribution.weights.size(); ++place) {
    const double weight = attribution.weights[place];
    if (const auto asked = places.find(attribution.rows[place]); asked != places.end()) {
      support.weights[asked->second] = weight;
    } else {
      (weight > 0 ? support.others_above_zero : support.others_below_zero) += weight;
    }
  }
  return support;
}

}  // namespace

absl::StatusOr<std::vector<Support>> SupportOf(const Predictor& predictor, const Rows& queries,
                                               std::span<const std::vector<uint32_t>> rows) {
  std::vector<Support> supports;
  for (const std::vector<uint32_t>& own : rows)
    supports.push_back({std::vector<double>(own.size())});
  const Predictions predictions =
      HasClasses(predictor.target()) ? predictor.Predict(queries) : Predictions();
  const std::vector<Contest> contests = ContestsOf(predictions.probabilities, predictor.target());
  const auto keep = [&](size_t query, const Attribution& own) {
    if (!contests.empty() && std::isnan(predictions.values[query])) return;
    supports[query] = SupportBy(own, rows[query]);
    if (contests.empty()) return;
    supports[query].winner = contests[query].winner;
    supports[query].runner_up = contests[query].runner_up;
  };
  KGP_RETURN_IF_ERROR(predictor.fitted().Attribute(predictor.Prepared(queries), contests, keep));
  return supports;
}

}  // namespace kgp
