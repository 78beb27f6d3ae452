set(generated ${CMAKE_CURRENT_BINARY_DIR}/inputs.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/inputs.pb.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR}
          -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${PROJECT_SOURCE_DIR}/proto inputs.proto
  DEPENDS inputs.proto)
add_library(kgp_fuzz_inputs STATIC ${generated})
set_target_properties(kgp_fuzz_inputs PROPERTIES UNITY_BUILD OFF)
target_include_directories(kgp_fuzz_inputs SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kgp_fuzz_inputs PUBLIC kgp_messages)
add_custom_target(kgp_fuzz_generated DEPENDS ${generated})
add_dependencies(kgp_fuzz_inputs kgp_fuzz_generated)
add_dependencies(kgp_generated kgp_fuzz_generated)

# Every build compiles the targets, so that lint sees them. Only Clang can link them.
add_library(kgp_fuzz_targets OBJECT
  dataset_target.cc entry_points.cc frame_target.cc model_target.cc mutation.cc program_target.cc
  result_target.cc spec_target.cc table_target.cc target.cc task_target.cc)
target_link_libraries(kgp_fuzz_targets
  PUBLIC kgp_fuzz_inputs kgp_service kgp_explain kgp_test_support kgp_worker)
kgp_configure(kgp_fuzz_targets)

if(KGP_FUZZ)
  # Only the coverage of kgp itself should guide the search.
  target_compile_options(kgp_fuzz_targets PRIVATE -fno-sanitize=fuzzer-no-link)
  add_executable(kgp-fuzz)
  target_link_libraries(kgp-fuzz PRIVATE kgp_fuzz_targets)
  target_link_options(kgp-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # Nothing runs them.
  target_compile_options(kgp_fuzz_targets PRIVATE -O0)
endif()
