#include "tools/batch/timeline/sentence.h"

#include <algorithm>

#include "runtime/text/sentences.h"

namespace timesmith {
namespace {

constexpr uint32_t kMaxDistance = 600;

}  // namespace

Span SentenceOf(const Document& document, std::span<const Annotation> annotations, size_t first,
                size_t last) {
  const Span span{annotations[first].span.begin, annotations[last].span.end};
  const std::vector<Span>& input_sentences = document.tokenization.sentences;
  const auto own = std::ranges::upper_bound(input_sentences, span.begin, {}, &Span::end);
  if (own != input_sentences.end() && own->Contains(span)) return *own;

  const std::string_view text = document.text;
  size_t nearby = first;
  while (nearby > 0 && annotations[nearby - 1].span.end + kMaxDistance > span.begin) --nearby;
  std::vector<Span> spans;
  for (; nearby < annotations.size() && annotations[nearby].span.begin < span.end + kMaxDistance;
       ++nearby)
    spans.push_back(annotations[nearby].span);
  std::ranges::sort(spans, {}, &Span::end);
  return SentenceSegmenter(text, spans).FindSentenceAround(span, kMaxDistance);
}

}  // namespace timesmith
