// Runs library calls without the GIL, so that Ctrl+C and interpreter shutdown stay safe.
//
// Python runs signal handlers only in its main thread, and only with the GIL. A long call from the
// main thread therefore runs in a helper thread, while the main thread polls for signals.
//
// At shutdown, daemon threads may still be inside a call. Those calls are cancelled and awaited
// before exit() destroys the statics that they use.
#pragma once

#include <cxxabi.h>
#include <pybind11/pybind11.h>

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

namespace timesmith::python {

// Call it once, when the module is imported.
void RegisterShutdownHandlers();

[[noreturn]] void BlockForever();

// Wraps a call that may acquire the GIL. During shutdown, Python before 3.14 ends a daemon thread
// there with pthread_exit, whose unwinding would run destructors without the GIL or abort. This
// blocks the thread instead, as Python 3.14 does.
template <class Function>
auto CallPython(Function function) {
  try {
    return function();
  } catch (const abi::__forced_unwind&) {
    BlockForever();
  }
}

using Task = std::function<void(std::stop_token)>;

// Both rethrow an exception of `task`.
void RunWithoutGil(const Task& task);
// Throws what a signal handler raises, such as KeyboardInterrupt, and requests `task` to stop. The
// task may then outlive this call, so it must own its data. `borrowed` owns the Python objects that
// the task points into, and is released with the GIL after the task has finished.
void RunInterruptibly(Task task, std::shared_ptr<void> borrowed);

// Returns the result of `function`, which takes a std::stop_token.
template <class Function>
auto CallInterruptibly(Function function, std::shared_ptr<void> borrowed = nullptr) {
  auto result = std::make_shared<std::optional<std::invoke_result_t<Function, std::stop_token>>>();
  RunInterruptibly([result, function = std::move(function)](
                       const std::stop_token& stop) { result->emplace(function(stop)); },
                   std::move(borrowed));
  return std::move(**result);
}

}  // namespace timesmith::python
