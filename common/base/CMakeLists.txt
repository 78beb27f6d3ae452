kgp_library(kgp_base
  SOURCES files.cc hash.cc logging.cc random.cc signals.cc sorting.cc state_home.cc text.cc
          version.cc
  PUBLIC absl::status absl::statusor absl::strings fmt::fmt Threads::Threads
  PRIVATE absl::cleanup hwy::hwy_contrib nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog)
target_include_directories(kgp_base SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_compile_definitions(kgp_base PRIVATE KGP_VERSION="${PROJECT_VERSION}")
