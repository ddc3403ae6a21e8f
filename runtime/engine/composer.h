// Runs the passes of a layer after the first, whose rules match annotations as well as text.
//
// Each annotation is replaced by one placeholder character that tells its type, and the ordinary
// engines run on the result. All these passes share a scanner, which looks only where a walk back
// from an annotation has found that a match may start, and looks again only where a later pass may
// still match.
#pragma once

#include <vector>

#include "runtime/engine/matcher.h"
#include "runtime/text/rewritten_text.h"

namespace timesmith {

class Composer {
 public:
  Composer(Matcher& matcher, LayerId layer, TenseTest tense_test);

  // `matches` are positive, in text order and without overlaps, before and after.
  void Compose(const MatchInput& text, std::vector<RuleMatch>& matches);

  void ReleaseMemory();

 private:
  void InsertPlaceholders(std::string_view text, const std::vector<RuleMatch>& matches);
  void ScanUpTo(const MatchInput& input, Span before);
  void ScanAroundMatchable(const MatchInput& input);
  void ApplyMark(const RuleMatch& mark, std::vector<RuleMatch>& matches) const;
  void MarkMatchableAfter(uint32_t pass);
  void ReplaceCovered(const MatchInput& text, std::vector<RuleMatch>& matches);
  void InsertMatchable(std::vector<RuleMatch>& added, std::vector<RuleMatch>& matches);

  Matcher& matcher_;
  const PackTables& tables_;
  const LayerRecord& layer_;
  ScannerId scanner_;
  const ScannerView& reverse_dfa_;
  TenseTest tense_test_;
  // That of each type.
  std::string placeholders_;
  RewrittenText with_placeholders_;
  // For each match: whether a pass that is still to come may match it.
  std::vector<bool> may_match_;
  std::vector<uint32_t> starts_;
  std::vector<Candidate> candidates_;
  std::vector<RuleMatch> composed_;
};

}  // namespace timesmith
