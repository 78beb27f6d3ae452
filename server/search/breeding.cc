#include "server/search/breeding.h"

#include "common/grammar/generation.h"
#include "common/grammar/variation.h"

namespace kgp {
namespace {

Program Breed(const Population& parents, const Grammar& grammar, const Breeding& breeding,
              Random& random) {
  const Program& parent = Tournament(parents, breeding.tournament(), random);
  const double draw = random.Unit();
  if (draw < breeding.crossover()) {
    const Program& donor = Tournament(parents, breeding.tournament(), random);
    return Crossover(parent, donor, grammar, breeding.inner_node_bias(), random);
  }
  if (draw < breeding.crossover() + breeding.subtree_mutation()) {
    return SubtreeMutation(parent, grammar, breeding.max_mutation_depth(), random);
  }
  return PointMutation(parent, grammar, random.Pick(breeding.point_mutation_rates()), random);
}

}  // namespace

std::vector<Program> FirstGeneration(size_t size, const Grammar& grammar, const Breeding& breeding,
                                     Random& random) {
  return RampedHalfAndHalf(grammar, size, breeding.min_initial_depth(),
                           breeding.max_initial_depth(), random);
}

std::vector<Program> NextGeneration(const Population& parents, const Grammar& grammar,
                                    const Breeding& breeding, Random& random) {
  std::vector<Program> children = Elites(parents, breeding.elites());
  while (children.size() < parents.size()) {
    children.push_back(Breed(parents, grammar, breeding, random));
  }
  return children;
}

}  // namespace kgp
