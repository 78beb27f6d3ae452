#include "server/search/population.h"

#include <algorithm>
#include <cmath>

#include "common/program/print.h"
#include "common/program/simplify.h"

namespace kgp {

void Rank(Population& population) { std::ranges::stable_sort(population, {}, &Individual::error); }

std::vector<Program> Elites(const Population& population, size_t count) {
  std::vector<Program> elites;
  elites.reserve(count);
  for (size_t rank = 0; rank < count; ++rank) elites.push_back(population[rank].program);
  return elites;
}

const Program& Tournament(const Population& population, size_t size, Random& random) {
  const Individual* winner = &random.Pick(population);
  for (size_t entrant = 1; entrant < size; ++entrant) {
    const Individual& rival = random.Pick(population);
    if (rival.error < winner->error) winner = &rival;
  }
  return winner->program;
}

v1::IslandReport Describe(const Population& population) {
  size_t nodes = 0;
  uint32_t failures = 0;
  for (const Individual& individual : population) {
    nodes += individual.program.size();
    if (std::isinf(individual.error)) ++failures;
  }
  v1::IslandReport report;
  const auto nmse = [](const Individual& individual) {
    return individual.nmse.value_or(individual.error);
  };
  report.set_best_error(nmse(population.front()));
  report.set_median_error(nmse(population[(population.size() - 1) / 2]));
  report.set_mean_size(static_cast<double>(nodes) / static_cast<double>(population.size()));
  report.set_failures(failures);
  report.set_best_measure(PrintProgram(Simplify(population.front().program)));
  return report;
}

}  // namespace kgp
