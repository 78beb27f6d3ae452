find_package(Threads REQUIRED)
find_package(SQLite3 MODULE REQUIRED)
find_package(EXPAT MODULE REQUIRED)
find_package(Iconv MODULE REQUIRED)
# It also finds the Protobuf that it was built with.
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(FastFloat CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(ONNX CONFIG REQUIRED)
if(NOT TARGET ONNX::onnx_proto)
  add_library(ONNX::onnx_proto ALIAS onnx_proto)
endif()
find_package(LibArchive MODULE REQUIRED)
find_package(ZLIB MODULE REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8/checked.h PATH_SUFFIXES utf8cpp REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)
# In place of prometheus-cpp's own Exposer. Its CivetWeb gives each thread a small fixed stack, out
# of which come OpenBLAS's 60 KiB of thread-local data, and any unknown path then overflows it.
find_library(MICROHTTPD_LIBRARY microhttpd REQUIRED)
# Debian's serial build has no locks, so two threads that call it at once corrupt each other's
# results. kgp takes the threaded build by its own path, and holds it to one thread for each call.
find_library(OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-pthread REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR f77blas.h PATH_SUFFIXES openblas-pthread REQUIRED)

if(CMAKE_CROSSCOMPILING)
  find_program(GRPC_PLUGIN grpc_cpp_plugin REQUIRED)
else()
  set(GRPC_PLUGIN $<TARGET_FILE:gRPC::grpc_cpp_plugin>)
endif()

# Each instruction set is a class of worker, and costs compile time. So later releases of Highway
# must add none above AVX-512, nor SVE, whose vectors have no size and so fit no array.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)
  # Highway compiles its vectors for this, and g++ then inlines none into a std::array that is not.
  # kgp uses no instruction of the extension.
  target_compile_options(hwy::hwy INTERFACE -march=armv8-a+crypto)
else()
  target_compile_definitions(hwy::hwy INTERFACE "HWY_DISABLED_TARGETS=(HWY_AVX3-1)")
endif()

if(KGP_PYTHON)
  find_package(Python COMPONENTS Interpreter Development.Module REQUIRED)
  # Older ones give wrong arrays under NumPy 2.
  find_package(pybind11 2.12 CONFIG REQUIRED)
  # The module gets a private copy. Under conda's or Debian's NumPy, the shared one would be NumPy's:
  # another release, which rounds differently, and whose threads are not kgp's to take away.
  find_library(OPENBLAS_ARCHIVE libopenblas.a PATH_SUFFIXES openblas-pthread REQUIRED)
  set(is_module "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>")
  set(OPENBLAS_LIBRARY "$<IF:${is_module},${OPENBLAS_ARCHIVE},${OPENBLAS_LIBRARY}>")
endif()

if(KGP_MANYLINUX)
  # Debian's shared ones call arc4random_buf, the one thing that a glibc before 2.36 lacks. Here it
  # comes from libbsd. This also leaves out the formats that kgp does not read, and ICU with them.
  find_library(ARCHIVE_ARCHIVE libarchive.a REQUIRED)
  find_library(EXPAT_ARCHIVE libexpat.a REQUIRED)
  find_library(BSD_ARCHIVE libbsd.a REQUIRED)
  set_target_properties(LibArchive::LibArchive PROPERTIES IMPORTED_LOCATION ${ARCHIVE_ARCHIVE}
    INTERFACE_LINK_LIBRARIES "bz2;lz4;lzma;nettle;z;zstd")
  set_target_properties(EXPAT::EXPAT PROPERTIES IMPORTED_LOCATION ${EXPAT_ARCHIVE}
    INTERFACE_LINK_LIBRARIES "${BSD_ARCHIVE};md")
endif()

if(KGP_BUILD_TESTS)
  find_package(GTest CONFIG REQUIRED)
  find_package(benchmark CONFIG REQUIRED)
endif()
