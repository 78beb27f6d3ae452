set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and the search for them would preprocess each file once more.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# A multiply and add that the compiler fuses rounds differently, and results must not depend on
# what it chose to inline.
add_compile_options(-ffp-contract=off)
# On arm64 a char is otherwise unsigned.
add_compile_options(-fsigned-char)

# The Python module holds the same libraries as the programs. Nothing replaces their functions.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

if(KGP_SANITIZE)
  add_compile_options(-fsanitize=${KGP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${KGP_SANITIZE})
endif()

if(KGP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  # Clang finds a deprecated call inside libstdc++'s own stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()

# g++ 12 reports -Wrestrict falsely inside std::string (GCC bug 105329).
set(KGP_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
    -Werror=switch -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Otherwise g++ notes each pair of floats that it passes unlike g++ 9.
  list(APPEND KGP_WARNINGS -Wno-psabi)
endif()
if(KGP_WARNINGS_AS_ERRORS)
  list(APPEND KGP_WARNINGS -Werror)
endif()
