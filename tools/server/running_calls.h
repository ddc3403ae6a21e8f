#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

namespace timesmith {

struct CallState {
  std::stop_source stop;
  // The completed fraction, for the calls that report it.
  std::atomic<double> progress = 0;
};

// The calls in progress, by the ids that the page gave them. Thread-safe.
class RunningCalls {
 public:
  // The call counts as running while the result is held. An empty id cannot be looked up.
  std::shared_ptr<CallState> Register(const std::string& id);

  // Also works if it overtakes the call itself.
  void Cancel(const std::string& id);

  // 0 for an id that is not running.
  double GetProgress(const std::string& id);

 private:
  std::shared_ptr<CallState> Find(const std::string& id) const;

  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<CallState>> calls_;
  std::deque<std::string> recently_cancelled_;
};

}  // namespace timesmith
