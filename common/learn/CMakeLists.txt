kgp_highway_sources(logistic_kernel.cc)
kgp_library(kgp_learn
  SOURCES euclidean.cc logistic_kernel.cc scores.cc smoother.cc weighted_sums.cc
  PUBLIC kgp_eval
  PRIVATE Eigen3::Eigen)
