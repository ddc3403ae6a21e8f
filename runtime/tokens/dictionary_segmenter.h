#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "runtime/base/span.h"

namespace timesmith {

// Finds the word breaks in scripts without spaces, such as Chinese and Thai, with ICU's
// dictionaries. It segments only the run of such letters that contains the requested position.
class DictionarySegmenter {
 public:
  DictionarySegmenter();
  DictionarySegmenter(const DictionarySegmenter&) = delete;
  DictionarySegmenter& operator=(const DictionarySegmenter&) = delete;
  ~DictionarySegmenter();

  void StartText(std::string_view text);

  // Whether `position` lies between two letters of one dictionary word. It must be the start of a
  // code point other than the first.
  bool IsInsideWord(uint32_t position);

 private:
  struct BreakIterator;

  bool IsForcedBreak(uint32_t position) const;
  void SegmentRun(uint32_t position);

  std::string_view text_;
  // The run that was segmented last, and its word breaks in ascending order.
  Span run_;
  std::vector<uint32_t> breaks_;
  // Created on first use.
  std::unique_ptr<BreakIterator> iterator_;
};

}  // namespace timesmith
