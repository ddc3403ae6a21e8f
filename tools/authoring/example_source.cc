#include "tools/authoring/example_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace timesmith {
namespace {

std::string QuoteIfNeeded(const std::string& value) {
  const bool is_plain = !value.empty() && !value.ends_with(',') &&
                        value.find_first_of(" ;=/\"'") == std::string::npos;
  if (is_plain) return value;
  std::string quoted = "'";
  for (const char c : value) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

std::string FormatExampleAttributes(const std::vector<Attribute>& attributes) {
  std::string text;
  for (const Attribute& attribute : attributes) {
    text += attribute.type == ValueType::kAnnotation
                ? fmt::format(" {}={}", attribute.name, Index(attribute.target) + 1)
                : fmt::format(" {}={}", attribute.name, QuoteIfNeeded(attribute.value));
  }
  return text;
}

std::string FormatExampleLink(const Link& link) {
  std::vector<std::string> arguments;
  arguments.reserve(link.arguments.size());
  for (const LinkArgument& argument : link.arguments)
    arguments.push_back(fmt::format("{}={}", argument.role, Index(argument.annotation) + 1));
  return fmt::format("{}({}){}", link.type, fmt::join(arguments, ", "),
                     FormatExampleAttributes(link.attributes));
}

// Closes each of `open_brackets` that ends at `offset`, innermost first.
void CloseBrackets(std::string_view text, std::span<const Annotation> annotations, size_t offset,
                   std::vector<size_t>& open_brackets, std::string& output) {
  for (size_t depth = open_brackets.size(); depth-- > 0;) {
    if (annotations[open_brackets[depth]].span.end != offset) continue;
    output += ']';
    // A brace of the text must not be read as a bracket number.
    if (depth + 1 < open_brackets.size() || (depth > 0 && text.substr(offset).starts_with('{')))
      output += fmt::format("{{{}}}", open_brackets[depth] + 1);
    open_brackets.erase(open_brackets.begin() + static_cast<ptrdiff_t>(depth));
  }
}

std::string FormatMarkedText(std::string_view text, std::span<const Annotation> annotations) {
  std::string output = "\"";
  std::vector<size_t> open_brackets;
  size_t next_bracket = 0;
  for (size_t offset = 0; offset < text.size(); ++offset) {
    for (; next_bracket < annotations.size() && annotations[next_bracket].span.begin == offset;
         ++next_bracket) {
      open_brackets.push_back(next_bracket);
      output += '[';
    }
    if (std::string_view("\\\"[]\n").contains(text[offset])) output += '\\';
    output += text[offset] == '\n' ? 'n' : text[offset];
    CloseBrackets(text, annotations, offset + 1, open_brackets, output);
  }
  return output + '"';
}

}  // namespace

ExampleSource FormatExampleSource(std::string_view text, const AnnotationStore& expected,
                                  bool with_types) {
  std::vector<std::string> entries;
  entries.reserve(expected.annotations.size() + expected.links.size());
  for (const Annotation& annotation : expected.annotations) {
    const bool has_type = !annotation.type.empty() && (with_types || !annotation.is_timex);
    entries.push_back(fmt::format("{}{}{}", has_type ? annotation.type + ' ' : "",
                                  QuoteIfNeeded(annotation.value),
                                  FormatExampleAttributes(annotation.attributes)));
  }
  for (const Link& link : expected.links) entries.push_back(FormatExampleLink(link));
  return {FormatMarkedText(text, expected.annotations),
          entries.empty() ? "" : fmt::format(" = {}", fmt::join(entries, "; "))};
}

}  // namespace timesmith
