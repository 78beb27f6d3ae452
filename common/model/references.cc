#include "common/model/references.h"

#include <algorithm>
#include <utility>

#include "common/base/random.h"
#include "common/data/shard.h"

namespace kgp {
namespace {

absl::StatusOr<References> TrainingRowsOf(const v1::Model& model, const Program& program) {
  KGP_ASSIGN_OR_RETURN(Rows rows, RowsFromProto(model.rows()));
  if (std::cmp_not_equal(rows.features(), model.schema().features_size()))
    return BadInput("they do not match its schema");
  KGP_RETURN_IF_ERROR(CheckOrigins(model.origins(), rows.count()));
  Random random(0, Purpose::kExplainedRows);
  References references{.ranks = Ranks(rows, model.schema()),
                        .ranges = FeatureRanges(rows),
                        .typical = Gather(rows, random.Sample(kMostTypicalRows, rows.count()))};
  references.rows = PreparedFor(program, references.ranks, std::move(rows));
  return references;
}

absl::StatusOr<References> PrototypesOf(const v1::Model& model, const Program& program) {
  const v1::Compact& compact = model.compact();
  if (int64_t{compact.prototypes()} * model.schema().features_size() != compact.features_size() ||
      compact.ranks_size() != compact.features_size() || compact.typical().empty() ||
      std::cmp_greater(compact.typical_size(), kMostTypicalRows) ||
      std::ranges::max(compact.typical()) >= compact.prototypes() ||
      compact.class_priors_size() != model.schema().target().classes_size())
    return BadInput("they do not match its schema");
  v1::Rows message;
  message.set_count(compact.prototypes());
  *message.mutable_features() = compact.features();
  if (IsPredictor(program)) *message.mutable_ranks() = compact.ranks();
  const std::vector<double> no_targets(compact.prototypes());
  message.mutable_targets()->Assign(no_targets.begin(), no_targets.end());
  KGP_ASSIGN_OR_RETURN(const Rows stored, RowsFromProto(message));
  KGP_ASSIGN_OR_RETURN(Ranks ranks, Ranks::FromProto(compact.rank_knots(), model.schema()));
  Rows rows = PreparedFor(program, ranks, stored);
  // A prototype's rank is the mean of its rows' ranks, and not the rank of their mean.
  for (size_t feature = 0; feature < rows.features() && rows.has_ranks(); ++feature)
    std::ranges::copy(stored.ranks(feature), rows.ranks(feature).begin());
  const FeatureRanges ranges(ranks, rows.features());
  return References{
      std::move(rows), std::move(ranks), ranges,
      Gather(stored, std::vector(compact.typical().begin(), compact.typical().end()))};
}

}  // namespace

FeatureRanges::FeatureRanges(const Ranks& ranks, size_t features) : ranges_(features) {
  for (size_t feature = 0; feature < features; ++feature)
    ranges_[feature] = {ranks.knots(feature).front().value, ranks.knots(feature).back().value};
}

FeatureRanges::FeatureRanges(const Rows& training) : ranges_(training.features()) {
  for (size_t feature = 0; feature < ranges_.size(); ++feature)
    ranges_[feature] = std::ranges::minmax(training.column(feature));
}

std::vector<size_t> FeatureRanges::FarRows(const Rows& rows,
                                           const std::vector<bool>& is_used) const {
  std::vector<bool> is_far(rows.count());
  for (size_t feature = 0; feature < rows.features(); ++feature) {
    if (!is_used.empty() && !is_used[feature]) continue;
    const auto [least, most] = ranges_[feature];
    for (size_t row = 0; row < rows.count(); ++row) {
      const float value = rows.column(feature)[row];
      if (std::max(least - value, value - most) > most - least) is_far[row] = true;
    }
  }
  std::vector<size_t> far_rows;
  for (size_t row = 0; row < rows.count(); ++row) {
    if (is_far[row]) far_rows.push_back(row);
  }
  return far_rows;
}

Rows PreparedFor(const Program& program, const Ranks& ranks, Rows rows) {
  return IsPredictor(program) ? ranks.Apply(std::move(rows)) : ranks.AsNumbers(std::move(rows));
}

absl::StatusOr<References> ReferencesOf(const v1::Model& model, const Program& program) {
  return model.has_compact() ? At("the model's prototypes", PrototypesOf(model, program))
                             : At("the model's rows", TrainingRowsOf(model, program));
}

}  // namespace kgp
