# Every build has the targets, so that the linter sees them.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(timesmith_fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(timesmith_fuzz_targets PUBLIC timesmith_test_support)
set_target_properties(timesmith_fuzz_targets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(TIMESMITH_FUZZ)
  add_executable(timesmith_fuzz)
  target_link_libraries(timesmith_fuzz PRIVATE timesmith_fuzz_targets -fsanitize=fuzzer)
endif()
