// The steps of which methods for predictor programs are made. Each gives candidates, so that it can
// be a stage.
#pragma once

#include "server/methods/context.h"

namespace kgp {

v1::FitOptions FitOptionsOf(const Context& run, v1::FitOptions::Precision precision,
                            const Calibrations& calibrations = {});

// The nominal seconds of Tune and of TryOut, for one program.
double TuningSeconds(const Context& run, const Program& program, const TuningSample& sample,
                     uint32_t evaluations);
double ValidationSeconds(const Context& run, const Program& program, const Validation& validation);

// Gives each program tuned hyperparameters.
Async<Candidates> Tune(Context& run, std::vector<Program> programs, const TuningSample& sample,
                       uint32_t evaluations, double complexity_penalty, uint32_t first_bag = 0);

// Gives a candidate for each program, with its own calibrations if it needs any. One that failed,
// or whose solver was slow, has no predictions.
Async<Candidates> TryOut(Context& run, std::vector<Program> programs, const Validation& validation,
                         v1::FitOptions::Precision precision = v1::FitOptions::PRECISION_TRIAL);

// Ends the run, since this program and all its rivals had no predictions.
Async<> Unvalidated(Context& run, const Program& program);

// The one with the least loss. The run fails if none predicted every validation row.
Async<Candidates> Pick(Context& run, std::vector<Program> programs, const Validation& validation);

// The candidate, which may be an ensemble, with its predictions for these rows. If it needs
// calibrations and has none, they come from those too.
Async<Candidates> Assess(Context& run, Candidate candidate, const Validation& validation);

// The same, but with no predictions if a member has none.
Async<Candidates> TryToAssess(Context& run, Candidate candidate, const Validation& validation);

// The candidate, which may be an ensemble, with its solution.
Async<Candidates> Fit(Context& run, Candidate candidate, Partitioning partitioning,
                      v1::FitOptions::Precision precision = v1::FitOptions::PRECISION_FINAL);

}  // namespace kgp
