#pragma once

namespace timesmith::api {

// While one exists, fork() in another thread waits. The child therefore inherits no locked mutex
// and no half-initialised static of this library, ICU or LLVM.
//
// A thread that has one must not create a second, nor wait for a thread that creates one: a
// pending fork() blocks new guards.
class ForkGuard {
 public:
  ForkGuard();
  ~ForkGuard();
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
};

}  // namespace timesmith::api
