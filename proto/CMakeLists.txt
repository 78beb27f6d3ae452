# Generates C++ for the named files of kgp/v1, and sets `out` to the sources.
function(kgp_generate out)
  cmake_parse_arguments(ARG "SERVICES" "" "" ${ARGN})
  set(all_sources)
  foreach(name ${ARG_UNPARSED_ARGUMENTS})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/kgp/v1/${name})
    set(files ${stem}.pb.cc ${stem}.pb.h)
    set(flags --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
    if(ARG_SERVICES)
      list(APPEND files ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      list(APPEND flags --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
           --plugin=protoc-gen-grpc=${GRPC_PLUGIN})
    endif()
    add_custom_command(
      OUTPUT ${files}
      COMMAND protobuf::protoc ${flags} -I ${CMAKE_CURRENT_SOURCE_DIR} kgp/v1/${name}.proto
      DEPENDS kgp/v1/${name}.proto)
    list(APPEND all_sources ${files})
  endforeach()
  set_source_files_properties(${all_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${out} ${all_sources} PARENT_SCOPE)
endfunction()

kgp_generate(message_sources classifier data frame intervals model program run spec state task)
add_library(kgp_messages STATIC ${message_sources})
target_include_directories(kgp_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kgp_messages PUBLIC protobuf::libprotobuf)

kgp_generate(service_sources SERVICES run_service work_service)
add_library(kgp_services STATIC ${service_sources})
target_link_libraries(kgp_services PUBLIC kgp_messages gRPC::grpc++)

add_custom_target(kgp_generated DEPENDS ${message_sources} ${service_sources})
