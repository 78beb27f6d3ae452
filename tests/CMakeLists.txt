include(GoogleTest)

kgp_library(kgp_test_support
  SOURCES support/fixtures.cc support/models.cc support/processes.cc support/scratch_folder.cc
  PUBLIC kgp_cluster kgp_model kgp_tasks GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(kgp_test_support PUBLIC
  KGP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KGP_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# One program for all the *_test.cc files under a folder.
function(kgp_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  kgp_executable(${folder}_tests SOURCES ${sources} PRIVATE kgp_test_support GTest::gmock_main ${ARGN})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  # Optimising test bodies takes longer than running them.
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

kgp_tests(common kgp_rpc)
kgp_tests(server kgp_service kgp_worker)
kgp_tests(worker kgp_worker)
kgp_tests(client kgp_commands LibArchive::LibArchive)
kgp_tests(end_to_end kgp_output kgp_worker)
add_dependencies(end_to_end_tests kgp-client)

# The deployment's tests read YAML and call Prometheus, so they are in Python: Debian's own, which
# alone sees Debian's packages.
foreach(name endpoint files monitoring state)
  add_test(NAME Deploy.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND /usr/bin/python3 -B -m pytest --quiet tests/deploy/${name}_test.py)
  set_tests_properties(Deploy.${name} PROPERTIES
    TIMEOUT 300 ENVIRONMENT PROGRAMS_FOLDER=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

kgp_executable(kgp-evaluator-benchmark
  SOURCES benchmarks/evaluator_benchmark.cc
  PRIVATE kgp_measure kgp_io benchmark::benchmark)

kgp_highway_sources(benchmarks/core_peak.cc)
kgp_executable(kgp-core-benchmark
  SOURCES benchmarks/core_benchmark.cc benchmarks/core_peak.cc
  PRIVATE kgp_selection benchmark::benchmark)

kgp_executable(kgp-replay
  SOURCES benchmarks/replay.cc
  PRIVATE kgp_service kgp_tasks CLI11::CLI11)

kgp_executable(kgp-sleeping-workers
  SOURCES benchmarks/sleeping_workers.cc
  PRIVATE kgp_worker CLI11::CLI11)
