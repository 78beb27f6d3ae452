kgp_library(kgp_search
  SOURCES archipelago.cc breeding.cc migration.cc population.cc
  PUBLIC kgp_data kgp_grammar)
