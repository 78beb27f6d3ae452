#include "common/selection/ensemble_selection.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "common/kernel/seeds.h"

namespace kgp {

namespace {

// In log likelihood. On pure noise, the best of many candidates seldom gains as much over a
// constant.
constexpr double kEvidenceOfSignal = 2;

double Total(const std::vector<double>& losses) {
  return std::accumulate(losses.begin(), losses.end(), 0.0);
}

// Some candidates' outcomes for the same rows.
class Panel {
 public:
  Panel(const Problem& problem, const Rows& rows, std::span<const Candidate> candidates)
      : problem_(problem), rows_(rows) {
    // For numbers, an error of three times the usual.
    constexpr double kKnee = 9;
    for (const Candidate& candidate : candidates) {
      outcomes_.push_back(problem.Outcomes(candidate.predictions, rows));
      knee_ = std::min(
          knee_, kKnee * Total(problem.Losses(candidate.predictions, rows)) / rows.TotalWeight());
    }
    if (!problem.MayHaveWildRows()) knee_ = HUGE_VAL;
  }

  size_t size() const { return outcomes_.size(); }
  size_t rows() const { return rows_.count(); }

  std::vector<double> Alone(size_t candidate) const {
    std::vector<double> weights(size());
    weights[candidate] = 1;
    return weights;
  }

  std::vector<double> Losses(const std::vector<double>& weights) const {
    std::vector<double> losses(rows());
    for (size_t row = 0; row < rows(); ++row) {
      double mean = 0;
      for (size_t candidate = 0; candidate < size(); ++candidate)
        mean += weights[candidate] * outcomes_[candidate][row];
      losses[row] = LossAt(row, mean);
    }
    return losses;
  }

  // Adds, again and again, the candidate that lowers the sample's loss most (Caruana,
  // Niculescu-Mizil, Crew and Ksikes, "Ensemble Selection from Libraries of Models"). Each pick
  // adds `weight` to that candidate's.
  void PickGreedily(const std::vector<size_t>& allowed, const std::vector<uint32_t>& sample,
                    size_t picks, double weight, std::vector<double>& weights) const {
    std::vector<double> sums(rows());
    for (size_t pick = 1; pick <= picks; ++pick) {
      const auto loss_with = [&](size_t candidate) {
        double loss = 0;
        for (const uint32_t row : sample)
          loss += LossAt(row, (sums[row] + outcomes_[candidate][row]) / static_cast<double>(pick));
        return loss;
      };
      std::vector<double> losses(allowed.size());
      std::ranges::transform(allowed, losses.begin(), loss_with);
      const size_t best = allowed[std::ranges::min_element(losses) - losses.begin()];
      std::ranges::transform(sums, outcomes_[best], sums.begin(), std::plus());
      weights[best] += weight;
    }
  }

 private:
  // Past the knee it grows as Huber's does, so that a few wild rows do not decide.
  double LossAt(size_t row, double outcome) const {
    const double loss = problem_.LossOf(outcome);
    return rows_.weight(row) * (loss > knee_ ? (2 * std::sqrt(knee_ * loss)) - knee_ : loss);
  }

  const Problem& problem_;
  const Rows& rows_;
  std::vector<std::vector<double>> outcomes_;
  double knee_ = HUGE_VAL;
};

// Averaged over bootstrap samples, so that the weights follow the rows' noise less.
std::vector<double> BaggedWeights(const Panel& panel, const std::vector<size_t>& allowed) {
  constexpr size_t kSamples = 12;
  constexpr size_t kPicks = 6;
  Random random(0, Purpose::kProbes);
  std::vector<double> weights(panel.size());
  std::vector<uint32_t> sample(panel.rows());
  for (size_t round = 0; round < kSamples; ++round) {
    for (uint32_t& row : sample) row = static_cast<uint32_t>(random.Below(sample.size()));
    panel.PickGreedily(allowed, sample, kPicks, 1.0 / (kSamples * kPicks), weights);
  }
  return weights;
}

std::vector<double> BestEnsemble(const Panel& panel, size_t most_members) {
  // Each member costs a fit, and lengthens the formula.
  constexpr double kLeastMemberWeight = 0.1;
  std::vector<size_t> allowed(panel.size());
  std::iota(allowed.begin(), allowed.end(), 0);
  if (most_members == 1)
    return panel.Alone(std::ranges::min(allowed, {}, [&panel](size_t candidate) {
      return Total(panel.Losses(panel.Alone(candidate)));
    }));
  while (true) {
    std::vector<double> weights = BaggedWeights(panel, allowed);
    std::erase_if(allowed, [&weights](size_t candidate) { return weights[candidate] == 0; });
    const auto least = std::ranges::min_element(
        allowed, {}, [&weights](size_t candidate) { return weights[candidate]; });
    if (allowed.size() <= most_members && weights[*least] >= kLeastMemberWeight) return weights;
    allowed.erase(least);
  }
}

}  // namespace

std::vector<FrontPoint> FrontOf(std::vector<FrontPoint> points) {
  std::ranges::stable_sort(points, {}, [](const FrontPoint& point) {
    return std::pair(Size(point.program), point.nmse);
  });
  std::vector<FrontPoint> front;
  for (FrontPoint& point : points) {
    if (front.empty() || point.nmse < front.back().nmse) front.push_back(std::move(point));
  }
  return front;
}

std::vector<Op> ShapeOf(const Program& program) {
  std::vector<Op> shape(program.size());
  std::ranges::transform(program, shape.begin(), &Node::op);
  return shape;
}

const Candidate& Selector::Best(const Candidates& candidates) const {
  return *std::ranges::min_element(candidates, {}, [this](const Candidate& candidate) {
    return Total(problem_.Losses(candidate.predictions, rows_));
  });
}

std::vector<FrontPoint> Selector::Front(const Candidates& candidates) const {
  std::vector<FrontPoint> points;
  for (const Candidate& candidate : candidates)
    points.push_back({candidate.program, RelativeError(candidate)});
  return FrontOf(std::move(points));
}

double Selector::Fitness(const Candidate& candidate) const {
  const Panel panel(problem_, rows_, {&candidate, 1});
  return problem_.NegativeLogLikelihood(Total(panel.Losses({1})) / rows_.TotalWeight(),
                                        rows_.count());
}

std::vector<double> Selector::Weights(const Candidates& candidates, size_t most_members) const {
  const Panel panel(problem_, rows_, candidates);
  const std::vector<double> ensemble = BestEnsemble(panel, most_members);
  const std::vector<double> losses = panel.Losses(ensemble);
  const auto likelihood = [this](const std::vector<double>& own) {
    return problem_.NegativeLogLikelihood(Total(own) / rows_.TotalWeight(), rows_.count());
  };

  // The ensemble was picked on these rows, which is worth about 1 in log likelihood.
  std::vector<double> best = ensemble;
  double to_beat = likelihood(losses) + 1;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (!IsAdditiveModel(candidates[index].program)) continue;
    const std::vector<double> own = panel.Losses(panel.Alone(index));
    if (IsConstantModel(candidates[index].program) &&
        likelihood(own) < likelihood(losses) + kEvidenceOfSignal)
      return panel.Alone(index);
    if (likelihood(own) < to_beat)
      std::tie(to_beat, best) = std::pair(likelihood(own), panel.Alone(index));
  }
  return best;
}

std::vector<size_t> CopiesOf(const Candidates& candidates, const std::vector<double>& weights,
                             size_t places) {
  std::vector<size_t> copies(weights.size());
  std::ranges::transform(weights, copies.begin(), [](double weight) { return weight > 0 ? 1 : 0; });
  const auto claim = [&](uint32_t index) {
    const Program& program = candidates[index].program;
    return Mentions(program, Op::kPerFeature) && !IsAdditiveModel(program)
               ? weights[index] / static_cast<double>(copies[index] + 1)
               : 0;
  };
  while (std::reduce(copies.begin(), copies.end()) < places) {
    const uint32_t heaviest = std::ranges::max(IndicesIn({0, weights.size()}), {}, claim);
    if (claim(heaviest) < 0.1) break;
    ++copies[heaviest];
  }
  return copies;
}

}  // namespace kgp
