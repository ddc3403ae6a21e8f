#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace timesmith {

// Works on jobs in parallel and hands over the results in the order of the jobs, with only a few
// in memory at a time.
//
//   next()         gives a job in an optional, or none at the end; one call at a time
//   make_worker()  gives each thread a callable from a job to a result
//   deliver(r)     takes a result; one call at a time
//
// The first exception from any of them stops the work and is thrown from here.
template <class Next, class MakeWorker, class Deliver>
void RunInOrder(unsigned threads, Next next, MakeWorker make_worker, Deliver deliver) {
  using Result = decltype(make_worker()(*next()));
  const size_t max_ahead = size_t{8} * threads;
  std::mutex input_mutex;
  size_t taken = 0;

  std::mutex output_mutex;
  std::condition_variable progress;
  std::map<size_t, Result> finished;
  size_t delivered = 0;
  std::exception_ptr failure;

  const auto work = [&] {
    auto worker = make_worker();
    while (true) {
      std::unique_lock input(input_mutex);
      auto job = next();
      if (!job) return;
      const size_t index = taken++;
      input.unlock();
      Result result = worker(*std::move(job));

      std::unique_lock output(output_mutex);
      if (failure) return;
      finished.emplace(index, std::move(result));
      for (; finished.contains(delivered); ++delivered)
        deliver(std::move(finished.extract(delivered).mapped()));
      progress.notify_all();
      progress.wait(output, [&] { return failure || index < delivered + max_ahead; });
    }
  };
  const auto guarded_work = [&] {
    try {
      work();
    } catch (...) {
      const std::scoped_lock output(output_mutex);
      if (!failure) failure = std::current_exception();
      progress.notify_all();
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (unsigned i = 1; i < threads; ++i) helpers.emplace_back(guarded_work);
    guarded_work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace timesmith
