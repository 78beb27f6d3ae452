kgp_library(kgp_output
  SOURCES console.cc escapes.cc formula.cc json_reporter.cc progress.cc run_csv.cc run_tables.cc
          text_reporter.cc
  PUBLIC kgp_learn kgp_spec kgp_table nlohmann_json::nlohmann_json)
