kgp_library(kgp_methods
  SOURCES answers.cc auto.cc baseline.cc blob_store.cc conjugate_gradients.cc context.cc
          ensemble_solver.cc evolution.cc executor.cc final_choice.cc finishing.cc fixed_programs.cc forecast.cc
          in_process.cc kernel_operator.cc large_solve.cc measure_steps.cc offspring_batches.cc
          paper.cc part_solver.cc predictor_steps.cc run_data.cc run_result.cc stages.cc training.cc
  PUBLIC kgp_jobs kgp_model kgp_search
  PRIVATE absl::cleanup kgp_tasks)
# In a unity build, GCC takes the frames of coroutines for types of a header.
target_compile_options(kgp_methods PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
