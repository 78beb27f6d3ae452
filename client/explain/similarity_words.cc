#include "client/explain/similarity_words.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/output/text_layout.h"
#include "common/model/explanation/scores.h"
#include "common/model/explanation/similarity.h"

namespace kgp {
namespace {

constexpr size_t kPairedProbes = 32;

// What a difference in one column alone costs of the similarity.
struct Falloff {
  SourceColumn column;
  // For a number: standardised gaps, which double up to the span of most rows. Otherwise empty.
  std::vector<double> gaps;
  // At each gap or, with none, between two different cells.
  std::vector<double> losses;
};

Falloff FalloffOfCells(const Similarity& similarity, const Rows& rows, const SourceColumn& column) {
  const auto cell_of = [&](uint32_t row) {
    std::vector<float> cell;
    cell.reserve(column.features.size());
    for (const int feature : column.features) cell.push_back(rows.column(feature)[row]);
    return cell;
  };
  std::vector<uint32_t> owners;
  std::vector<uint32_t> donors;
  for (uint32_t row = 1; row < rows.count() && owners.size() < kPairedProbes; ++row) {
    if (cell_of(row) == cell_of(row - 1)) continue;
    owners.push_back(row);
    donors.push_back(row - 1);
  }
  if (owners.empty()) return {column, {}, {0}};
  Rows changed = Gather(rows, owners);
  TakeColumn(column, Gather(rows, donors), changed);
  return {column, {}, {1 - similarity.MeanOfPairs(Gather(rows, owners), changed)}};
}

Falloff FalloffOf(const Similarity& similarity, const Predictor& predictor,
                  const SourceColumn& column) {
  constexpr int kHalvings = 8;
  const int feature = column.features.front();
  const std::span<const float> all = predictor.typical().column(feature);
  std::vector<float> sorted(all.begin(), all.end());
  std::ranges::sort(sorted);
  const size_t tail = sorted.size() / 50;
  const double span = sorted[sorted.size() - 1 - tail] - sorted[tail];
  if (column.type == ColumnType::kCategory || predictor.ranks().knots(feature).size() <= 2 ||
      span == 0)
    return FalloffOfCells(similarity, predictor.typical(), column);
  const Rows probes = ProbesOf(predictor, kPairedProbes);
  Falloff falloff{column};
  for (int halving = kHalvings; halving >= 0; --halving) {
    const double gap = std::ldexp(span, -halving);
    // Each pair lies about its probe, as far as the span allows.
    Rows lower = probes;
    Rows upper = probes;
    for (size_t probe = 0; probe < probes.count(); ++probe) {
      const double start =
          std::min(std::max<double>(probes.column(feature)[probe] - (gap / 2), sorted[tail]),
                   sorted[tail] + span - gap);
      lower.column(feature)[probe] = static_cast<float>(start);
      upper.column(feature)[probe] = static_cast<float>(start + gap);
    }
    falloff.gaps.push_back(gap);
    falloff.losses.push_back(1 - similarity.MeanOfPairs(lower, upper));
  }
  return falloff;
}

// The gap that costs this much, if one within the span does.
std::optional<double> GapFor(const Falloff& falloff, double loss) {
  for (size_t place = 0; place < falloff.gaps.size(); ++place) {
    if (falloff.losses[place] < loss) continue;
    const double gap = place > 0 ? falloff.gaps[place - 1] : 0;
    const double before = place > 0 ? falloff.losses[place - 1] : 0;
    return std::lerp(gap, falloff.gaps[place], (loss - before) / (falloff.losses[place] - before));
  }
  return std::nullopt;
}

// The greatest round loss that half of the numbers can reach.
double CommonLoss(const std::vector<Falloff>& falloffs) {
  std::vector<double> reaches;
  for (const Falloff& falloff : falloffs) {
    if (!falloff.gaps.empty()) reaches.push_back(std::fmax(falloff.losses.back(), 0));
  }
  std::ranges::sort(reaches, std::greater());
  for (const double loss : {0.5, 0.25, 0.1, 0.05, 0.02}) {
    if (!reaches.empty() && reaches[reaches.size() / 2] >= loss) return loss;
  }
  return 0.01;
}

std::string RoundGap(const v1::Column& feature, double gap) {
  const double own = gap * feature.deviation();
  const double step = std::pow(10, std::floor(std::log10(own)) - 1);
  return GapInUnits(feature, std::round(own / step) * step);
}

}  // namespace

SimilarityWords SimilarityInWords(const Predictor& predictor, const v1::Schema& schema,
                                  std::span<const Importance> importances) {
  constexpr size_t kMostColumns = 5;
  const std::optional<Similarity> similarity = Similarity::Of(predictor);
  if (!similarity) return {};
  std::vector<Falloff> falloffs;
  for (const Importance& importance : importances.first(std::min(kMostColumns, importances.size())))
    falloffs.push_back(FalloffOf(*similarity, predictor, importance.column));
  const double loss = CommonLoss(falloffs);
  SimilarityWords words{
      "Equal rows are 100% similar, and two random ones 0%. Two that differ only in:"};
  for (const Falloff& falloff : falloffs) {
    const v1::Column& feature = schema.features(falloff.column.features.front());
    std::string text = Abridged(falloff.column.name, 32);
    const std::optional<double> gap = GapFor(falloff, loss);
    if (!falloff.gaps.empty())
      text += ", by " + RoundGap(feature, gap.value_or(falloff.gaps.back()));
    const double left = 1 - (gap ? loss : falloff.losses.back());
    if (std::isfinite(left))
      words.columns.push_back(fmt::format("{}: {:.0f}% similar", text, 100 * std::max(left, 0.0)));
  }
  return words;
}

}  // namespace kgp
