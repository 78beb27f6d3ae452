kgp_library(kgp_output
  SOURCES backtest_words.cc console.cc data_report.cc diagnostics.cc escapes.cc formula.cc json_reporter.cc prediction_lines.cc
          progress.cc reasons.cc run_csv.cc run_tables.cc score_tables.cc text_layout.cc text_reporter.cc
  PUBLIC kgp_model kgp_spec kgp_io nlohmann_json::nlohmann_json)
