kgp_library(kgp_program
  SOURCES blend.cc constants.cc head.cc idle_zips.cc monitor.cc parse.cc print.cc program.cc
          simplify.cc variables.cc wire.cc
  PUBLIC kgp_base kgp_messages
  PRIVATE FastFloat::fast_float)
