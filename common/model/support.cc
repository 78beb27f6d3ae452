#include "common/model/support.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/learn/gram.h"
#include "common/learn/local_predictors.h"
#include "common/learn/smoother.h"
#include "common/learn/tile_walk.h"
#include "common/program/constants.h"
#include "common/program/head.h"

namespace kgp {
namespace {

// The shares in hand at once take 256 MiB.
constexpr size_t kMostShares = size_t{1} << 25;

// By query, and then by reference row.
using ShareTable = std::vector<std::vector<double>>;

ShareTable SharesOfMeasure(const Program& measure, const Rows& queries, const Rows& references) {
  Evaluator evaluator;
  evaluator.Load(measure);
  std::vector<std::vector<float>> t(queries.count());
  ForEachStrip(evaluator, queries, {0, queries.count()}, references, [&](const Strip& strip) {
    std::copy_n(strip.t.begin(), strip.references.size(), std::back_inserter(t[strip.query]));
  });
  ShareTable shares;
  for (const std::vector<float>& own : t)
    shares.push_back(SmoothingShares(HeadOf(measure), own, references));
  return shares;
}

// Both sets of rows have their ranks appended.
absl::StatusOr<ShareTable> SharesOfPredictor(const Program& predictor, const Rows& queries,
                                             const Rows& references) {
  ShareTable shares(queries.count(), std::vector<double>(references.count()));
  for (const Member& member : MembersOf(predictor)) {
    const auto add = [&](size_t query, const std::vector<double>& own) {
      for (size_t row = 0; row < own.size(); ++row) shares[query][row] += member.share * own[row];
    };
    if (!IsRidge(member.program)) {
      ForEachLocalFit(member.program, queries, references, OwnRow::kAbsent,
                      [&](size_t query, const LocalFit& fit) { add(query, fit.Shares()); });
      continue;
    }
    const std::vector<double> constants = FlattenConstants(member.program);
    const std::optional<Cholesky> cholesky =
        Cholesky::Of(Gram(member.program, constants, references));
    if (!cholesky) return BadInput("the kernel's matrix has no inverse");
    ForEachGramRow(
        member.program, constants, queries, references,
        [&](size_t query, std::span<double> kernel) { add(query, cholesky->Solve(kernel)); });
  }
  return shares;
}

}  // namespace

absl::StatusOr<std::vector<Support>> SupportOf(const Predictor& predictor, const Rows& queries,
                                               size_t count) {
  const Program& program = predictor.program();
  std::vector<Support> supports(queries.count());
  if (IsDirect(program)) return supports;
  const Ranks ranks(predictor.training());
  const Partition partition = predictor.partition();
  const std::vector<std::vector<uint32_t>> routed = Route(partition.cuts, queries);
  for (size_t cell = 0; cell < routed.size(); ++cell) {
    const std::vector<uint32_t>& rows = partition.cells[cell];
    for (const Range& block : Blocks({0, routed[cell].size()}, 1 + (kMostShares / rows.size()))) {
      const auto numbers = std::span(routed[cell]).subspan(block.begin, block.size());
      const Rows own = Gather(queries, numbers);
      KGP_ASSIGN_OR_RETURN(const ShareTable shares,
                           IsPredictor(program)
                               ? SharesOfPredictor(program, ranks.Append(own),
                                                   ranks.Append(Gather(predictor.training(), rows)))
                               : SharesOfMeasure(program, own, predictor.training()));
      for (size_t query = 0; query < numbers.size(); ++query)
        supports[numbers[query]] = LargestOf(shares[query], rows, count);
    }
  }
  return supports;
}

}  // namespace kgp
