#include "runtime/temporal/tense.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "runtime/temporal/temporal_observer.h"
#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/tag_tables.h"

namespace timesmith {
namespace {

// How far a verb can be from an expression, and a participle or infinitive from its auxiliary.
constexpr uint32_t kMaxCueDistance = 200;
constexpr uint32_t kMaxAuxiliaryDistance = 120;

enum class Side : uint8_t { kBack, kAhead };

bool IsFinite(Cue cue) { return cue < Cue::kParticiple; }
bool IsNonFinite(Cue cue) { return cue == Cue::kParticiple || cue == Cue::kInfinitive; }

bool PrecedesPunctuation(std::string_view text, Span word) {
  return word.end == text.size() || std::string_view(".,;:!?").contains(text[word.end]);
}

}  // namespace

struct TenseFinder::CueMatch {
  Cue cue = Cue::kNone;
  Span span;
  // None for the tag of a word.
  uint32_t rule = kNoIndex;
};

// Gives the cues of a span of text, from one of its ends.
class TenseFinder::Walk {
 public:
  Walk(Matcher& matcher, const MatchInput& input, Span part, Side side,
       std::vector<Candidate>& candidates)
      : matcher_(matcher),
        tables_(matcher.engine().pack().tables()),
        input_(input),
        rest_(part),
        side_(side),
        candidates_(candidates) {}

  // Cue::kNone at the end.
  CueMatch Next() {
    if (!std::exchange(is_scanned_, true)) {
      candidates_.clear();
      matcher_.engine().Scan(input_, GetScannerId(kTimexLayer, ScannerKind::kTense), rest_,
                             candidates_);
    }
    const bool back = side_ == Side::kBack;
    while (!rest_.empty()) {
      const Span word = back ? FindWordBefore(input_.text(), rest_.end)
                             : FindWordAfter(input_.text(), rest_.begin);
      if (!rest_.Overlaps(word)) break;
      const CueMatch cue_match = FindCue(word);
      if (back) rest_.end = std::min(word.begin, cue_match.span.begin);
      if (!back) rest_.begin = std::max(word.end, cue_match.span.end);
      if (cue_match.rule != kNoIndex && matcher_.observer() != nullptr)
        matcher_.observer()->Won({.span = cue_match.span, .rule = cue_match.rule});
      if (cue_match.cue != Cue::kNone) return cue_match;
    }
    return {};
  }

  // The next finite verb, unless the clause ends first and `stays_in_clause`.
  std::optional<CueMatch> NextVerb(bool stays_in_clause) {
    for (CueMatch cue_match = Next(); cue_match.cue != Cue::kNone; cue_match = Next()) {
      if (IsFinite(cue_match.cue) && !std::exchange(in_relative_clause_, false)) return cue_match;
      if (cue_match.cue == Cue::kRelative && side_ == Side::kAhead) in_relative_clause_ = true;
      if (cue_match.cue >= Cue::kBoundary && stays_in_clause) break;
    }
    return std::nullopt;
  }

  // The verb of the clause that this walk goes back through. A participle serves if there is no
  // other, as in "the plan announced on Friday", unless it may share the auxiliary of another
  // clause.
  std::optional<CueMatch> FindVerbBehind() {
    std::optional<CueMatch> participle;
    CueMatch cue_match = Next();
    for (; cue_match.cue < Cue::kBoundary; cue_match = Next()) {
      if (IsFinite(cue_match.cue)) return cue_match;
      participle = cue_match.cue == Cue::kParticiple ? std::optional(cue_match) : std::nullopt;
    }
    if (!participle) return std::nullopt;
    const bool opens_clause =
        cue_match.cue == Cue::kBoundary &&
        FindWordBefore(input_.text(), participle->span.begin).Overlaps(cue_match.span);
    return opens_clause ? std::nullopt : participle;
  }

 private:
  // Of two rules the longer match decides, so "is expected" beats "expected".
  CueMatch FindCue(Span word) {
    const auto rank = [this](Span span, uint32_t rule) {
      return std::tuple(span.size(), tables_.rules[rule].priority, kNoIndex - rule);
    };
    CueMatch best{.span = word};
    for (const Candidate& candidate : candidates_) {
      if (!candidate.max_span.Overlaps(word)) continue;
      const std::optional<RuleMatch> match = matcher_.Confirm(input_, candidate);
      if (!match || !match->span.Overlaps(word)) continue;
      if (best.rule == kNoIndex || rank(match->span, match->rule) > rank(best.span, best.rule))
        best = {tables_.rules[match->rule].cue, match->span, match->rule};
    }
    if (best.rule != kNoIndex) return best;
    if (const PackModel* model = input_.model()) {
      best.cue = model->GetCue(input_.text(), word);
    } else if (const std::string_view tag = input_.GetTag(word.begin); !tag.empty()) {
      best.cue = MapTagToCue(matcher_.regexes(), tag);
    }
    return best;
  }

  Matcher& matcher_;
  const PackTables& tables_;
  const MatchInput& input_;
  Span rest_;
  Side side_;
  std::vector<Candidate>& candidates_;
  bool is_scanned_ = false;
  bool in_relative_clause_ = false;
};

Tense TenseFinder::GetVerbTense(const CueMatch& verb, const MatchInput& input, Span sentence) {
  if (verb.cue == Cue::kParticiple) return Tense::kPast;
  if (verb.cue < Cue::kPerfect) return static_cast<Tense>(verb.cue);
  const auto first_cue = [&](Span part, Side side) {
    return Walk(matcher_, input, part, side, candidates_[2]).Next();
  };
  const uint32_t max_span = std::min(sentence.end, verb.span.end + kMaxAuxiliaryDistance);
  const CueMatch ahead =
      first_cue({verb.span.end, RoundDownToCodePoint(input.text(), max_span)}, Side::kAhead);
  Cue partner = ahead.cue;
  // A clause has one finite verb, so a second one that ends it only looks like one.
  if (IsFinite(partner) && PrecedesPunctuation(input.text(), ahead.span))
    partner = verb.cue == Cue::kProspective ? Cue::kInfinitive : Cue::kParticiple;
  // In some languages a subordinate clause ends with its auxiliary.
  if (!IsNonFinite(partner))
    partner = first_cue(FindWordBefore(input.text(), verb.span.begin), Side::kBack).cue;

  if (verb.cue == Cue::kPastPerfect)
    return partner == Cue::kParticiple ? Tense::kPluperfect : Tense::kPast;
  if (verb.cue == Cue::kPerfect && partner == Cue::kParticiple) return Tense::kPast;
  if (verb.cue == Cue::kProspective && partner == Cue::kInfinitive) return Tense::kFuture;
  return Tense::kPresentOrFuture;
}

Tense TenseFinder::Find(const MatchInput& input, Span expression) {
  const Span sentence = input.FindSentenceAround(expression, kMaxCueDistance);
  // The comma of "On Friday, it rained" ends no clause.
  const bool has_comma = input.text().substr(expression.end).starts_with(',');
  Walk back(matcher_, input, {sentence.begin, expression.begin}, Side::kBack, candidates_[0]);
  Walk ahead(matcher_, input,
             {std::min(expression.end + (has_comma ? 1 : 0), sentence.end), sentence.end},
             Side::kAhead, candidates_[1]);
  std::optional<CueMatch> verb;
  if (matcher_.tables().settings[0].verb_position == VerbPosition::kFinal)
    verb = ahead.NextVerb(false);
  if (!verb) verb = back.FindVerbBehind();
  if (!verb) verb = ahead.NextVerb(true);
  if (!verb) verb = back.NextVerb(false);
  if (!verb) verb = ahead.NextVerb(false);
  if (!verb) return Tense::kPresent;
  if (TemporalObserver* observer = ToTemporalObserver(matcher_.observer()))
    observer->FoundVerb(verb->span, verb->cue);
  return GetVerbTense(*verb, input, sentence);
}

bool TenseFinder::MeetsCondition(const MatchInput& input, const RuleMatch& match) {
  const StageProfiler::Scope scope(matcher_.profiler(), Phase::kTense);
  if ((matcher_.tables().rules[match.rule].tenses & GetBit(Find(input, match.span))) != 0)
    return true;
  if (Observer* observer = matcher_.observer())
    observer->Rejected(match.rule, match.span, Rejection::kTense);
  return false;
}

}  // namespace timesmith
