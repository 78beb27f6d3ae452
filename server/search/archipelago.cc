#include "server/search/archipelago.h"

#include <algorithm>
#include <utility>

#include "common/data/sampling.h"
#include "common/program/simplify.h"
#include "server/search/breeding.h"
#include "server/search/migration.h"

namespace kgp {

Archipelago::Archipelago(const v1::RunSpec& spec, size_t rows)
    : spec_(spec),
      grammar_(KernelGp1Grammar(spec.breeding().max_depth())),
      rows_(rows),
      islands_(spec.islands()) {}

std::vector<Trial> Archipelago::StartTrials() {
  const uint32_t furthest = std::min(spec_.generations(), finished_generation() + kMaxLead);
  std::vector<Trial> trials;
  for (size_t island = 0; island < islands_.size(); ++island) {
    if (islands_[island].next_generation() <= furthest && CanStart(island)) {
      trials.push_back(Start(island));
    }
  }
  return trials;
}

std::vector<size_t> Archipelago::SendersAt(size_t island, uint32_t generation) const {
  const uint32_t interval = spec_.migration().interval();
  if (generation % interval != 0 || generation == interval) return {};
  return SendersTo(island, spec_);
}

bool Archipelago::CanStart(size_t island) const {
  const uint32_t generation = islands_[island].next_generation();
  return islands_[island].on_trial.empty() &&
         std::ranges::all_of(SendersAt(island, generation), [&](size_t sender) {
           return islands_[sender].sent.contains(generation - spec_.migration().interval());
         });
}

Random Archipelago::StreamFor(Purpose purpose, size_t island) const {
  return {spec_.seed(), purpose, static_cast<uint32_t>(island), islands_[island].next_generation()};
}

Trial Archipelago::Start(size_t island) {
  Island& home = islands_[island];
  const uint32_t generation = home.next_generation();
  Random breeding = StreamFor(Purpose::kBreeding, island);
  home.on_trial = generation == 1
                      ? FirstGeneration(spec_.population(), grammar_, spec_.breeding(), breeding)
                      : NextGeneration(home.population, grammar_, spec_.breeding(), breeding);
  for (const size_t sender : SendersAt(island, generation)) {
    const auto& emigrants = islands_[sender].sent.at(generation - spec_.migration().interval());
    home.on_trial.insert(home.on_trial.end(), emigrants.begin(), emigrants.end());
  }
  Random sampling = StreamFor(Purpose::kQueryRows, island);
  const size_t queries = spec_.queries() == 0 ? rows_ : spec_.queries();
  return {island, generation, home.on_trial, SampleRows(rows_, queries, sampling)};
}

void Archipelago::Record(size_t island, std::span<const double> errors) {
  Island& home = islands_[island];
  Population immigrants;
  home.population.clear();
  for (size_t index = 0; index < home.on_trial.size(); ++index) {
    Population& group = index < spec_.population() ? home.population : immigrants;
    group.push_back({std::move(home.on_trial[index]), errors[index]});
  }
  home.on_trial.clear();
  Rank(home.population);
  Random replacement = StreamFor(Purpose::kReplacement, island);
  const size_t settled = Settle(std::move(immigrants), home.population, spec_, replacement);

  const uint32_t interval = spec_.migration().interval();
  if (home.next_generation() % interval == 0) {
    home.sent[home.next_generation()] = Elites(home.population, spec_.migration().count());
  }
  home.history.push_back({Describe(home.population), Simplify(home.population.front().program)});
  home.history.back().report.set_immigrants(static_cast<uint32_t>(settled));

  const uint32_t finished = finished_generation();
  std::erase_if(home.sent, [&](const auto& entry) { return entry.first + interval <= finished; });
}

uint32_t Archipelago::finished_generation() const {
  return std::ranges::min_element(islands_, {}, &Island::next_generation)->next_generation() - 1;
}

v1::GenerationReport Archipelago::Report(uint32_t generation) const {
  v1::GenerationReport report;
  report.set_generation(generation);
  for (const Island& island : islands_) {
    *report.add_islands() = island.history[generation - 1].report;
  }
  return report;
}

std::vector<Program> Archipelago::Finalists() const {
  const uint32_t last = finished_generation();
  std::vector<Program> finalists;
  for (uint32_t generation = spec_.validation() > 0 ? 1 : last; generation <= last; ++generation) {
    for (const Island& island : islands_) {
      finalists.push_back(island.history[generation - 1].champion);
    }
  }
  return finalists;
}

}  // namespace kgp
