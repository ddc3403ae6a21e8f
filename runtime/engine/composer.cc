#include "runtime/engine/composer.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "runtime/engine/overlaps.h"
#include "runtime/text/unicode.h"

namespace timesmith {

Composer::Composer(Matcher& matcher, LayerId layer, TenseTest tense_test)
    : matcher_(matcher),
      tables_(matcher.tables()),
      layer_(tables_.layers[Index(layer)]),
      scanner_(GetScannerId(layer, ScannerKind::kComposition)),
      reverse_dfa_(matcher.engine().GetScanner(GetScannerId(layer, ScannerKind::kReverse))),
      tense_test_(std::move(tense_test)) {
  for (uint32_t type = 0; type < kPlaceholderCount; ++type)
    AppendUtf8(placeholders_, kFirstPlaceholder + type);
}

void Composer::InsertPlaceholders(std::string_view text, const std::vector<RuleMatch>& matches) {
  with_placeholders_.Start(text);
  for (const RuleMatch& match : matches) {
    with_placeholders_.Replace(match.span,
                               {&placeholders_[match.type * kPlaceholderBytes], kPlaceholderBytes});
  }
  with_placeholders_.Finish();
}

// Finds the matches that start in `before`, or at its end, and may take in the placeholder there.
void Composer::ScanUpTo(const MatchInput& input, Span before) {
  const Engine& engine = matcher_.engine();
  const std::string_view text = input.text();
  starts_.clear();
  uint32_t left = tables_.scanners[Index(scanner_)].max_leading_bytes;
  bool is_open_ended = false;
  uint32_t position = before.end;
  for (uint32_t state = reverse_dfa_.start(); state != 0;) {
    if (state >= reverse_dfa_.first_accepting() && !is_open_ended) {
      is_open_ended = IsOpenEnded(reverse_dfa_.GetAcceptedRules(state));
      starts_.push_back(position);
    }
    if (is_open_ended && left > position - before.begin) position = before.begin;
    if (position == before.begin || left == 0) break;
    const char byte = text[--position];
    left -= IsAsciiSpace(byte) ? 0 : 1;
    if (!is_open_ended) state = reverse_dfa_.Next(state, byte);
  }
  // From where the DFA became open-ended, a match may start anywhere.
  if (is_open_ended) engine.Scan(input, scanner_, {position, starts_.back()}, candidates_);
  for (; !starts_.empty(); starts_.pop_back())
    engine.Scan(input, scanner_, {starts_.back(), starts_.back() + 1}, candidates_);
}

void Composer::ScanAroundMatchable(const MatchInput& input) {
  candidates_.clear();
  if (!matcher_.uses_pruning() || layer_.composes_anywhere != 0) {
    matcher_.engine().Scan(input, scanner_, {0, input.size()}, candidates_);
    return;
  }
  uint32_t scanned = 0;
  for (size_t i = 0; i < may_match_.size(); ++i) {
    if (!may_match_[i]) continue;
    const Span placeholder = with_placeholders_.replacement(i);
    ScanUpTo(input, {scanned, placeholder.begin});
    scanned = placeholder.end;
  }
}

void Composer::ApplyMark(const RuleMatch& mark, std::vector<RuleMatch>& matches) const {
  const auto get_end = [](const RuleMatch& match) { return match.span.end; };
  for (auto marked = std::ranges::upper_bound(matches, mark.span.begin, {}, get_end);
       marked != matches.end() && mark.span.Overlaps(marked->span); ++marked) {
    marked->marks |= GetBit(tables_.rules[mark.rule].mark);
  }
  if (Observer* observer = matcher_.observer()) observer->Won(mark);
}

void Composer::MarkMatchableAfter(uint32_t pass) {
  may_match_.assign(may_match_.size(), false);
  for (const Candidate& candidate : candidates_) {
    if (tables_.rules[candidate.rule].pass <= pass) continue;
    const size_t last = with_placeholders_.FindReplacementAfter(candidate.max_span.end);
    for (size_t i = with_placeholders_.FindReplacementAfter(candidate.max_span.begin); i < last;
         ++i) {
      may_match_[i] = true;
    }
  }
}

void Composer::ReplaceCovered(const MatchInput& text, std::vector<RuleMatch>& matches) {
  // These uncover text or make new boundaries, which may let any neighbour match.
  const bool disturbs_neighbours = std::ranges::any_of(composed_, [&](const RuleMatch& match) {
    return IsNegative(tables_, match) || !text.IsBoundary(match.span.begin) ||
           !text.IsBoundary(match.span.end);
  });
  size_t kept = 0;
  size_t next = 0;
  const auto keep_before = [&](uint32_t position) {
    for (; next < matches.size() && matches[next].span.end <= position; ++next, ++kept) {
      if (kept == next) continue;
      may_match_[kept] = may_match_[next];
      matches[kept] = std::move(matches[next]);
    }
  };
  // With OFFSET, a match may replace none.
  std::vector<RuleMatch> added;
  for (RuleMatch& composed : composed_) {
    keep_before(composed.span.begin);
    while (next < matches.size() && composed.span.Overlaps(matches[next].span)) ++next;
    if (IsNegative(tables_, composed)) continue;
    if (kept == next) {
      added.push_back(std::move(composed));
    } else {
      may_match_[kept] = true;
      matches[kept++] = std::move(composed);
    }
  }
  keep_before(kNoIndex);
  matches.resize(kept);
  may_match_.resize(kept);
  if (!added.empty()) InsertMatchable(added, matches);
  if (disturbs_neighbours) may_match_.assign(matches.size(), true);
}

// Merges from the back, so that each element moves once.
void Composer::InsertMatchable(std::vector<RuleMatch>& added, std::vector<RuleMatch>& matches) {
  size_t source = matches.size();
  size_t target = source + added.size();
  matches.resize(target);
  may_match_.resize(target);
  for (RuleMatch& match : added | std::views::reverse) {
    while (source > 0 && match.span < matches[source - 1].span) {
      matches[--target] = std::move(matches[--source]);
      may_match_[target] = may_match_[source];
    }
    matches[--target] = std::move(match);
    may_match_[target] = true;
  }
}

void Composer::ReleaseMemory() {
  std::exchange(with_placeholders_, {});
  candidates_ = std::vector<Candidate>();
  composed_ = std::vector<RuleMatch>();
}

void Composer::Compose(const MatchInput& text, std::vector<RuleMatch>& matches) {
  may_match_.assign(matches.size(), true);
  bool changed = true;
  for (uint32_t pass = 2;
       pass <= layer_.last_pass && (!matches.empty() || layer_.composes_anywhere != 0); ++pass) {
    if (changed) InsertPlaceholders(text.text(), matches);
    const MatchInput input = text.WithPlaceholders(with_placeholders_);
    if (Observer* observer = matcher_.observer()) observer->StartsPass(pass, input);
    if (changed) ScanAroundMatchable(input);

    composed_.clear();
    matcher_.ConfirmPass(input, candidates_, pass, matches, composed_);
    std::erase_if(composed_, [&](const RuleMatch& match) {
      if (tables_.rules[match.rule].tenses != 0 && !tense_test_(text, match)) return true;
      const bool is_mark = tables_.rules[match.rule].kind == RuleKind::kMark;
      if (is_mark) ApplyMark(match, matches);
      return is_mark;
    });
    changed = !composed_.empty();
    if (!changed) continue;
    ResolveOverlaps(matcher_, composed_);
    MarkMatchableAfter(pass);
    ReplaceCovered(text, matches);
  }
}

}  // namespace timesmith
