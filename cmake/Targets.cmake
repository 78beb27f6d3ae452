function(kgp_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE ${KGP_WARNINGS})
endfunction()

# kgp_library(name SOURCES ... [PUBLIC libraries ...] [PRIVATE libraries ...])
function(kgp_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  kgp_configure(${name})
endfunction()

# kgp_executable(name SOURCES ... PRIVATE libraries ...)
function(kgp_executable name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PRIVATE" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_PRIVATE})
  kgp_configure(${name})
endfunction()

# Highway includes such a file once for each instruction set, so it cannot join a unity build.
function(kgp_highway_sources)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Defines the function kgp::NAME, which gives the text of a file in the current folder.
function(kgp_embed_text target file name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${file}.cc @ONLY CONTENT [[
#include <string_view>
namespace kgp {
std::string_view @name@() { return R"embedded(@text@)embedded"; }
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${file}.cc)
endfunction()
