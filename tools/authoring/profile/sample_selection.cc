#include "tools/authoring/profile/sample_selection.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "runtime/engine/stage_profiler.h"
#include "runtime/tagger.h"
#include "runtime/text/unicode.h"
#include "tools/project/cancellation.h"

namespace timesmith {
namespace {

constexpr size_t kMinPrefixBytes = 64;

// Returns false if the engine was cancelled.
bool TryTagging(Tagger& tagger, const Document& document) {
  try {
    tagger.Tag(document);
    return true;
  } catch (const Cancelled&) {
    return false;
  }
}

// Doubles the length until `deadline` passes. The result takes about half of the time available.
Document FindTaggablePrefix(const Pack& pack, const Document& document, const Deadline& deadline) {
  Tagger tagger(MakeCancellable(MakeVmEngine(pack), deadline.get_token()));
  Document best_prefix{.creation_time = document.creation_time, .domain = document.domain};
  for (size_t size = kMinPrefixBytes; best_prefix.text.size() < document.text.size(); size *= 2) {
    Document prefix = best_prefix;
    prefix.text = document.text.substr(0, RoundDownToCodePoint(document.text, size));
    if (!TryTagging(tagger, prefix)) break;
    best_prefix = std::move(prefix);
  }
  return best_prefix;
}

uint32_t FindSlowestRule(const StageProfiler& profiler, uint32_t rule_count) {
  const auto get_time = [&](uint32_t rule) {
    return std::ranges::fold_left(profiler.TimesOf(rule), StageProfiler::Clock::duration(),
                                  std::plus());
  };
  return std::ranges::max(std::views::iota(uint32_t{0}, rule_count), {}, get_time);
}

}  // namespace

ProfileSample SelectProfileSample(const Pack& pack, std::span<const Document> documents,
                                  std::chrono::milliseconds timeout, const std::stop_token& stop) {
  const auto rule_count = static_cast<uint32_t>(pack.tables().rules.size());
  const Deadline deadline(timeout, stop);
  StageProfiler profiler(rule_count);
  Tagger tagger(MakeCancellable(MakeVmEngine(pack), deadline.get_token()));
  tagger.SetProfiler(&profiler);
  ProfileSample sample;
  for (const Document& document : documents) {
    if (TryTagging(tagger, document)) {
      sample.documents.push_back(document);
      continue;
    }
    sample.documents.push_back(FindTaggablePrefix(pack, document, Deadline(timeout, stop)));
    if (rule_count > 0) sample.slowest_rule = pack.RuleName(FindSlowestRule(profiler, rule_count));
    break;
  }
  if (stop.stop_requested()) throw Cancelled();
  return sample;
}

}  // namespace timesmith
