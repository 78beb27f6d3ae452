kgp_library(kgp_store
  SOURCES shard_store.cc
  PUBLIC kgp_base)
