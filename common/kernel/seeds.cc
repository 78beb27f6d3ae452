#include "common/kernel/seeds.h"

#include <algorithm>
#include <array>
#include <span>

#include "common/expr/trees.h"

namespace kgp {
namespace trees {
namespace {

using From = const StartingValues&;
using Seed = Program (*)(From);

// The sum of a distance over the features, and of the labels that differ.
Program OverFeatures(From at, const Program& body) {
  return Sum(at.labels.empty() ? body : Plus(body, Scaled(at.labels, Differ())));
}

// The same with one weight for all features, which on few rows is hard to beat.
Program Tied(From at, const Program& distance) {
  return at.labels.empty() ? distance : Plus(distance, Scaled(at.even, Sum(Differ())));
}

Program Constant(From /*at*/) { return Gain(0.0F, Noise()); }

Program Linear(From at) {
  const Program slopes = Gain(at.even, Each(Dot(Value())));
  return at.labels.empty() ? slopes : Or(slopes, Gain(at.even, Each(Match())));
}

Program Additive(From at) {
  const Program curves = Or(Gain(at.wide, Tent(Rank())), Gain(at.faint, Dot(Value())));
  return Each(at.labels.empty() ? curves : Or(curves, Gain(at.labels, Match())));
}

Program Matern(From at) {
  return Decay(Root(1.0F, OverFeatures(at, Plus(Scaled(at.wide, Gap(Rank())),
                                                Scaled(at.wide, SquaredGap(Value()))))));
}

Program TiedMatern(From at) {
  return Decay(Root(1.0F, Tied(at, Plus(Scaled(at.even, Sum(Gap(Rank()))),
                                        Scaled(at.even, Sum(SquaredGap(Value())))))));
}

Program Gaussian(From at) { return Decay(OverFeatures(at, Scaled(at.wide, SquaredGap(Value())))); }
Program Laplace(From at) { return Decay(OverFeatures(at, Scaled(at.wide, Gap(Rank())))); }

Program TwoScales(From at) {
  const auto part = [&at](const Program& rough, const Program& smooth) {
    return Decay(Root(
        1.0F, OverFeatures(
                  at, Plus(Plus(Scaled(rough, Gap(Value())), Scaled(smooth, SquaredGap(Value()))),
                           Plus(Scaled(rough, Gap(Rank())), Scaled(smooth, SquaredGap(Rank())))))));
  };
  return Or(Gain(1.0F, part(at.faint, at.wide)), Gain(0.1F, part(at.narrow, at.narrow)));
}

Program SmoothAndRough(From at) {
  return Or(
      Gain(1.0F, Decay(Root(1.0F, Sum(Scaled(at.wide, SquaredGap(Mix(0.5F, Value(), Rank()))))))),
      Gain(0.1F, Decay(OverFeatures(at, Scaled(at.narrow, Gap(Rank()))))));
}

// Labels only match or differ. Where classes follow rules, the likelihood of a block favours the
// labels' effects, which all the rows then refute.
Program WithoutEffects(From at) {
  return Decay(Tied(at, Sum(Scaled(at.numbers, SquaredGap(Value())))));
}

Program AdditiveAndMatern(From at) { return Or(Additive(at), Gain(0.3F, Matern(at))); }
Program AllTied(From at) { return Or(Linear(at), Gain(0.5F, TiedMatern(at))); }
Program Amplitude(From at) { return Dot(Grow(Total(Times(at.tilt, Rank())))); }

constexpr auto kNumberSeeds = std::to_array<Seed>({
    SmoothAndRough,
    Constant,
    Linear,
    Additive,
    AllTied,
    TwoScales,
    AdditiveAndMatern,
    [](From at) { return Gain(1.0F, Gaussian(at)); },
    [](From at) { return Gain(1.0F, Laplace(at)); },
    [](From at) { return Or(Gain(1.0F, Matern(at)), And(Gain(0.1F, Noise()), Amplitude(at))); },
    [](From at) { return And(Or(SmoothAndRough(at), Gain(0.05F, Noise())), Amplitude(at)); },
});

constexpr auto kSeedsToWarp = std::to_array<Seed>({SmoothAndRough, AllTied, AdditiveAndMatern});

constexpr auto kClassSeeds = std::to_array<Seed>({
    TiedMatern,
    Constant,
    Linear,
    Additive,
    Gaussian,
    Laplace,
    SmoothAndRough,
    AdditiveAndMatern,
    [](From at) { return Decay(Tied(at, Scaled(at.even, Sum(SquaredGap(Value()))))); },
    [](From at) { return Decay(Tied(at, Scaled(at.even, Sum(Gap(Value()))))); },
});

constexpr auto kDistanceSeeds = std::to_array<Seed>({
    [](const StartingValues& at) {
      return Scaled(3.0F, Root(1.0F, Sum(Plus(Scaled(at.wide, Gap(Rank())),
                                              Scaled(at.narrow, SquaredGap(Value()))))));
    },
    [](const StartingValues& at) { return Sum(Scaled(at.narrow, SquaredGap(Value()))); },
    [](const StartingValues& at) { return Sum(Scaled(at.narrow, Gap(Value()))); },
    [](const StartingValues& at) {
      return Scaled(3.0F,
                    Log1p(1.0F, Sum(Scaled(at.narrow, SquaredGap(Mix(0.5F, Value(), Rank()))))));
    },
});

std::vector<Program> Grown(std::span<const Seed> seeds, const Setting& setting, Random& random) {
  std::vector<Program> programs;
  for (const Seed seed : seeds) programs.push_back(seed(StartingValues(setting, random)));
  return programs;
}

}  // namespace
}  // namespace trees

std::vector<Program> SeedKernels(const Setting& setting, Random& random) {
  if (setting.is_for_numbers) return trees::Grown(trees::kNumberSeeds, setting, random);
  std::vector<Program> seeds = trees::Grown(trees::kClassSeeds, setting, random);
  if (!setting.categories.empty()) seeds.push_back(trees::WithoutEffects({setting, random}));
  return seeds;
}

std::vector<Program> SeedKernelsToWarp(const Setting& setting, Random& random) {
  return trees::Grown(trees::kSeedsToWarp, setting, random);
}

std::vector<Program> SeedDistances(const Setting& setting, Random& random) {
  return trees::Grown(trees::kDistanceSeeds, setting, random);
}

bool IsConstantModel(const Program& predictor) {
  return IsAdditiveModel(predictor) && !Mentions(predictor, Op::kEach);
}

bool IsAdditiveModel(const Program& predictor) {
  const Subtree kernel = LastArgument(predictor);
  if (TypeOf(kernel) != Type::kKernel) return false;
  const std::vector<Slot> slots = SlotsOf(predictor);
  constexpr std::array kAdding = {Op::kConstant, Op::kOr,   Op::kGain,
                                  Op::kShift,    Op::kEach, Op::kNoise};
  for (size_t node = 1; node < predictor.size(); ++node) {
    if (slots[node].scope == 0 && std::ranges::count(kAdding, predictor[node].op) == 0)
      return false;
  }
  return true;
}

}  // namespace kgp
