#include "common/model/explanation/games.h"

#include <bit>

namespace kgp {
namespace {

// Each has one player more or fewer than the one before.
uint32_t GrayCode(uint32_t step) { return step ^ (step >> 1); }

std::vector<double> ExactValues(size_t players, const Worths& worths) {
  const uint32_t all = (1U << players) - 1;
  std::vector<double> by_coalition(all + 1, worths.of_none);
  auto next = worths.between.begin();
  for (uint32_t step = 1; step <= all; ++step)
    by_coalition[GrayCode(step)] = GrayCode(step) == all ? worths.of_all : *next++;
  // By its size: the chance that a given coalition is just what comes before a player.
  std::vector<double> chances = {1 / static_cast<double>(players)};
  for (size_t size = 1; size < players; ++size)
    chances.push_back(chances.back() * static_cast<double>(size) /
                      static_cast<double>(players - size));
  std::vector<double> values(players);
  for (uint32_t coalition = 0; coalition < all; ++coalition) {
    for (size_t player = 0; player < players; ++player)
      values[player] += chances[std::popcount(coalition)] *
                        (by_coalition[coalition | (1U << player)] - by_coalition[coalition]);
  }
  return values;
}

}  // namespace

size_t CoalitionCount(const Game& game) {
  const size_t players = game.players.size();
  return game.permutations.empty() ? (size_t{1} << players) - 2
                                   : game.permutations.size() * 2 * (players - 1);
}

void AddCoalitions(const Game& game, std::span<const SourceColumn> columns,
                   const std::vector<float>& background, const std::vector<float>& query,
                   Hybrids& hybrids) {
  hybrids.StartFrom(background);
  const uint32_t all = game.permutations.empty() ? (1U << game.players.size()) - 1 : 0;
  for (uint32_t step = 1; step <= all; ++step) {
    const int player = std::countr_zero(step);
    const bool joins = ((GrayCode(step) >> player) & 1) != 0;
    hybrids.Take(columns[game.players[player]], joins ? query : background);
    if (GrayCode(step) != all) hybrids.Add();
  }
  // Players that leave in the order in which they joined pass through the reverse's coalitions.
  for (const std::vector<uint32_t>& order : game.permutations) {
    for (const std::vector<float>* donor : {&query, &background}) {
      for (const uint32_t player : order) {
        hybrids.Take(columns[game.players[player]], *donor);
        if (player != order.back()) hybrids.Add();
      }
    }
  }
}

std::vector<std::vector<double>> ValuesOf(const Game& game, const Worths& worths) {
  if (game.permutations.empty()) return {ExactValues(game.players.size(), worths)};
  std::vector<std::vector<double>> samples;
  auto next = worths.between.begin();
  for (const std::vector<uint32_t>& order : game.permutations) {
    std::vector<double>& values = samples.emplace_back(order.size());
    double before = worths.of_none;
    for (const bool joins : {true, false}) {
      const double last = joins ? worths.of_all : worths.of_none;
      for (const uint32_t player : order) {
        const double after = player == order.back() ? last : *next++;
        values[player] += (joins ? after - before : before - after) / 2;
        before = after;
      }
    }
  }
  return samples;
}

}  // namespace kgp
