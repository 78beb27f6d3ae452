#include "common/selection/block_tuning.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/data/sampling.h"
#include "common/expr/hyperparameters.h"
#include "common/selection/hyperparameter_space.h"
#include "common/selection/pruning.h"
#include "common/selection/summed_likelihood.h"

namespace kgp {
namespace {

// The same blocks for every program, so that their noise cancels in a comparison.
class BlockSource {
 public:
  BlockSource(const Rows& rows, size_t size) : rows_(rows), size_(size), hints_(rows.count()) {}

  // How many would hold all the rows.
  double count() const { return static_cast<double>(rows_.count()) / static_cast<double>(size_); }

  Rows Next() { return Gather(rows_, Draw()); }

  // On the next block.
  LikelihoodValue Evaluate(const Program& program, std::span<const double> hyperparameters) {
    const std::vector<uint32_t> numbers = Draw();
    const Rows block = Gather(rows_, numbers);
    std::vector<RowHints> hints = Gather(hints_, numbers);
    LikelihoodValue value = SummedLikelihood(program, hyperparameters, {&block, 1}, hints);
    for (size_t place = 0; place < numbers.size(); ++place)
      hints_[numbers[place]] = std::move(hints[place]);
    return value;
  }

 private:
  std::vector<uint32_t> Draw() {
    return ++drawn_ % 2 == 0 ? Around(random_.Below(rows_.count()))
                             : SampleRows(rows_.count(), size_, random_);
  }

  // By Euclidean distance between ranks.
  std::vector<uint32_t> Around(size_t centre) const {
    std::vector<float> distances(rows_.count());
    for (size_t feature = 0; feature < rows_.features(); ++feature) {
      const std::span<const float> ranks = rows_.ranks(feature);
      const float own = ranks[centre];
      for (size_t row = 0; row < ranks.size(); ++row)
        distances[row] += (ranks[row] - own) * (ranks[row] - own);
    }
    std::vector<uint32_t> nearest = IndicesIn({0, rows_.count()});
    std::ranges::nth_element(nearest, nearest.begin() + static_cast<ptrdiff_t>(size_), {},
                             [&distances](uint32_t row) { return std::pair(distances[row], row); });
    nearest.resize(size_);
    std::ranges::sort(nearest);
    return nearest;
  }

  const Rows& rows_;
  size_t size_;
  std::vector<RowHints> hints_;
  size_t drawn_ = 0;
  Random random_{0, Purpose::kTuningRows};
};

// These steps of Adam (Kingma and Ba), out of `total`, over which the rate falls to nothing.
Program Descend(const Program& program, BlockSource& source, Range steps, size_t total) {
  constexpr double kRate = 0.2;
  constexpr double kSlopeMemory = 0.8;
  constexpr double kSquareMemory = 0.95;
  const HyperparameterSpace space(program, LikelihoodOf(program));
  std::vector<double> positions = space.Start();
  std::vector<double> sound = positions;
  std::vector<double> means(positions.size());
  std::vector<double> squares(positions.size());
  double taken = 0;
  for (size_t step = steps.begin; step < steps.end; ++step) {
    const LikelihoodValue value = source.Evaluate(program, space.HyperparametersAt(positions));
    std::vector<double> slopes(positions.size());
    for (size_t axis = 0; axis < slopes.size(); ++axis)
      slopes[axis] = source.count() * value.gradient[space.axes()[axis].place] *
                     space.SlopeAt(axis, positions[axis]);
    space.AddPriors(positions, slopes);
    if (std::isinf(value.loss) ||
        !std::ranges::all_of(slopes, [](double slope) { return std::isfinite(slope * slope); })) {
      positions = sound;
      continue;
    }
    sound = positions;
    ++taken;
    const double rate =
        kRate *
        (1 + std::cos(std::numbers::pi * static_cast<double>(step) / static_cast<double>(total))) /
        2;
    for (size_t axis = 0; axis < slopes.size(); ++axis) {
      means[axis] = std::lerp(slopes[axis], means[axis], kSlopeMemory);
      squares[axis] = std::lerp(slopes[axis] * slopes[axis], squares[axis], kSquareMemory);
      const double size = std::sqrt(squares[axis] / (1 - std::pow(kSquareMemory, taken))) + 1e-12;
      // A direction has many factors, each of which must move less.
      const double reach = space.axes()[axis].domain == Type::kFactor
                               ? std::min(1.0, 1 / std::sqrt(space.axes()[axis].prior_precision))
                               : 1;
      positions[axis] -= rate * reach * means[axis] / (1 - std::pow(kSlopeMemory, taken)) / size;
    }
  }
  return taken == 0 ? program
                    : WithHyperparameters(program, space.HyperparametersAt(sound), kTunedDigits);
}

Program PrunedOnBlocks(const Program& program, BlockSource& source, double penalty) {
  constexpr double kMostBlocks = 6;
  std::vector<Rows> blocks;
  while (static_cast<double>(blocks.size()) < std::min(kMostBlocks, source.count()))
    blocks.push_back(source.Next());
  const LikelihoodValue before = SummedLikelihood(program, HyperparametersOf(program), blocks);
  if (std::isinf(before.loss)) return program;
  Program lean =
      Pruned(program, before.gradient, SummedCurvatures(program, blocks), penalty, blocks);
  // Weights that matter little one by one may matter together.
  const double saved = penalty * static_cast<double>(Size(program) - Size(lean));
  return SummedLikelihood(lean, HyperparametersOf(lean), blocks).loss < before.loss + saved
             ? lean
             : program;
}

}  // namespace

Program TuneOnBlocks(const Program& program, const Rows& rows, const TuningOptions& options) {
  BlockSource source(rows, options.block_rows);
  const size_t steps = ExpectedEvaluations(program, options.evaluations);
  if (options.complexity_penalty == 0 || LikelihoodOf(program).curvatures == nullptr)
    return Descend(program, source, {0, steps}, steps);
  const size_t midway = steps * 2 / 3;
  const Program lean = PrunedOnBlocks(Descend(program, source, {0, midway}, steps), source,
                                      options.complexity_penalty);
  return Descend(lean, source, {midway, steps}, steps);
}

}  // namespace kgp
