#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/text/dehyphenator.h"
#include "runtime/text/rewritten_text.h"

namespace timesmith {

enum class Folding : uint8_t {
  kNone,
  // Composes accents, drops invisible characters, Markdown emphasis and a space before a comma,
  // joins lines that are wrapped or quoted, and turns typographic quotes, dashes, spaces and
  // full-width forms into ASCII.
  kTypography,
};

// Removes the differences that rules should not have to spell out. Under every policy,
// placeholder characters are replaced, so that a text cannot be mistaken for an annotation.
void Fold(std::string_view text, Folding folding, RewrittenText& out,
          Dehyphenator* dehyphenator = nullptr);

std::string FoldText(std::string_view text, Folding folding);

// Returns the text in Unicode normalization form C.
std::string ComposeAccents(std::string_view text);

}  // namespace timesmith
