kgp_library(kgp_spec
  SOURCES presets.cc spec.cc spec_json.cc
  PUBLIC kgp_learn)
