find_package(Threads REQUIRED)
find_package(Protobuf MODULE REQUIRED)
find_package(SQLite3 MODULE REQUIRED)
find_package(EXPAT MODULE REQUIRED)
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
find_package(utf8cpp CONFIG REQUIRED)
find_package(ONNX CONFIG REQUIRED)
find_package(LibArchive MODULE REQUIRED)
find_package(ZLIB MODULE REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)
# In place of prometheus-cpp's own Exposer. Its CivetWeb gives each thread a small fixed stack, out
# of which come OpenBLAS's 60 KiB of thread-local data, and any unknown path then overflows it.
find_library(MICROHTTPD_LIBRARY microhttpd REQUIRED)
# Debian's serial build has no locks, so two threads that call it at once corrupt each other's
# results. kgp takes the threaded build by its own path, and holds it to one thread for each call.
find_library(OPENBLAS_LIBRARY openblas PATH_SUFFIXES openblas-pthread REQUIRED)
find_path(OPENBLAS_INCLUDE_DIR f77blas.h PATH_SUFFIXES openblas-pthread REQUIRED)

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

if(KGP_BUILD_TESTS)
  find_package(GTest CONFIG REQUIRED)
  find_package(benchmark CONFIG REQUIRED)
endif()
