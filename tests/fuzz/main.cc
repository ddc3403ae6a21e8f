// The entry points of libFuzzer, which passes over options with two dashes: --target=NAME.
#include <sys/time.h>

#include <csignal>
#include <cstdlib>
#include <span>

#include "tests/fuzz/targets.h"

namespace {

const timesmith::fuzz::Target* chosen = nullptr;

// libFuzzer's own limit is on the wall clock, which says little on a busy machine.
void LimitProcessorTime(time_t seconds) {
  const itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, *count)) {
    for (const auto& target : timesmith::fuzz::kTargets) {
      if (argument == fmt::format("--target={}", target.name)) chosen = &target;
    }
  }
  if (chosen == nullptr) {
    fmt::print(stderr, "Name a target of tests/fuzz/targets.h with --target=NAME.\n");
    std::exit(2);
  }
  std::signal(SIGPROF, [](int /*signal*/) { std::abort(); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr time_t kSecondsForAnInput = 30;
  LimitProcessorTime(kSecondsForAnInput);
  chosen->run(timesmith::fuzz::Input({reinterpret_cast<const char*>(data), size}));
  LimitProcessorTime(0);
  return 0;
}
