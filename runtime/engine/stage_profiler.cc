#include "runtime/engine/stage_profiler.h"

#include <algorithm>
#include <utility>

namespace timesmith {

StageProfiler::Account StageProfiler::Switch(Account next) {
  const Clock::time_point now = Clock::now();
  if (account_.is_open) times_[account_.who][Index(account_.phase)] += now - since_;
  since_ = now;
  return std::exchange(account_, next);
}

void StageProfiler::KeepMinimum(const StageProfiler& other) {
  for (size_t who = 0; who < times_.size(); ++who) {
    for (size_t phase = 0; phase < kPhaseNames.size(); ++phase)
      times_[who][phase] = std::min(times_[who][phase], other.times_[who][phase]);
  }
}

}  // namespace timesmith
