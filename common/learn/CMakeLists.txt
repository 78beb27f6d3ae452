kgp_highway_sources(logistic_kernel.cc)
kgp_library(kgp_learn
  SOURCES cholesky.cc constant_space.cc euclidean.cc gram.cc likelihood.cc local_fit.cc
          local_predictors.cc logistic_kernel.cc pruning.cc ridge.cc scores.cc smoother.cc tuning.cc
          validation.cc weighted_sums.cc
  PUBLIC kgp_eval
  PRIVATE Eigen3::Eigen ${LBFGS_LIBRARY} ${OPENBLAS_LIBRARY})
target_include_directories(kgp_learn SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
