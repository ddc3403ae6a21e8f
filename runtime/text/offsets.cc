#include "runtime/text/offsets.h"

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {

std::vector<Span> ConvertToByteSpans(std::span<const uint64_t> offsets, std::string_view key,
                                     std::string_view text) {
  uint64_t code_points = 0;
  uint32_t bytes = 0;
  const auto advance_to = [&](uint64_t target) {
    if (target < code_points)
      throw Error(ErrorCode::kInvalidInput,
                  R"(the spans in "{}" overlap or are out of order at offset {})", key, target);
    for (; code_points < target && bytes < text.size(); ++code_points) NextCodePoint(text, bytes);
    if (target > code_points)
      throw Error(ErrorCode::kInvalidInput,
                  R"(offset {1} in "{0}" exceeds the text length of {2} code points)", key, target,
                  code_points);
    return bytes;
  };
  std::vector<Span> spans;
  for (size_t i = 0; i < offsets.size(); i += 2)
    spans.push_back({advance_to(offsets[i]), advance_to(offsets[i + 1])});
  return spans;
}

}  // namespace timesmith
