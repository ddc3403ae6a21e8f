#include "eval/scorers/report_entry.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/io/highlight.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string FormatOnOneLine(std::string text) {
  std::ranges::replace_if(text, [](char c) { return IsAscii(c) && c < ' '; }, ' ');
  std::string line;
  AppendStyled(line, "", CollapseWhitespace(text));
  return line;
}

// Without `store`, an attribute that refers to an annotation shows its stored value.
std::string DescribeAttributes(std::span<const Attribute> attributes, const AnnotationStore* store,
                               std::string_view text) {
  std::string line;
  for (const Attribute& attribute : attributes) {
    line += attribute.type == ValueType::kAnnotation && store != nullptr
                ? fmt::format(R"( {}="{}")", attribute.name,
                              AbbreviateSpan(store->GetAnnotation(attribute.target).span, text))
                : fmt::format(" {}={}", attribute.name, attribute.value);
  }
  return line;
}

std::string DescribeItem(const Annotation* annotation, const Link* link,
                         const AnnotationStore* store, std::string_view text) {
  if (annotation != nullptr) {
    return FormatOnOneLine(fmt::format(R"("{}" {} {}{})", AbbreviateSpan(annotation->span, text),
                                       annotation->type, annotation->value,
                                       DescribeAttributes(annotation->attributes, store, text)));
  }
  if (link == nullptr) return "nothing";
  std::vector<std::string> arguments;
  arguments.reserve(link->arguments.size());
  for (const LinkArgument& argument : link->arguments) {
    arguments.push_back(
        fmt::format(R"({}="{}")", argument.role,
                    AbbreviateSpan(store->GetAnnotation(argument.annotation).span, text)));
  }
  return FormatOnOneLine(fmt::format("{}({}){}", link->type, fmt::join(arguments, ", "),
                                     DescribeAttributes(link->attributes, store, text)));
}

}  // namespace

ReportEntry MakeReportEntry(const ScoredDocument& document, const AlignedPair& pair) {
  return {.document = document.gold->name,
          .context = FormatInContext(pair.span, document.text()),
          .span = pair.span,
          .type = pair.type->is_timex() ? "" : document.plan->catalog.GetReportName(*pair.type)};
}

std::string DescribeAnnotation(const Annotation* annotation, std::string_view text) {
  return DescribeItem(annotation, nullptr, nullptr, text);
}

std::string DescribeGoldSide(const ScoredDocument& document, const AlignedPair& pair) {
  return DescribeItem(pair.gold, pair.gold_link, document.gold, document.text());
}

std::string DescribeSystemSide(const ScoredDocument& document, const AlignedPair& pair) {
  return DescribeItem(pair.system, pair.system_link, &document.system, document.text());
}

Span ExpandToContext(Span span, std::string_view text) {
  constexpr uint32_t kContextBytes = 40;
  return {RoundDownToCodePoint(text, span.begin - std::min(span.begin, kContextBytes)),
          RoundDownToCodePoint(text, span.end + kContextBytes)};
}

std::string AbbreviateSpan(Span span, std::string_view text) {
  constexpr uint32_t kMaxBytes = 400;
  constexpr uint32_t kEdgeBytes = 80;
  if (span.size() <= kMaxBytes) return std::string(span.In(text));
  const Span head{span.begin, RoundDownToCodePoint(text, span.begin + kEdgeBytes)};
  const Span tail{RoundDownToCodePoint(text, span.end - kEdgeBytes), span.end};
  return fmt::format("{} … {}", head.In(text), tail.In(text));
}

std::string FormatInContext(Span span, std::string_view text) {
  const Span context = ExpandToContext(span, text);
  const Span before{context.begin, span.begin};
  const Span after{span.end, context.end};
  return std::string(Trim(FormatOnOneLine(
      fmt::format("{}[{}]{}", before.In(text), AbbreviateSpan(span, text), after.In(text)))));
}

}  // namespace timesmith
