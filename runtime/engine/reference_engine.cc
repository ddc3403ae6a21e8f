// The engine that the others are checked against. It uses neither the scanner nor the bytecode:
// each rule is one regex, which is searched for on its own and then tried against every end.
// A rule with tokens or lookups is tried at every boundary, by MatchTree.
#include <re2/re2.h>
#include <unicode/regex.h>

#include <algorithm>
#include <optional>

#include "runtime/base/error.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/regex_text.h"
#include "runtime/engine/tree_matcher.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Groups = std::vector<std::optional<Span>>;

std::unique_ptr<RE2> CompileRe2(const std::string& pattern, bool max_bytes, std::string_view rule) {
  RE2::Options options;
  options.set_longest_match(max_bytes);
  options.set_log_errors(false);
  options.set_max_mem(int64_t{1} << 30);
  auto regex = std::make_unique<RE2>(pattern, options);
  if (!regex->ok())
    throw Error(ErrorCode::kIo, "RE2 cannot run the rule {}: {}", rule, regex->error());
  return regex;
}

re2::StringPiece ToPiece(std::string_view text) { return {text.data(), text.size()}; }

Span GetPieceSpan(re2::StringPiece piece, std::string_view text) {
  const auto begin = static_cast<uint32_t>(piece.data() - text.data());
  return {begin, begin + static_cast<uint32_t>(piece.size())};
}

class RuleRegex {
 public:
  RuleRegex(const PackTables& tables, const RuleRecord& rule) {
    const std::string_view name = tables.String(rule.name);
    RegexText text = WriteRegex(tables, rule.routine);
    groups_ = std::move(text.groups);
    relaxed_ = CompileRe2(text.relaxed, true, name);
    has_backreference_ = text.relaxed.contains(kAnyText);
    if (!text.needs_backtracking) {
      re2_ = CompileRe2(text.exact, false, name);
      return;
    }
    UErrorCode status = U_ZERO_ERROR;
    icu_.reset(icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(text.exact), 0, status));
    if (U_FAILURE(status) != 0) {
      throw Error(ErrorCode::kIo, "ICU cannot run the rule {}: {}", name, u_errorName(status));
    }
  }

  const GroupMap& groups() const { return groups_; }
  bool has_backreference() const { return has_backreference_; }

  // The leftmost and longest span of `within` that may be a match.
  std::optional<Span> Find(std::string_view text, Span within) const {
    re2::StringPiece match;
    if (!relaxed_->Match(ToPiece(text), within.begin, within.end, RE2::UNANCHORED, &match, 1)) {
      return std::nullopt;
    }
    Span span = GetPieceSpan(match, text);
    // Such a regex always reaches the end of `within`, and each end before that has to be tried.
    if (has_backreference_) span.end = std::min(span.end, span.begin + kShortMatchBytes);
    return span;
  }

  // Matches from the start of `span`: all of it if `whole`, or else in the first way that there is.
  std::optional<Groups> Match(std::string_view text, Span span, bool whole) const {
    const RE2::Anchor anchor = whole ? RE2::ANCHOR_BOTH : RE2::ANCHOR_START;
    if (!relaxed_->Match(ToPiece(text), span.begin, span.end, anchor, nullptr, 0))
      return std::nullopt;
    return re2_ ? MatchWithRe2(text, span, anchor) : MatchWithIcu(text, span, whole);
  }

 private:
  std::optional<Groups> MatchWithRe2(std::string_view text, Span span, RE2::Anchor anchor) const {
    std::vector<re2::StringPiece> pieces(re2_->NumberOfCapturingGroups() + 1);
    if (!re2_->Match(ToPiece(text), span.begin, span.end, anchor, pieces.data(),
                     static_cast<int>(pieces.size()))) {
      return std::nullopt;
    }
    Groups groups(pieces.size());
    for (size_t i = 0; i < pieces.size(); ++i) {
      if (pieces[i].data() != nullptr) groups[i] = GetPieceSpan(pieces[i], text);
    }
    return groups;
  }

  std::optional<Groups> MatchWithIcu(std::string_view text, Span span, bool whole) const {
    // ICU's lookbehind counts in UTF-16, and misses matches in text of any other encoding.
    const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
    const auto to_wide = [&](uint32_t offset) {
      return wide.moveIndex32(0, static_cast<int32_t>(CountCodePoints(text.substr(0, offset))));
    };
    const auto to_bytes = [&](int32_t index) {
      std::string prefix;
      return static_cast<uint32_t>(wide.tempSubString(0, index).toUTF8String(prefix).size());
    };
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::RegexMatcher> matcher(icu_->matcher(wide, status));
    matcher->useTransparentBounds(1).region(to_wide(span.begin), to_wide(span.end), status);
    if ((whole ? matcher->matches(status) : matcher->lookingAt(status)) == 0) return std::nullopt;
    Groups groups(matcher->groupCount() + 1);
    for (int i = 0; i <= matcher->groupCount(); ++i) {
      if (matcher->start(i, status) < 0) continue;
      groups[i] = Span{to_bytes(matcher->start(i, status)), to_bytes(matcher->end(i, status))};
    }
    return groups;
  }

  GroupMap groups_;
  bool has_backreference_ = false;
  std::unique_ptr<RE2> relaxed_;
  std::unique_ptr<RE2> re2_;
  std::unique_ptr<icu::RegexPattern> icu_;
};

// Records what the groups tell of a routine that matched `span`, as the other engines would.
uint32_t RecordResult(const GroupMap& map, const Groups& groups, Span span, uint32_t next,
                      MatchState& state) {
  const uint32_t trie = state.tables->routines[map.routine].word_trie;
  if (trie != kNoIndex) {
    return HasResultEndingAt(&state, MatchWords(&state, trie, span.begin), span.end);
  }
  const auto taken = std::ranges::find_if(
      map.alternatives, [&](const auto& alternative) { return groups[alternative.group] == span; });
  // Only a pattern in a loop, whose value nothing can use, has groups of an earlier round.
  if (taken == map.alternatives.end()) return 0;

  std::vector<std::pair<Span, const GroupMap::Slot*>> filled;
  for (const GroupMap::Slot& slot : taken->slots) {
    if (const std::optional<Span>& group = groups[slot.group]) filled.emplace_back(*group, &slot);
  }
  std::ranges::sort(filled);
  uint32_t mark = 0;
  for (const auto& [part, slot] : filled) {
    const uint32_t called =
        slot->callee.empty() ? 0 : RecordResult(slot->callee[0], groups, part, 0, state);
    mark = state.Add({mark, MarkTag(slot->slot, false), part.begin, 0});
    mark = state.Add({mark, MarkTag(slot->slot, true), part.end, called});
  }
  return state.Add({next, static_cast<uint32_t>(taken - map.alternatives.begin()), span.end, mark});
}

class ReferenceEngine : public Engine {
 public:
  explicit ReferenceEngine(Pack compiled) : Engine(std::move(compiled)) {
    for (const RuleRecord& rule : pack().tables().rules) {
      rules_.emplace_back();
      if (rule.reads_layers == 0) rules_.back().emplace(pack().tables(), rule);
    }
  }

  void Scan(const MatchInput& input, ScannerId scanner, Span starts,
            std::vector<Candidate>& candidates) const override {
    const auto first = static_cast<ptrdiff_t>(candidates.size());
    for (uint32_t rule = 0; rule < rules_.size(); ++rule) {
      if (IsInScanner(pack().tables().rules[rule], scanner))
        ScanRule(rule, input, starts, candidates);
    }
    std::ranges::sort(candidates.begin() + first, candidates.end(), InDocumentOrder,
                      &Candidate::max_span);
  }

  uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const override {
    const RuleRecord& record = pack().tables().rules[rule];
    if (!rules_[rule]) return MatchTree(state, record.routine, max_span.begin);
    if (record.matching == Matching::kFirst) {
      // The regex does not tell how far it has read, so ask for the long window.
      state.hit_end = state.size < kMaxMatchBytes - kShortMatchBytes;
      const auto groups = rules_[rule]->Match(state.window(), {max_span.begin, state.size}, false);
      return groups ? RecordResult(rules_[rule]->groups(), *groups, *groups->front(), 0, state) : 0;
    }
    state.hit_end = max_span.end == state.size && !rules_[rule]->has_backreference();
    uint32_t results = 0;
    for (uint32_t end = max_span.begin + 1; end <= max_span.end; ++end) {
      const Span span{max_span.begin, end};
      if (end < state.size && IsContinuationByte(state.text[end])) continue;
      if (const auto groups = rules_[rule]->Match(state.window(), span, true)) {
        results = RecordResult(rules_[rule]->groups(), *groups, span, results, state);
      }
    }
    return results;
  }

  bool is_reference() const override { return true; }

 private:
  void ScanRule(uint32_t rule, const MatchInput& input, Span starts,
                std::vector<Candidate>& candidates) const {
    // Tense cues are scanned for around each time, a few words at once.
    const bool is_cue = pack().tables().rules[rule].kind == RuleKind::kTenseCue;
    const uint32_t margin = is_cue ? kShortMatchBytes : kMaxMatchBytes;
    Span within{starts.begin, std::min(input.size(), starts.end + margin)};
    while (within.begin < starts.end) {
      const std::optional<Span> match =
          rules_[rule] ? rules_[rule]->Find(input.text(), within) : within;
      if (!match || match->begin >= starts.end) return;
      const bool may_start =
          input.may_start_at_spaces() || !IsAsciiSpace(input.text()[match->begin]);
      if (may_start && input.IsBoundary(match->begin)) {
        candidates.push_back({*match, rule});
      }
      within.begin = match->begin + 1;
    }
  }

  // Unset for a rule that reads layers.
  std::vector<std::optional<RuleRegex>> rules_;
};

}  // namespace

std::shared_ptr<const Engine> MakeReferenceEngine(Pack pack) {
  return std::make_shared<ReferenceEngine>(std::move(pack));
}

}  // namespace timesmith
