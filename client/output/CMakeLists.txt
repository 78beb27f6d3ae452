kgp_library(kgp_output
  SOURCES console.cc formula.cc json_reporter.cc progress.cc run_csv.cc run_tables.cc
          text_reporter.cc
  PUBLIC kgp_learn kgp_spec kgp_table
  PRIVATE nlohmann_json::nlohmann_json)
