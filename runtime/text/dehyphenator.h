// Decides whether a line-break hyphen is removed or kept. The pack's rules are the primary
// dictionary: the surrounding text is tagged once for each reading.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/base/span.h"

namespace timesmith {

// The queries that a pack answers about a reading.
class Dehyphenator {
 public:
  Dehyphenator() = default;
  Dehyphenator(const Dehyphenator&) = delete;
  Dehyphenator& operator=(const Dehyphenator&) = delete;
  virtual ~Dehyphenator() = default;

  virtual std::vector<Span> FindExpressions(std::string_view text) = 0;
  // False for all words if the pack has no model.
  virtual bool IsInLexicon(std::string_view word) const = 0;
};

struct LineBreakHyphen {
  enum class Kind : uint8_t {
    kHyphen,
    kSoftHyphen,
    kSpaced,  // A hyphen and a space, as joining the lines leaves it.
  };

  // From the hyphen to the rest of the word.
  Span gap;
  Kind kind = Kind::kHyphen;
};

// The offset after the line feed at `position`. It skips the `>` marks of quoted mail if the
// previous line has the same quotation depth.
uint32_t FindNextLineStart(std::string_view text, uint32_t position);

// `mark` is the span of the character `c`. Returns nothing if no word is broken there.
std::optional<LineBreakHyphen> FindLineBreakHyphen(std::string_view text, char32_t c, Span mark);

// Returns the replacement for the gap: nothing ("Sep-tember"), a hyphen ("twenty-five"), or
// that and a space ("two- or three-day"). If `dehyphenator` is null, only the kind decides.
std::string_view ResolveLineBreakHyphen(std::string_view text, LineBreakHyphen line_break,
                                        Dehyphenator* dehyphenator);

}  // namespace timesmith
