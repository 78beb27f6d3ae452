kgp_library(kgp_program
  SOURCES blend.cc constants.cc parse.cc print.cc program.cc simplify.cc wire.cc
  PUBLIC kgp_base kgp_messages
  PRIVATE FastFloat::fast_float)
