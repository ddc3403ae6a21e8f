#include "tools/server/accept_throttle.h"

#include <event2/event.h>
#include <event2/listener.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace timesmith {
namespace {

constexpr timeval kAcceptRetryInterval{.tv_usec = 50'000};
constexpr rlim_t kMaxReservedDescriptors = 32;

// The argument of a listener's error callback belongs to evhttp, so it cannot carry this pointer.
thread_local AcceptThrottle* current_throttle = nullptr;

rlimit GetDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit;
}

}  // namespace

AcceptThrottle::AcceptThrottle(evconnlistener* listener)
    : listener_(listener),
      retry_timer_(
          evtimer_new(
              evconnlistener_get_base(listener),
              [](evutil_socket_t, int16_t, void*) { current_throttle->TryResume(); }, nullptr),
          event_free) {
  rlimit limit = GetDescriptorLimit();
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  current_throttle = this;
  evconnlistener_set_error_cb(listener,
                              [](evconnlistener*, void*) { current_throttle->Pause(errno); });
}

void AcceptThrottle::PauseIfExhausted() {
  if (!HasFreeDescriptors()) Pause(EMFILE);
}

// A new descriptor gets the lowest free number, so connections never take the reserved numbers.
bool AcceptThrottle::HasFreeDescriptors() const {
  const int lowest_free = fcntl(evconnlistener_get_fd(listener_), F_DUPFD_CLOEXEC, 0);
  if (lowest_free < 0) return false;
  close(lowest_free);
  const rlim_t limit = GetDescriptorLimit().rlim_cur;
  return std::cmp_less(lowest_free, limit - std::min(limit / 4, kMaxReservedDescriptors));
}

void AcceptThrottle::Pause(int error_number) {
  evconnlistener_disable(listener_);
  evtimer_add(retry_timer_.get(), &kAcceptRetryInterval);
  if (std::exchange(has_warned_, true)) return;
  const std::string warning = fmt::format(
      "warning: cannot accept more connections: {} (ulimit -n is {}); new clients wait until "
      "others disconnect\n",
      std::strerror(error_number), GetDescriptorLimit().rlim_cur);
  std::fputs(warning.c_str(), stderr);
}

void AcceptThrottle::TryResume() {
  if (HasFreeDescriptors()) {
    evconnlistener_enable(listener_);
  } else {
    evtimer_add(retry_timer_.get(), &kAcceptRetryInterval);
  }
}

}  // namespace timesmith
