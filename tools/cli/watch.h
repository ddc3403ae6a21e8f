#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>

#include "tools/cli/console.h"

namespace timesmith {

// Prints what `rerun` returns whenever the rules have changed, until it is interrupted. Polling
// their content works with every editor and file system.
[[noreturn]] inline void Watch(const std::function<bool()>& have_changed,
                               const std::function<std::string()>& rerun) {
  constexpr std::chrono::milliseconds kPause(50);
  PrintToStderr("Watching the rules; Ctrl-C ends.\n");
  for (std::string last_error;; std::this_thread::sleep_for(kPause)) {
    std::string news;
    try {
      if (have_changed() || !last_error.empty()) news = '\n' + rerun();
      last_error.clear();
    } catch (const std::runtime_error& error) {
      if (std::exchange(last_error, error.what()) != error.what()) PrintError(last_error);
    }
    Print(news);
  }
}

}  // namespace timesmith
