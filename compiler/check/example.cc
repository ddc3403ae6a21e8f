#include "compiler/check/example.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <expected>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Stands for a backslash that escapes nothing. Valid UTF-8 never has this byte.
constexpr char kLiteralBackslash = '\xFF';

// Like Unescape, but `\\` gives kLiteralBackslash, so that it cannot escape a following bracket.
std::string UnescapeMarkedText(std::string_view source) {
  std::string text;
  for (size_t i = 0; i < source.size(); ++i) {
    const bool is_pair = source.substr(i).starts_with("\\\\");
    text += is_pair ? kLiteralBackslash : source[i];
    if (is_pair) ++i;
  }
  return Unescape(text);
}

// Consumes the `{number}` that may follow a `]` while several brackets are open. Returns the index
// in `open_brackets` of the bracket to close, which by default is the innermost.
size_t ReadClosedBracket(std::string_view& rest, const std::vector<size_t>& open_brackets) {
  static const RE2 kBracketNumber(R"(\{(\d{1,9})\})");
  if (open_brackets.empty())
    throw Error(ErrorCode::kInvalidRules, "the example has a `]` without a matching `[`");
  re2::StringPiece input(rest.data(), rest.size());
  size_t number = 0;
  if (open_brackets.size() == 1 || !RE2::Consume(&input, kBracketNumber, &number))
    return open_brackets.size() - 1;
  rest.remove_prefix(rest.size() - input.size());
  const auto bracket = std::ranges::find(open_brackets, number - 1);
  if (bracket == open_brackets.end())
    throw Error(ErrorCode::kInvalidRules, "`]{{{0}}}` closes bracket {0}, which is not open",
                number);
  return bracket - open_brackets.begin();
}

// Removes the brackets from the text, and adds an expected annotation for each pair.
void ReadMarkedText(std::string_view rest, Example& example) {
  std::string& text = example.document.text;
  // Indices in `example.expected`.
  std::vector<size_t> open_brackets;
  while (!rest.empty()) {
    const auto offset = static_cast<uint32_t>(text.size());
    const bool is_escaped = rest.starts_with("\\[") || rest.starts_with("\\]");
    const char character = rest[is_escaped ? 1 : 0];
    rest.remove_prefix(is_escaped ? 2 : 1);
    if (is_escaped || (character != '[' && character != ']')) {
      text += character == kLiteralBackslash ? '\\' : character;
    } else if (character == '[') {
      if (open_brackets.size() == kMaxLayerCount)
        throw Error(ErrorCode::kInvalidRules, "the example has more than {} open brackets",
                    kMaxLayerCount);
      open_brackets.push_back(example.expected.size());
      example.expected.push_back({.span = {offset, offset}});
    } else {
      const auto closed =
          open_brackets.begin() + static_cast<ptrdiff_t>(ReadClosedBracket(rest, open_brackets));
      example.expected[*closed].span.end = offset;
      open_brackets.erase(closed);
    }
  }
  if (!open_brackets.empty())
    throw Error(ErrorCode::kInvalidRules, "the example has a `[` without a matching `]`");
}

// Splits at `separator`, outside single quotes. Parts are trimmed, and empty ones omitted.
std::vector<std::string_view> SplitUnquoted(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  bool quoted = false;
  size_t begin = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && text[i] == '\'') quoted = !quoted;
    if (i < text.size() && (quoted || text[i] != separator)) continue;
    const std::string_view part = Trim(text.substr(begin, i - begin));
    if (!part.empty()) parts.push_back(part);
    begin = i + 1;
  }
  return parts;
}

// Inside quotes, two quotes stand for one.
std::string RemoveQuotes(std::string_view word) {
  std::string text;
  for (size_t i = 0; i < word.size(); ++i) {
    const bool is_doubled = i > 0 && word.substr(i).starts_with("''");
    if (word[i] != '\'' || is_doubled) text += word[i];
    if (is_doubled) ++i;
  }
  return text;
}

// Returns nothing unless `word` has the form "name=value".
std::optional<Attribute> ParseAttribute(std::string_view word) {
  const size_t equals = word.find('=');
  if (equals == std::string_view::npos || word.starts_with('\'')) return std::nullopt;
  return Attribute{std::string(word.substr(0, equals)), RemoveQuotes(word.substr(equals + 1))};
}

// Reads "[TYPE] value [name=value …]".
void ReadExpectedAnnotation(std::string_view entry, Annotation& expected) {
  for (const std::string_view word : SplitUnquoted(entry, ' ')) {
    if (std::optional<Attribute> attribute = ParseAttribute(word)) {
      expected.attributes.push_back(*std::move(attribute));
    } else if (expected.type.empty()) {
      expected.type = std::exchange(expected.value, RemoveQuotes(word));
    } else {
      throw Error(ErrorCode::kInvalidRules, "the entry `{}` has more than a type and a value",
                  entry);
    }
  }
}

// "TYPE(role=…) attributes", in three groups.
const RE2& GetLinkSyntax() {
  static const RE2 kLink(R"((\w+) ?\((\s*\w+\s*=[^()]*)\)(.*))");
  return kLink;
}

bool IsLinkEntry(std::string_view entry) {
  return RE2::FullMatch(std::string(entry), GetLinkSyntax());
}

// Reads "TYPE(role=number, …) [name=value …]".
Link ReadExpectedLink(std::string_view entry, size_t bracket_count) {
  static const RE2 kArgument(R"((\w+) ?= ?(\d{1,9}))");
  Link link;
  std::string arguments;
  std::string attributes;
  RE2::FullMatch(std::string(entry), GetLinkSyntax(), &link.type, &arguments, &attributes);
  for (const std::string_view argument : SplitUnquoted(arguments, ',')) {
    std::string role;
    size_t number = 0;
    if (!RE2::FullMatch(std::string(argument), kArgument, &role, &number) || number == 0 ||
        number > bracket_count) {
      throw Error(ErrorCode::kInvalidRules,
                  "the link argument `{}` must be a role and a bracket number from 1 to {}",
                  argument, bracket_count);
    }
    link.arguments.push_back({std::move(role), static_cast<AnnotationId>(number - 1)});
  }
  for (const std::string_view word : SplitUnquoted(attributes, ' ')) {
    std::optional<Attribute> attribute = ParseAttribute(word);
    if (!attribute)
      throw Error(ErrorCode::kInvalidRules, "the link attribute `{}` must be name=value", word);
    link.attributes.push_back(*std::move(attribute));
  }
  return link;
}

// Reads what follows `=`: an entry for each pair of brackets, and then the links.
void ReadEntries(std::string_view source, Example& example) {
  // A no-break space would look like a plain one in every message.
  const std::string text = CollapseWhitespace(source);
  if (text.contains("=\""))
    throw Error(ErrorCode::kInvalidRules,
                "the values of an example extend to the end of the line, so the next attribute "
                "must start a new line");
  const std::vector<std::string_view> entries = SplitUnquoted(text, ';');
  const size_t bracket_count = example.expected.size();
  size_t value_count = entries.size();
  while (value_count > 0 && IsLinkEntry(entries[value_count - 1])) --value_count;
  if (std::ranges::any_of(std::span(entries).first(value_count), IsLinkEntry))
    throw Error(ErrorCode::kInvalidRules, "the links of an example must follow all of its values");
  if (value_count != bracket_count) {
    throw Error(ErrorCode::kInvalidRules,
                "the example has {} in brackets but {} after `=`; each bracket needs one value",
                bracket_count, value_count);
  }
  for (size_t i = 0; i < value_count; ++i) ReadExpectedAnnotation(entries[i], example.expected[i]);
  for (const std::string_view entry : std::span(entries).subspan(value_count))
    example.expected_links.push_back(ReadExpectedLink(entry, bracket_count));
}

// The tokens of a tagged example are its runs of characters between spaces.
void ReadTags(std::string_view tags, Document& document) {
  const std::string_view text = document.text;
  for (uint32_t position = 0; position < text.size(); ++position) {
    if (IsAsciiSpace(text[position])) continue;
    const uint32_t begin = position;
    while (position < text.size() && !IsAsciiSpace(text[position])) ++position;
    document.tokenization.tokens.push_back({begin, position});
  }
  for (const std::string_view tag : SplitUnquoted(tags, ' '))
    document.tokenization.tags.emplace_back(tag);
  if (document.tokenization.tags.size() != document.tokenization.tokens.size()) {
    throw Error(ErrorCode::kInvalidRules, "the example has {} words but {} TAGS",
                document.tokenization.tokens.size(), document.tokenization.tags.size());
  }
}

void ReadClauses(const AttributeSyntax& attribute, Example& example) {
  Document& document = example.document;
  if (const std::optional<Lexeme>& time = attribute.creation_time) {
    document.creation_time =
        time->text == "unknown" ? std::nullopt : std::optional(ParseCreationTime(time->text));
  }
  if (attribute.tags) ReadTags(Unescape(attribute.tags->text), document);
  if (attribute.domain) document.domain = attribute.domain->text;
  if (example.is_counterexample && (attribute.expected || !example.expected.empty())) {
    throw Error(ErrorCode::kInvalidRules, "a COUNTEREXAMPLE cannot have brackets or values");
  }
  ReadEntries(attribute.expected ? attribute.expected->text : "", example);
}

// Returns a copy of `example` with the text and the clauses, or else the error.
std::expected<Example, Error> ParseExample(const AttributeSyntax& attribute,
                                           std::string_view marked_text, Example example) {
  try {
    ReadMarkedText(marked_text, example);
    ReadClauses(attribute, example);
    return example;
  } catch (const Error& error) {
    return std::unexpected(error);
  }
}

}  // namespace

std::optional<Example> ReadExample(const AttributeSyntax& attribute,
                                   const std::optional<CalendarPeriod>& default_time,
                                   SourceSet& sources) {
  const Example empty{.position = sources.GetPosition(attribute.text.at),
                      .is_counterexample = attribute.name.text == "COUNTEREXAMPLE",
                      .document = {.creation_time = default_time}};
  const auto example = ParseExample(attribute, UnescapeMarkedText(attribute.text.text), empty);
  if (example) return *example;
  // Released packs may write a literal bracket as `\\[`. At most one reading has as many brackets
  // as values.
  if (const auto released = ParseExample(attribute, Unescape(attribute.text.text), empty))
    return *released;
  sources.Report(
      DiagnosticCode::kBadExample, attribute.text.at, example.error().what(),
      R"(write EXAMPLE="From [May] to [early June]." AT 2022-07-01 = 2022-05; 2022-06 mod=START)");
  return std::nullopt;
}

}  // namespace timesmith
