#pragma once

#include <memory>

struct evconnlistener;
struct event;

namespace timesmith {

// Pauses a listener while the process is short of file descriptors, so that new clients wait in
// the backlog. It keeps some descriptors free for requests that have to open a pack.
//
// It must not outlive the listener. A thread may have only one, and must run the listener's loop.
class AcceptThrottle {
 public:
  // Also raises the soft limit on file descriptors to the hard limit.
  explicit AcceptThrottle(evconnlistener* listener);
  AcceptThrottle(const AcceptThrottle&) = delete;
  AcceptThrottle& operator=(const AcceptThrottle&) = delete;

  // Call it after each accepted connection.
  void PauseIfExhausted();

 private:
  bool HasFreeDescriptors() const;
  void Pause(int error_number);
  void TryResume();

  evconnlistener* listener_;
  std::unique_ptr<event, void (*)(event*)> retry_timer_;
  bool has_warned_ = false;
};

}  // namespace timesmith
