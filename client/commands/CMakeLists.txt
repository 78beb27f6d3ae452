kgp_library(kgp_commands
  SOURCES compact_command.cc report_command.cc saved_model.cc
          diagnostic_tally.cc experiment.cc experiment_runner.cc explain_commands.cc interrupts.cc
          landscape.cc model_commands.cc open_model.cc out_file.cc out_file_lock.cc refit.cc
          refit_data.cc run_commands.cc scoring.cc server_link.cc spec_flags.cc submit.cc
          delivery.cc export_command.cc transform.cc
  PUBLIC kgp_cluster kgp_export kgp_report kgp_research)
# The Python module takes these alone, and so needs no gRPC.
set_source_files_properties(diagnostic_tally.cc open_model.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
