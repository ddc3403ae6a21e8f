#include "compiler/source/diagnostic.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Swapping two neighbours is one edit, and a change of letter case is none.
size_t ComputeEditDistance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) { return (a[i - 1] | 0x20) == (b[j - 1] | 0x20); };
  std::vector<size_t> older;
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    std::vector<size_t> next(row.size(), i);
    for (size_t j = 1; j <= b.size(); ++j) {
      next[j] = std::min({row[j - 1] + (same(i, j) ? 0 : 1), row[j] + 1, next[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        next[j] = std::min(next[j], older[j - 2] + 1);
    }
    older = std::exchange(row, std::move(next));
  }
  return row.back();
}

// The `count` characters from the `first`, without controls that would move the terminal's cursor.
std::string GetExcerpt(std::string_view line, uint32_t first, uint32_t count) {
  std::string excerpt;
  for (uint32_t position = 0, index = 0; position < line.size() && index < first + count; ++index) {
    const char32_t c = NextCodePoint(line, position);
    if (index >= first) AppendUtf8(excerpt, c < ' ' ? ' ' : c);
  }
  return excerpt;
}

// How many columns of a terminal the text takes.
size_t GetDisplayWidth(std::string_view text) {
  size_t width = 0;
  for (uint32_t position = 0; position < text.size();) {
    const auto c = static_cast<UChar32>(NextCodePoint(text, position));
    const int32_t kind = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    if (u_charType(c) != U_NON_SPACING_MARK)
      width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

std::string FormatSourceLine(const SourcePosition& at, size_t margin, bool is_primary,
                             std::string_view label) {
  constexpr uint32_t kShownBefore = 60;
  constexpr uint32_t kShownFrom = 100;
  const uint32_t first = at.column - 1 > 2 * kShownBefore ? at.column - 1 - kShownBefore : 0;
  const std::string before =
      (first > 0 ? "…" : "") + GetExcerpt(at.line_text, first, at.column - 1 - first);
  const size_t width =
      GetDisplayWidth(GetExcerpt(at.line_text, at.column - 1, std::min(at.width, kShownFrom)));
  const bool is_cut = CountCodePoints(at.line_text) > at.column - 1 + kShownFrom;
  return fmt::format("{0}{1} {2}:{3}:{4}\n{0} |\n{3:>{5}} | {6}{7}{8}\n{0} | {9}{10} {11}\n",
                     std::string(margin, ' '), is_primary ? "-->" : ":::", at.file, at.line,
                     at.column, margin, before, GetExcerpt(at.line_text, at.column - 1, kShownFrom),
                     is_cut ? "…" : "", std::string(GetDisplayWidth(before), ' '),
                     std::string(std::max<size_t>(width, 1), is_primary ? '^' : '-'), label);
}

std::string DescribeContext(const Document& document) {
  std::string text;
  if (document.GetDomainOrDefault() != kDefaultDomain)
    text += fmt::format(" in {} text", document.GetDomainOrDefault());
  const Tokenization& tokenization = document.tokenization;
  for (size_t i = 0; i < tokenization.tags.size(); ++i) {
    if (tokenization.tags[i].empty()) continue;
    text +=
        fmt::format(", with {} tagged {},", QuoteExcerpt(tokenization.tokens[i].In(document.text)),
                    tokenization.tags[i]);
  }
  return text;
}

std::string DescribeAttributesAndRule(const std::vector<Attribute>& attributes,
                                      std::string_view rule) {
  std::string text;
  for (const Attribute& attribute : attributes) {
    text += attribute.type == ValueType::kAnnotation
                ? fmt::format(" {}=[{}]", attribute.name, attribute.value)
                : fmt::format(" {}={}", attribute.name, attribute.value);
  }
  return rule.empty() ? text : fmt::format("{} by {}", text, rule);
}

}  // namespace

void SortDiagnostics(std::vector<Diagnostic>& diagnostics) {
  const auto key = [](const Diagnostic& d) {
    return std::tie(d.position.file, d.position.line, d.position.column, d.message);
  };
  std::ranges::stable_sort(diagnostics, {}, key);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, key).begin(), diagnostics.end());
}

std::string DescribeAnnotations(std::span<const Annotation> annotations, std::string_view text) {
  std::vector<std::string> parts;
  for (const Annotation& annotation : annotations) {
    parts.push_back(fmt::format("[{}] {}{}{}{}", annotation.span.In(text), annotation.type,
                                annotation.type.empty() ? "" : " ", annotation.value,
                                DescribeAttributesAndRule(annotation.attributes, annotation.rule)));
  }
  return parts.empty() ? "nothing" : fmt::format("{}", fmt::join(parts, "; "));
}

std::string DescribeLink(const Link& link, std::span<const Annotation> annotations,
                         std::string_view text) {
  std::vector<std::string> arguments;
  arguments.reserve(link.arguments.size());
  for (const auto& [role, id] : link.arguments)
    arguments.push_back(fmt::format("{}=[{}]", role, annotations[Index(id)].span.In(text)));
  return fmt::format("{}({}){}", link.type, fmt::join(arguments, ", "),
                     DescribeAttributesAndRule(link.attributes, link.rule));
}

std::string DescribeResult(const AnnotationStore& result, std::string_view text) {
  std::string description = DescribeAnnotations(result.annotations, text);
  for (const Link& link : result.links)
    description += "; " + DescribeLink(link, result.annotations, text);
  return description;
}

std::string QuoteExcerpt(std::string_view text) {
  constexpr uint32_t kEdgeLength = 30;
  constexpr uint32_t kMaxLength = 120;
  const auto size = static_cast<uint32_t>(CountCodePoints(text));
  if (size <= kMaxLength) return fmt::format("\"{}\"", GetExcerpt(text, 0, size));
  return fmt::format("\"{}…{}\" ({} characters)", GetExcerpt(text, 0, kEdgeLength),
                     GetExcerpt(text, size - kEdgeLength, kEdgeLength), size);
}

std::string Render(const Diagnostic& diagnostic) {
  uint32_t last_line = diagnostic.position.line;
  for (const LabelledPosition& related : diagnostic.related)
    last_line = std::max(last_line, related.position.line);
  const std::string margin(std::to_string(last_line).size(), ' ');
  std::string text =
      fmt::format("{}[{} {}]: {}\n", diagnostic.severity(), FormatCode(diagnostic.code),
                  GetDiagnosticInfo(diagnostic.code).name, diagnostic.message);
  text += FormatSourceLine(diagnostic.position, margin.size(), true, diagnostic.GetLabel());
  for (const auto& [position, label] : diagnostic.related)
    text += FormatSourceLine(position, margin.size(), false, label);
  if (const std::optional<Witness>& example = diagnostic.example) {
    text +=
        fmt::format("{} = example: {}{} gives {}\n", margin, QuoteExcerpt(example->document.text),
                    DescribeContext(example->document), GetExcerpt(example->outcome, 0, 200));
  }
  std::string hint = diagnostic.hint;
  for (size_t at = 0; (at = hint.find('\n', at)) != std::string::npos;)
    hint.insert(++at, margin + "   ");
  return text + fmt::format("{} = hint: {}\n", margin, hint);
}

std::string Render(std::span<const Diagnostic> diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += Render(diagnostic) + '\n';
  return text;
}

std::string Suggest(std::string_view name, std::span<const std::string> candidates,
                    std::string fallback) {
  constexpr size_t kMaxComparedLength = 100;
  if (name.size() > kMaxComparedLength) return fallback;
  size_t best_distance = (name.size() + 1) / 3 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= name.size() + best_distance) continue;
    const size_t distance = ComputeEditDistance(name, candidate);
    if (distance >= best_distance) continue;
    best_distance = distance;
    fallback = fmt::format("did you mean `{}`?", candidate);
  }
  return fallback;
}

}  // namespace timesmith
