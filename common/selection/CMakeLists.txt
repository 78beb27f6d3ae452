kgp_library(kgp_selection
  SOURCES backtest.cc block_tuning.cc classification.cc classification_plan.cc decision.cc
          ensemble_selection.cc hyperparameter_space.cc metrics.cc problem.cc pruning.cc ranking.cc
          regression.cc regression_plan.cc retransformation.cc screening.cc
          splitting.cc statistics.cc summed_likelihood.cc tuning.cc
  PUBLIC kgp_spec
  PRIVATE Eigen3::Eigen ${LBFGS_LIBRARY})
