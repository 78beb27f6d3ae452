kgp_library(kgp_selection
  SOURCES block_tuning.cc classification.cc classification_plan.cc ensemble_selection.cc hyperparameter_space.cc
          metrics.cc problem.cc pruning.cc regression.cc regression_plan.cc screening.cc
          splitting.cc statistics.cc summed_likelihood.cc tuning.cc
  PUBLIC kgp_spec
  PRIVATE Eigen3::Eigen ${LBFGS_LIBRARY})
