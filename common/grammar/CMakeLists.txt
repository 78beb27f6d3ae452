kgp_library(kgp_grammar
  SOURCES generation.cc grammar.cc kernel_shapes.cc kernel_variation.cc variation.cc
  PUBLIC kgp_program)
