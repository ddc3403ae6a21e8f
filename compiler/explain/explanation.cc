#include "compiler/explain/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "compiler/explain/match_trace.h"
#include "compiler/explain/pattern_walk.h"
#include "compiler/explain/tracer.h"
#include "compiler/explain/value_text.h"
#include "compiler/explain/why_not.h"
#include "runtime/base/error.h"
#include "runtime/engine/annotation_index.h"
#include "runtime/engine/overlaps.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/values/temporal_values.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

// The name of the group that is written here, or empty.
std::string FindGroupName(const RegexSyntax& node, Location at) {
  if (node.kind == RegexSyntax::Kind::kGroup && node.at == at && node.number > 0)
    return node.text.empty() ? fmt::format("group({})", node.number) : node.text;
  for (const RegexSyntax& child : node.children) {
    if (std::string name = FindGroupName(child, at); !name.empty()) return name;
  }
  return "";
}

std::string FindGroupName(const Declarations& declared, Location at) {
  const auto contains_location = [&](const RegexSyntax& regex) {
    return regex.at.file == at.file && regex.at.span.Contains(at.span);
  };
  for (const RuleSyntax* rule : declared.rules) {
    for (const AttributeSyntax& attribute : rule->attributes) {
      if (attribute.regex && contains_location(*attribute.regex))
        return FindGroupName(*attribute.regex, at);
    }
  }
  for (const auto& [name, pattern] : declared.patterns) {
    for (const PatternSyntax* part : pattern.parts) {
      for (const AlternativeSyntax& alternative : part->alternatives) {
        if (contains_location(alternative.regex)) return FindGroupName(alternative.regex, at);
      }
    }
  }
  return "";
}

// Terms that round to zero are omitted.
std::string DescribeRankedYear(const RankedYear& ranked) {
  constexpr float kMinTerm = 0.05F;
  std::string text = fmt::format("score of {}: {:+.1f}", ToTimex(ranked.occurrence), ranked.score);
  std::string_view separator = "; ";
  for (const auto [name, term] : std::views::zip(kYearEvidenceNames, ranked.terms)) {
    if (std::abs(term) < kMinTerm) continue;
    text += fmt::format("{}{} {:+.1f}", std::exchange(separator, ", "), name, term);
  }
  return text;
}

class Explainer : public MatchTraceRecorder {
 public:
  // The attempts of `traced_rules` at `selection` are traced.
  Explainer(const CompilationUnit& unit, const Document& document,
            std::vector<uint32_t> traced_rules, Span selection)
      : MatchTraceRecorder(*unit.result.pack),
        unit_(unit),
        pack_(*unit.result.pack),
        tables_(pack_.tables()),
        document_(document),
        traced_rules_(std::move(traced_rules)),
        selection_(selection),
        runner_(tables_),
        regexes_(tables_),
        vocabulary_(ReadModelVocabulary(tables_)) {}

  void StartsLayer(LayerId layer) override {
    layer_ = layer;
    started_layers_ |= GetBit(layer);
  }

  void StartsPass(uint32_t pass, const MatchInput& input) override {
    if (pass == 1) folded_ = input.folded();
    pass_ = pass;
    // A rule whose own pass never starts keeps the trace of the last one that did.
    StartInput(input,
               [pass](const RuleRecord& rule) { return !IsLinkRule(rule) && rule.pass >= pass; });
  }

  void StartsLinks(const MatchInput& input) override { StartInput(input, IsLinkRule); }

  void Rejected(uint32_t rule, Span span, Rejection reason) override {
    // This span is only the scanner's upper bound, which may extend to the end of the text.
    if (reason == Rejection::kBoundary && tables_.rules[rule].matching == Matching::kLongest)
      span = FindMatchAcrossBreak(rule, span.begin);
    if (!span.empty()) MatchTraceRecorder::Rejected(rule, span, reason);
  }

  void Attempted(const Attempt& attempt, const RuleMatch& rule_match,
                 std::optional<Rejection> rejection) override {
    MatchTraceRecorder::Attempted(attempt, rule_match, rejection);
    Derivation derivation = MakeRootDerivation(matches().back());
    const Span span = attempt.evaluator.ToInputSpan(attempt.match.span);
    const std::string_view text = attempt.input.text();
    runner_.set_input(&attempt.input);
    Tracer tracer(runner_,
                  text.substr(0, RoundDownToCodePoint(text, size_t{span.end} + kShortMatchBytes)));
    AddParts(attempt, tracer.Derive(GetExtraction(tables_, rule_match.rule), span),
             derivation.parts);
    explained_.resize(matches().size());
    explained_.back().derivation = std::move(derivation);
    explained_.back().layer = pack_.schema().GetLayer(layer_).name;
    if (HasTokenPattern(rule_match.rule))
      AddTokens(attempt.input, attempt.input.FindScope(Scope::kSentence, matches().back().whole));
    if (IsLinkRule(attempt.rule)) AddLink(attempt);
  }

  void Linked(const Link& link, const AnnotationStore& /*store*/) override {
    ExplainedLink& explained = links_.at(resolving().value());
    explained.is_made = true;
    explained.link.attributes = link.attributes;
  }

  void Resolves(const RuleMatch& rule_match) override {
    MatchTraceRecorder::Resolves(rule_match);
    verb_.clear();
  }
  void FoundVerb(Span span, Cue /*cue*/) override { verb_ = QuoteExcerpt(span.In(folded_.text())); }
  void FoundTense(Tense tense) override {
    AddStep(fmt::format("tense: {}{}{}", kTenseNames[Index(tense)], verb_.empty() ? "" : ", from ",
                        verb_));
  }
  void CountsFrom(const CalendarPeriod& start, ReferenceTime reference_time,
                  DirectionBias direction_bias) override {
    direction_bias_ = direction_bias;
    if (reference_time.kind != ReferenceTime::Kind::kNothing)
      AddStep(
          fmt::format("reference: {}, {}", ToTimex(start), DescribeReferenceTime(reference_time)));
  }
  void RankedYears(std::span<const RankedYear> ranking) override {
    for (const RankedYear& ranked : ranking) AddStep(DescribeRankedYear(ranked));
  }
  void Stepped(std::span<const Step> steps, const CalendarPeriod& result) override {
    std::string text = DescribeSteps(steps);
    const auto chooses = [](const Step& step) {
      return step.op == Step::Op::kPick && static_cast<Pick>(step.number) == Pick::kByContext;
    };
    const bool stays_open = steps[0].op == Step::Op::kOpen && steps.back().op != Step::Op::kPick;
    if (stays_open || std::ranges::any_of(steps, chooses)) {
      text += fmt::format(" (direction {}, by the {})",
                          kDirectionNames[Index(direction_bias_.direction)],
                          direction_bias_.from_tense ? "tense" : "domain");
    }
    AddStep(fmt::format("{} → {}", text, ToTimex(result)));
  }

  Explanation Finish(TaggingResult result) {
    Explanation explanation{std::move(result)};
    explained_.resize(matches().size());
    for (size_t i = 0; i < explained_.size(); ++i) {
      Complete(matches()[i], explanation.result, explained_[i]);
      if (const auto link = links_.find(i); link != links_.end()) {
        link->second.match = std::move(explained_[i]);
        explanation.links.push_back(std::move(link->second));
      } else if (tables_.rules[matches()[i].rule()].kind != RuleKind::kTenseCue ||
                 std::ranges::contains(traced_rules_, matches()[i].rule())) {
        explanation.matches.push_back(std::move(explained_[i]));
      }
    }
    std::ranges::stable_sort(explanation.matches, InDocumentOrder,
                             [](const ExplainedMatch& match) { return match.derivation.span; });
    std::ranges::stable_sort(explanation.links, {},
                             [](const ExplainedLink& link) { return link.match.derivation.span; });
    for (auto& [offset, token] : tokens_) explanation.tokens.push_back(std::move(token));
    return explanation;
  }

  // For a traced rule, after Finish. Its matches, if any, are listed in the explanation.
  WhyNot GetVerdict(uint32_t rule, const TaggingResult& result) {
    WhyNot why_not = GetTrace(rule, result);
    if (std::ranges::contains(matches(), rule, &TriedMatch::rule)) {
      why_not = {why_not.rule, why_not.position, "its pattern matches"};
    } else if (!why_not.outcome.empty()) {
      why_not = {why_not.rule, why_not.position, why_not.outcome};
    } else if (tables_.rules[rule].kind == RuleKind::kTenseCue && why_not.is_complete &&
               why_not.expected.empty()) {
      why_not.verdict = "it matches, but no expression needed its tense";
    }
    return why_not;
  }

  // The same with the outcome of the match that covers most of the selection.
  WhyNot GetSelectionVerdict(uint32_t rule, const Explanation& explanation) {
    WhyNot why_not = GetTrace(rule, explanation.result);
    const auto count_covered = [this](Span span) { return CountSharedBytes(span, selection_); };
    for (const ExplainedMatch& match : explanation.matches) {
      const Span span = match.derivation.span;
      if (match.derivation.name != why_not.rule || !span.Overlaps(selection_) ||
          count_covered(span) < count_covered(why_not.progress))
        continue;
      why_not = {why_not.rule, why_not.position, "it matches", span, {}, true, match.match_status};
      if (!match.annotation) continue;
      why_not.verdict = match.annotation->span.Contains(selection_) ? "it tags" : "it tags only";
      why_not.progress = match.annotation->span;
      why_not.outcome.clear();
    }
    return why_not;
  }

 private:
  bool HasTokenPattern(uint32_t rule) const {
    return unit_.program.GetRoutineFacts(tables_.rules[rule].routine).has_token;
  }

  // Traces those of the traced rules that are in the current layer and satisfy `runs_on_input`.
  void StartInput(const MatchInput& input,
                  const std::function<bool(const RuleRecord&)>& runs_on_input) {
    input_ = &input;
    std::vector<uint32_t> rules = traced_rules_;
    std::erase_if(rules, [&](uint32_t rule) {
      return (tables_.rules[rule].layers & GetBit(layer_)) == 0 ||
             !runs_on_input(tables_.rules[rule]);
    });
    if (rules.empty()) return;
    if (traced_rules_.size() == 1 && HasTokenPattern(rules[0]))
      AddTokens(input, {0, static_cast<uint32_t>(folded_.text().size())});
    std::vector<WhyNot> traces = TraceRules(unit_, rules, input, selection_);
    for (size_t i = 0; i < rules.size(); ++i) traces_[rules[i]] = std::move(traces[i]);
  }

  void AddTokens(const MatchInput& input, Span folded_span) {
    if (input.tokens() == nullptr || !token_spans_.insert(folded_span).second) return;
    for (std::optional<Span> token = input.tokens()->FindToken(folded_span.begin);
         token && token->begin < folded_span.end; token = input.tokens()->FindToken(token->end))
      tokens_.emplace(token->begin, ExplainToken(input, *token, vocabulary_));
  }

  // For the last entry of matches().
  void AddLink(const Attempt& attempt) {
    const LinkTypeSchema& type = pack_.schema().link_types[attempt.rule.type];
    ExplainedLink& explained = links_[matches().size() - 1];
    explained.link = {
        .type = type.name, .rule = tables_.String(attempt.rule.name), .layer = layer_};
    for (size_t role = 0; role < type.roles.size(); ++role) {
      const std::optional<AnnotationId> id = matches().back().roles[role];
      if (!id) continue;
      explained.link.arguments.push_back(
          {type.roles[role].name, static_cast<AnnotationId>(explained.arguments.size())});
      explained.arguments.push_back(attempt.input.annotations()->GetAnnotation(*id));
    }
  }

  // For a kToken or kLookup node.
  Derivation MakeLayerPart(const MatchInput& input, const Trace& trace) const {
    const PatternNode& node = tables_.patterns[trace.pattern];
    const Location at = unit_.program.GetPatternSource(trace.pattern);
    const Span span = input.ToFolded(trace.span);
    Derivation part{std::string(unit_.sources.GetText(at)), ToSource(span), "",
                    unit_.sources.GetPosition(at)};
    if (node.kind == Kind::kLookup) {
      const AnnotationIndex& annotations = *input.annotations();
      part.value =
          annotations
              .GetAnnotation(annotations.Find(static_cast<TypeId>(node.operand), span.begin)->id)
              .value;
    } else if (node.items.count > 0) {
      part.value = DescribeToken(ExplainToken(input, span, vocabulary_));
    }
    return part;
  }

  // The rule's longest match from this offset of the folded text, if that ends at a token boundary
  // and crosses a break. Otherwise an empty span.
  Span FindMatchAcrossBreak(uint32_t rule, uint32_t folded_offset) {
    if (tables_.rules[rule].kind == RuleKind::kTenseCue || tables_.rules[rule].pass != pass_)
      return {};
    const auto offsets = std::views::iota(uint32_t{0}, input_->size());
    const uint32_t start = *std::ranges::partition_point(offsets, [&](uint32_t offset) {
      return input_->ToFolded({offset, offset + 1}).end <= folded_offset;
    });
    const std::string_view text = input_->text();
    runner_.set_input(input_);
    Tracer tracer(runner_,
                  text.substr(0, RoundDownToCodePoint(text, size_t{start} + kShortMatchBytes)));
    Span match{start, start};
    for (const uint32_t end : tracer.FindEnds(GetExtraction(tables_, rule), start)) {
      if (input_->IsBoundary(end)) match.end = std::max(match.end, end);
    }
    return match.empty() || input_->IsUnbroken(match) ? Span() : input_->ToFolded(match);
  }

  SourcePosition GetRulePosition(uint32_t rule) const {
    return unit_.sources.GetPosition(unit_.program.GetRoutineSource(tables_.rules[rule].routine));
  }

  Span ToSource(Span span) const { return span.empty() ? Span() : folded_.ToSource(span); }

  Derivation MakeRootDerivation(const TriedMatch& match) const {
    return {std::string(pack_.RuleName(match.rule())), ToSource(match.whole),
            HasValue(match.rule_match.value) ? DescribeValue(match.rule_match.value) : "",
            GetRulePosition(match.rule())};
  }

  std::string DescribeCallValue(const Attempt& attempt, const Trace& trace) {
    const uint32_t routine = tables_.patterns[trace.pattern].operand;
    const uint32_t result = runner_.RunOver(attempt.input.text(), routine, trace.span);
    if (result == 0) return "";
    const Value value =
        Evaluator(runner_.state(), regexes_, values_, attempt.input, attempt.earlier)
            .EvaluateRoutine(routine, {trace.span, result});
    return value == Value(std::string(attempt.input.FoldedText(trace.span))) ? ""
                                                                             : DescribeValue(value);
  }

  void AddComposedPart(const Attempt& attempt, uint32_t placeholder_offset,
                       std::vector<Derivation>& out) {
    const std::optional<size_t> index =
        Find(attempt.earlier[attempt.input.GetPlaceholderIndex(placeholder_offset)]);
    if (!index) return;
    out.push_back(explained_[*index].derivation);
    composed_into_.emplace(*index, matches().size() - 1);
  }

  void AddParts(const Attempt& attempt, const std::vector<Trace>& traces,
                std::vector<Derivation>& out) {
    for (const Trace& trace : traces) {
      if (trace.span.empty()) continue;
      const PatternNode& node = tables_.patterns[trace.pattern];
      if (node.kind == Kind::kCharacter) {
        AddComposedPart(attempt, trace.span.begin, out);
        continue;
      }
      if (node.kind == Kind::kToken || node.kind == Kind::kLookup) {
        out.push_back(MakeLayerPart(attempt.input, trace));
        continue;
      }
      Location at = unit_.program.GetPatternSource(trace.pattern);
      Derivation part{.span = ToSource(attempt.input.ToFolded(trace.span))};
      if (node.kind == Kind::kCapture) part.name = FindGroupName(unit_.declared, at);
      // A pattern with exclusions calls its own forms, which need no line of their own.
      if (node.kind == Kind::kCall &&
          !tables_.String(tables_.routines[node.operand].name).ends_with(".forms")) {
        part.name = fmt::format("%{}", GetSourceName(tables_, node.operand));
        part.value = DescribeCallValue(attempt, trace);
        if (trace.taken != kNoIndex) at = unit_.program.GetPatternSource(trace.taken);
      }
      AddParts(attempt, trace.parts, part.name.empty() ? out : part.parts);
      if (part.name.empty()) continue;
      part.position = unit_.sources.GetPosition(at);
      out.push_back(std::move(part));
    }
  }

  std::string DescribeReferenceTime(ReferenceTime reference_time) {
    if (reference_time.kind == ReferenceTime::Kind::kZero) return "time point zero";
    for (const TriedMatch& traced : matches()) {
      if (reference_time.kind == ReferenceTime::Kind::kMention && traced.annotation &&
          traced.annotation->is_timex &&
          traced.annotation->span.Contains({reference_time.position, reference_time.position + 1}))
        return "from " + QuoteExcerpt(traced.annotation->span.In(document_.text));
    }
    return reference_time.kind == ReferenceTime::Kind::kMention ? "an earlier mention"
                                                                : "the creation time";
  }

  void AddStep(std::string step) {
    explained_.resize(matches().size());
    if (resolving()) explained_[*resolving()].steps.push_back(std::move(step));
  }

  void Complete(const TriedMatch& match, const TaggingResult& result, ExplainedMatch& explained) {
    const RuleRecord& rule = tables_.rules[match.rule()];
    if (explained.derivation.name.empty()) explained.derivation = MakeRootDerivation(match);
    if (explained.layer.empty())
      explained.layer = pack_.schema().layers[std::countr_zero(rule.layers)].name;
    explained.pass = rule.pass;
    explained.match_status = DescribeMatchStatus(pack_, match);
    if (match.rejection == Rejection::kBoundary && rule.matching == Matching::kLongest)
      explained.match_status = "it crosses a paragraph or sentence break";
    if (rule.kind == RuleKind::kNegativeLink && !match.rejection && !match.winner)
      explained.match_status = match.won ? "it is a negative rule, and removes a link"
                                         : "it is a negative rule, and finds no link to remove";
    if (!match.won || match.rejection || IsLinkRule(rule)) return;
    const auto output = std::ranges::find_if(result.annotations, [&](const Annotation& annotation) {
      return match.annotation && annotation.rule == match.annotation->rule &&
             annotation.span.Contains(match.annotation->span);
    });
    if (output != result.annotations.end()) {
      explained.annotation = *output;
      if (!explained.steps.empty() && !explained.steps.back().ends_with(' ' + output->value))
        explained.steps.push_back("written as " + output->value);
      return;
    }
    explained.match_status = "it is merged with an overlapping match, or loses to it";
    if (IsNegative(tables_, match.rule_match))
      explained.match_status = "it is a negative rule, and keeps this text untagged";
    if (rule.kind == RuleKind::kMark)
      explained.match_status = fmt::format("it sets the mark {}", kMarkNames[Index(rule.mark)]);
    if (rule.kind == RuleKind::kTenseCue) explained.match_status = "it is a cue for the tense";
    const auto [first, last] = composed_into_.equal_range(&match - matches().data());
    for (auto user = first; user != last; ++user) {
      const TriedMatch& later = matches()[user->second];
      if (!later.won || tables_.rules[later.rule()].kind == RuleKind::kMark ||
          !later.rule_match.span.Overlaps(match.rule_match.span))
        continue;
      explained.is_composed = true;
      const std::string_view name = pack_.RuleName(later.rule());
      explained.match_status = IsNegative(tables_, later.rule_match)
                                   ? fmt::format("it is cancelled by the negative rule {}", name)
                                   : fmt::format("it is composed into {}", name);
    }
  }

  WhyNot GetTrace(uint32_t rule, const TaggingResult& result) {
    WhyNot why_not = traces_[rule];
    const std::string_view domain = document_.GetDomainOrDefault();
    if (const LayerSet layers = tables_.rules[rule].layers; (layers & started_layers_) == 0) {
      why_not.outcome = fmt::format("its layer {} is not among --layers",
                                    pack_.schema().layers[std::countr_zero(layers)].name);
    } else if ((tables_.rules[rule].domains >> pack_.schema().GetDomainIndex(domain) & 1) == 0) {
      why_not.outcome = fmt::format("its DOMAIN excludes the domain {}", domain);
    } else if (result.exhausted_rule == pack_.RuleName(rule)) {
      why_not.outcome = "it exceeds the step budget";
    }
    if (!why_not.outcome.empty()) {
      if (why_not.is_complete && why_not.distance == 0) why_not.verdict = "its pattern matches";
      ++why_not.distance;
    }
    why_not.rule = pack_.RuleName(rule);
    why_not.position = GetRulePosition(rule);
    return why_not;
  }

  const CompilationUnit& unit_;
  const Pack& pack_;
  const PackTables& tables_;
  const Document& document_;
  std::vector<uint32_t> traced_rules_;
  Span selection_;
  LayerId layer_ = kTimexLayer;
  LayerSet started_layers_ = 0;
  uint32_t pass_ = 0;
  // Valid only during that pass.
  const MatchInput* input_ = nullptr;
  RoutineRunner runner_;
  PackRegexes regexes_;
  TemporalValues values_;
  ModelVocabulary vocabulary_;
  RewrittenText folded_;
  // Parallel to matches().
  std::vector<ExplainedMatch> explained_;
  // From a match to the later ones that have it as a part.
  std::multimap<size_t, size_t> composed_into_;
  // By index in matches().
  std::map<size_t, ExplainedLink> links_;
  // By offset in the folded text, and the spans that they were collected from.
  std::map<uint32_t, ExplainedToken> tokens_;
  std::set<Span> token_spans_;
  std::map<uint32_t, WhyNot> traces_;
  std::string verb_;
  DirectionBias direction_bias_;
};

}  // namespace

uint32_t FindRule(const Pack& pack, std::string_view name) {
  std::vector<std::string> names;
  for (uint32_t rule = 0; rule < pack.tables().rules.size(); ++rule) {
    if (pack.tables().rules[rule].kind == RuleKind::kCheck) continue;
    if (pack.RuleName(rule) == name) return rule;
    names.emplace_back(pack.RuleName(rule));
  }
  throw Error(ErrorCode::kNotFound, "the pack has no rule named '{}'", name)
      .WithHint(Suggest(name, names, "pass the RULENAME of a rule"));
}

Explanation Explain(const CompilationUnit& unit, Tagger& tagger, const Document& document,
                    std::optional<uint32_t> why_not) {
  Explainer explainer(unit, document, why_not ? std::vector{*why_not} : std::vector<uint32_t>(),
                      {0, static_cast<uint32_t>(document.text.size())});
  Explanation explanation = explainer.Finish(tagger.Tag(document, &explainer));
  if (why_not) explanation.why_not = explainer.GetVerdict(*why_not, explanation.result);
  return explanation;
}

std::vector<WhyNot> ExplainSelection(const CompilationUnit& unit, Tagger& tagger,
                                     const Document& document, Span selection) {
  const auto records = tagger.pack().tables().rules;
  std::vector<uint32_t> rules;
  for (uint32_t rule = 0; rule < records.size(); ++rule) {
    if (records[rule].kind == RuleKind::kPositive) rules.push_back(rule);
  }
  Explainer explainer(unit, document, rules, selection);
  const Explanation explanation = explainer.Finish(tagger.Tag(document, &explainer));
  std::vector<WhyNot> verdicts;
  verdicts.reserve(rules.size());
  for (const uint32_t rule : rules)
    verdicts.push_back(explainer.GetSelectionVerdict(rule, explanation));
  std::ranges::stable_sort(verdicts, std::greater(), [selection](const WhyNot& verdict) {
    return std::tuple(CountSharedBytes(verdict.progress, selection), verdict.is_complete,
                      kUnbounded - verdict.distance);
  });
  return verdicts;
}

}  // namespace timesmith
