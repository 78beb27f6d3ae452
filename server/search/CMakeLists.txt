kgp_library(kgp_search
  SOURCES archipelago.cc breeder.cc migration.cc population.cc
  PUBLIC kgp_grammar kgp_spec)
