#include "common/selection/screening.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/data/classes.h"
#include "common/estimators/registry.h"
#include "common/expr/forms.h"
#include "common/expr/hyperparameters.h"
#include "common/linalg/cholesky.h"

namespace kgp {
namespace {

// A table with no more features than the first is never screened.
constexpr size_t kMostKept = 128;
constexpr size_t kFewestKept = 16;
constexpr size_t kRowsPerKept = 16;
constexpr size_t kMostScreeningRows = 4000;

size_t KeptCount(size_t rows) { return std::clamp(rows / kRowsPerKept, kFewestKept, kMostKept); }

size_t LiveCount(const std::vector<float>& weights) {
  return weights.size() - std::ranges::count(weights, 0.0F);
}

// The lists of ARD weights that have over this many that are not zero.
std::vector<std::vector<float>*> ListsOver(size_t count, Program& program) {
  std::vector<std::vector<float>*> lists;
  for (const Parameter& parameter : ParametersOf(program)) {
    if (parameter.shape != ParameterShape::kPerFeature || parameter.count <= kMostKept ||
        !PrimitiveOf(parameter.owner).is_form || RoleOf(parameter.owner) != Role::kWeight)
      continue;
    std::vector<float>& weights = program[parameter.node].per_feature;
    if (LiveCount(weights) > count) lists.push_back(&weights);
  }
  return lists;
}

double SumOfSizes(const std::vector<float>& weights) {
  double sum = 0;
  for (const float weight : weights) sum += std::abs(weight);
  return sum;
}

void Keep(const std::vector<uint32_t>& best_first, size_t count, std::vector<float>& weights) {
  const double before = SumOfSizes(weights);
  for (const uint32_t feature : best_first) {
    if (weights[feature] == 0) continue;
    if (count == 0) weights[feature] = 0;
    count -= count > 0 ? 1 : 0;
  }
  const auto factor = static_cast<float>(before / SumOfSizes(weights));
  for (float& weight : weights) weight *= factor;
}

// To a mean of 0 and a length of 1, or to zeros.
std::vector<double> Normalised(std::vector<double> values) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  const double length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 1e-12));
  for (double& value : values) value /= length;
  return values;
}

// The target or, for classes, whether a row has each of the first few.
std::vector<std::vector<double>> Responses(const Rows& rows, bool has_classes) {
  constexpr size_t kMostClasses = 10;
  if (!has_classes) return {Normalised({rows.targets().begin(), rows.targets().end()})};
  std::vector<std::vector<uint32_t>> by_class = RowsByClass(rows.targets());
  std::ranges::stable_sort(by_class, std::greater(), &std::vector<uint32_t>::size);
  by_class.resize(by_class.size() == 2 ? 1 : std::min(by_class.size(), kMostClasses));
  std::vector<std::vector<double>> responses;
  for (const std::vector<uint32_t>& own : by_class) {
    std::vector<double> indicators(rows.count());
    for (const uint32_t row : own) indicators[row] = 1;
    responses.push_back(Normalised(std::move(indicators)));
  }
  return responses;
}

// The rows' number times the fraction of the response that a cubic in the ranks explains. For an
// idle feature that has a mean of 3.
double ScoreAlone(std::span<const double> ranks, const std::vector<double>& response) {
  constexpr size_t kDegree = 3;
  std::vector<std::vector<double>> basis;
  std::vector<double> power(ranks.size(), 1);
  double explained = 0;
  while (basis.size() < kDegree) {
    std::ranges::transform(power, ranks, power.begin(), std::multiplies());
    power = Normalised(std::move(power));
    for (const std::vector<double>& lower : basis) {
      const double overlap = std::inner_product(power.begin(), power.end(), lower.begin(), 0.0);
      for (size_t row = 0; row < power.size(); ++row) power[row] -= overlap * lower[row];
    }
    basis.push_back(power = Normalised(std::move(power)));
    explained += std::pow(std::inner_product(power.begin(), power.end(), response.begin(), 0.0), 2);
  }
  return static_cast<double>(ranks.size()) * explained;
}

// Raises each feature's score to that of its best product with another, less what the best of so
// many gets by chance.
void ScoreProducts(const std::vector<double>& columns, const std::vector<double>& response,
                   std::vector<double>& scores) {
  const size_t rows = response.size();
  // The rows of either sign have a matrix of their own, since each is a sum of squares.
  const auto products = [&](double sign) {
    std::vector<double> weighted = columns;
    for (size_t place = 0; place < weighted.size(); ++place)
      weighted[place] *= std::sqrt(std::max(sign * response[place % rows], 0.0));
    return SymmetricMatrix::CrossProduct(weighted, scores.size());
  };
  const SymmetricMatrix above = products(1);
  const SymmetricMatrix below = products(-1);
  const double by_chance = 2 * std::log(static_cast<double>(scores.size()));
  for (size_t column = 0; column < scores.size(); ++column) {
    for (size_t row = column + 1; row < scores.size(); ++row) {
      const double deviations =
          static_cast<double>(rows) * (above.at(row, column) - below.at(row, column));
      const double score = (deviations * deviations) - by_chance;
      scores[row] = std::max(scores[row], score);
      scores[column] = std::max(scores[column], score);
    }
  }
}

std::vector<uint32_t> BestFirst(const Rows& all, bool has_classes) {
  std::vector<uint32_t> spaced;
  for (const Range& stride : Blocks({0, all.count()}, 1 + (all.count() / kMostScreeningRows)))
    spaced.push_back(static_cast<uint32_t>(stride.begin));
  const Rows rows = Gather(all, spaced);
  std::vector<double> columns;
  for (size_t feature = 0; feature < rows.features(); ++feature)
    std::ranges::copy(Normalised({rows.ranks(feature).begin(), rows.ranks(feature).end()}),
                      std::back_inserter(columns));
  std::vector<double> scores(rows.features());
  for (const std::vector<double>& response : Responses(rows, has_classes)) {
    for (size_t feature = 0; feature < scores.size(); ++feature) {
      const auto own = std::span(columns).subspan(feature * rows.count(), rows.count());
      scores[feature] = std::max(scores[feature], ScoreAlone(own, response));
    }
    ScoreProducts(columns, response, scores);
  }
  std::vector<uint32_t> order = IndicesIn({0, scores.size()});
  std::ranges::stable_sort(order, std::greater(),
                           [&](uint32_t feature) { return scores[feature]; });
  return order;
}

}  // namespace

Program Screened(Program program, const Rows& rows) {
  const std::vector<std::vector<float>*> lists = ListsOver(kMostKept, program);
  if (lists.empty()) return program;
  const std::vector<uint32_t> best_first = BestFirst(rows, PredictsClasses(program));
  for (std::vector<float>* weights : lists) Keep(best_first, KeptCount(rows.count()), *weights);
  return program;
}

Program AsIfScreened(Program program, size_t rows) {
  for (std::vector<float>* weights : ListsOver(kMostKept, program))
    Keep(IndicesIn({0, weights->size()}), KeptCount(rows), *weights);
  return program;
}

Program Unscreened(Program program) {
  for (std::vector<float>* weights : ListsOver(kFewestKept - 1, program))
    std::ranges::fill(
        *weights, static_cast<float>(SumOfSizes(*weights) / static_cast<double>(weights->size())));
  return program;
}

}  // namespace kgp
