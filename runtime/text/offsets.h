#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/span.h"

namespace timesmith {

// `offsets` count code points, and are the begin and end of each span in turn. Throws an Error that
// names `key` if they are out of order or beyond the text.
std::vector<Span> ConvertToByteSpans(std::span<const uint64_t> offsets, std::string_view key,
                                     std::string_view text);

}  // namespace timesmith
