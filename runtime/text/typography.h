// The context-free part of typography folding.
#pragma once

#include <cstdint>
#include <string_view>

namespace timesmith {

inline constexpr char32_t kDropped = 0;
inline constexpr char32_t kSoftHyphen = 0x00AD;
// Some PDF extractors emit it for a soft hyphen.
inline constexpr char32_t kPdfHyphen = 0xFFFE;
// It only stretches Arabic words.
inline constexpr char32_t kTatweel = 0x0640;

char32_t FoldTypography(char32_t c);

// Both return a space beyond the ends of the text.
char32_t GetFoldedCodePointBefore(std::string_view text, uint32_t position);
char32_t GetFoldedCodePoint(std::string_view text, size_t position);

}  // namespace timesmith
