#pragma once

#include <vector>

#include "runtime/engine/matcher.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// Candidates are found and confirmed for one block of text at a time. Returns the block that starts
// at `begin`.
inline Span GetNextBlock(std::string_view text, uint32_t begin) {
  constexpr uint32_t kMaxBlockBytes = 1 << 16;
  return {begin, text.size() - begin <= kMaxBlockBytes
                     ? static_cast<uint32_t>(text.size())
                     : RoundDownToCodePoint(text, begin + kMaxBlockBytes)};
}

// Finds the candidates of the rules of a layer that run on plain text. Rules that need a lookup are
// scanned for only just before the annotations that they look up. See "Note: lookups".
class LayerScanner {
 public:
  // `kind` is ScannerKind::kText or ScannerKind::kLink.
  LayerScanner(const Matcher& matcher, LayerId layer, ScannerKind kind);

  void StartText(const MatchInput& input);

  // Replaces `candidates` by those that start in `block`, ordered as by Engine::Scan. Pass the
  // blocks in text order.
  void Scan(const MatchInput& input, Span block, std::vector<Candidate>& candidates);

 private:
  const Matcher& matcher_;
  ScannerId scanner_;
  ScannerId anchored_scanner_;
  // Where a match of an anchored rule may start: disjoint spans in text order.
  std::vector<Span> anchored_starts_;
  size_t next_start_index_ = 0;
};

}  // namespace timesmith
