#include "common/selection/tuning.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include <lbfgs.h>

#include "common/estimators/registry.h"
#include "common/expr/hyperparameters.h"
#include "common/kernel/seeds.h"
#include "common/selection/block_tuning.h"
#include "common/selection/hyperparameter_space.h"
#include "common/selection/pruning.h"
#include "common/selection/screening.h"
#include "common/selection/summed_likelihood.h"

namespace kgp {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Tuning ends once this many steps have gained less than this in log likelihood.
constexpr size_t kPatience = 3;
constexpr double kLeastGain = 0.1;
struct Tuned {
  Program program;
  // Before its rounding, and with the priors' penalty.
  double loss = kInfinity;

  double Penalised(double complexity_penalty) const {
    return loss + (complexity_penalty * static_cast<double>(Size(program)));
  }
};

// The loss as a function of the steps from a program's own positions. Each step is in units that
// make the loss curve about equally, which L-BFGS would take many evaluations to learn.
//
// It remembers the best that it was asked for, so that it does not matter why the optimiser stops.
class Objective {
 public:
  Objective(const Program& program, std::span<const Rows> samples,
            std::span<const double> curvatures, size_t budget)
      : space_(program, LikelihoodOf(program)),
        start_(space_.Start()),
        samples_(samples),
        budget_(budget),

        best_{program} {
    for (const HyperparameterSpace::Axis& axis : space_.axes()) {
      const double slope = space_.SlopeAt(units_.size(), start_[units_.size()]);
      units_.push_back(1 /
                       std::sqrt((slope * slope * curvatures[axis.place]) + axis.prior_precision));
    }
  }

  size_t size() const { return start_.size(); }

  double Evaluate(std::span<const double> steps, std::span<double> slopes) {
    ++evaluations_;
    std::vector<double> positions = start_;
    for (size_t axis = 0; axis < size(); ++axis) positions[axis] += units_[axis] * steps[axis];
    const std::vector<double> hyperparameters = space_.HyperparametersAt(positions);
    LikelihoodValue total = SummedLikelihood(best_.program, hyperparameters, samples_, hints_);
    for (size_t axis = 0; axis < size(); ++axis)
      slopes[axis] =
          total.gradient[space_.axes()[axis].place] * space_.SlopeAt(axis, positions[axis]);
    const double loss = total.loss + space_.AddPriors(positions, slopes);
    std::ranges::transform(slopes, units_, slopes.begin(), std::multiplies());
    if (loss < best_.loss) {
      best_ = {WithHyperparameters(best_.program, hyperparameters, kTunedDigits), loss};
      best_gradient_ = std::move(total.gradient);
    }
    return loss;
  }

  // Called after each step. libLBFGS's own test of progress is relative, and a loss may be near
  // zero.
  bool ShouldStop() {
    history_.push_back(best_.loss);
    return HasConverged() || evaluations_ >= budget_;
  }

  bool HasConverged() const { return RecentGain() < kLeastGain; }

  const Tuned& best() const { return best_; }
  // By each constant, and without the priors.
  const std::vector<double>& best_gradient() const { return best_gradient_; }

 private:
  double RecentGain() const {
    if (history_.size() <= kPatience) return kInfinity;
    return history_[history_.size() - 1 - kPatience] - best_.loss;
  }

  HyperparameterSpace space_;
  std::vector<double> start_;
  std::vector<double> units_;
  std::span<const Rows> samples_;
  size_t budget_;

  size_t evaluations_ = 0;
  Tuned best_;
  std::vector<double> best_gradient_;
  std::vector<double> history_;
  std::vector<RowHints> hints_ = std::vector<RowHints>(samples_.front().count());
};

double EvaluateCallback(void* objective, const double* positions, double* slopes, int count,
                        double /*step*/) {
  const auto size = static_cast<size_t>(count);
  return static_cast<Objective*>(objective)->Evaluate({positions, size}, {slopes, size});
}

int ProgressCallback(void* objective, const double*, const double*, double, double, double, double,
                     int, int, int) {
  return static_cast<Objective*>(objective)->ShouldStop() ? 1 : 0;
}

void Minimise(Objective& objective) {
  if (objective.size() == 0) {
    objective.Evaluate({}, {});
    return;
  }
  const auto count = static_cast<int>(objective.size());
  const std::unique_ptr<double, decltype(&lbfgs_free)> steps(lbfgs_malloc(count), lbfgs_free);
  std::fill_n(steps.get(), count, 0);

  lbfgs_parameter_t options;
  lbfgs_parameter_init(&options);
  options.m = 20;
  options.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  options.max_linesearch = 10;
  double loss = 0;
  lbfgs(count, steps.get(), &loss, EvaluateCallback, ProgressCallback, &objective, &options);
}

}  // namespace

size_t ExpectedEvaluations(const Program& program, size_t most) {
  return IsConstantModel(program) ? 0
                                  : std::min(most, 30 + (4 * HyperparametersOf(program).size()));
}

Program TuneHyperparameters(const Program& program, const Rows& rows,
                            const TuningOptions& options) {
  if (options.screens)
    return TuneHyperparameters(
        Screened(program, rows), rows,
        {options.block_rows, options.evaluations, options.complexity_penalty, options.bag});
  if (options.bag > 0) {
    constexpr uint32_t kQuarters = 4;
    Random random(0, Purpose::kTuningRows, 1 + ((options.bag - 1) / kQuarters));
    const std::vector<uint32_t> order = random.Sample(rows.count(), rows.count());
    std::vector<uint32_t> kept = IndicesIn({0, rows.count()});
    if (rows.count() > kQuarters)
      std::erase_if(
          kept, [&](uint32_t row) { return order[row] % kQuarters == options.bag % kQuarters; });
    return TuneHyperparameters(
        program, Gather(rows, kept),
        {options.block_rows, options.evaluations, options.complexity_penalty});
  }
  if (rows.count() > options.block_rows) return TuneOnBlocks(program, rows, options);

  const std::span<const Rows> whole(&rows, 1);
  const double penalty = options.complexity_penalty;
  const size_t later = options.evaluations / 3;
  Objective first(program, whole, SummedCurvatures(program, whole), options.evaluations - later);
  Minimise(first);
  const Tuned& midway = first.best();
  if (std::isinf(midway.loss) || (penalty == 0 && first.HasConverged())) return midway.program;

  const std::vector<double> curvatures = SummedCurvatures(midway.program, whole);
  const auto go_on_from = [&](const Program& start) {
    Objective second(start, whole, curvatures, later);
    Minimise(second);
    return second.best();
  };
  if (LikelihoodOf(program).curvatures != nullptr && penalty > 0) {
    const Program pruned =
        Pruned(midway.program, first.best_gradient(), curvatures, penalty, whole);
    if (pruned != midway.program) {
      const Tuned lean = go_on_from(pruned);
      // Weights that matter little one by one may matter together.
      if (lean.Penalised(penalty) < midway.Penalised(penalty)) return lean.program;
    }
  }
  const Tuned last = go_on_from(midway.program);
  return last.loss < midway.loss ? last.program : midway.program;
}

}  // namespace kgp
