find_package(GTest REQUIRED)
include(GoogleTest)

set(deals_pack ${CMAKE_CURRENT_BINARY_DIR}/deals.tspack)
set(released_directory ${PROJECT_SOURCE_DIR}/tests/released/0.1)
set(released_pack ${CMAKE_CURRENT_BINARY_DIR}/released.tspack)
set(cache TIMESMITH_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
add_custom_command(
  OUTPUT ${deals_pack}
  COMMAND ${CMAKE_COMMAND} -E env ${cache}
          $<TARGET_FILE:timesmith> compile ${PROJECT_SOURCE_DIR}/tests/packs/deals --out ${deals_pack}
  DEPENDS timesmith ../packs/deals/pack.rules)
add_custom_command(
  OUTPUT ${released_pack}
  COMMAND gzip -dc ${released_directory}/pack.tspack.gz > ${released_pack}
  DEPENDS ${released_directory}/pack.tspack.gz)
add_custom_target(embedding_packs DEPENDS ${deals_pack} ${released_pack})

# The tests see only what a user of the libraries does. These run against both libraries.
add_library(timesmith_shared_api_tests OBJECT layers_test.cc released_library_test.cc)
target_include_directories(timesmith_shared_api_tests PRIVATE ${PROJECT_SOURCE_DIR}/api/include)
target_link_libraries(timesmith_shared_api_tests PUBLIC GTest::gmock GTest::gtest_main
                      PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(timesmith_shared_api_tests PUBLIC -O0)
target_compile_definitions(timesmith_shared_api_tests PRIVATE
  TIMESMITH_DEALS_PACK="${deals_pack}" TIMESMITH_RELEASED_PACK="${released_pack}"
  TIMESMITH_RELEASED_DIRECTORY="${released_directory}")

add_executable(timesmith_api_tests api_test.cc)
target_link_libraries(timesmith_api_tests PRIVATE timesmith_shared_api_tests timesmith::timesmith)
add_dependencies(timesmith_api_tests embedding_packs)
gtest_discover_tests(timesmith_api_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT ${cache})

add_executable(timesmith_runtime_api_tests)
target_link_libraries(timesmith_runtime_api_tests PRIVATE timesmith_shared_api_tests timesmith::runtime)
add_dependencies(timesmith_runtime_api_tests embedding_packs)
gtest_discover_tests(timesmith_runtime_api_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX Runtime)

add_test(NAME Installed.WorksAfterAMove
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR})

add_custom_target(embedding_tests)
add_dependencies(embedding_tests timesmith_api_tests timesmith_runtime_api_tests manual)

if(TIMESMITH_PYTHON)
  add_dependencies(embedding_tests timesmith_python)
  add_test(NAME Python.Package COMMAND ${Python_EXECUTABLE} -B -m pytest
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME Python.BenchmarksRun
           COMMAND ${Python_EXECUTABLE} -B python/tests/benchmarks.py --megabytes=1 --rounds=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Python.Package Python.BenchmarksRun PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;TIMESMITH=${PROJECT_BINARY_DIR}/timesmith;${cache}")
endif()
