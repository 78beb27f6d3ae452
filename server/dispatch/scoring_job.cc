#include "server/dispatch/scoring_job.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <absl/container/flat_hash_map.h>
#include <absl/types/span.h>

#include "common/data/schema.h"
#include "common/program/wire.h"

namespace kgp {
namespace {

// These two keep a task, and its result, under gRPC's 4 MiB.
constexpr size_t kQueriesPerTask = 240;
constexpr size_t kMaxProgramsPerTask = 200;
// Programs x queries x rows x features: some milliseconds, against a round trip of a tenth of one.
constexpr size_t kEvaluationsPerTask = size_t{1} << 23;

absl::StatusOr<std::vector<WeightedSums>> SumsOf(const v1::SmoothResult& result, size_t count) {
  for (const int size :
       {result.log_scales_size(), result.weights_size(), result.weighted_targets_size()}) {
    if (std::cmp_not_equal(size, count)) return BadInput("it has {} sums for {}", size, count);
  }
  std::vector<WeightedSums> all;
  all.reserve(count);
  for (int index = 0; index < result.weights_size(); ++index) {
    const WeightedSums sums{result.log_scales(index), result.weights(index),
                            result.weighted_targets(index)};
    if (sums.weights != 0 && !(sums.HasWeight() && sums.weights <= kLargestAnswer &&
                               std::abs(sums.weighted_targets) <= kLargestAnswer &&
                               std::isfinite(sums.log_scale) && std::isfinite(sums.Average()))) {
      return BadInput("a sum is negative or not finite, or is too large to merge");
    }
    all.push_back(sums.HasWeight() ? sums : WeightedSums{});
  }
  return all;
}

}  // namespace

double Queries::SquaredError(size_t query, double prediction) const {
  const double error = ScaledError(target, prediction, rows.targets()[query]);
  return rows.weight(query) * std::min(error * error, 1e200);
}

ScoringJob::ScoringJob(const std::vector<Program>& programs, Queries queries, ShardList shards)
    : queries_(std::move(queries)), shards_(std::move(shards)) {
  absl::flat_hash_map<absl::Span<const Node>, size_t> seen;
  for (const Program& program : programs) {
    const auto [entry, is_new] = seen.try_emplace(program, distinct_.size());
    if (is_new) distinct_.push_back(ProgramToProto(program));
    places_.push_back(entry->second);
  }
  for (const Range& block : Blocks({0, queries_.rows.count()}, kQueriesPerTask)) {
    const size_t per_program = block.size() * shards_.shard_rows * queries_.rows.features();
    const size_t batch_size =
        std::clamp<size_t>(kEvaluationsPerTask / per_program, 1, kMaxProgramsPerTask);
    for (const Range& batch : Blocks({0, distinct_.size()}, batch_size)) {
      cells_.push_back({batch, block});
    }
  }
}

v1::Task ScoringJob::MakeTask(size_t index) const {
  const Cell& cell = cells_[index % cells_.size()];
  v1::Task task;
  task.set_shard(shards_.addresses[index / cells_.size()]);
  v1::SmoothTask& smooth = *task.mutable_smooth();
  for (size_t program = cell.programs.begin; program < cell.programs.end; ++program) {
    *smooth.add_programs() = distinct_[program];
  }
  *smooth.mutable_queries() = RowsToProto(Slice(queries_.rows, cell.queries));
  if (!queries_.numbers.empty()) {
    const uint32_t* numbers = queries_.numbers.data();
    smooth.mutable_query_rows()->Add(numbers + cell.queries.begin, numbers + cell.queries.end);
  }
  return task;
}

absl::Status ScoringJob::Accept(size_t index, const v1::TaskResult& result) {
  Cell& cell = cells_[index % cells_.size()];
  const size_t count = cell.programs.size() * cell.queries.size();
  KGP_ASSIGN_OR_RETURN(cell.waiting[index / cells_.size()], SumsOf(result.smooth(), count));
  cell.sums.resize(count);
  while (const auto next = cell.waiting.extract(cell.merged_shards)) {
    for (size_t entry = 0; entry < count; ++entry) cell.sums[entry].Merge(next.mapped()[entry]);
    ++cell.merged_shards;
  }
  if (cell.merged_shards == shards_.addresses.size()) Close(cell);
  return absl::OkStatus();
}

void ScoringJob::Close(Cell& cell) const {
  const std::vector<WeightedSums> sums = std::exchange(cell.sums, {});
  const double total_weight = queries_.rows.TotalWeight();
  cell.losses.resize(cell.programs.size());
  auto next = sums.begin();
  for (Loss& loss : cell.losses) {
    for (size_t query = cell.queries.begin; query < cell.queries.end; ++query) {
      loss.nmse += queries_.SquaredError(query, next->Average());
      if (!next->HasWeight()) ++loss.unweighted;
      ++next;
    }
    loss.nmse /= total_weight;
  }
}

std::vector<Loss> ScoringJob::Losses() const {
  std::vector<Loss> totals(distinct_.size());
  for (const Cell& cell : cells_) {
    for (size_t offset = 0; offset < cell.losses.size(); ++offset) {
      totals[cell.programs.begin + offset].nmse += cell.losses[offset].nmse;
      totals[cell.programs.begin + offset].unweighted += cell.losses[offset].unweighted;
    }
  }
  std::vector<Loss> losses;
  losses.reserve(places_.size());
  for (const size_t place : places_) losses.push_back(totals[place]);
  return losses;
}

}  // namespace kgp
