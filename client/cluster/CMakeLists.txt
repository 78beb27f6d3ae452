kgp_library(kgp_cluster
  SOURCES child_process.cc local_cluster.cc run_client.cc
  PUBLIC kgp_model
  PRIVATE kgp_rpc)
