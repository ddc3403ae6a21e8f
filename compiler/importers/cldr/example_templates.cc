#include "compiler/importers/cldr/example_templates.h"

#include <algorithm>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string EscapeExampleText(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

ExampleTemplates::ExampleTemplates(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    const size_t colon = line.find(':');
    if (line.starts_with("//") || colon == std::string_view::npos) continue;
    lines_[std::string(line.substr(0, colon))].emplace_back(Trim(line.substr(colon + 1)));
  }
}

std::vector<std::string> ExampleTemplates::ListExamples(const std::string& rule,
                                                        const Vocabulary& words) const {
  std::vector<std::string> examples;
  const auto lines = lines_.find(rule);
  if (lines == lines_.end()) return examples;
  for (const std::string& line : lines->second) {
    const std::optional<std::string> example = FillTemplate(line, words);
    if (example && !std::ranges::contains(examples, *example)) examples.push_back(*example);
  }
  return examples;
}

std::optional<std::string> ExampleTemplates::FillTemplate(std::string_view line,
                                                          const Vocabulary& words) const {
  std::string text;
  for (size_t open = line.find('{'); open != std::string_view::npos; open = line.find('{')) {
    const size_t close = line.find('}', open);
    if (close == std::string_view::npos) return std::nullopt;
    const std::optional<std::string> part =
        ExpandPlaceholder(line.substr(open + 1, close - open - 1), words);
    if (!part) return std::nullopt;
    text.append(line.substr(0, open)).append(*part);
    line.remove_prefix(close + 1);
  }
  return text.append(line);
}

std::optional<std::string> ExampleTemplates::ExpandPlaceholder(std::string_view placeholder,
                                                               const Vocabulary& words) const {
  if (placeholder.ends_with('?'))
    return ExpandPlaceholder(placeholder.substr(0, placeholder.size() - 1), words).value_or("");
  if (const auto phrase = lines_.find(std::string(placeholder)); phrase != lines_.end()) {
    for (const std::string& line : phrase->second) {
      if (std::optional<std::string> text = FillTemplate(line, words)) return text;
    }
    return std::nullopt;
  }
  const size_t equals = std::min(placeholder.find('='), placeholder.size());
  const std::optional<std::string> sample =
      words.FindSample(std::string(placeholder.substr(0, equals)),
                       placeholder.substr(std::min(equals + 1, placeholder.size())));
  return sample ? std::optional(EscapeExampleText(*sample)) : std::nullopt;
}

}  // namespace timesmith
