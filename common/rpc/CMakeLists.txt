kgp_library(kgp_rpc
  SOURCES credentials.cc transport.cc
  PUBLIC kgp_base kgp_services
  PRIVATE OpenSSL::Crypto)
