#include "client/export/reference_rows.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "client/export/numerics.h"
#include "common/data/schema.h"

namespace kgp::graph {
namespace {

v1::Knots CurveThrough(const std::vector<Ranks::Knot>& knots) {
  v1::Knots curve;
  for (const auto& [value, rank] : knots) {
    curve.add_at(value);
    curve.add_values(rank);
  }
  return curve;
}

// Each category's effect, and `others` for the other features. A category may have thousands of
// labels, so its codes are looked up and not searched for.
Tensor EffectsOr(Tensor others, Tensor features, const v1::Schema& schema, const Ranks& ranks) {
  size_t most_codes = 0;
  for (const v1::Column& feature : schema.features())
    most_codes = std::max(most_codes, CodeCount(feature));
  if (most_codes == 0) return others;
  Rows all(most_codes + 1, schema.features_size());
  for (size_t feature = 0; feature < all.features(); ++feature)
    std::iota(all.column(feature).begin(), all.column(feature).end(), 0.0F);
  all = ranks.AsNumbers(std::move(all));

  std::vector<bool> is_category;
  std::vector<float> effects;
  std::vector<double> firsts;
  std::vector<double> last_codes;
  for (const v1::Column& feature : schema.features()) {
    const size_t codes = CodeCount(feature);
    const std::span<const float> own = all.column(is_category.size()).first(codes + 1);
    is_category.push_back(codes > 0);
    firsts.push_back(static_cast<double>(effects.size()));
    last_codes.push_back(static_cast<double>(codes));
    effects.insert(effects.end(), own.begin(), own.end());
  }
  Graph& graph = features.graph();
  const Tensor codes = Held(features, 0, graph.Numbers(last_codes));
  return Where(graph.Conditions(is_category),
               Take(graph.Floats(effects), AsPlace(codes + graph.Numbers(firsts)), 0), others);
}

Tensor PartitionOf(const Side& queries, const std::vector<Cut>& cuts) {
  if (cuts.empty()) return 0;
  std::vector<uint32_t> features;
  std::vector<float> thresholds;
  for (const auto& [feature, threshold] : cuts) {
    features.push_back(feature);
    thresholds.push_back(threshold);
  }
  Graph& graph = queries.columns.graph();
  const Tensor values = Take(Reshape(queries.columns, {0, -1}), graph.Places(features), 1);
  const Tensor turns = 2 - AsNumber(values <= graph.Floats(thresholds));
  Tensor node = Pick(turns, 0, 1);
  for (size_t passed = 1; passed < cuts.size(); passed = (2 * passed) + 1)
    node = (2 * node) + TakeAlong(turns, AsPlace(node), 1);
  return node - static_cast<double>(cuts.size());
}

}  // namespace

Side RankedQueries(Tensor features, const v1::Schema& schema, const Ranks& ranks) {
  const Tensor held = Clamp(features, -kFarthestValue, kFarthestValue);
  std::vector<v1::Knots> curves;
  for (const v1::Column& feature : schema.features())
    curves.push_back(CodeCount(feature) > 0 ? CurveThrough({{0, 0}})
                                            : CurveThrough(ranks.knots(curves.size())));
  const Tensor ranked = EffectsOr(AsFloat(Interpolated(held, curves)), held, schema, ranks);
  return {WithAxis(held, 2), WithAxis(ranked, 2)};
}

Side QueriesAsNumbers(Tensor features, const v1::Schema& schema, const Ranks& ranks) {
  const Tensor numbers = WithAxis(EffectsOr(features, features, schema, ranks), 2);
  return {numbers, numbers};
}

ReferenceRows::ReferenceRows(const Rows& rows, Partitioning partitioning, const Side& queries)
    : graph_(&queries.columns.graph()),
      rows_(&rows),
      partitions_(std::move(partitioning.partitions)),
      partition_(PartitionOf(queries, partitioning.cuts)) {
  for (const std::vector<uint32_t>& partition : partitions_)
    count_ = std::max(count_, std::ssize(partition));
  stored_.columns = Stored(&Rows::column);
  stored_.ranks = rows.has_ranks() ? Stored(&Rows::ranks) : stored_.columns;
  side_ = {OfQueries(stored_.columns), OfQueries(stored_.ranks)};
}

Tensor ReferenceRows::Stored(Values values) const {
  std::vector<float> all;
  for (const std::vector<uint32_t>& partition : partitions_) {
    for (size_t feature = 0; feature < rows_->features(); ++feature) {
      const std::span<const float> column = (rows_->*values)(feature);
      for (const uint32_t row : partition) all.push_back(column[row]);
      all.insert(all.end(), count_ - partition.size(), column[partition.front()]);
    }
  }
  return graph_->Floats(all,
                        {std::ssize(partitions_), static_cast<int64_t>(rows_->features()), count_});
}

Tensor ReferenceRows::Stored(const std::function<double(size_t, size_t)>& value,
                             double padding) const {
  std::vector<double> all;
  for (size_t partition = 0; partition < partitions_.size(); ++partition) {
    for (size_t place = 0; place < partitions_[partition].size(); ++place)
      all.push_back(value(partition, place));
    all.resize((partition + 1) * count_, padding);
  }
  return graph_->Numbers(all, {std::ssize(partitions_), 1, count_});
}

Tensor ReferenceRows::OfQueries(Tensor stored) const {
  return partition_.is_plain() ? stored : Take(stored, AsPlace(Reshape(partition_, {-1})), 0);
}

Tensor ReferenceRows::ByPlace(const std::function<double(size_t, size_t)>& value,
                              double padding) const {
  return OfQueries(Stored(value, padding));
}

Tensor ReferenceRows::ByRow(const std::function<double(uint32_t)>& value, double padding) const {
  return ByPlace(
      [&](size_t partition, size_t place) { return value(partitions_[partition][place]); },
      padding);
}

Tensor ReferenceRows::ByPartition(const std::function<double(size_t)>& value) const {
  std::vector<double> all(partitions_.size());
  for (size_t partition = 0; partition < all.size(); ++partition) all[partition] = value(partition);
  return OfQueries(graph_->Numbers(all, {std::ssize(all), 1, 1}));
}

Tensor ReferenceRows::AtPlaces(Tensor stored, int64_t width, Tensor places) const {
  const Tensor by_row = Reshape(Transpose(stored, {0, 2, 1}), {-1, width});
  return Take(by_row, AsPlace(AsNumber(places) + (partition_ * static_cast<double>(count_))), 0);
}

Side ReferenceRows::RowsAt(Tensor places) const {
  const auto features = static_cast<int64_t>(rows_->features());
  return {AtPlaces(stored_.columns, features, places), AtPlaces(stored_.ranks, features, places)};
}

Tensor ReferenceRows::WeightsAt(Tensor places) const {
  const auto weight = [this](size_t partition, size_t place) {
    return rows_->weight(partitions_[partition][place]);
  };
  return AtPlaces(Stored(weight, 1), 1, places);
}

}  // namespace kgp::graph
