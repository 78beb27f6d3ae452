kgp_library(kgp_service
  SOURCES authenticator.cc coordinator.cc housekeeping.cc life_cycle.cc progress_meter.cc run.cc run_keeper.cc
          run_reader.cc run_service.cc server.cc work_service.cc
  PUBLIC kgp_dispatch kgp_methods kgp_monitor kgp_rpc kgp_store
  PRIVATE absl::cleanup gRPC::grpc++_reflection)
