kgp_library(kgp_service
  SOURCES coordinator.cc finishing.cc kernel_samples.cc outcome.cc run.cc run_data.cc
          run_service.cc server.cc work_service.cc
  PUBLIC kgp_dispatch kgp_model kgp_rpc kgp_search kgp_spec kgp_store
  PRIVATE absl::flat_hash_set gRPC::grpc++_reflection)
