#include "tools/server/running_calls.h"

#include <algorithm>

namespace timesmith {

std::shared_ptr<CallState> RunningCalls::Register(const std::string& id) {
  auto state = std::make_shared<CallState>();
  if (id.empty()) return state;
  const std::scoped_lock lock(mutex_);
  std::erase_if(calls_, [](const auto& entry) { return entry.second.expired(); });
  calls_[id] = state;
  if (std::ranges::contains(recently_cancelled_, id)) state->stop.request_stop();
  return state;
}

void RunningCalls::Cancel(const std::string& id) {
  constexpr size_t kMaxRememberedIds = 64;
  const std::scoped_lock lock(mutex_);
  if (const std::shared_ptr<CallState> state = Find(id)) state->stop.request_stop();
  recently_cancelled_.push_back(id);
  if (recently_cancelled_.size() > kMaxRememberedIds) recently_cancelled_.pop_front();
}

double RunningCalls::GetProgress(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<CallState> state = Find(id);
  return state ? state->progress.load() : 0;
}

std::shared_ptr<CallState> RunningCalls::Find(const std::string& id) const {
  const auto entry = calls_.find(id);
  return entry == calls_.end() ? nullptr : entry->second.lock();
}

}  // namespace timesmith
