#include "runtime/engine/layer_scanner.h"

#include <algorithm>

#include "runtime/engine/annotation_index.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The first position, not before `min_position`, from which at most `max_spaces` runs of white
// space lead to `position`.
uint32_t FindEarliestStart(std::string_view text, uint32_t min_position, uint32_t position,
                           uint32_t max_spaces) {
  for (; position > min_position; --position) {
    const bool enters_run = IsAsciiSpace(text[position - 1]) && !IsAsciiSpace(text[position]);
    if (enters_run && max_spaces-- == 0) break;
  }
  return position;
}

}  // namespace

LayerScanner::LayerScanner(const Matcher& matcher, LayerId layer, ScannerKind kind)
    : matcher_(matcher),
      scanner_(GetScannerId(layer, kind)),
      anchored_scanner_(GetScannerId(layer, kind == ScannerKind::kLink
                                                ? ScannerKind::kAnchoredLink
                                                : ScannerKind::kAnchoredText)) {}

void LayerScanner::StartText(const MatchInput& input) {
  anchored_starts_.clear();
  next_start_index_ = 0;
  const ScannerRecord& dfa = matcher_.engine().GetScanner(anchored_scanner_).record();
  if (dfa.anchor_types == 0 || input.annotations() == nullptr) return;
  if (!matcher_.uses_pruning()) {
    anchored_starts_.push_back({0, input.size()});
    return;
  }
  std::vector<uint32_t> anchors;
  for (size_t type = 0; type < kMaxTypeCount; ++type) {
    if ((dfa.anchor_types & GetBit(type)) == 0) continue;
    for (const auto& entry : input.annotations()->GetEntries(static_cast<TypeId>(type))) {
      if (!entry.span.empty()) anchors.push_back(entry.span.begin);
    }
  }
  std::ranges::sort(anchors);
  uint32_t covered_end = 0;
  for (const uint32_t anchor : anchors) {
    if (anchor < covered_end) continue;
    const uint32_t begin =
        FindEarliestStart(input.text(), covered_end, anchor, dfa.max_leading_spaces);
    if (anchored_starts_.empty() || begin > covered_end) anchored_starts_.push_back({begin, begin});
    covered_end = anchored_starts_.back().end = anchor + 1;
  }
}

void LayerScanner::Scan(const MatchInput& input, Span block, std::vector<Candidate>& candidates) {
  const StageProfiler::Scope scope(matcher_.profiler(), Phase::kScan);
  candidates.clear();
  matcher_.engine().Scan(input, scanner_, block, candidates);
  const size_t middle = candidates.size();
  for (; next_start_index_ < anchored_starts_.size(); ++next_start_index_) {
    const Span starts = anchored_starts_[next_start_index_];
    if (starts.begin >= block.end) break;
    matcher_.engine().Scan(input, anchored_scanner_,
                           {std::max(starts.begin, block.begin), std::min(starts.end, block.end)},
                           candidates);
    if (starts.end > block.end) break;
  }
  if (candidates.size() > middle) MergeCandidates(candidates, 0, middle);
}

}  // namespace timesmith
