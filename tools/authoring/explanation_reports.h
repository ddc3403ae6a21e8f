#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/explain/explanation.h"

namespace timesmith {

// Every match is kept with its tree, which suits a page and not a book.
inline constexpr size_t kMaxExplainedBytes = 100'000;

// `text` is the one that was explained.
std::string FormatExplanation(const Explanation& explanation, std::string_view text);
std::string SerializeExplanation(const Explanation& explanation, std::string_view text);
// As a JSON array.
std::string SerializeVerdicts(std::span<const WhyNot> verdicts, std::string_view text);

// Such as: it stops after "next ", where it expects `week` or `%Month`.
std::string DescribeProgress(const WhyNot& why_not, std::string_view text);

}  // namespace timesmith
