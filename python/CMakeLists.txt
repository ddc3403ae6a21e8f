find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# The tests run it too.
set(Python_EXECUTABLE ${Python_EXECUTABLE} PARENT_SCOPE)

set(package ${PROJECT_BINARY_DIR}/python/timesmith)
Python_add_library(timesmith_python MODULE WITH_SOABI
  native/module.cc native/documents.cc native/gil.cc native/rows.cc)
set_target_properties(timesmith_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(timesmith_python PRIVATE
  timesmith_api_common timesmith_api_full pybind11::headers)
# It is the only one of our libraries in its package, and so must not bind to an installed one.
target_link_options(timesmith_python PRIVATE LINKER:--exclude-libs,ALL,-Bsymbolic)
# Python may have loaded an older C++ runtime than the compiler's.
target_link_options(timesmith_python PRIVATE -static-libstdc++)

# With these links, PYTHONPATH=build/python gives the whole package.
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/timesmith CONFIGURE_DEPENDS timesmith/*.*)
file(MAKE_DIRECTORY ${package})
foreach(name IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/timesmith/${name} ${package}/${name} SYMBOLIC)
endforeach()
