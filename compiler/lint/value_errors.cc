#include "compiler/lint/value_errors.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "runtime/engine/overlaps.h"
#include "runtime/temporal/bounds/timex_value.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool IsTemponymType(const PackTables& tables, uint32_t type) {
  return tables.String(tables.types[type].name) == kTemponymType;
}

// If one long number is missing from a table then all are, and that is one warning.
std::string GetKeyShape(std::string key) {
  if (std::ranges::count_if(key, IsAsciiDigit) > 2) std::ranges::replace_if(key, IsAsciiDigit, '0');
  return key;
}

// A text that names the year 0 or 31 June is itself invalid, and not the rule that reads it. TMD
// is HeidelTime's midday.
bool IsMalformed(std::string value) {
  static const RE2 kYearZero("^(BC)?0000");
  static const RE2 kLateDay(R"((\w{4}-\d\d)-(29|30|31))");
  RE2::Replace(&value, kYearZero, R"(\10001)");
  RE2::Replace(&value, kLateDay, R"(\1-28)");
  if (value.ends_with("TMD")) value.back() = 'I';
  return value != "TPZ" && TimexValue(value).unplaced() == UnboundedReason::kUnreadable;
}

void CollectLookups(const PackTables& tables, uint32_t index, std::vector<uint32_t>& lookups) {
  if (index == kNoIndex) return;
  const ValueNode& node = tables.values[index];
  if (node.kind == ValueNode::Kind::kLookup) {
    lookups.push_back(index);
    CollectLookups(tables, node.items.first, lookups);
  } else if (node.kind == ValueNode::Kind::kCall) {
    for (const uint32_t argument : Part(tables.value_arguments, node.items))
      CollectLookups(tables, argument, lookups);
  }
}

void CollectCaptures(const PackTables& tables, uint32_t pattern, uint32_t slot,
                     std::vector<uint32_t>& captured) {
  const PatternNode& node = tables.patterns[pattern];
  if (node.kind == PatternNode::Kind::kCapture && node.slot == slot)
    captured.push_back(node.operand);
  if (node.kind == PatternNode::Kind::kCall && node.slot == slot) captured.push_back(pattern);
  if (node.kind >= PatternNode::Kind::kCall) return;
  for (const uint32_t part : ListChildren(tables, pattern))
    CollectCaptures(tables, part, slot, captured);
}

}  // namespace

Diagnostic ValueErrorChecker::MakeDiagnostic(const MatchTrace& trace, const TriedMatch& match,
                                             std::string message, std::string hint) const {
  return {.message = std::move(message),
          .hint = std::move(hint),
          .rule = context_.GetRuleName(match.rule()),
          .example = MakeWitness(trace)};
}

void ValueErrorChecker::RecordMissingKey(const MatchTrace& trace, const TriedMatch& match) {
  const FailureCause& failure_cause = *match.failure_cause;
  // Most of what a temponym rule matches is expected to be missing from its table.
  const RuleRecord& rule = context_.tables.rules[match.rule()];
  if ((!IsLinkRule(rule) && IsTemponymType(context_.tables, rule.type)) ||
      !context_.IsReportable(context_.unit.program.GetValueSource(failure_cause.node)) ||
      !reported_keys_
           .emplace(context_.tables.values[failure_cause.node].operand,
                    GetKeyShape(failure_cause.detail))
           .second)
    return;
  const auto [entry, is_new] = missing_.try_emplace(failure_cause.node);
  entry->second.keys.push_back(QuoteExcerpt(failure_cause.detail));
  if (is_new)
    entry->second.diagnostic =
        MakeDiagnostic(trace, match, "", "add the key, or narrow what the capture matches");
}

void ValueErrorChecker::ReportBadArgument(const MatchTrace& trace, const TriedMatch& match) {
  const FailureCause& failure_cause = *match.failure_cause;
  const Program& program = context_.unit.program;
  const Location call = program.GetValueSource(failure_cause.node);
  // A constant that a word is given is more likely wrong than the function that gets it.
  const bool is_supplier_wrong =
      failure_cause.supplier && !context_.IsReportable(call) &&
      context_.tables.values[*failure_cause.supplier].kind == ValueNode::Kind::kNumber;
  const Location at = is_supplier_wrong ? program.GetValueSource(*failure_cause.supplier) : call;
  if (!context_.ShouldReport(DiagnosticCode::kInvalidValue, at, trace)) return;
  Diagnostic diagnostic = MakeDiagnostic(
      trace, match, fmt::format("{} is invalid, so the match is dropped", failure_cause.detail),
      "narrow the pattern; if this is intended, test the number with `require` or WHERE");
  if (is_supplier_wrong) {
    diagnostic.hint = "correct the number";
    diagnostic.related.push_back(context_.MakeLabel(call, "used here"));
  }
  context_.Report(DiagnosticCode::kInvalidValue, at, std::move(diagnostic));
}

void ValueErrorChecker::ReportAbsentGroup(const MatchTrace& trace, const TriedMatch& match) {
  const std::string_view name = match.rejection == Rejection::kOffset ? "OFFSET" : "POS_CONSTRAINT";
  const Location at = context_.GetAttributeLocation(match.rule(), name);
  if (!context_.ShouldReport(DiagnosticCode::kAbsentGroup, at, trace)) return;
  context_.Report(
      DiagnosticCode::kAbsentGroup, at,
      MakeDiagnostic(
          trace, match,
          fmt::format("the {} of {} can be absent or empty, and then the match is dropped", name,
                      context_.GetRuleName(match.rule())),
          "name a capture that every match has"));
}

void ValueErrorChecker::CheckForm(const MatchTrace& trace, const TriedMatch& match) {
  const auto* raw = std::get_if<TemplateValue>(&match.rule_match.value);
  if (raw == nullptr || context_.tables.types[match.rule_match.type].is_timex == 0 ||
      IsNegative(context_.tables, match.rule_match) ||
      IsTemponymType(context_.tables, match.rule_match.type))
    return;
  const Location at = context_.GetAttributeLocation(match.rule(), "NORM_VALUE");
  const std::vector<Annotation>& annotations = trace.result.annotations;
  const auto is_malformed = [&](const Annotation& annotation) {
    return annotation.rule == context_.pack.RuleName(match.rule()) && IsMalformed(annotation.value);
  };
  if (!context_.ShouldReport(DiagnosticCode::kMalformedValue, at, trace)) return;
  const auto malformed = std::ranges::find_if(annotations, is_malformed);
  if (malformed == annotations.end()) return;
  context_.Report(
      DiagnosticCode::kMalformedValue, at,
      MakeDiagnostic(trace, match, fmt::format("`{}` is not a TIMEX3 value", malformed->value),
                     "narrow the pattern, or fix the value or its table"));
}

void ValueErrorChecker::CheckMod(const MatchTrace& trace, const TriedMatch& match) {
  const std::string_view mod = match.annotation->attribute("mod");
  if (!match.annotation->is_timex || mod.empty() || FromName<Mod>(kModNames, mod)) return;
  // It may come from a word of the pack, through a rule of the library.
  Location at = context_.GetAttributeLocation(match.rule(), "NORM_MOD");
  for (uint32_t i = context_.tables.values.size(); i-- > 0;) {
    const ValueNode& node = context_.tables.values[i];
    if (node.kind == ValueNode::Kind::kText && context_.tables.String(node.items) == mod &&
        context_.IsReportable(context_.unit.program.GetValueSource(i)))
      at = context_.unit.program.GetValueSource(i);
  }
  const auto has_mod = [&](const Annotation& annotation) {
    return annotation.rule == match.annotation->rule && annotation.attribute("mod") == mod;
  };
  if (std::ranges::none_of(trace.result.annotations, has_mod)) return;
  context_.Report(DiagnosticCode::kMalformedValue, at,
                  MakeDiagnostic(trace, match, fmt::format("`{}` is not a TIMEX3 mod", mod),
                                 fmt::format("use one of {}",
                                             fmt::join(std::span(kModNames).subspan(1), ", "))));
}

void ValueErrorChecker::Examine(const MatchTrace& trace, const TriedMatch& match) {
  if (match.annotation) {
    CheckMod(trace, match);
    return CheckForm(trace, match);
  }
  const bool has_absent_capture = std::ranges::contains(match.constrained, std::optional<Span>());
  if (match.rejection == Rejection::kOffset ||
      (match.rejection == Rejection::kPartOfSpeech && has_absent_capture))
    return ReportAbsentGroup(trace, match);
  if (!match.failure_cause) return;
  if (match.failure_cause->kind == FailureCause::Kind::kMissingKey)
    return RecordMissingKey(trace, match);
  if (match.failure_cause->kind == FailureCause::Kind::kBadArgument)
    return ReportBadArgument(trace, match);
  const Location at = context_.unit.program.GetValueSource(match.failure_cause->node);
  if (match.failure_cause->kind != FailureCause::Kind::kAbsentCapture ||
      !context_.ShouldReport(DiagnosticCode::kAbsentCapture, at, trace))
    return;
  context_.Report(
      DiagnosticCode::kAbsentCapture, at,
      MakeDiagnostic(trace, match,
                     fmt::format("`{}` is absent in some matches, and those are dropped",
                                 context_.unit.sources.GetText(at)),
                     "give it a default with `??`, or make it required"));
}

const std::vector<std::string>& ValueErrorChecker::ListTextsWithoutKey(uint32_t pattern,
                                                                       uint32_t table) {
  constexpr size_t kMaxListed = 5000;
  constexpr size_t kMaxKept = 24;
  const PatternNode& node = context_.tables.patterns[pattern];
  const bool is_call = node.kind == PatternNode::Kind::kCall;
  const auto [entry, is_new] =
      texts_without_key_.try_emplace({is_call, is_call ? node.operand : pattern, table});
  if (!is_new) return entry->second;
  std::optional<std::vector<Sample>> all = context_.sampler.ListAll(pattern, kMaxListed);
  if (!all) all = context_.sampler.ListCovering(pattern);
  for (const Sample& sample : *all) {
    if (entry->second.size() < kMaxKept &&
        context_.prober.regexes().Find(table, CollapseWhitespace(sample.text)) == nullptr)
      entry->second.push_back(sample.text);
  }
  return entry->second;
}

std::vector<Sample> ValueErrorChecker::ListSamplesWithoutKeys(uint32_t rule) {
  const PackTables& tables = context_.tables;
  const uint32_t extraction = GetExtraction(tables, rule);
  std::vector<uint32_t> lookups;
  CollectLookups(tables, GetRuleBody(context_.unit.program.tables(), rule).value, lookups);
  for (const AttributeRecord& attribute : Part(tables.attributes, tables.rules[rule].attributes))
    CollectLookups(tables, attribute.value, lookups);
  std::vector<Sample> samples;
  for (const uint32_t lookup : lookups) {
    const uint32_t table = tables.values[lookup].operand;
    const ValueNode& key = tables.values[tables.values[lookup].items.first];
    std::vector<uint32_t> captured;
    if (key.kind == ValueNode::Kind::kMatchedText) captured.push_back(extraction);
    if (key.kind == ValueNode::Kind::kCapturedText || key.kind == ValueNode::Kind::kCapturedValue)
      CollectCaptures(tables, extraction, key.operand, captured);
    for (const uint32_t pattern : captured) {
      for (const std::string& text : ListTextsWithoutKey(pattern, table)) {
        if (!reported_keys_.contains({table, GetKeyShape(text)}))
          samples.push_back(
              context_.sampler.DrawThrough(FindPath(tables, extraction, pattern), text, false));
      }
    }
  }
  return samples;
}

void ValueErrorChecker::Finish() {
  constexpr size_t kMaxShown = 5;
  for (auto& [node, missing] : missing_) {
    const std::string& name = context_.unit.lookup_names.at(context_.tables.values[node].operand);
    const size_t shown = std::min(missing.keys.size(), kMaxShown);
    missing.diagnostic.message = fmt::format("the table {} has no key for {}{}", name,
                                             fmt::join(std::span(missing.keys).first(shown), ", "),
                                             shown < missing.keys.size() ? " and more" : "");
    missing.diagnostic.related = {
        context_.MakeLabel(context_.unit.declared.tables.at(name)->name.at, "the table")};
    context_.Report(DiagnosticCode::kMissingKey, context_.unit.program.GetValueSource(node),
                    std::move(missing.diagnostic));
  }
}

}  // namespace timesmith
