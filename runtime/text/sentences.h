// Sentence segmentation. Each break depends only on the text near it, so a search starts at any
// position and text without a query costs nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/base/span.h"

namespace timesmith {

// The spans of temporal expressions, in text order. A period inside one ends no sentence, as in
// "5. Dezember". An expression includes the period of its own abbreviation, so a period after one
// ends the sentence: "in May." does, "Gen." does not.
using ExpressionSpans = std::span<const Span>;

// Replaces the segmenter's default decision for ambiguous punctuation.
class SentenceBreakClassifier {
 public:
  // `mark` is the offset of a '.', '!' or '?'. `next` is the offset of the first character after
  // the mark, its closing quotes and brackets, and any white space. That character is not a
  // lowercase letter, and either follows white space or is outside ASCII.
  virtual bool IsSentenceBreak(std::string_view text, uint32_t mark, uint32_t next) const = 0;

 protected:
  ~SentenceBreakClassifier() = default;
};

// A sentence ends at a blank line or at terminal punctuation, which is called its terminator.
// By default a period after a single letter or a short capitalised word is not a terminator.
class SentenceSegmenter {
 public:
  // The arguments must outlive this object.
  explicit SentenceSegmenter(std::string_view text, ExpressionSpans expression_spans = {})
      : text_(text), expression_spans_(expression_spans) {}
  SentenceSegmenter(std::string_view text, const SentenceBreakClassifier& classifier)
      : text_(text), classifier_(&classifier) {}

  // The sentence that contains the character at `position`. It includes its terminator and closing
  // quotes, and excludes the surrounding white space unless `position` is in that.
  Span FindSentenceAt(uint32_t position) const;

  // Likewise, but from the last terminator before `span` to the first after it. The result is
  // truncated about `max_distance` bytes from `span`.
  Span FindSentenceAround(Span span, uint32_t max_distance) const;

  // The offset after the last terminator before `position`, or the offset of that terminator if it
  // is outside ASCII. The search stops after `max_distance` bytes.
  uint32_t FindPreviousTerminator(uint32_t position, uint32_t max_distance) const;

  // The offset of the first terminator from `position` on, or of the end of the search.
  uint32_t FindNextTerminator(uint32_t position, uint32_t max_distance) const;

 private:
  bool IsTerminator(uint32_t position) const;
  uint32_t SkipTerminator(uint32_t position) const;
  std::optional<uint32_t> FindLastTerminator(Span range) const;

  std::string_view text_;
  ExpressionSpans expression_spans_;
  const SentenceBreakClassifier* classifier_ = nullptr;
};

// The offset of the first line break in `span` that starts a blank line, or the end of the span.
uint32_t FindParagraphEnd(std::string_view text, Span span);

}  // namespace timesmith
