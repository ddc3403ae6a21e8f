// Likely typos, which are visible in the source alone.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/lint_context.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

void CheckKeys(LintContext& context, const std::vector<Lexeme>& keys, std::string_view which) {
  std::map<std::string, Location> seen;
  for (const Lexeme& key : keys) {
    const auto [first, is_new] = seen.try_emplace(CollapseWhitespace(key.text), key.at);
    if (is_new) continue;
    context.Report(DiagnosticCode::kRepeatedKey, key.at,
                   {.message = fmt::format("{} is listed twice", QuoteExcerpt(key.text)),
                    .hint = fmt::format("the {} entry is used; remove the other", which),
                    .related = {context.MakeLabel(first->second, "first listed here")}});
  }
}

void FindRepeatedKeys(LintContext& context) {
  const SourceSet& sources = context.unit.sources;
  // A translation has reported its own.
  if (context.unit.is_translated) return;
  for (const auto& [name, table] : context.unit.declared.tables) {
    std::vector<Lexeme> keys;
    keys.reserve(table->entries.size());
    for (const auto& entry : table->entries) keys.push_back(entry.first);
    CheckKeys(context, keys, "last");
  }
  for (const auto& [name, pattern] : context.unit.declared.patterns) {
    if (!pattern.word_file) continue;
    const std::string_view text = sources.GetFileText(*pattern.word_file);
    std::vector<Lexeme> keys;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = TakeLine(rest);
      const std::string_view key = Trim(line.substr(0, line.find('\t')));
      if (!key.empty() && !key.starts_with("//"))
        keys.push_back({std::string(key), Location{*pattern.word_file, {}}.Part(
                                              key.data() - text.data(), key.size())});
    }
    CheckKeys(context, keys, "first");
  }
}

void CheckTags(LintContext& context, uint32_t rule, const std::vector<std::string>& tags) {
  for (const TagConstraint& constraint :
       Part(context.tables.constraints, context.tables.rules[rule].constraints)) {
    const auto matches = [&](std::string_view tag) {
      return context.prober.regexes().Matches(constraint.pattern, tag);
    };
    if (tags.empty() || matches("") || std::ranges::any_of(tags, matches)) continue;
    const std::string expected(context.tables.String(constraint.pattern));
    Diagnostic diagnostic{
        .message = fmt::format("`{}` matches no tag {}", expected,
                               context.unit.settings.tag_set.empty() ? "that the pack's model gives"
                                                                     : "of the tag set"),
        .hint = Suggest(expected, tags,
                        "the tags are " + QuoteExcerpt(fmt::format("{}", fmt::join(tags, " ")))),
        .rule = context.GetRuleName(rule)};
    if (const auto probe = context.prober.Try(
            rule, context.sampler.DrawPlainest(GetExtraction(context.tables, rule))))
      diagnostic.example = MakeWitness(probe->trace);
    context.Report(DiagnosticCode::kUnknownTag,
                   context.GetAttributeLocation(rule, "POS_CONSTRAINT"), std::move(diagnostic),
                   expected);
  }
}

// A dot after a letter, unless it is repeated as in `a.*`.
bool LooksLikePeriod(const SourceSet& sources, Location at) {
  const std::string_view text = sources.GetFileText(at.file);
  if (sources.GetText(at) != "." || at.span.begin < 2) return false;
  const char32_t before = CodePointBefore(text, at.span.begin);
  return IsWordCharacter(before) && !IsAsciiDigit(before) && text[at.span.begin - 2] != '\\' &&
         text.substr(at.span.end).find_first_of("*+{") != 0;
}

void FindUnescapedDots(LintContext& context) {
  for (uint32_t node = 0; node < context.tables.patterns.size(); ++node) {
    const Location at = context.GetPatternLocation(node);
    if (context.tables.patterns[node].kind != PatternNode::Kind::kCharacter ||
        !LooksLikePeriod(context.unit.sources, at) ||
        !context.ShouldReport(DiagnosticCode::kUnescapedDot, at))
      continue;
    Diagnostic diagnostic{.message = "this dot matches any character, and not just a period",
                          .hint = R"(write \. for a period, or \S if any character is meant)"};
    if (const auto reached = context.FindWitnessRun(node, "x")) {
      diagnostic.rule = context.GetRuleName(reached->first);
      diagnostic.example = MakeWitness(reached->second.trace);
    }
    context.Report(DiagnosticCode::kUnescapedDot, at, std::move(diagnostic));
  }
}

}  // namespace

void FindTypos(LintContext& context) {
  FindRepeatedKeys(context);
  FindUnescapedDots(context);
  const std::vector<std::string> tags = ListTags(context.unit);
  for (const uint32_t rule : context.rules()) {
    CheckTags(context, rule, tags);
    if (context.unit.program.GetFacts(GetExtraction(context.tables, rule)).min_bytes > 0) continue;
    context.Report(DiagnosticCode::kMayMatchEmpty, context.GetAttributeLocation(rule, "EXTRACTION"),
                   {.message = fmt::format("{} can match empty text", context.GetRuleName(rule)),
                    .hint = "make at least one part of it required",
                    .rule = context.GetRuleName(rule),
                    .example = MakeWitness(TraceMatches(context.prober.tagger(), {}))});
  }
}

}  // namespace timesmith
