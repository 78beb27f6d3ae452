kgp_library(kgp_jobs
  SOURCES direct_job.cc fit_job.cc loss_job.cc program_numbers.cc scoring_job.cc system_job.cc
          tune_job.cc validate_job.cc width_job.cc
  PUBLIC absl::flat_hash_map kgp_selection)
