cmake_minimum_required(VERSION 4.4)
project(timesmith VERSION 0.1.0 LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "GCC 16 or later is needed, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

option(TIMESMITH_WERROR "Treat compiler warnings as errors" OFF)
option(TIMESMITH_PYTHON "Build the Python module" OFF)
option(TIMESMITH_UNITY "Compile the sources of each directory together" ON)
option(TIMESMITH_FUZZ "Link the fuzzer, as tools/fuzz.sh does" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${TIMESMITH_WERROR}>:-Werror>)

# LLVM names libraries that we never call, and loading them would slow every start.
add_link_options(LINKER:--as-needed)

find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(pugixml REQUIRED)
# conda-forge has neither Modest nor CLD2, so its toolchain takes the system's.
find_library(modest_library modest PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu
             NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(modest_include_directory myhtml/api.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_library(cld2_library cld2 PATHS /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu
             NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(cld2_include_directory cld2/public/compact_lang_det.h PATHS /usr/include
          NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

include(cmake/components.cmake)

add_subdirectory(grammar)
add_subdirectory(runtime)
add_subdirectory(compiler)
add_subdirectory(eval)
add_subdirectory(tools)
add_subdirectory(api)
if(TIMESMITH_PYTHON)
  add_subdirectory(python)
endif()

add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/embedding)
  add_subdirectory(tests/fuzz)
endif()
