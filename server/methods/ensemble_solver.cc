#include "server/methods/ensemble_solver.h"

#include <algorithm>
#include <cmath>

#include "common/estimators/registry.h"
#include "common/model/stored_fit.h"

namespace kgp {

EnsembleSolver::EnsembleSolver(Context& run, const std::string& name, const Program& program,
                               Split split, std::shared_ptr<const Ranks> ranks)
    : run_(run), split_(std::move(split)), ranks_(std::move(ranks)) {
  const std::vector<Member> members = MembersOf(program);
  const Estimator& first = EstimatorOf(members.front().program);
  const size_t classes = run.problem->classes();
  const Rows targets = run.problem->TargetsAt(split_.kept);
  const RankedShard queries =
      split_.held_out.empty() ? RankedShard() : run.PublishForFit(split_.held_out, ranks_);
  part_count_ = first.PartCount(classes);
  for (size_t part = 0; part < part_count_; ++part) {
    const RowNumbers places = first.PartRows(targets, classes, part);
    has_rows_.push_back(!places.empty());
    if (places.empty()) continue;
    const Rows own = Gather(targets, places);
    const auto rows = std::make_shared<const BlockedRows>(run, Gather(split_.kept, places), ranks_);
    for (const Member& member : members)
      parts_.emplace_back(run, fmt::format("{}/{}", name, parts_.size()), member.program, rows,
                          EstimatorOf(member.program).AsLinear(member.program, own, classes, part),
                          queries);
  }
}

size_t EnsembleSolver::LandmarksOf(const PartSolver& part, size_t landmarks) const {
  const double fraction =
      static_cast<double>(part.size()) / static_cast<double>(split_.kept.size());
  return static_cast<size_t>(std::ceil(static_cast<double>(landmarks) * std::sqrt(fraction)));
}

Async<> EnsembleSolver::Approximate(size_t landmarks) {
  std::vector<Async<>> all;
  for (PartSolver& part : parts_) all.push_back(part.Approximate(LandmarksOf(part, landmarks)));
  co_await WhenAll(std::move(all));
  co_return {};
}

double EnsembleSolver::ApproximationSeconds(size_t landmarks) const {
  double seconds = 0;
  for (const PartSolver& part : parts_)
    seconds += part.ApproximationSeconds(LandmarksOf(part, landmarks));
  return seconds;
}

Async<> EnsembleSolver::Iterate(double tolerance) {
  std::vector<Async<>> all;
  for (PartSolver& part : parts_)
    all.push_back(part.Iterate(tolerance, 10 + static_cast<size_t>(3 * part.ExpectedIterations())));
  co_await WhenAll(std::move(all));
  co_return {};
}

double EnsembleSolver::ExpectedIterationSeconds() const {
  double seconds = 0;
  for (const PartSolver& part : parts_)
    seconds += part.ExpectedIterations() * part.IterationSeconds();
  return seconds;
}

Async<> EnsembleSolver::SolvePartitions(size_t most_rows) {
  const Rows& training = run_.data.training;
  const LowRank& heaviest = parts_.front().low_rank();
  partitioning_ =
      MakePartitioning(Gather(training, split_.kept), most_rows,
                       ReachesOf(Gather(training, heaviest.landmarks), heaviest.partners));
  std::vector<RowNumbers> routed = Route(partitioning_.cuts, Gather(training, split_.held_out));
  const auto partitions = std::make_shared<std::vector<SolvedPartition>>();
  for (size_t index = 0; index < routed.size(); ++index) {
    if (!split_.held_out.empty() && routed[index].empty()) continue;
    RowNumbers& places = partitioning_.partitions[index];
    RowNumbers rows = Gather(split_.kept, places);
    std::ranges::copy(Gather(split_.held_out, routed[index]), std::back_inserter(rows));
    partitions->push_back(
        {std::move(places), std::move(routed[index]), run_.PublishForFit(std::move(rows), ranks_)});
  }
  std::vector<Async<>> all;
  for (PartSolver& part : parts_) all.push_back(part.SolvePartitions(partitions));
  co_await WhenAll(std::move(all));
  co_return {};
}

double EnsembleSolver::PartitionSeconds(size_t most_rows) const {
  const PartitionShape shape = ShapeOfPartitions(split_.kept.size(), most_rows);
  const size_t count =
      split_.held_out.empty() ? shape.count : std::min(shape.count, split_.held_out.size());
  double seconds = 0;
  for (const PartSolver& part : parts_)
    seconds += static_cast<double>(count) * part.PartitionSeconds(shape.rows);
  return seconds;
}

Async<std::vector<Numbers>> EnsembleSolver::Scores(Reach reach) {
  std::vector<Async<Numbers>> all;
  for (PartSolver& part : parts_) {
    part.Settle(reach);
    all.push_back(part.Scores(reach));
  }
  std::vector<Numbers> by_part = co_await WhenAll(std::move(all));
  if (run_.problem->classes() == 0) co_return by_part;
  Numbers scores(split_.held_out.size() * part_count_);
  auto next = by_part.begin();
  for (size_t part = 0; part < part_count_; ++part) {
    if (!has_rows_[part]) continue;
    for (size_t row = 0; row < next->size(); ++row)
      scores[(row * part_count_) + part] = (*next)[row];
    ++next;
  }
  co_return std::vector<Numbers>(1, scores);
}

v1::Model EnsembleSolver::StoredFit(Reach reach) {
  for (PartSolver& part : parts_) part.Settle(reach);
  if (run_.problem->classes() > 0) {
    v1::Model model;
    auto next = parts_.begin();
    for (const bool has_rows : has_rows_) {
      v1::Machine& machine = *model.mutable_classifier()->add_machines();
      if (!has_rows) continue;
      machine = next->SolutionOn(next->RowsOf(reach, 0), reach, 0).classifier().machines(0);
      ++next;
    }
    return model;
  }
  Partitioning stored{.cuts =
                          reach == Reach::kPartitions ? partitioning_.cuts : std::vector<Cut>()};
  Solutions solutions(stored.cuts.size() + 1);
  for (size_t index = 0; index < solutions.size(); ++index) {
    RowNumbers& rows = stored.partitions.emplace_back();
    for (const PartSolver& part : parts_) {
      const RowNumbers earlier = std::exchange(rows, {});
      std::ranges::set_union(earlier, part.RowsOf(reach, index), std::back_inserter(rows));
    }
    for (const PartSolver& part : parts_)
      solutions[index].push_back(part.SolutionOn(rows, reach, index));
  }
  return StoreFit(stored, solutions);
}

}  // namespace kgp
