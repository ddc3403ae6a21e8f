// Chooses as much text as a pack can tag within a timeout, so that a profile ends in bounded time.
#pragma once

#include <chrono>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "runtime/pack/pack.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

struct ProfileSample {
  // A prefix of the input. The last document may be truncated.
  std::vector<Document> documents;
  // If the timeout was reached: the rule that took most matching time. Otherwise empty.
  std::string slowest_rule;
};

// Takes at most twice `timeout`. Throws Cancelled on `stop`.
ProfileSample SelectProfileSample(const Pack& pack, std::span<const Document> documents,
                                  std::chrono::milliseconds timeout, const std::stop_token& stop);

}  // namespace timesmith
