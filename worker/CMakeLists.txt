kgp_library(kgp_worker
  SOURCES execution.cc shard_cache.cc worker.cc
  PUBLIC kgp_learn kgp_rpc)

kgp_executable(kgp-worker SOURCES main.cc PRIVATE kgp_worker CLI11::CLI11 TBB::tbb)
