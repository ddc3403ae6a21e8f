#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <vector>

#include "runtime/base/names.h"

namespace timesmith {

enum class Phase : uint8_t {
  kRead,
  kFold,
  kScan,
  kMatch,
  kOverlaps,
  kCompose,
  kTense,
  kResolve,
  kLink,
  kWrite,
};
inline constexpr Names<10> kPhaseNames = {"read",    "fold",  "scan",    "match", "overlaps",
                                          "compose", "tense", "resolve", "link",  "write"};

// Charges every moment to one phase and, within it, to a rule, the scanner or nobody. Unlike an
// Observer it leaves the tagger's pruning on, so it sees the work of an ordinary run.
class StageProfiler {
 public:
  using Clock = std::chrono::steady_clock;
  using Times = std::array<Clock::duration, kPhaseNames.size()>;

  // Those who are charged are numbered like the rules, and these two follow.
  explicit StageProfiler(uint32_t rule_count) : times_(rule_count + 2), matches_(rule_count) {}
  uint32_t scanner() const { return static_cast<uint32_t>(matches_.size()); }
  uint32_t nobody() const { return scanner() + 1; }

  const Times& TimesOf(uint32_t who) const { return times_[who]; }
  uint64_t MatchesOf(uint32_t rule) const { return matches_[rule]; }
  void CountMatch(uint32_t rule) { ++matches_[rule]; }

  // Keeps the lesser of each time. Of several runs, that excludes the time that other processes
  // took.
  void KeepMinimum(const StageProfiler& other);

 private:
  struct Account {
    Phase phase = Phase::kRead;
    uint32_t who = 0;
    bool is_open = false;
  };

 public:
  // Changes who is charged while it lives. It does nothing without a profiler.
  class Scope {
   public:
    Scope(StageProfiler* profiler, Phase phase) : profiler_(profiler) {
      if (profiler_ != nullptr) outer_ = profiler_->Switch({phase, profiler_->nobody(), true});
    }
    Scope(StageProfiler* profiler, uint32_t who) : profiler_(profiler) {
      if (profiler_ != nullptr) outer_ = profiler_->Switch({profiler_->account_.phase, who, true});
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (profiler_ != nullptr) profiler_->Switch(outer_);
    }

    void MoveTo(Phase phase) {
      if (profiler_ != nullptr) profiler_->Switch({phase, profiler_->nobody(), true});
    }

   private:
    StageProfiler* profiler_;
    Account outer_;
  };

 private:
  // Returns the account that was in use.
  Account Switch(Account next);

  std::vector<Times> times_;
  std::vector<uint64_t> matches_;
  Account account_;
  Clock::time_point since_;
};

}  // namespace timesmith
