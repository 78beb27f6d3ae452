#pragma once

#include "server/methods/large_solve.h"

namespace kgp {

// Tunes the program on the final sample or, if it is an ensemble, each member on a bag of that. If
// there is no time for that, it stays as it is.
Async<Program> Retune(Context& run, Program program, uint32_t evaluations,
                      double complexity_penalty);

// Assesses the first candidate and fits the second, which differs at most in its hyperparameters.
// It does so by factorisations or across the workers, as the table's size and the time left allow.
Async<Finished> AssessAndFit(Context& run, Candidate assessed, Candidate fitted);

// The fitted candidate's predictions for the rows of one of the plan's backtests. Empty if it has
// none, or there is no time for them.
Async<std::vector<double>> Backtest(Context& run, const Candidate& fitted, size_t number);

// With no limit on its time: whether it does so by factorisations, and the nominal seconds that it
// is likely to take.
bool IsFinishedDirectly(const Context& run, const Program& program);
double FinishingSeconds(const Context& run, const Program& program);

}  // namespace kgp
