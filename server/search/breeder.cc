#include "server/search/breeder.h"

#include <utility>

#include "common/grammar/generation.h"
#include "common/grammar/kernel_shapes.h"
#include "common/grammar/kernel_variation.h"
#include "common/grammar/variation.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

// The paper's Table 4.
class MeasureBreeder : public Breeder {
 public:
  explicit MeasureBreeder(const v1::RunSpec& spec)
      : size_(spec.population()),
        breeding_(spec.breeding()),
        grammar_(KernelGp1Grammar(breeding_.max_depth())) {}

  std::vector<Program> FirstGeneration(size_t /*island*/, Random& random) const override {
    return RampedHalfAndHalf(grammar_, size_, breeding_.min_initial_depth(),
                             breeding_.max_initial_depth(), random);
  }

  Program Child(const Population& parents, Random& random) const override {
    const Program& parent = Tournament(parents, breeding_.tournament(), random);
    const double draw = random.Unit();
    if (draw < breeding_.crossover()) {
      const Program& donor = Tournament(parents, breeding_.tournament(), random);
      return Crossover(parent, donor, grammar_, breeding_.inner_node_bias(), random);
    }
    if (draw < breeding_.crossover() + breeding_.subtree_mutation()) {
      return SubtreeMutation(parent, grammar_, breeding_.max_mutation_depth(), random);
    }
    return PointMutation(parent, grammar_, random.Pick(breeding_.point_mutation_rates()), random);
  }

 private:
  size_t size_;
  v1::RunSpec::Breeding breeding_;
  Grammar grammar_;
};

class KernelBreeder : public Breeder {
 public:
  KernelBreeder(v1::RunSpec spec, size_t features) : spec_(std::move(spec)), features_(features) {}

  // The seeds are dealt out among the islands, and their mutants fill any places left.
  std::vector<Program> FirstGeneration(size_t island, Random& random) const override {
    const std::vector<Program> seeds = SeedKernels(spec_.predictor(), features_, random);
    std::vector<Program> programs;
    for (size_t card = island; programs.size() < spec_.population(); card += spec_.islands()) {
      programs.push_back(card < seeds.size()
                             ? seeds[card]
                             : MutateKernel(random.Pick(seeds), {features_}, random));
    }
    return programs;
  }

  Program Child(const Population& parents, Random& random) const override {
    const Program& parent = Tournament(parents, spec_.breeding().tournament(), random);
    if (!random.Chance(spec_.breeding().crossover()))
      return MutateKernel(parent, {features_, parents.front().nmse.value_or(1)}, random);
    return CrossKernels(parent, random.Pick(parents).program, random);
  }

 private:
  v1::RunSpec spec_;
  size_t features_;
};

}  // namespace

std::unique_ptr<Breeder> MakeBreeder(const v1::RunSpec& spec, size_t features) {
  if (SearchesKernels(spec)) return std::make_unique<KernelBreeder>(spec, features);
  return std::make_unique<MeasureBreeder>(spec);
}

std::vector<Program> NextGeneration(const Population& parents, size_t elites,
                                    const Breeder& breeder, Random& random) {
  std::vector<Program> children = Elites(parents, elites);
  while (children.size() < parents.size()) children.push_back(breeder.Child(parents, random));
  return children;
}

}  // namespace kgp
