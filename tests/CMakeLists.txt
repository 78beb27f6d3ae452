include(GoogleTest)

# Debian's own Python alone sees Debian's packages.
set(KGP_TEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy, PyYAML and pytest")

kgp_library(kgp_test_support
  SOURCES support/fixtures.cc support/models.cc support/processes.cc support/scratch_folder.cc
  PUBLIC kgp_cluster kgp_model kgp_tasks GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(kgp_test_support PUBLIC
  KGP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KGP_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  KGP_TEST_PYTHON="${KGP_TEST_PYTHON}")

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

# kgp_pytest(name pytest's arguments ...)
function(kgp_pytest name)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${KGP_TEST_PYTHON} -B -m pytest --quiet ${ARGN})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 600 ENVIRONMENT PROGRAMS_FOLDER=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

# The deployment's tests read YAML and call Prometheus, so they are in Python.
foreach(name endpoint files monitoring state)
  kgp_pytest(Deploy.${name} tests/deploy/${name}_test.py)
endforeach()
# The examples are whole runs, too slow for a sanitizer. Those in Python need the wheel.
if(NOT KGP_SANITIZE)
  kgp_pytest(Manual tests/docs -k "not test_python")
endif()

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
