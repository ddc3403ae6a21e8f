#include "api/fork_guard.h"

#include <pthread.h>

namespace timesmith::api {
namespace {

// std::shared_mutex prefers readers, so threads that keep tagging would starve fork().
constexpr pthread_rwlock_t kUnlockedForkLock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t fork_lock = kUnlockedForkLock;

// The child resets the lock, because its thread has another id and the waiting readers are gone.
[[gnu::constructor]] void RegisterForkHandlers() {
  pthread_atfork([] { pthread_rwlock_wrlock(&fork_lock); },
                 [] { pthread_rwlock_unlock(&fork_lock); }, [] { fork_lock = kUnlockedForkLock; });
}

}  // namespace

ForkGuard::ForkGuard() { pthread_rwlock_rdlock(&fork_lock); }

ForkGuard::~ForkGuard() { pthread_rwlock_unlock(&fork_lock); }

}  // namespace timesmith::api
