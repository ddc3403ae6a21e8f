#include "tools/project/cancellation.h"

#include <condition_variable>
#include <mutex>
#include <utility>

namespace timesmith {
namespace {

class CancellableEngine : public Engine {
 public:
  CancellableEngine(std::shared_ptr<const Engine> engine, std::stop_token stop)
      : Engine(engine->pack()), engine_(std::move(engine)), stop_(std::move(stop)) {}

  void Scan(const MatchInput& input, ScannerId stage, Span starts,
            std::vector<Candidate>& candidates) const override {
    if (stop_.stop_requested()) throw Cancelled();
    engine_->Scan(input, stage, starts, candidates);
  }
  uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const override {
    if (stop_.stop_requested()) throw Cancelled();
    return engine_->Match(rule, max_span, state);
  }

 private:
  std::shared_ptr<const Engine> engine_;
  std::stop_token stop_;
};

}  // namespace

std::shared_ptr<const Engine> MakeCancellable(std::shared_ptr<const Engine> engine,
                                              std::stop_token stop) {
  if (!stop.stop_possible()) return engine;
  return std::make_shared<CancellableEngine>(std::move(engine), std::move(stop));
}

Deadline::Deadline(std::chrono::milliseconds timeout, const std::stop_token& parent)
    : on_parent_stop_(parent, [this] { source_.request_stop(); }),
      timer_([this, timeout](const std::stop_token& is_destroyed) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, is_destroyed, timeout, [] { return false; });
        source_.request_stop();
      }) {}

}  // namespace timesmith
