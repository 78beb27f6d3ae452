kgp_library(kgp_dispatch
  SOURCES fit_job.cc scoring_job.cc task_queue.cc tune_job.cc validate_job.cc width_job.cc
  PUBLIC kgp_learn
  PRIVATE absl::flat_hash_map)
