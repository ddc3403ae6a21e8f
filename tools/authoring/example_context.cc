#include "tools/authoring/example_context.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "runtime/io/type_filter.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/sentences.h"
#include "runtime/text/unicode.h"
#include "tools/authoring/example_comparison.h"

namespace timesmith {
namespace {

// The sentences that `span` touches, within its lines.
Span FindSentences(std::string_view text, Span span) {
  const uint32_t last = RoundDownToCodePoint(text, span.end - 1);
  const auto line_begin = static_cast<uint32_t>(text.rfind('\n', span.begin) + 1);
  const auto line_end = static_cast<uint32_t>(std::min(text.find('\n', last), text.size()));
  const SentenceSegmenter segmenter(text);
  return {std::clamp(segmenter.FindSentenceAt(span.begin).begin, std::min(line_begin, span.begin),
                     span.begin),
          std::max(span.end, std::min(line_end, segmenter.FindSentenceAt(last).end))};
}

Span TrimWindow(std::string_view text, Span window) {
  const std::string_view trimmed = Trim(window.In(text));
  const auto begin = static_cast<uint32_t>(trimmed.data() - text.data());
  return {begin, begin + static_cast<uint32_t>(trimmed.size())};
}

// Adds sentences at the start, and once there are none left, the rest of the text.
Span WidenWindow(std::string_view text, Span window, size_t sentence_count) {
  const auto find_previous = [&] { return text.substr(0, window.begin).find_last_not_of(" \t\n"); };
  if (find_previous() == std::string_view::npos) return {0, static_cast<uint32_t>(text.size())};
  for (; sentence_count > 0 && find_previous() != std::string_view::npos; --sentence_count) {
    const uint32_t previous = RoundDownToCodePoint(text, find_previous());
    window.begin = FindSentences(text, {previous, previous + 1}).begin;
  }
  return window;
}

size_t CountCommonPrefix(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

// If the rules do not give the expected value yet, tagging cannot show what that value depends on.
// Returns the nearest earlier date, if the value resembles it more than the creation time.
const Annotation* GuessAntecedent(const Document& document, const std::vector<Annotation>& actual,
                                  const Annotation& expected) {
  const auto has_year = [](std::string_view value) {
    return value.size() >= 4 && std::ranges::all_of(value.substr(0, 4), IsAsciiDigit);
  };
  if (!has_year(expected.value) ||
      expected.span.In(document.text).contains(expected.value.substr(0, 4)))
    return nullptr;
  const auto earlier = std::ranges::find_last_if(actual, [&](const Annotation& annotation) {
    return annotation.is_timex && annotation.span.end <= expected.span.begin &&
           has_year(annotation.value);
  });
  if (earlier.empty()) return nullptr;
  const std::string creation_time = document.creation_time ? ToTimex(*document.creation_time) : "";
  const bool is_closer = CountCommonPrefix(expected.value, earlier.front().value) >
                         CountCommonPrefix(expected.value, creation_time);
  return is_closer ? &earlier.front() : nullptr;
}

// Compares the annotations in `sentence`. The spans of `excerpt` are relative to `offset`.
bool HaveSameAnnotations(Span sentence, const std::vector<Annotation>& whole,
                         const std::vector<Annotation>& excerpt, uint32_t offset) {
  const auto summarize = [sentence](const std::vector<Annotation>& annotations, uint32_t shift) {
    std::vector<Annotation> summary;
    for (const Annotation& annotation : annotations) {
      const Span span{annotation.span.begin + shift, annotation.span.end + shift};
      if (span.Overlaps(sentence)) {
        summary.push_back({span, annotation.type, annotation.value, annotation.attributes});
        // Ids differ between the two documents. The attribute's value still has the target's text.
        for (Attribute& attribute : summary.back().attributes) attribute.target = {};
      }
    }
    return summary;
  };
  return summarize(whole, 0) == summarize(excerpt, offset);
}

// Whether the two cannot both be in a result. `expected` may have no type.
bool AreInSameLayer(const Schema& schema, const Annotation& expected, const Annotation& actual) {
  const TypeSchema* expected_type = schema.FindType(expected.type);
  const TypeSchema* actual_type = schema.FindType(actual.type);
  return expected_type == nullptr || actual_type == nullptr ||
         expected_type->layer == actual_type->layer;
}

void SetExpected(const Schema& schema, const Annotation& expected, AnnotationStore& store) {
  std::vector<bool> is_kept;
  for (Annotation& actual : store.annotations) {
    const bool conflicts =
        actual.span.Overlaps(expected.span) && AreInSameLayer(schema, expected, actual);
    if (conflicts && actual.span == expected.span &&
        (expected.type.empty() || expected.type == actual.type)) {
      actual.value = expected.value;
      return;
    }
    is_kept.push_back(!conflicts);
  }
  FilterAnnotations(store, is_kept);
  store.annotations.push_back(expected);
  SortAnnotations(store);
}

}  // namespace

ExampleExcerpt ExtractExample(Tagger& tagger, std::string_view rule, const Document& document,
                              const Annotation& expected,
                              const std::optional<CalendarPeriod>& default_time) {
  const std::string_view text = document.text;
  const std::vector<Annotation> actual = tagger.Tag(document).annotations;
  const Span sentence = FindSentences(text, expected.span);
  Span window = sentence;
  const bool is_already_tagged = std::ranges::any_of(actual, [&](const Annotation& annotation) {
    return annotation.span == expected.span && annotation.value == expected.value;
  });
  const Annotation* antecedent =
      is_already_tagged ? nullptr : GuessAntecedent(document, actual, expected);
  if (antecedent != nullptr)
    window.begin = std::min(window.begin, FindSentences(text, antecedent->span).begin);

  ExampleExcerpt excerpt{document};
  TaggingResult excerpt_result;
  uint32_t offset = 0;
  // One sentence at a time at first, then faster, so that a long text is not tagged quadratically.
  for (size_t round = 0;; window = WidenWindow(text, window, 1 + (round++ / 8))) {
    const Span trimmed = TrimWindow(text, window);
    offset = std::min(trimmed.begin, expected.span.begin);
    excerpt.document.text = Span{offset, std::max(trimmed.end, expected.span.end)}.In(text);
    excerpt_result = tagger.Tag(excerpt.document);
    if (window.size() == text.size() ||
        HaveSameAnnotations(sentence, actual, excerpt_result.annotations, offset))
      break;
  }

  if (!document.creation_time && !expected.value.starts_with("XXXX")) {
    Document dated = excerpt.document;
    dated.creation_time = default_time;
    const Span all{0, static_cast<uint32_t>(dated.text.size())};
    if (HaveSameAnnotations(all, excerpt_result.annotations, tagger.Tag(dated).annotations, 0))
      excerpt.document = std::move(dated);
  }
  const Example example{.rule = std::string(rule), .document = excerpt.document};
  excerpt.expected = CompareExample(tagger.pack(), example, excerpt_result).relevant;
  Annotation shifted = expected;
  shifted.span = {expected.span.begin - offset, expected.span.end - offset};
  const TypeSchema* type = tagger.pack().schema().FindType(expected.type);
  shifted.is_timex = type == nullptr || type->is_timex;
  SetExpected(tagger.pack().schema(), shifted, excerpt.expected);
  return excerpt;
}

}  // namespace timesmith
