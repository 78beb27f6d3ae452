kgp_library(kgp_cluster
  SOURCES child_process.cc connection.cc local_cluster.cc private_folder.cc run_client.cc
  PUBLIC kgp_model kgp_rpc)
