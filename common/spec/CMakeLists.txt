kgp_library(kgp_spec
  SOURCES presets.cc spec.cc spec_json.cc written_program.cc
  PUBLIC kgp_learn)
