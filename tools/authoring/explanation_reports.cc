#include "tools/authoring/explanation_reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "runtime/text/code_point_counter.h"
#include "runtime/text/unicode.h"
#include "tools/project/json.h"

namespace timesmith {
namespace {

// The directory and the file are enough to tell a pack's own from the library's.
std::string FormatShortLocation(const SourcePosition& at) {
  const std::filesystem::path file = at.file;
  return fmt::format("{}:{}", (file.parent_path().filename() / file.filename()).native(), at.line);
}

// `pattern` is between backticks, and stays so.
std::string AbbreviatePattern(const std::string& pattern) {
  constexpr size_t kMaxBytes = 80;
  if (pattern.size() <= kMaxBytes) return pattern;
  return CollapseWhitespace(pattern.substr(0, RoundDownToCodePoint(pattern, kMaxBytes))) + "…`";
}

void AppendTree(const Derivation& node, std::string_view text, const std::string& branch,
                const std::string& indent, std::string& out) {
  out +=
      fmt::format("{}{} {}{}{}  ({})\n", branch, node.name, QuoteExcerpt(node.span.In(text)),
                  node.value.empty() ? "" : " = ", node.value, FormatShortLocation(node.position));
  for (const Derivation& part : node.parts) {
    const bool is_last = &part == &node.parts.back();
    AppendTree(part, text, indent + (is_last ? "└ " : "├ "), indent + (is_last ? "  " : "│ "), out);
  }
}

void AppendMatch(const ExplainedMatch& match, std::string_view text, std::string& out) {
  out += match.annotation
             ? DescribeAnnotations({&*match.annotation, 1}, text)
             : fmt::format("{} on {}: {}", match.derivation.name,
                           QuoteExcerpt(match.derivation.span.In(text)), match.match_status);
  out += '\n';
  if (match.annotation || !match.derivation.parts.empty() || !match.derivation.value.empty())
    AppendTree(match.derivation, text, "  ", "  ", out);
  for (const std::string& step : match.steps) out += fmt::format("  {}\n", step);
  if (match.annotation && !match.annotation->alternative.empty())
    out += fmt::format("  ambiguous; the alternative value is {}\n", match.annotation->alternative);
  out += '\n';
}

void AppendLink(const ExplainedLink& link, std::string_view text, std::string& out) {
  out += DescribeLink(link.link, link.arguments, text);
  out += link.is_made ? "\n" : fmt::format(": {}\n", link.match.match_status);
  AppendTree(link.match.derivation, text, "  ", "  ", out);
  for (const std::string& step : link.match.steps) out += fmt::format("  {}\n", step);
  out += '\n';
}

std::string FormatTokens(std::span<const ExplainedToken> tokens, std::string_view text) {
  std::string out;
  for (const ExplainedToken& token : tokens)
    out += fmt::format("  {:<16} {}\n", QuoteExcerpt(token.span.In(text)), DescribeToken(token));
  return out.empty() ? out : fmt::format("Tokens\n\n{}\n", out);
}

std::string FormatWhyNot(const Explanation& explanation, const WhyNot& why_not,
                         std::string_view text) {
  std::string out =
      fmt::format("{} ({}): {}\n", why_not.rule, FormatShortLocation(why_not.position),
                  DescribeProgress(why_not, text));
  for (const Expectation& expectation : why_not.expected)
    out += fmt::format("  {}  ({})\n", expectation.text,
                       FormatShortLocation(expectation.definition.value_or(expectation.position)));
  for (const std::string& failure : why_not.token_failures) out += fmt::format("  {}\n", failure);
  out += '\n';
  for (const ExplainedMatch& match : explanation.matches) {
    if (match.derivation.name == why_not.rule) AppendMatch(match, text, out);
  }
  for (const ExplainedLink& link : explanation.links) {
    if (link.link.rule == why_not.rule) AppendLink(link, text, out);
  }
  return fmt::format("{}{}The pack gives {}\n", out, FormatTokens(explanation.tokens, text),
                     DescribeResult(explanation.result, text));
}

Json SerializeSpan(Span span, std::string_view text) {
  CodePointCounter offsets(text);
  return {
      {"begin", offsets.At(span.begin)}, {"end", offsets.At(span.end)}, {"text", span.In(text)}};
}

Json SerializeDerivation(const Derivation& node, std::string_view text) {
  Json json = {{"name", node.name}};
  json.update(SerializeSpan(node.span, text));
  json.update({{"value", node.value},
               {"source", SerializePosition(node.position)},
               {"parts", Json::array()}});
  for (const Derivation& part : node.parts)
    json["parts"].push_back(SerializeDerivation(part, text));
  return json;
}

Json SerializeMatch(const ExplainedMatch& match, std::string_view text) {
  Json json = {{"rule", match.derivation.name},
               {"layer", match.layer},
               {"pass", match.pass},
               {"fate", match.match_status},
               {"composed", match.is_composed},
               {"timex", nullptr},
               {"derivation", SerializeDerivation(match.derivation, text)},
               {"steps", match.steps}};
  if (!match.annotation) return json;
  Json& timex = json["timex"] = SerializeSpan(match.annotation->span, text);
  timex.update({{"type", match.annotation->type}, {"value", match.annotation->value}});
  for (const Attribute& attribute : match.annotation->attributes)
    timex[attribute.name] = attribute.value;
  return json;
}

Json SerializeLink(const ExplainedLink& link, std::string_view text) {
  Json json = {{"rule", link.link.rule},
               {"layer", link.match.layer},
               {"type", link.link.type},
               {"made", link.is_made},
               {"fate", link.match.match_status},
               {"arguments", Json::object()},
               {"attributes", Json::object()},
               {"derivation", SerializeDerivation(link.match.derivation, text)},
               {"steps", link.match.steps}};
  for (const auto& [role, id] : link.link.arguments) {
    const Annotation& argument = link.arguments[Index(id)];
    json["arguments"][role] = SerializeSpan(argument.span, text);
    json["arguments"][role].update({{"type", argument.type}, {"value", argument.value}});
  }
  for (const Attribute& attribute : link.link.attributes)
    json["attributes"][attribute.name] = attribute.value;
  return json;
}

Json SerializeToken(const ExplainedToken& token, std::string_view text) {
  Json json = SerializeSpan(token.span, text);
  json.update({{"lemma", token.lemma},
               {"pos", token.part_of_speech},
               {"tag", token.tag},
               {"features", token.features}});
  return json;
}

Json SerializeWhyNot(const WhyNot& why_not, std::string_view text) {
  Json json = {{"rule", why_not.rule},
               {"source", SerializePosition(why_not.position)},
               {"verdict", DescribeProgress(why_not, text)},
               {"progress", SerializeSpan(why_not.progress, text)},
               {"complete", why_not.is_complete},
               {"token_failures", why_not.token_failures},
               {"expected", Json::array()}};
  for (const Expectation& expectation : why_not.expected) {
    json["expected"].push_back(
        {{"text", expectation.text},
         {"source", SerializePosition(expectation.definition.value_or(expectation.position))}});
  }
  return json;
}

}  // namespace

std::string DescribeProgress(const WhyNot& why_not, std::string_view text) {
  constexpr size_t kMaxNamed = 6;
  std::string out = why_not.verdict;
  if (!why_not.progress.empty()) out += ' ' + QuoteExcerpt(why_not.progress.In(text));
  const size_t count = std::min(why_not.expected.size(), kMaxNamed);
  for (size_t i = 0; i < count; ++i) {
    const char* joiner = i + 1 == why_not.expected.size() ? " or " : ", ";
    out += i == 0 ? "; it expects " : joiner;
    out += AbbreviatePattern(why_not.expected[i].text);
  }
  if (count < why_not.expected.size()) out += " or more";
  if (why_not.outcome.empty()) return out;
  const bool matches = why_not.is_complete && why_not.expected.empty();
  return out + (matches ? ", but " : "; also, ") + why_not.outcome;
}

std::string FormatExplanation(const Explanation& explanation, std::string_view text) {
  if (explanation.why_not) return FormatWhyNot(explanation, *explanation.why_not, text);
  std::string tagged;
  std::string others;
  for (const ExplainedMatch& match : explanation.matches) {
    if (!match.is_composed) AppendMatch(match, text, match.annotation ? tagged : others);
  }
  for (const ExplainedLink& link : explanation.links)
    AppendLink(link, text, link.is_made ? tagged : others);
  if (tagged.empty())
    tagged = "Nothing is tagged. `--why-not RULE` shows how far one rule gets.\n\n";
  std::string out = others.empty() ? tagged : tagged + "Other matches\n\n" + others;
  out += FormatTokens(explanation.tokens, text);
  out.pop_back();
  return out;
}

std::string SerializeExplanation(const Explanation& explanation, std::string_view text) {
  Json json = {{"matches", Json::array()}, {"links", Json::array()}, {"tokens", Json::array()}};
  for (const ExplainedMatch& match : explanation.matches)
    json["matches"].push_back(SerializeMatch(match, text));
  for (const ExplainedLink& link : explanation.links)
    json["links"].push_back(SerializeLink(link, text));
  for (const ExplainedToken& token : explanation.tokens)
    json["tokens"].push_back(SerializeToken(token, text));
  if (explanation.why_not) json["why_not"] = SerializeWhyNot(*explanation.why_not, text);
  return SerializeJson(json);
}

std::string SerializeVerdicts(std::span<const WhyNot> verdicts, std::string_view text) {
  Json json = Json::array();
  for (const WhyNot& verdict : verdicts) json.push_back(SerializeWhyNot(verdict, text));
  return SerializeJson(json);
}

}  // namespace timesmith
