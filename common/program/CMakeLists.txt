kgp_library(kgp_program
  SOURCES parse.cc print.cc program.cc simplify.cc wire.cc
  PUBLIC kgp_base kgp_messages
  PRIVATE FastFloat::fast_float)
