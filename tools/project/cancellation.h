// Stops tagging from another thread, or after a timeout.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>
#include <thread>

#include "runtime/base/error.h"
#include "runtime/engine/engine.h"

namespace timesmith {

class Cancelled : public Error {
 public:
  Cancelled() : Error(ErrorCode::kCancelled, "the operation was cancelled") {}
};

// Returns an engine that throws Cancelled at its next scan or match once `stop` is requested.
// A Tagger that it has interrupted must not be used again.
std::shared_ptr<const Engine> MakeCancellable(std::shared_ptr<const Engine> engine,
                                              std::stop_token stop);

// Its token is stopped when `timeout` has passed or `parent` is stopped.
class Deadline {
 public:
  Deadline(std::chrono::milliseconds timeout, const std::stop_token& parent);

  std::stop_token get_token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> on_parent_stop_;
  std::jthread timer_;
};

}  // namespace timesmith
