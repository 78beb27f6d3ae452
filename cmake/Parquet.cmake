# kgp-parquet, if Arrow's libraries are at hand.

# A sanitizer's shadow memory does not fit the program's limit.
if(KGP_SANITIZE)
  return()
endif()

function(kgp_parquet_program)
  cmake_parse_arguments(ARG "" "" "FIRST;ARROW" ${ARGN})
  kgp_library(kgp_parquet_stream SOURCES client/io/parquet_stream.cc PRIVATE ${ARG_ARROW})
  kgp_executable(kgp-parquet
    SOURCES client/io/parquet_main.cc
    PRIVATE ${ARG_FIRST} kgp_parquet_stream kgp_io nlohmann_json::nlohmann_json)
  add_dependencies(kgp-client kgp-parquet)
endfunction()

# Installs the program in ROOT/bin, and the libraries that it takes from a prefix of Arrow's own in
# ROOT/lib/kgp. Each has one name, since a wheel cannot hold links. The compiler's own come with
# debugging symbols, which are stripped.
function(kgp_install_parquet root)
  install(TARGETS kgp-parquet DESTINATION ${root}/bin)
  if(Parquet_FOUND)
    return()
  endif()
  install(DIRECTORY ${arrow_prefix}/licenses DESTINATION ${root}/lib/kgp)
  install(CODE "set(root [[${root}]])\nset(strip [[${CMAKE_STRIP}]])")
  install(CODE [[
    execute_process(COMMAND env -u LD_LIBRARY_PATH ldd $<TARGET_FILE:kgp-parquet> OUTPUT_VARIABLE loaded
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "=> [^\n]+ \\(" loaded "${loaded}")
    set(folder "${CMAKE_INSTALL_PREFIX}/${root}/lib/kgp")
    foreach(line IN LISTS loaded)
      string(REGEX REPLACE "^=> (.+) \\($" "\\1" library "${line}")
      if(library MATCHES "/lib/kgp/")
        cmake_path(GET library FILENAME name)
        file(REAL_PATH "${library}" library)
        file(INSTALL "${library}" DESTINATION "${folder}" RENAME ${name} MESSAGE_NEVER)
        if(name MATCHES "^lib(stdc|gcc)")
          execute_process(COMMAND ${strip} "$ENV{DESTDIR}${folder}/${name}" COMMAND_ERROR_IS_FATAL ANY)
        endif()
      endif()
    endforeach()
  ]])
endfunction()

# Arrow may be among the other libraries, as with conda-forge's. One from elsewhere, as in the
# Python environment on the PATH, would bring a second Protobuf.
find_package(Parquet CONFIG QUIET NO_DEFAULT_PATH PATHS ${gRPC_DIR}/../Parquet)
if(Parquet_FOUND)
  kgp_parquet_program(ARROW Parquet::parquet_shared)
  set_target_properties(kgp-parquet PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  return()
endif()

# Debian has none, so ./dev parquet puts conda-forge's in build/parquet.
set(arrow_prefix "$ENV{KGP_PARQUET_PREFIX}")
if(arrow_prefix STREQUAL "")
  set(arrow_prefix ${PROJECT_SOURCE_DIR}/build/parquet)
elseif(NOT EXISTS ${arrow_prefix}/lib/libparquet.so)
  message(FATAL_ERROR "KGP_PARQUET_PREFIX is ${arrow_prefix}, which has no lib/libparquet.so")
endif()
if(CMAKE_CROSSCOMPILING OR NOT EXISTS ${arrow_prefix}/lib/libparquet.so)
  return()
endif()

# Arrow loads a newer Protobuf, with the same names. So this program has a hidden copy of Debian's.
find_library(PROTOBUF_ARCHIVE libprotobuf.a REQUIRED)
kgp_parquet_program(FIRST "$<LINK_LIBRARY:WHOLE_ARCHIVE,${PROTOBUF_ARCHIVE}>"
  ARROW ${arrow_prefix}/lib/libparquet.so ${arrow_prefix}/lib/libarrow.so)
target_include_directories(kgp_parquet_stream SYSTEM PRIVATE ${arrow_prefix}/include)
# Arrow's own C++ runtime, which is newer, takes the place of Debian's when the program starts.
target_link_options(kgp-parquet PRIVATE
  LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--allow-shlib-undefined)
if(KGP_MANYLINUX)
  # Then the path below holds for its libraries' libraries too.
  target_link_options(kgp-parquet PRIVATE LINKER:--disable-new-dtags)
endif()
# It finds Arrow at the same place in a build as in an installation.
set_target_properties(kgp-parquet PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/kgp" BUILD_WITH_INSTALL_RPATH ON)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(CREATE_LINK ${arrow_prefix}/lib ${PROJECT_BINARY_DIR}/lib/kgp SYMBOLIC)
