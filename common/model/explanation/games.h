// One game of Shapley's: from a background row to a query, by the columns in which they differ.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/model/explanation/hybrids.h"

namespace kgp {

struct Game {
  // Places among the columns.
  std::vector<uint32_t> players;
  // Orders of the players' places in that list. With none, every coalition is scored.
  std::vector<std::vector<uint32_t>> permutations;
};

// The coalitions that a game needs, besides the empty and the whole one.
size_t CoalitionCount(const Game& game);

void AddCoalitions(const Game& game, std::span<const SourceColumn> columns,
                   const std::vector<float>& background, const std::vector<float>& query,
                   Hybrids& hybrids);

struct Worths {
  double of_none = 0;
  double of_all = 0;
  // In the order of AddCoalitions.
  std::vector<double> between;
};

// Each player's value: once if it is exact, and otherwise by each permutation and its reverse.
std::vector<std::vector<double>> ValuesOf(const Game& game, const Worths& worths);

}  // namespace kgp
