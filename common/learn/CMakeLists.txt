kgp_highway_sources(smoothing_kernels.cc)
kgp_library(kgp_learn
  SOURCES cholesky.cc constant_space.cc euclidean.cc gram.cc likelihood.cc local_fit.cc
          local_predictors.cc mahalanobis.cc pruning.cc ridge.cc scores.cc smoother.cc
          smoothing_kernels.cc statistics.cc tuning.cc validation.cc weighted_sums.cc
  PUBLIC kgp_eval
  PRIVATE Eigen3::Eigen ${LBFGS_LIBRARY} ${OPENBLAS_LIBRARY})
target_include_directories(kgp_learn SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIR})
