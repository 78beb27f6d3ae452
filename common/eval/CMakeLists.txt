kgp_highway_sources(step_kernels.cc)
kgp_library(kgp_eval
  SOURCES evaluator.cc instruction_sets.cc lowering.cc scalar_walk.cc step_kernels.cc
  PUBLIC kgp_data kgp_program hwy::hwy
  PRIVATE absl::flat_hash_map)
