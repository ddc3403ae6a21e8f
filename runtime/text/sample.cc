#include "runtime/text/sample.h"

#include "runtime/text/unicode.h"

namespace timesmith {

std::string SampleText(std::string_view text, size_t part_count, size_t part_bytes) {
  if (text.size() <= part_count * part_bytes) return std::string(text);
  std::string sample;
  for (size_t part = 0; part < part_count; ++part) {
    const size_t offset = (text.size() - part_bytes) * part / (part_count - 1);
    const uint32_t begin = RoundDownToCodePoint(text, offset);
    sample.append(text, begin, RoundDownToCodePoint(text, offset + part_bytes) - begin) += "\n\n";
  }
  return sample;
}

}  // namespace timesmith
