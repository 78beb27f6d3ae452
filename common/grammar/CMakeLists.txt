kgp_library(kgp_grammar
  SOURCES generation.cc grammar.cc variation.cc
  PUBLIC kgp_program)
