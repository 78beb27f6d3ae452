// Sequential minimal optimisation, with the second-order choice of Fan, Chen and Lin, "Working Set
// Selection Using Second Order Information for Training Support Vector Machines".
//
// A row's residual is y - K c. A step raises one coefficient and lowers another by as much, which
// gains if the first has the higher residual. At the optimum no such pair is left.

#include "common/estimators/svm/smo.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "common/base/cancellation.h"
#include "common/estimators/svm/row_cache.h"
#include "common/estimators/svm/smo_steps.h"
#include "common/linalg/flush_denormals.h"

namespace kgp {
namespace {

constexpr size_t kShrinkingInterval = 1000;
// Shrinking copies the cache, so it must save at least this share of the rows.
constexpr double kLeastShrinkage = 0.25;
// Sums of kernel values must stay within a float.
constexpr float kLargestKernel = 1e30F;

class Smo {
 public:
  Smo(const KernelRows& kernel, std::vector<float> diagonal, std::span<const double> bounds,
      const SmoOptions& solver)
      : kernel_(kernel),
        bounds_(bounds),
        solver_(solver),
        diagonal_(std::move(diagonal)),
        coefficients_(bounds.size()) {
    for (const double bound : bounds) residuals_.push_back(std::copysign(1, bound));
    Unshrink();
  }

  DualSolution Solve() {
    const size_t interval = std::min(kShrinkingInterval, bounds_.size());
    bool has_looked_back = false;
    for (size_t step = 1; step <= solver_.most_steps && !IsCancelled(); ++step) {
      // Rows that were set aside early may belong in the solution, so look once before the end.
      const bool looks_back = !has_looked_back && violation_.size() <= 10 * solver_.tolerance;
      if (looks_back || IsOptimal()) {
        has_looked_back = true;
        Unshrink();
        if (IsOptimal()) break;
        Shrink();
      } else if (step % interval == 0) {
        Shrink();
      }
      Step();
    }
    Unshrink();
    DualSolution solution{coefficients_, Bias(), 0, !IsOptimal()};
    for (size_t row = 0; row < bounds_.size(); ++row)
      solution.objective -=
          coefficients_[row] * (std::copysign(1, bounds_[row]) + residuals_[row]) / 2;
    return solution;
  }

 private:
  // Rows that were set aside together, and the coefficients that their residuals last knew.
  struct Shelf {
    std::vector<uint32_t> rows;
    std::vector<uint32_t> active;
    std::vector<double> coefficients;
  };

  double Most(size_t row) const { return std::max(bounds_[row], 0.0); }
  double Least(size_t row) const { return std::min(bounds_[row], 0.0); }
  bool MayRise(size_t row) const { return coefficients_[row] < Most(row); }
  bool MayFall(size_t row) const { return coefficients_[row] > Least(row); }
  bool IsOptimal() const { return violation_.size() <= solver_.tolerance; }

  void SetBars(size_t place) {
    lanes_.rise_bars[place] = MayRise(active_[place]) ? 0 : INFINITY;
    lanes_.fall_bars[place] = MayFall(active_[place]) ? 0 : INFINITY;
  }

  void Step() {
    const size_t riser = violation_.riser;
    const std::span<const float> riser_row = cache_->Row(riser);
    const size_t faller = steps_.best_faller(violation_, riser_row.data(), lanes_);
    const std::span<const float> faller_row = cache_->Row(faller);
    const double curvature =
        double{riser_row[riser]} + faller_row[faller] - (2.0 * riser_row[faller]);
    double& rising = coefficients_[active_[riser]];
    double& falling = coefficients_[active_[faller]];
    const double room_above = Most(active_[riser]) - rising;
    const double room_below = falling - Least(active_[faller]);
    const double gap = violation_.highest - lanes_.residuals[faller];
    const double step =
        std::min({gap / std::max(curvature, kLeastCurvature), room_above, room_below});
    // A bound is met exactly, so that rounding leaves no row a hair short of it.
    rising = step == room_above ? Most(active_[riser]) : rising + step;
    falling = step == room_below ? Least(active_[faller]) : falling - step;
    SetBars(riser);
    SetBars(faller);
    violation_ = steps_.advance(step, riser_row.data(), faller_row.data(), lanes_);
  }

  void Activate(std::vector<uint32_t> rows) {
    active_ = std::move(rows);
    const size_t padded = (active_.size() + kRowBlock - 1) / kRowBlock * kRowBlock;
    lanes_ = {Gather(residuals_, active_), std::vector(padded, INFINITY),
              std::vector(padded, INFINITY), Gather(diagonal_, active_)};
    lanes_.residuals.resize(padded);
    lanes_.diagonal.resize(padded);
    for (size_t place = 0; place < active_.size(); ++place) SetBars(place);
    violation_ = steps_.advance(0, lanes_.diagonal.data(), lanes_.diagonal.data(), lanes_);
  }

  void StoreResiduals() {
    for (size_t place = 0; place < active_.size(); ++place)
      residuals_[active_[place]] = lanes_.residuals[place];
  }

  // Sets aside the rows at a bound that no step could move now. They seldom move again.
  void Shrink() {
    StoreResiduals();
    std::vector<uint32_t> kept;
    std::vector<uint32_t> idle;
    for (uint32_t place = 0; place < active_.size(); ++place) {
      const uint32_t row = active_[place];
      const bool is_idle = (!MayRise(row) && residuals_[row] > violation_.highest) ||
                           (!MayFall(row) && residuals_[row] < violation_.lowest);
      (is_idle ? idle : kept).push_back(place);
    }
    if (static_cast<double>(idle.size()) < kLeastShrinkage * static_cast<double>(active_.size()))
      return;
    std::vector<uint32_t> rows = Gather(active_, kept);
    shelves_.push_back({Gather(active_, idle), rows, Gather(coefficients_, rows)});
    cache_->KeepOnly(kept);
    Activate(std::move(rows));
  }

  void Unshrink() {
    StoreResiduals();
    if (active_.size() == bounds_.size()) return;
    for (const Shelf& shelf : std::exchange(shelves_, {})) CatchUp(shelf);
    cache_ = std::make_unique<RowCache>(kernel_, size_t{solver_.cache_mib} << 20);
    Activate(IndicesIn({0, bounds_.size()}));
  }

  void CatchUp(const Shelf& shelf) {
    const KernelRows shelved = kernel_.Subset(shelf.rows);
    std::vector<double> residuals = Gather(residuals_, shelf.rows);
    std::vector<float> values(shelved.padded_count());
    residuals.resize(values.size());
    for (size_t place = 0; place < shelf.active.size(); ++place) {
      const double change = coefficients_[shelf.active[place]] - shelf.coefficients[place];
      if (change == 0) continue;
      shelved.Fill(kernel_, shelf.active[place], values);
      steps_.subtract(change, values.data(), residuals);
    }
    for (size_t row = 0; row < shelf.rows.size(); ++row)
      residuals_[shelf.rows[row]] = residuals[row];
  }

  // A free row's score equals its label. With none, any bias between the two extremes is optimal.
  double Bias() const {
    double sum = 0;
    double free_rows = 0;
    for (size_t row = 0; row < bounds_.size(); ++row) {
      if (!MayRise(row) || !MayFall(row)) continue;
      sum += residuals_[row];
      ++free_rows;
    }
    return free_rows > 0 ? sum / free_rows : (violation_.highest + violation_.lowest) / 2;
  }

  const SmoSteps& steps_ = FindSmoSteps();
  const KernelRows& kernel_;
  std::span<const double> bounds_;
  const SmoOptions& solver_;
  // By row. An active row's current residual is in the lanes.
  std::vector<float> diagonal_;
  std::vector<double> coefficients_;
  std::vector<double> residuals_;
  std::vector<Shelf> shelves_;
  // The rows that steps work on. The lanes, the cache and the violation go by places in this list.
  std::vector<uint32_t> active_;
  SmoLanes lanes_;
  std::unique_ptr<RowCache> cache_;
  Violation violation_;
};

}  // namespace

absl::StatusOr<DualSolution> SolveDual(const KernelRows& kernel, std::span<const double> bounds,
                                       const SmoOptions& solver) {
  const FlushDenormals flush;
  // No entry of a kernel's matrix exceeds all of its diagonal.
  std::vector<float> diagonal = kernel.Diagonal();
  if (!std::ranges::all_of(diagonal, [](float value) { return value <= kLargestKernel; })) {
    return BadInput(
        "the kernel is over {:g} for some rows. Lower its degree or its hyperparameters, or let "
        "kgp "
        "standardise the features",
        kLargestKernel);
  }
  return Smo(kernel, std::move(diagonal), bounds, solver).Solve();
}

}  // namespace kgp
