# Each source directory of the layout is one static library. The test Layout.IncludesFollowTargets
# checks every #include against the dependencies that are declared here.

# Most of a file's time goes on its headers, so this makes a clean build and the linter several times
# as fast. The price is that the private names of one directory must differ.
function(enable_unity_build target)
  if(NOT TIMESMITH_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included source file for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "^/")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(GET directory FILENAME group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# runtime/engine has the target timesmith_runtime_engine.
function(get_component_target directory output_variable)
  string(REPLACE / _ name ${directory})
  set(${output_variable} timesmith_${name} PARENT_SCOPE)
endfunction()

# add_component(DIRECTORY [FLAT] [USES directory...] [LIBRARIES library...] [SOURCES file...])
#
# DIRECTORY is relative to the project, and includes its subdirectories unless FLAT is given. It may
# include the headers of the components that it USES, directly or not.
function(add_component directory)
  cmake_parse_arguments(PARSE_ARGV 1 arg FLAT "" "USES;LIBRARIES;SOURCES")
  get_component_target(${directory} target)
  set(glob_mode GLOB_RECURSE)
  if(arg_FLAT)
    set(glob_mode GLOB)
  endif()
  file(${glob_mode} sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${directory}/*.cc)
  add_library(${target} STATIC ${sources} ${arg_SOURCES})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  foreach(used IN LISTS arg_USES)
    get_component_target(${used} used_target)
    target_link_libraries(${target} PUBLIC ${used_target})
  endforeach()
  # They also go into the shared libraries. Hidden symbols keep their calls as direct as a program's.
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  enable_unity_build(${target})
  list(JOIN arg_USES " " uses)
  set_property(GLOBAL APPEND_STRING PROPERTY TIMESMITH_COMPONENTS "${directory} ${uses}\n")
endfunction()

# Writes a line for each component: its directory, then those that it uses.
function(write_component_graph path)
  get_property(graph GLOBAL PROPERTY TIMESMITH_COMPONENTS)
  file(GENERATE OUTPUT ${path} CONTENT "${graph}")
endfunction()
