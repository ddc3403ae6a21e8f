#pragma once

#include <fmt/core.h>
#include <xxhash.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace timesmith {

inline uint64_t Checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

// The Checksum of bytes that come in pieces.
class RunningChecksum {
 public:
  RunningChecksum() { XXH3_64bits_reset(state_.get()); }

  void Add(std::string_view bytes) { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }

  // Returns the checksum and resets the state.
  uint64_t Take() {
    const uint64_t checksum = XXH3_64bits_digest(state_.get());
    XXH3_64bits_reset(state_.get());
    return checksum;
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
};

// A name for `bytes` in a cache.
inline std::string ContentKey(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace timesmith
