find_package(GTest REQUIRED)
find_package(LibXml2 REQUIRED)
include(GoogleTest)

add_library(timesmith_test_support support.cc)
target_compile_definitions(timesmith_test_support PRIVATE
  TIMESMITH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TIMESMITH_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(timesmith_test_support PUBLIC timesmith_tools_authoring timesmith_compiler_resources)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*_test.cc integration/*_test.cc differential/*_test.cc
     released/*_test.cc)
add_executable(timesmith_tests ${sources})
target_link_libraries(timesmith_tests PRIVATE
  timesmith_test_support GTest::gmock GTest::gtest_main ICU::uc ICU::i18n nlohmann_json::nlohmann_json
  LibXml2::LibXml2)
# Optimising the tests themselves would double the time to build them.
target_compile_options(timesmith_tests PRIVATE -O0)
# Tests are grouped by their top directory, since most of the others have few files.
enable_unity_build(timesmith_tests)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "^.*/tests/(unit/)?([a-z]+)/.*$" "\\2" group ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
write_component_graph(${PROJECT_BINARY_DIR}/components.txt)
gtest_discover_tests(timesmith_tests DISCOVERY_MODE PRE_TEST)

file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cc)
add_executable(timesmith_benchmarks ${benchmark_sources})
target_link_libraries(timesmith_benchmarks PRIVATE timesmith_test_support)
enable_unity_build(timesmith_benchmarks)
# What they time is in the libraries.
target_compile_options(timesmith_benchmarks PRIVATE -O0)
target_compile_definitions(timesmith_benchmarks PRIVATE
  TIMESMITH_PYTHON_EXECUTABLE="$<$<BOOL:${TIMESMITH_PYTHON}>:${Python_EXECUTABLE}>")
add_dependencies(timesmith_benchmarks packs)
if(TIMESMITH_PYTHON)
  add_dependencies(timesmith_benchmarks timesmith_python)
endif()
add_test(NAME Benchmarks.Run COMMAND timesmith_benchmarks --scale=0.01 --rounds=1)

add_executable(timesmith_conformance conformance/conformance.cc)
target_link_libraries(timesmith_conformance PRIVATE timesmith_test_support nlohmann_json::nlohmann_json)
add_test(NAME HeidelTime.Conformance COMMAND timesmith_conformance)
set_tests_properties(HeidelTime.Conformance PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME Web.InChromium COMMAND npm test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
set_tests_properties(Web.InChromium PROPERTIES ENVIRONMENT TIMESMITH=${PROJECT_BINARY_DIR}/timesmith)

add_test(NAME Editors.ThroughARealClient COMMAND npm test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/editors/vscode)
set_tests_properties(Editors.ThroughARealClient PROPERTIES ENVIRONMENT TIMESMITH=${PROJECT_BINARY_DIR}/timesmith)

add_test(NAME Editors.InNeovim COMMAND ${PROJECT_SOURCE_DIR}/editors/neovim/test.sh)
set_tests_properties(Editors.InNeovim PROPERTIES
  ENVIRONMENT TIMESMITH=${PROJECT_BINARY_DIR}/timesmith SKIP_RETURN_CODE 77)
