#include "client/research/walks.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <thread>
#include <utility>

#include "common/data/sampling.h"
#include "common/measure/head.h"
#include "common/measure/smoother.h"
#include "common/measure/variation.h"
#include "common/model/predictor.h"
#include "common/spec/presets.h"
#include "common/spec/search_space.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

// Its grammar and its depth of mutation are those of the walks.
absl::StatusOr<v1::RunSpec> WalkingSpec(const v1::RunSpec& own, const Program& start,
                                        const std::string& preset) {
  if (!preset.empty() && preset != own.preset()) return PresetSpec(preset);
  if (own.breeding().has_max_depth()) return ResolveSpec(own);
  return PresetSpec(preset.empty() ? (IsDirect(start) ? "stdgp" : "kernelgp2") : preset);
}

class Scorer {
 public:
  Scorer(Rows training, const WalkSettings& settings) : references_(std::move(training)) {
    Random random(settings.seed, Purpose::kScoredRows);
    numbers_ = SampleRows(references_.count(), settings.queries, random);
    queries_ = Gather(references_, numbers_);
  }

  size_t queries() const { return queries_.count(); }

  double CanberraOf(const Program& program) const {
    Evaluator evaluator;
    evaluator.Load(program);
    const std::vector<WeightedSums> sums =
        Smooth(evaluator, queries_, numbers_, references_, 0, OnCutOff::kAbandon);
    if (evaluator.has_cut_off()) return 1;
    double total = 0;
    for (size_t query = 0; query < sums.size(); ++query) {
      const double prediction = sums[query].Average();
      const double target = queries_.targets()[query];
      if (prediction == target) continue;
      total += queries_.weight(query) * std::abs(prediction - target) /
               (std::abs(prediction) + std::abs(target));
    }
    return total / queries_.TotalWeight();
  }

 private:
  Rows references_;
  std::vector<uint32_t> numbers_;
  Rows queries_;
};

}  // namespace

std::vector<double> Landscape::Means() const {
  std::vector<double> means(walks.front().size());
  for (size_t step = 0; step < means.size(); ++step) {
    for (const std::vector<WalkStep>& walk : walks) means[step] += walk[step].canberra;
    means[step] /= static_cast<double>(walks.size());
  }
  return means;
}

absl::StatusOr<Landscape> TakeWalks(const v1::RunSpec& own, const Program& start,
                                    const Rows& training, const WalkSettings& settings) {
  if (IsPredictor(start)) {
    return BadInput(
        "subtree mutation is for the paper's programs, and this model has a kernel predictor. Fit "
        "one with --preset kernelgp1, kernelgp2 or stdgp");
  }
  KGP_ASSIGN_OR_RETURN(const v1::RunSpec spec, WalkingSpec(own, start, settings.preset));
  KGP_ASSIGN_OR_RETURN(Grammar grammar, GrammarOf(spec, training.features()));
  const Program number = CopyOf(WithoutHead(start));
  grammar.max_depth = std::max(grammar.max_depth, Depth(number));
  absl::Status fit = CheckBreedable(grammar, number);
  if (IsDirect(start) != (HeadOf(spec) == Op::kDirect)) fit = BadInput("it has another predictor");
  if (!fit.ok()) {
    return BadInput("its program is not one of {}'s, since {}. Pass --preset {}", spec.preset(),
                    MessageOf(fit), IsDirect(start) ? "stdgp" : "kernelgp2");
  }

  const Scorer scorer(training, settings);
  Landscape landscape{spec.preset(), scorer.queries()};
  landscape.walks.assign(settings.walks, {{start, scorer.CanberraOf(start)}});
  const auto take_walk = [&](uint32_t walk) {
    Random random(settings.seed, Purpose::kWalks, walk);
    Program current = number;
    for (uint32_t step = 0; step < settings.steps; ++step) {
      current = SubtreeMutation(current, grammar, spec.breeding().max_mutation_depth(), random);
      const Program whole = WithHead(HeadOf(start), current);
      landscape.walks[walk].push_back({whole, scorer.CanberraOf(whole)});
    }
  };
  std::atomic<uint32_t> next_walk = 0;
  std::vector<std::future<void>> walkers(
      settings.threads > 0 ? settings.threads : std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& walker : walkers) {
    walker = std::async(std::launch::async, [&] {
      for (uint32_t walk = next_walk++; walk < settings.walks; walk = next_walk++) take_walk(walk);
    });
  }
  for (std::future<void>& walker : walkers) walker.get();
  return landscape;
}

}  // namespace kgp
