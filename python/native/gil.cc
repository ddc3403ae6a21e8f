#include "python/native/gil.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>
#include <vector>

namespace timesmith::python {
namespace {

namespace py = pybind11;
using std::chrono::milliseconds;

constexpr milliseconds kSignalPollInterval(20);
// How long a cancelled task gets to finish its current document.
constexpr milliseconds kCancellationTimeout(200);

// Incremented with the GIL, so no task can start after shutdown has read it.
std::atomic<int> running_task_count = 0;

struct InterruptedTask {
  std::future<void> completion;
  std::shared_ptr<void> borrowed;
};

// Never destroyed: the tasks and their Python objects may outlive the interpreter.
struct TaskState {
  std::stop_source shutdown;
  // Guarded by the GIL.
  std::vector<InterruptedTask> interrupted;
};

TaskState& GetTaskState() {
  static auto* const state = new TaskState;
  return *state;
}

// `function` must not throw.
template <class Function>
void ReleaseGilDuring(Function function) {
  PyThreadState* thread_state = PyEval_SaveThread();
  function();
  CallPython([&] { PyEval_RestoreThread(thread_state); });
}

bool WaitWithoutGil(const std::future<void>& completion, milliseconds timeout) {
  std::future_status status{};
  ReleaseGilDuring([&] { status = completion.wait_for(timeout); });
  return status == std::future_status::ready;
}

void ReleaseFinishedTasks() {
  std::erase_if(GetTaskState().interrupted, [](const InterruptedTask& task) {
    return task.completion.wait_for(milliseconds(0)) == std::future_status::ready;
  });
}

// Runs as the first handler of exit(), and skips the others with their static destructors.
void ExitIfTasksAreRunning(int status, void* /*argument*/) {
  if (running_task_count == 0) return;
  std::fflush(nullptr);
  _exit(status);
}

// Runs when the interpreter has finished its own shutdown.
void StopRunningTasks() {
  GetTaskState().shutdown.request_stop();
  const auto deadline = std::chrono::steady_clock::now() + kCancellationTimeout;
  while (running_task_count > 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(milliseconds(1));
  if (running_task_count > 0) on_exit(ExitIfTasksAreRunning, nullptr);
}

}  // namespace

void RegisterShutdownHandlers() {
  GetTaskState();
  Py_AtExit(StopRunningTasks);
  pthread_atfork(nullptr, nullptr, [] { running_task_count = 0; });
}

void BlockForever() {
  while (true) pause();
}

void RunWithoutGil(const Task& task) {
  std::exception_ptr failure;
  ++running_task_count;
  ReleaseGilDuring([&] {
    try {
      task(GetTaskState().shutdown.get_token());
    } catch (...) {
      failure = std::current_exception();
    }
    --running_task_count;
  });
  if (failure) std::rethrow_exception(failure);
}

void RunInterruptibly(Task task, std::shared_ptr<void> borrowed) {
  const bool is_main_thread = gettid() == getpid();
  if (!is_main_thread) return RunWithoutGil(task);
  ReleaseFinishedTasks();

  std::stop_source interruption;
  std::packaged_task<void()> packaged(
      [task = std::move(task), stop = interruption.get_token()] { task(stop); });
  std::future<void> completion = packaged.get_future();
  std::thread([packaged = std::move(packaged)]() mutable {
    std::exchange(packaged, {})();
    --running_task_count;
  }).detach();
  ++running_task_count;

  while (!WaitWithoutGil(completion, kSignalPollInterval)) {
    if (PyErr_CheckSignals() == 0) continue;
    interruption.request_stop();
    if (!WaitWithoutGil(completion, kCancellationTimeout))
      GetTaskState().interrupted.push_back({std::move(completion), std::move(borrowed)});
    throw py::error_already_set();
  }
  completion.get();
}

}  // namespace timesmith::python
