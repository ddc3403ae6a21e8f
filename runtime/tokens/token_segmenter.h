// Where tokens start and end. Each edge depends only on the text near it, so any block of a text
// can be segmented without the text before it.
//
// A token is a word, a number such as 1,850.5, or one other character. An apostrophe between two
// words joins the first if the second starts with a vowel or an h (l'|homme), and otherwise the
// second (Acme|'s). The input's tokens replace these, but are split at white space.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/document/tokenization.h"
#include "runtime/text/rewritten_text.h"
#include "runtime/tokens/dictionary_segmenter.h"

namespace timesmith {

// A bit for each of the kMaskBytes positions of a block, the first position lowest.
struct TokenEdges {
  uint64_t starts = 0;
  // Each position that is not inside a token, including those from the end of the text on.
  uint64_t edges = 0;
};

class TokenSegmenter {
 public:
  // Without `may_split_words`, input tokens that divide a word (do|n't) are merged.
  explicit TokenSegmenter(bool may_split_words) : may_split_words_(may_split_words) {}

  void StartText(const RewrittenText& folded, const Tokenization& input_tokenization);

  // `begin` must be less than the size of the text.
  TokenEdges SegmentBlock(uint32_t begin);

  // The index of the input token that contains `position`, or kNoIndex.
  uint32_t FindInputToken(uint32_t position) const;

 private:
  bool IsBuiltInEdge(uint32_t position);
  uint64_t ApplyInputTokens(uint32_t begin, uint64_t edges) const;

  bool may_split_words_;
  std::string_view text_;
  const RewrittenText* folded_ = nullptr;
  const Tokenization* input_ = nullptr;
  DictionarySegmenter dictionary_;
};

}  // namespace timesmith
