#include "server/methods/part_solver.h"

#include <algorithm>
#include <cmath>

#include "common/estimators/estimator.h"

namespace kgp {
namespace {

// This fraction of the landmarks comes first. It shows where the others are needed, and nearly
// settles a likelihood that is not Gaussian.
constexpr size_t kRoughDivisor = 3;
constexpr size_t kRoughRounds = 15;
constexpr size_t kFullRounds = 6;
// In nats for each row.
constexpr double kSettled = 1e-3;

// The row's own target is taken out of its posterior.
Cavity CavityOf(const LowRank& low_rank, const LowRankPosterior& posterior, double target,
                size_t row) {
  const double leverage = std::min(posterior.variances[row] / low_rank.variances[row], 1 - 1e-6);
  return {(posterior.means[row] - (leverage * target)) / (1 - leverage),
          std::max((posterior.variances[row] / (1 - leverage)) + low_rank.residuals[row], 1e-12)};
}

}  // namespace

PartSolver::PartSolver(Context& run, std::string name, Program program,
                       std::shared_ptr<const BlockedRows> rows, std::unique_ptr<LinearFit> fit,
                       RankedShard queries)
    : run_(run),
      name_(std::move(name)),
      fit_(std::move(fit)),
      kernel_(run, std::move(program), fit_->system().level, std::move(rows)),
      queries_(std::move(queries)) {}

// Those that it has, and others with odds in proportion to the variance that those leave, over the
// noise. So rows that are unlike the rest become landmarks, and so do those near a class boundary
// (Chen, Epperly, Tropp and Webber, "Randomly pivoted Cholesky").
RowNumbers PartSolver::DrawLandmarks(size_t count) const {
  const RowNumbers& rows = kernel_.rows().rows;
  const RowNumbers& old = low_rank_.landmarks;
  count = std::clamp<size_t>(count, 1, size());
  Random random(run_.spec.seed(), Purpose::kLandmarks, static_cast<uint32_t>(old.size()));
  Numbers arrivals(size());
  for (size_t row = 0; row < size(); ++row) {
    const double odds = old.empty() ? 1 / fit_->system().noises[row] : UnexplainedAt(row) + 1e-12;
    arrivals[row] = -std::log1p(-random.Unit()) / odds;
  }
  for (const uint32_t row : old) arrivals[std::ranges::lower_bound(rows, row) - rows.begin()] = -1;
  RowNumbers places = IndicesIn({0, size()});
  std::ranges::nth_element(places, places.begin() + static_cast<ptrdiff_t>(count - 1), {},
                           [&](uint32_t place) { return std::pair(arrivals[place], place); });
  places.resize(count);
  std::ranges::sort(places);
  return Gather(rows, places);
}

Async<> PartSolver::ApproximateOnce(RowNumbers landmarks) {
  LowRank low_rank = co_await kernel_.Approximate(std::move(landmarks), fit_->system().noises);
  posterior_ = co_await kernel_.Posterior(low_rank, fit_->system().targets, !fit_->is_gaussian());
  low_rank_ = std::move(low_rank);
  co_return {};
}

Async<> PartSolver::Refine(size_t landmarks, size_t most_rounds) {
  const RowNumbers drawn = DrawLandmarks(landmarks);
  std::vector<Cavity> cavities(size());
  for (size_t round = 0; round < most_rounds; ++round) {
    co_await ApproximateOnce(drawn);
    if (fit_->is_gaussian()) break;
    for (size_t row = 0; row < size(); ++row)
      cavities[row] = CavityOf(low_rank_, posterior_, fit_->system().targets[row], row);
    if (fit_->Refine(cavities) < kSettled) break;
  }
  co_return {};
}

Async<> PartSolver::Approximate(size_t landmarks) {
  if (low_rank_.landmarks.empty()) co_await Refine(landmarks / kRoughDivisor, kRoughRounds);
  co_return co_await Refine(landmarks, kFullRounds);
}

double PartSolver::ApproximationSeconds(size_t landmarks) const {
  const size_t count = std::min(landmarks, size());
  return (fit_->is_gaussian() ? 1.2 : 6) *
         (kernel_.ApproximationSeconds(count) +
          (2 * static_cast<double>(count * size()) * kernel_.pair_seconds()));
}

double PartSolver::IterationSeconds() const {
  return kernel_.ProductSeconds(low_rank_.digits) +
         (2 * static_cast<double>(low_rank_.landmarks.size() * size()) * kernel_.pair_seconds());
}

double PartSolver::PartitionSeconds(size_t rows) const {
  const auto all = static_cast<double>(rows + low_rank_.landmarks.size());
  return (all * all * kernel_.pair_seconds() / 2) + Costs::OfFlops(all * all * all / 3);
}

double PartSolver::UnexplainedAt(size_t row) const {
  return low_rank_.residuals[row] /
         std::max(low_rank_.variances[row] - low_rank_.residuals[row], 1e-30);
}

double PartSolver::Unexplained() const {
  double sum = 0;
  for (size_t row = 0; row < size(); ++row) sum += UnexplainedAt(row);
  return sum / static_cast<double>(size());
}

// What the landmarks leave is shared by the rows around each, which gives the preconditioned
// system's largest eigenvalue. Iterations grow with its root.
double PartSolver::ExpectedIterations() const {
  const double rows_each =
      static_cast<double>(size()) / static_cast<double>(low_rank_.landmarks.size());
  return 2 + (2.6 * std::sqrt(Unexplained() * rows_each));
}

Async<> PartSolver::Iterate(double tolerance, size_t most_iterations) {
  gradients_ = std::make_unique<ConjugateGradients>(kernel_, fit_->system(), low_rank_);
  return gradients_->Run(run_.executor, fmt::format("{}/{}", name_, low_rank_.landmarks.size()),
                         tolerance, most_iterations);
}

Async<Candidates> PartSolver::SolveSome(Range partitions) const {
  const size_t landmarks = low_rank_.landmarks.size();
  std::vector<SystemJob::Step> steps;
  std::vector<v1::SystemTask::SolvePartition> instructions;
  size_t most_rows = 0;
  for (const SolvedPartition& own :
       std::span(*partitions_).subspan(partitions.begin, partitions.size())) {
    steps.push_back({{low_rank_.shard.address, own.shard.address},
                     {landmarks + own.places.size(), own.queries.size()}});
    most_rows = std::max(most_rows, own.places.size());
    v1::SystemTask::SolvePartition& step = instructions.emplace_back();
    step.mutable_landmark_coefficients()->Add(posterior_.coefficients.begin(),
                                              posterior_.coefficients.end());
    for (const uint32_t place : own.places) {
      step.add_targets(fit_->system().targets[place]);
      step.add_noises(fit_->system().noises[place]);
    }
  }
  const auto found = std::make_shared<Candidates>();
  const auto fill = [instructions = std::move(instructions)](size_t step, v1::SystemTask& task) {
    *task.mutable_solve_partition() = instructions[step];
  };
  const auto take = [found](size_t, const SystemJob::Lists& lists) {
    Numbers& numbers = found->emplace_back().predictions;
    for (const std::span<const double> list : lists)
      numbers.insert(numbers.end(), list.begin(), list.end());
  };
  const double seconds = static_cast<double>(partitions.size()) * PartitionSeconds(most_rows);
  co_await kernel_.Do(std::move(steps), low_rank_.jitter,
                      SquareMatrixBytes(landmarks + most_rows) + SquareMatrixBytes(landmarks),
                      seconds, fill, take);
  co_return std::move(*found);
}

Async<> PartSolver::SolvePartitions(
    std::shared_ptr<const std::vector<SolvedPartition>> partitions) {
  constexpr size_t kInStage = 128;
  partitions_ = std::move(partitions);
  for (const Range& some : Blocks({0, partitions_->size()}, kInStage)) {
    const std::string name = fmt::format("{}/{}/{}/{}", name_, low_rank_.landmarks.size(),
                                         partitions_->front().places.size(), some.begin);
    Async solving = run_.executor.Stage(name, [&] { return SolveSome(some); });
    for (Candidate& own : co_await solving) by_partition_.push_back(std::move(own.predictions));
  }
  co_return {};
}

Numbers PartSolver::RowCoefficients(Reach reach) const {
  if (reach == Reach::kExact) return gradients_->coefficients();
  Numbers coefficients = fit_->system().targets;
  for (size_t row = 0; row < size(); ++row)
    coefficients[row] = (coefficients[row] - posterior_.means[row]) / low_rank_.variances[row];
  for (size_t index = 0; reach == Reach::kPartitions && index < partitions_->size(); ++index) {
    auto next = by_partition_[index].begin() + std::ssize(low_rank_.landmarks);
    for (const uint32_t place : (*partitions_)[index].places) coefficients[place] = *next++;
  }
  return coefficients;
}

// The others miss a row by its coefficient times its variance under them, and that variance is the
// reciprocal of the coefficient's own. It lies between the noise and the approximation's.
void PartSolver::Settle(Reach reach) {
  Numbers left_out = RowCoefficients(reach);
  double squares = 1e-30;
  for (size_t row = 0; row < size(); ++row)
    squares += left_out[row] * left_out[row] * low_rank_.variances[row];
  const double fraction = std::min(1.0, static_cast<double>(size()) / squares);
  for (size_t row = 0; row < size(); ++row) {
    const double variance = std::max(fraction * low_rank_.variances[row],
                                     low_rank_.variances[row] - low_rank_.residuals[row]);
    left_out[row] = fit_->system().targets[row] - (left_out[row] * variance);
  }
  fit_->Settle(left_out);
}

Async<Numbers> PartSolver::Scores(Reach reach) const {
  Numbers sums(queries_.rows);
  if (reach == Reach::kExact) sums = co_await kernel_.SumsAt(queries_, gradients_->coefficients());
  if (reach == Reach::kLowRank)
    sums = co_await kernel_.SumsAt(queries_, low_rank_.shard, posterior_.coefficients);
  for (size_t index = 0; reach == Reach::kPartitions && index < partitions_->size(); ++index) {
    const std::vector<uint32_t>& queries = (*partitions_)[index].queries;
    auto next = by_partition_[index].end() - std::ssize(queries);
    for (const uint32_t query : queries) sums[query] = *next++;
  }
  for (double& sum : sums) sum = fit_->ScoreOf(sum);
  co_return sums;
}

RowNumbers PartSolver::RowsOf(Reach reach, size_t partition) const {
  if (reach != Reach::kPartitions)
    return reach == Reach::kExact ? kernel_.rows().rows : low_rank_.landmarks;
  RowNumbers rows;
  std::ranges::set_union(low_rank_.landmarks,
                         Gather(kernel_.rows().rows, (*partitions_)[partition].places),
                         std::back_inserter(rows));
  return rows;
}

v1::Solution PartSolver::SolutionOn(const RowNumbers& rows, Reach reach, size_t partition) const {
  RowNumbers own = reach == Reach::kExact ? kernel_.rows().rows : low_rank_.landmarks;
  const Numbers* values =
      reach == Reach::kExact ? &gradients_->coefficients() : &posterior_.coefficients;
  if (reach == Reach::kPartitions) {
    for (const uint32_t place : (*partitions_)[partition].places)
      own.push_back(kernel_.rows().rows[place]);
    values = &by_partition_[partition];
  }
  // A landmark may also be one of the partition's own rows.
  Numbers coefficients(rows.size());
  for (size_t place = 0; place < own.size(); ++place)
    coefficients[std::ranges::lower_bound(rows, own[place]) - rows.begin()] += (*values)[place];
  return fit_->SolutionOf(rows, coefficients);
}

}  // namespace kgp
