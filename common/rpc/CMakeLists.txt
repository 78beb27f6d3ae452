kgp_library(kgp_rpc
  SOURCES transport.cc
  PUBLIC kgp_base kgp_services)
