#include "runtime/tokens/dictionary_segmenter.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// A run that is already this long is split at the next multiple of it, which bounds the cost of
// one query without making the result depend on the order of the queries.
constexpr uint32_t kForcedBreakBytes = 1024;

bool IsDictionaryLetter(char32_t c) { return IsWrittenWithoutSpaces(c) && IsWordCharacter(c); }

}  // namespace

struct DictionarySegmenter::BreakIterator {
  icu::LocalUBreakIteratorPointer words;
  icu::LocalUTextPointer text;
};

DictionarySegmenter::DictionarySegmenter() = default;
DictionarySegmenter::~DictionarySegmenter() = default;

void DictionarySegmenter::StartText(std::string_view text) {
  text_ = text;
  run_ = {};
}

bool DictionarySegmenter::IsInsideWord(uint32_t position) {
  if (position < run_.begin || position >= run_.end) {
    if (!IsDictionaryLetter(CodePointAt(text_, position)) ||
        !IsDictionaryLetter(CodePointBefore(text_, position))) {
      return false;
    }
    SegmentRun(position);
  }
  return !std::ranges::binary_search(breaks_, position);
}

bool DictionarySegmenter::IsForcedBreak(uint32_t position) const {
  const uint32_t previous = RoundDownToCodePoint(text_, position - 1);
  if (previous / kForcedBreakBytes == position / kForcedBreakBytes) return false;
  for (uint32_t at = RoundDownToCodePoint(text_, position - kForcedBreakBytes); at < position;) {
    if (!IsDictionaryLetter(NextCodePoint(text_, at))) return false;
  }
  return true;
}

void DictionarySegmenter::SegmentRun(uint32_t position) {
  Span run{position, position};
  while (run.begin > 0 && IsDictionaryLetter(CodePointBefore(text_, run.begin)) &&
         !IsForcedBreak(run.begin)) {
    run.begin = RoundDownToCodePoint(text_, run.begin - 1);
  }
  NextCodePoint(text_, run.end);
  while (run.end < text_.size() && IsDictionaryLetter(CodePointAt(text_, run.end)) &&
         !IsForcedBreak(run.end)) {
    NextCodePoint(text_, run.end);
  }

  UErrorCode status = U_ZERO_ERROR;
  if (iterator_ == nullptr) iterator_ = std::make_unique<BreakIterator>();
  auto& [words, text] = *iterator_;
  if (words.isNull() != 0) words.adoptInstead(ubrk_open(UBRK_WORD, "", nullptr, 0, &status));
  text.adoptInstead(utext_openUTF8(text.orphan(), text_.data() + run.begin, run.size(), &status));
  if (U_SUCCESS(status) != 0) ubrk_setUText(words.getAlias(), text.getAlias(), &status);
  if (U_FAILURE(status) != 0)
    throw Error(ErrorCode::kInternal, "ICU word segmentation failed: {}", u_errorName(status));
  run_ = run;
  breaks_.clear();
  for (int32_t offset = ubrk_first(words.getAlias()); offset != UBRK_DONE;
       offset = ubrk_next(words.getAlias())) {
    breaks_.push_back(run.begin + static_cast<uint32_t>(offset));
  }
}

}  // namespace timesmith
