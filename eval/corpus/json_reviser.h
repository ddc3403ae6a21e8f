// The JSON Lines part of gold_reviser.h. `content` has no byte-order mark.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "eval/corpus/gold_reviser.h"

namespace timesmith {

std::vector<Annotation> ReadJsonMarkup(std::string_view content, size_t index);
std::string ReviseJsonLines(std::string_view content, const GoldRevision& revision);

}  // namespace timesmith
