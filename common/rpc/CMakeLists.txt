kgp_library(kgp_rpc
  SOURCES credentials.cc grpc_log.cc line.cc metrics_endpoint.cc metrics_page.cc transport.cc
  PUBLIC kgp_base kgp_services prometheus-cpp::core
  PRIVATE OpenSSL::Crypto absl::cleanup absl::synchronization ${MICROHTTPD_LIBRARY})
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(kgp_rpc PRIVATE KGP_GRPC_LOGS_THROUGH_ABSEIL)
  target_link_libraries(kgp_rpc PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()
