#include "server/methods/large_solve.h"

#include <algorithm>
#include <cmath>

#include "common/base/text.h"
#include "common/estimators/ensemble_fit.h"
#include "common/estimators/registry.h"
#include "common/spec/spec.h"
#include "server/methods/ensemble_solver.h"
#include "server/methods/haste.h"
#include "server/methods/predictor_steps.h"

namespace kgp {
namespace {

// Residuals, as ConjugateGradients gives them. At the first, the error is within 1% of a
// factorisation's. Above the last, the iterate may be worse than the approximation.
constexpr double kFitTolerance = 1e-4;
constexpr double kAssessmentTolerance = 1.5e-3;
constexpr double kUsableResidual = 3e-3;
// Where the landmarks leave less than this of the noise, partitions would add nothing.
constexpr double kNegligible = 0.02;
constexpr size_t kFewestLandmarks = 48;
constexpr size_t kMostPartitionRows = 5000;

size_t UsualLandmarks(size_t rows) {
  return std::min(
      {static_cast<size_t>(6 * std::sqrt(static_cast<double>(rows))), rows, size_t{2000}});
}

class LargeSolve {
 public:
  LargeSolve(Context& run, const std::string& name, Program assessed, Program fitted,
             const SolveLimits& limits)
      : run_(run),
        assessed_(std::move(assessed)),
        fitted_(std::move(fitted)),
        budget_(limits.budget),
        fraction_(limits.fraction) {
    const DataPlan& plan = run.plan;
    solvers_.emplace_back(run, name + "/fit", fitted_, Split{IndicesIn({0, rows()})}, plan.ranks);
    for (const Split& split : plan.assessment_splits)
      solvers_.emplace_back(run, fmt::format("{}/{}", name, solvers_.size()), assessed_, split,
                            plan.assessment.ranks);
  }

  Async<std::optional<Finished>> Run(double direct_seconds) {
    co_await FirstApproximation();
    if (ShouldDoubleLandmarks()) co_await Approximate(2 * landmarks_);
    const double iterating = fit().ExpectedIterationSeconds();
    if (direct_seconds < (iterating <= Spare() ? iterating / 2 : Spare())) co_return std::nullopt;

    Reach reach = Reach::kLowRank;
    if (iterating <= Spare() && co_await Iterate(iterating)) {
      reach = Reach::kExact;
    } else if (const size_t rows = PartitionRows(); rows > 0) {
      if (co_await SolvePartitions(rows)) reach = Reach::kPartitions;
    } else if (const size_t most = LandmarksWithin(Spare(), kMaxLandmarks);
               !has_iterated_ && Unexplained() > kNegligible && 2 * most > 3 * landmarks_) {
      co_await Approximate(most);
    }
    Finished finished;
    finished.result = co_await Assemble(reach);
    if (reach != Reach::kExact)
      finished.diagnostics.push_back(Describe(finished.result, iterating));
    co_return finished;
  }

 private:
  size_t rows() const { return run_.data.training.count(); }
  const EnsembleSolver& fit() const { return solvers_.front(); }
  // The run's whole work, over the fit's.
  double solves() const { return static_cast<double>(solvers_.size()) / fraction_; }

  // For the fit's next step. Some of a time limit is kept back, since the pace varies.
  double Spare() const { return std::min(budget_, 0.8 * Affordable(run_.executor) / solves()); }

  double Unexplained() const {
    double most = 0;
    for (const PartSolver& part : fit().parts()) most = std::max(most, part.Unexplained());
    return most;
  }

  // The server keeps each part's factor.
  size_t LandmarksWithin(double seconds, size_t most) const {
    constexpr double kMostEntries = 3e7;
    const double copies = solves() * static_cast<double>(std::max<size_t>(
                                         run_.problem->classes(), MembersOf(fitted_).size()));
    size_t count =
        std::min({most, rows(), static_cast<size_t>(std::sqrt(2 * kMostEntries / copies))});
    while (count > kFewestLandmarks && fit().ApproximationSeconds(count) > seconds)
      count = count * 9 / 10;
    return count;
  }

  template <typename Step>
  Async<std::vector<std::monostate>> OnAll(Step step) {
    std::vector<Async<>> all;
    for (EnsembleSolver& solver : solvers_) all.push_back(step(solver));
    return WhenAll(std::move(all));
  }

  // `seconds` are the fit's.
  Async<bool> Attempt(double seconds, Async<std::vector<std::monostate>> work) {
    run_.executor.progress().outlook = {"solve", solves() * seconds};
    budget_ -= seconds;
    Async attempt = IfAffordable(run_.executor, solves() * seconds, 0, std::move(work));
    const bool is_done = (co_await attempt).has_value();
    if (!is_done) run_.Skip("the rest of the final solve");
    co_return is_done;
  }

  Async<bool> Approximate(size_t landmarks) {
    landmarks_ = landmarks;
    return Attempt(fit().ApproximationSeconds(landmarks),
                   OnAll([landmarks](EnsembleSolver& own) { return own.Approximate(landmarks); }));
  }

  // There is no model without it, so a brief one is made whatever time is left.
  Async<> FirstApproximation() {
    const size_t brief = LandmarksWithin(kBriefSeconds / solves(), UsualLandmarks(rows()));
    const size_t wanted = LandmarksWithin(Spare() / 4, UsualLandmarks(rows()));
    const double all = LargeSolveSeconds(run_, fitted_, Spare());
    Async<bool> attempt = wanted > brief ? Approximate(wanted) : Never();
    run_.executor.progress().outlook = {"solve", solves() * all};
    if (co_await attempt) co_return {};
    landmarks_ = brief;
    Async approximating = OnAll([brief](EnsembleSolver& own) { return own.Approximate(brief); });
    co_await approximating;
    co_return {};
  }

  static Async<bool> Never() { co_return false; }

  // Twice the landmarks spare about half of the iterations.
  bool ShouldDoubleLandmarks() const {
    const double saved = fit().ExpectedIterationSeconds() / 2;
    const double cost = fit().ApproximationSeconds(2 * landmarks_);
    return LandmarksWithin(HUGE_VAL, kMaxLandmarks) >= 2 * landmarks_ && 2 * cost < saved &&
           cost + saved <= Spare();
  }

  // Whether every iterate is then of use.
  Async<bool> Iterate(double seconds) {
    has_iterated_ = true;
    Async attempt =
        Attempt(seconds, OnAll([](EnsembleSolver& own) {
                  return own.Iterate(own.held_out().empty() ? kFitTolerance : kAssessmentTolerance);
                }));
    co_await attempt;
    double worst = 0;
    for (const EnsembleSolver& solver : solvers_) {
      for (const PartSolver& part : solver.parts()) worst = std::max(worst, part.residual());
    }
    // What iteration could not do, partitions may.
    budget_ += seconds;
    co_return worst <= kUsableResidual;
  }

  // The most that are affordable, or zero if partitions are not worth their cost. With fewer rows
  // than landmarks, those would make up most of the model.
  size_t PartitionRows() const {
    if (run_.problem->classes() > 0 || Unexplained() < kNegligible) return 0;
    const size_t most =
        std::min(kMostPartitionRows, ExactRows(run_.spec, run_.data.training.features()));
    size_t count = ShapeOfPartitions(rows(), most).rows;
    while (fit().PartitionSeconds(count) > Spare()) {
      count = ShapeOfPartitions(rows(), std::max(count - 1, kFewestLandmarks)).rows;
      if (count <= std::max(landmarks_, kFewestLandmarks)) return 0;
    }
    return count;
  }

  Async<bool> SolvePartitions(size_t rows) {
    return Attempt(fit().PartitionSeconds(rows),
                   OnAll([rows](EnsembleSolver& own) { return own.SolvePartitions(rows); }));
  }

  Async<Candidate> Assemble(Reach reach) {
    const std::vector<Member> members = MembersOf(assessed_);
    const RowNumbers& scored = run_.plan.assessment.rows;
    const size_t width = EstimatorOf(members.front().program).PartCount(run_.problem->classes());
    std::vector<Numbers> scores(members.size(), Numbers(scored.size() * width));
    for (EnsembleSolver& solver : solvers_) {
      if (solver.held_out().empty()) continue;
      const std::vector<Numbers> own = co_await solver.Scores(reach);
      for (size_t entry = 0; entry < own.front().size(); ++entry) {
        const size_t place =
            std::ranges::lower_bound(scored, solver.held_out()[entry / width]) - scored.begin();
        for (size_t member = 0; member < members.size(); ++member)
          scores[member][(place * width) + (entry % width)] = own[member][entry];
      }
    }
    Candidate result{.program = fitted_, .fit = solvers_.front().StoredFit(reach)};
    result.fit.mutable_summary()->set_fitted_rows(static_cast<uint32_t>(rows()));
    for (size_t member = 0; member < members.size(); ++member) {
      const Program& program = members[member].program;
      const v1::ValidateResult own =
          EstimatorOf(program).FromScores(program, scores[member], run_.problem->TargetsAt(scored),
                                          FitOptionsOf(run_, v1::FitOptions::PRECISION_FINAL));
      AddMultiple(members[member].weight,
                  {own.predictions().data(), static_cast<size_t>(own.predictions_size())},
                  result.predictions);
      if (result.fit.has_classifier())
        *result.fit.mutable_classifier()->mutable_calibrations() = own.calibrations();
    }
    co_return result;
  }

  v1::Diagnostic Describe(const Candidate& result, double iterating) const {
    const int partitions = result.fit.cells_size();
    const size_t landmarks = fit().parts().front().low_rank().landmarks.size();
    return Diagnose(
        "approximate-fit",
        fmt::format("the model is fitted to all {} through {}{}, and the reported error is of such "
                    "a fit. An exact solve would take about {} core-seconds, which --effort and "
                    "solve_budget can allow",
                    Counted(rows(), "row"), Counted(landmarks, "landmark"),
                    partitions > 1 ? " and " + Counted(partitions, "partition") : "",
                    Grouped(static_cast<size_t>(std::min(std::ceil(iterating), 1e15)))));
  }

  Context& run_;
  Program assessed_;
  Program fitted_;
  double budget_;
  double fraction_;
  // The fit's, and then the assessment's.
  std::list<EnsembleSolver> solvers_;
  size_t landmarks_ = 0;
  bool has_iterated_ = false;
};

}  // namespace

Async<std::optional<Finished>> SolveLarge(Context& run, std::string name, Program assessed,
                                          Program fitted, SolveLimits limits) {
  LargeSolve solve(run, name, std::move(assessed), std::move(fitted), limits);
  co_return co_await solve.Run(limits.direct_seconds);
}

double LargeSolveSeconds(const Context& run, const Program& program, double budget) {
  constexpr double kUsualIterations = 10;
  const auto rows = static_cast<double>(run.data.training.count());
  const auto landmarks = static_cast<double>(UsualLandmarks(run.data.training.count()));
  const double rounds = PredictsClasses(program) ? 6 : 1;
  double seconds = 0;
  for (const Member& member : MembersOf(program))
    seconds += (kUsualIterations * rows * ((rows / 4) + (2 * landmarks)) *
                run.costs.Pair(member.program)) +
               Costs::OfFlops(rounds * 2 * rows * landmarks * landmarks);
  return std::min(seconds, budget);
}

// A partition's, which is the most.
size_t LargeSolveBytes(const Context& run) {
  const size_t rows = run.data.training.count();
  return SquareMatrixBytes(UsualLandmarks(rows) + std::min(rows, kMostPartitionRows));
}

}  // namespace kgp
