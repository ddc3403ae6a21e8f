set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(timesmith_api_common OBJECT tagger.cc conversions.cc c_api.cc c_result.cc fork_guard.cc)
target_include_directories(timesmith_api_common PUBLIC include)
target_compile_definitions(timesmith_api_common PRIVATE TIMESMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(timesmith_api_common PUBLIC timesmith_runtime)

add_library(timesmith_api_full OBJECT full_backend.cc workbench.cc)
target_link_libraries(timesmith_api_full PUBLIC timesmith_api_common timesmith_tools_authoring)

# Raise it when a struct of the public headers changes its layout after a release.
set(abi_version 0.2)

# Two libraries with one API. They export nothing else, so a program may have an LLVM of its own.
function(add_public_library name exported_as)
  add_library(lib${name} SHARED ${ARGN})
  add_library(timesmith::${exported_as} ALIAS lib${name})
  set_target_properties(lib${name} PROPERTIES
    OUTPUT_NAME ${name} EXPORT_NAME ${exported_as} SOVERSION ${abi_version})
  target_include_directories(lib${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(lib${name} INTERFACE cxx_std_20)
  target_link_libraries(lib${name} PRIVATE timesmith_api_common)
  target_link_options(lib${name} PRIVATE LINKER:--exclude-libs,ALL)
  # A sanitizer's own functions come with the program.
  if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    target_link_options(lib${name} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()

add_public_library(timesmith timesmith)
target_link_libraries(libtimesmith PRIVATE timesmith_api_full)
add_public_library(timesmith-runtime runtime runtime_backend.cc)
