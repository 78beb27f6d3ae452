#include "common/model/explanation/shapley.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/base/random.h"
#include "common/measure/head.h"
#include "common/model/explanation/background.h"
#include "common/model/pair_matrix.h"
#include "common/model/parallel.h"

namespace kgp {
namespace {

// For one row, in exponentials or their like. That is several milliseconds.
constexpr size_t kWorkForRow = 12'000'000;
constexpr size_t kFewestBackgroundRows = 16;
constexpr size_t kMostBackgroundRows = 100;
// Every coalition of five columns.
constexpr size_t kAlwaysExactCoalitions = 30;
constexpr size_t kMostExactPlayers = 20;
// So manyth of the sampled games get a second permutation at least, which gives their variance.
constexpr size_t kRepeatEvery = 4;

size_t WorkForCoalition(const Predictor& predictor) {
  constexpr size_t kWorkForFeature = 100;
  const Program& program = predictor.program();
  const size_t features = predictor.training().features();
  const size_t bends = std::ranges::count_if(program, [](const Node& node) {
    return PrimitiveOf(node.op).is_form && RoleOf(node.op) == Role::kBend;
  });
  const size_t for_pair = HasKernel(predictor) ? bends + 2 + (features / 4) : features;
  const size_t references =
      IsDirect(program) ? 0 : predictor.partitioning().partitions.front().size();
  return (references * for_pair) + (kWorkForFeature * features);
}

// Adds up the games of one score.
class GameTotals {
 public:
  explicit GameTotals(size_t columns) : sums_(columns), variances_(columns) {}

  void Add(const Game& game, const std::vector<std::vector<double>>& samples) {
    const auto count = static_cast<double>(samples.size());
    for (size_t player = 0; player < game.players.size(); ++player) {
      double mean = 0;
      for (const std::vector<double>& sample : samples) mean += sample[player] / count;
      sums_[game.players[player]] += mean;
      for (const std::vector<double>& sample : samples)
        variances_[game.players[player]] += std::pow(sample[player] - mean, 2);
    }
    degrees_of_freedom_ += count - 1;
    if (!game.permutations.empty()) reciprocal_samples_ += 1 / count;
  }

  // The games' variances are taken to be alike.
  Contributions Mean(double base, double games) && {
    for (double& sum : sums_) sum /= games;
    const double variance = std::ranges::max(variances_) / std::max(degrees_of_freedom_, 1.0);
    return {base, std::move(sums_), std::sqrt(variance * reciprocal_samples_) / games};
  }

 private:
  std::vector<double> sums_;
  std::vector<double> variances_;
  double degrees_of_freedom_ = 0;
  double reciprocal_samples_ = 0;
};

void Scale(double factor, Contributions& contributions) {
  contributions.base *= factor;
  contributions.standard_error *= factor;
  for (double& value : contributions.by_column) value *= factor;
}

}  // namespace

Shapley::Shapley(const Predictor& predictor, const v1::Schema& schema)
    : predictor_(predictor), columns_(SourceColumns(schema)) {
  const std::vector<SourceColumn> used = UsedColumns(predictor, schema);
  const size_t coalitions = kWorkForRow / WorkForCoalition(predictor);
  background_ = BackgroundOf(
      predictor, used,
      std::clamp(coalitions / (1 + (4 * used.size())), kFewestBackgroundRows, kMostBackgroundRows));
  background_scores_ = ScoresOf(predictor, background_);
  coalitions_ = coalitions / std::max<size_t>(background_.count(), 1);
}

std::vector<Game> Shapley::GamesOf(const std::vector<float>& query) const {
  std::vector<Game> games(background_.count());
  size_t sampled = 0;
  for (uint32_t row = 0; row < games.size(); ++row) {
    Game& game = games[row];
    const auto differs = [&](int feature) {
      return predictor_.used_features()[feature] &&
             query[feature] != background_.column(feature)[row];
    };
    for (uint32_t column = 0; column < columns_.size(); ++column) {
      if (std::ranges::any_of(columns_[column].features, differs)) game.players.push_back(column);
    }
    const size_t players = game.players.size();
    if (players == 0 || (players <= kMostExactPlayers &&
                         CoalitionCount(game) <= std::max(coalitions_, kAlwaysExactCoalitions)))
      continue;
    const size_t least = sampled++ % kRepeatEvery == 0 ? 2 : 1;
    Random random(row, Purpose::kCoalitions);
    while (game.permutations.size() < std::max(least, coalitions_ / (2 * players)))
      game.permutations.push_back(random.Sample(players, players));
  }
  return games;
}

std::vector<Contributions> Shapley::OfRow(const std::vector<float>& query,
                                          std::span<const double> scores) const {
  std::vector<Contributions> all(scores.size());
  if (background_.count() == 0 || std::isnan(scores.front())) return all;
  const std::vector<Game> games = GamesOf(query);
  Hybrids hybrids(predictor_);
  for (size_t row = 0; row < games.size(); ++row)
    AddCoalitions(games[row], columns_, RowAt(background_, row), query, hybrids);
  const std::vector<double> between = std::move(hybrids).Scores();

  const auto count = static_cast<double>(games.size());
  for (size_t score = 0; score < scores.size(); ++score) {
    GameTotals totals(columns_.size());
    double base = 0;
    size_t next = score;
    for (size_t row = 0; row < games.size(); ++row) {
      Worths worths{background_scores_[(row * scores.size()) + score], scores[score]};
      base += worths.of_none / count;
      if (games[row].players.empty()) continue;
      // A coalition with no prediction has moved nothing.
      for (; worths.between.size() < CoalitionCount(games[row]); next += scores.size())
        worths.between.push_back(std::isfinite(between[next]) ? between[next] : worths.of_none);
      totals.Add(games[row], ValuesOf(games[row], worths));
    }
    all[score] = std::move(totals).Mean(base, count);
  }
  return all;
}

std::vector<Contributions> Shapley::Of(const Rows& rows, std::span<const double> exposures,
                                       size_t threads) const {
  const size_t each = ScoreCount(predictor_.target());
  const auto of_part = [&](const Rows& part) {
    const std::vector<double> scores = ScoresOf(predictor_, part);
    std::vector<Contributions> own;
    for (size_t row = 0; row < part.count(); ++row)
      std::ranges::move(OfRow(RowAt(part, row), std::span(scores).subspan(row * each, each)),
                        std::back_inserter(own));
    return own;
  };
  std::vector<Contributions> all;
  for (std::vector<Contributions>& part : AnswerInParts(rows, kWorkForRow, threads, of_part))
    std::ranges::move(part, std::back_inserter(all));
  for (size_t row = 0; row < exposures.size(); ++row) Scale(exposures[row], all[row]);
  return all;
}

}  // namespace kgp
