#include "server/methods/kernel_operator.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "common/data/shard.h"
#include "common/estimators/estimator.h"
#include "common/expr/wire.h"
#include "common/linalg/cholesky.h"

namespace kgp {
namespace {

// A task's matrices, the list that it makes of one, that list as a message, and its bytes.
constexpr size_t kMatricesOfLandmarks = 5;

void CopyPart(const Numbers& all, Range range, google::protobuf::RepeatedField<double>& field) {
  const auto part = std::span(all).subspan(range.begin, range.size());
  field.Add(part.begin(), part.end());
}

void AddAt(size_t first, std::span<const double> terms, Numbers& sums) {
  const auto part = std::span(sums).subspan(first, terms.size());
  std::ranges::transform(part, terms, part.begin(), std::plus());
}

void Append(std::span<const double> more, Numbers& all) {
  all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

BlockedRows::BlockedRows(Context& run, RowNumbers own, std::shared_ptr<const Ranks> own_ranks)
    : rows(std::move(own)), ranks(std::move(own_ranks)) {
  // Two blocks of the first size make a task that is worth sending. Each block sends back a
  // triangle of the landmarks, so there are no more than the second unless shards would be large.
  constexpr size_t kLeastRows = 1500;
  constexpr size_t kMostBlocks = 32;
  const size_t count = std::clamp<size_t>(rows.size() / kLeastRows, 1, kMostBlocks);
  const size_t fitting = RowsThatFit(kMaxShardBytes / 4, 2 * run.data.training.features());
  ranges = Blocks({0, rows.size()}, std::min((rows.size() + count - 1) / count, fitting));
  for (const Range& range : ranges)
    addresses.push_back(run.PublishForFit(Gather(rows, IndicesIn(range)), ranks).address);
}

KernelOperator::KernelOperator(Context& run, Program program, double level,
                               std::shared_ptr<const BlockedRows> rows)
    : run_(run),
      program_(std::move(program)),
      level_(level),
      rows_(std::move(rows)),
      pair_seconds_(run.costs.Pair(program_)) {}

double KernelOperator::RectangleSeconds(size_t columns, double flops_per_entry) const {
  return static_cast<double>(size() * columns) * (pair_seconds_ + Costs::OfFlops(flops_per_entry));
}

double KernelOperator::ProductSeconds(Digits digits) const {
  return RectangleSeconds(size(), 0) / (digits == Digits::kFloat ? 4 : 2);
}

// Each block factorises the landmarks' matrix for itself.
double KernelOperator::ApproximationSeconds(size_t landmarks) const {
  const auto count = static_cast<double>(landmarks);
  return RectangleSeconds(landmarks, 2 * count) +
         (static_cast<double>(rows_->ranges.size() + 4) * run_.costs.Fit(program_, landmarks));
}

Async<> KernelOperator::Do(std::vector<SystemJob::Step> steps, double jitter, size_t matrix_bytes,
                           double seconds, SystemJob::Fill fill, SystemJob::Take take) const {
  v1::SystemTask common;
  *common.mutable_program() = ProgramToProto(program_);
  common.set_level(level_);
  common.set_jitter(jitter);
  const auto job = std::make_shared<SystemJob>(std::move(common), std::move(steps), matrix_bytes,
                                               std::move(fill), std::move(take));
  co_await run_.executor.Map(job, seconds);
  if (job->has_failed()) {
    const absl::Status cause = BadInput(
        "the kernel overflows, or its matrix has no accurate inverse. Let kgp standardise the "
        "features, or raise NOISE in (ridge NOISE KERNEL)");
    co_await run_.executor.Fail(cause);
  }
  co_return {};
}

Async<Numbers> KernelOperator::Times(Numbers numbers, Digits digits) const {
  std::vector<SystemJob::Step> steps;
  std::vector<std::pair<Range, Range>> tiles;
  for (size_t left = 0; left < rows_->ranges.size(); ++left) {
    const Range own = rows_->ranges[left];
    for (size_t right = 0; right < left; ++right) {
      const Range other = tiles.emplace_back(own, rows_->ranges[right]).second;
      steps.push_back(
          {{rows_->addresses[left], rows_->addresses[right]}, {own.size(), other.size()}});
    }
    tiles.emplace_back(own, own);
    steps.push_back({{rows_->addresses[left]}, {own.size(), 0}});
  }
  const auto sums = std::make_shared<Numbers>(size());
  const auto fill = [tiles, digits, numbers = std::move(numbers)](size_t step,
                                                                  v1::SystemTask& task) {
    const auto [left, right] = tiles[step];
    task.mutable_multiply()->set_is_in_floats(digits == Digits::kFloat);
    CopyPart(numbers, right, *task.mutable_multiply()->mutable_right());
    if (left.begin != right.begin)
      CopyPart(numbers, left, *task.mutable_multiply()->mutable_left());
  };
  const auto take = [tiles, sums](size_t step, const SystemJob::Lists& lists) {
    AddAt(tiles[step].first.begin, lists[0], *sums);
    AddAt(tiles[step].second.begin, lists[1], *sums);
  };
  co_await Do(std::move(steps), 0, 0, ProductSeconds(digits), fill, take);
  co_return std::move(*sums);
}

Async<Numbers> KernelOperator::SumsAt(RankedShard queries, Numbers numbers) const {
  return SumsOver(std::move(queries), rows_->addresses, rows_->ranges, std::move(numbers));
}

Async<Numbers> KernelOperator::SumsAt(RankedShard queries, RankedShard landmarks,
                                      Numbers numbers) const {
  return SumsOver(std::move(queries), {std::move(landmarks.address)}, {{0, landmarks.rows}},
                  std::move(numbers));
}

Async<Numbers> KernelOperator::SumsOver(RankedShard queries, std::vector<std::string> addresses,
                                        std::vector<Range> ranges, Numbers numbers) const {
  std::vector<SystemJob::Step> steps;
  steps.reserve(addresses.size());
  for (const std::string& address : addresses)
    steps.push_back({{queries.address, address}, {queries.rows, 0}});
  const double seconds = static_cast<double>(queries.rows * numbers.size()) * pair_seconds_;
  const auto sums = std::make_shared<Numbers>(queries.rows);
  const auto fill = [ranges, numbers = std::move(numbers)](size_t step, v1::SystemTask& task) {
    CopyPart(numbers, ranges[step], *task.mutable_multiply()->mutable_right());
  };
  const auto take = [sums](size_t, const SystemJob::Lists& lists) { AddAt(0, lists[0], *sums); };
  co_await Do(std::move(steps), 0, 0, seconds, fill, take);
  co_return std::move(*sums);
}

Async<LowRank> KernelOperator::Approximate(RowNumbers landmarks, Numbers noises) const {
  // Enough for duplicates among the landmarks, and too little to matter beside any row's noise.
  constexpr double kJitterPerNoise = 1e-4;
  const size_t count = landmarks.size();
  const size_t entries = SymmetricMatrix::PackedSize(count);
  const size_t bytes = kMatricesOfLandmarks * SquareMatrixBytes(count);
  const auto found = std::make_shared<LowRank>();
  found->shard = run_.PublishForFit(landmarks, rows_->ranks);
  found->landmarks = std::move(landmarks);
  found->jitter = kJitterPerNoise * std::ranges::min(noises);

  std::vector<SystemJob::Step> steps;
  for (const Range& range : rows_->ranges)
    steps.push_back({{found->shard.address, rows_->addresses[steps.size()]},
                     {entries, range.size(), range.size(), 1}});
  const auto triangle = std::make_shared<Numbers>();
  const auto fill = [rows = rows_, noises = std::move(noises)](size_t step, v1::SystemTask& task) {
    CopyPart(noises, rows->ranges[step], *task.mutable_project()->mutable_noises());
  };
  found->digits = Digits::kFloat;
  const auto add = [triangle, found, program = program_](size_t, const SystemJob::Lists& lists) {
    // The harmonic mean goes by the precise rows, which have the large coefficients.
    const double precision =
        std::accumulate(lists[2].begin(), lists[2].end(), 0.0,
                        [](double sum, double own) { return sum + (1 / own); });
    if (DigitsFor(program, lists[3][0], static_cast<double>(lists[2].size()) / precision) ==
        Digits::kDouble)
      found->digits = Digits::kDouble;
    triangle->resize(lists[0].size());
    AddAt(0, lists[0], *triangle);
    Append(lists[1], found->residuals);
    std::ranges::transform(lists[1], lists[2], std::back_inserter(found->variances), std::plus());
  };
  co_await Do(std::move(steps), found->jitter, bytes, ApproximationSeconds(count), fill, add);

  const auto sum = run_.executor.Hold(EncodeNumbers(std::exchange(*triangle, {})));
  const auto factorise = [](size_t, v1::SystemTask& task) { task.mutable_factorise(); };
  const auto keep = [triangle, found, count](size_t, const SystemJob::Lists& lists) {
    Append(lists[0], *triangle);
    for (const double partner : lists[1])
      found->partners.push_back(
          static_cast<uint32_t>(std::clamp(partner, 0.0, static_cast<double>(count - 1))));
  };
  steps = {{{found->shard.address, *sum}, {entries, count}}};
  co_await Do(std::move(steps), found->jitter, bytes, 0, factorise, keep);
  // The job may outlive the blobs, so what it shares must not hold one.
  LowRank low_rank = std::move(*found);
  low_rank.factor = run_.executor.Hold(EncodeNumbers(*triangle));
  co_return low_rank;
}

Async<LowRankPosterior> KernelOperator::Posterior(const LowRank& low_rank, Numbers targets,
                                                  bool with_variances) const {
  std::ranges::transform(targets, low_rank.variances, targets.begin(), std::divides());
  const Numbers projection = co_await SumsAt(low_rank.shard, std::move(targets));

  const size_t count = low_rank.shard.rows;
  std::vector<SystemJob::Step> steps;
  for (const Range& range : rows_->ranges)
    steps.push_back({{low_rank.shard.address, rows_->addresses[steps.size()], *low_rank.factor},
                     {count, range.size(), with_variances ? range.size() : 0}});
  const auto posterior = std::make_shared<LowRankPosterior>();
  const auto fill = [projection, with_variances](size_t, v1::SystemTask& task) {
    task.mutable_expand()->mutable_projection()->Add(projection.begin(), projection.end());
    task.mutable_expand()->set_with_variances(with_variances);
  };
  const auto take = [posterior](size_t step, const SystemJob::Lists& lists) {
    if (step == 0) Append(lists[0], posterior->coefficients);
    Append(lists[1], posterior->means);
    Append(lists[2], posterior->variances);
  };
  const double seconds = RectangleSeconds(count, with_variances ? static_cast<double>(count) : 0);
  co_await Do(std::move(steps), low_rank.jitter, 2 * SquareMatrixBytes(count), seconds, fill, take);
  co_return std::move(*posterior);
}

}  // namespace kgp
