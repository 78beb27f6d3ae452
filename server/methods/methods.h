// The ways from training rows to a model. Each is one function, which reads from top to bottom.
#pragma once

#include "common/selection/ensemble_selection.h"
#include "server/methods/evolution.h"

namespace kgp {

struct Outcome {
  // Assessed and fitted. With no program, the baseline is the result.
  Candidate result;
  std::vector<FrontPoint> front;
  SearchResult search;
  Diagnostics diagnostics;
  // The result's predictions for the folds' selection rows, and for each backtest's. Any may be
  // empty.
  std::vector<double> out_of_fold;
  std::vector<std::vector<double>> backtests;
};

// Evolves kernels or distances, and fits the best ensemble of them.
Async<Outcome> Auto(Context& run);

// Evolves measures or formulas, as the paper does.
Async<Outcome> PaperSearch(Context& run);

// These search for no program.
Async<Outcome> WrittenMeasure(Context& run, Program measure);
Async<Outcome> WrittenPredictor(Context& run, Program predictor);
Async<Outcome> Euclidean(Context& run);
Async<Outcome> Mahalanobis(Context& run);
Async<Outcome> PlainKernelGrid(Context& run);

// What every result stands beside, assessed and fitted.
Async<Candidates> Baseline(Context& run);

}  // namespace kgp
