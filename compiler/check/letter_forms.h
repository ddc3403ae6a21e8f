// The characters of a text that a letter or a class of a pattern stands for: its other case, and
// its forms without accents.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/check/settings.h"

namespace timesmith {

// Each form is a string, since "ß" has "SS". The first is `c` itself. The result is valid until the
// thread ends.
const std::vector<std::u32string>& ListLetterForms(char32_t c, LetterCase letter_case,
                                                   Accents accents, const std::string& language);

// The uppercase letters that are not in `ranges` although their lowercase forms are.
std::vector<CodeRange> ListMissingUppercase(std::span<const CodeRange> ranges);

bool HasOnlyUppercase(std::span<const CodeRange> ranges);

const std::vector<CodeRange>& GetUppercaseLetters();

// Sorts the ranges, and joins those that overlap or touch.
std::vector<CodeRange> MergeRanges(std::vector<CodeRange> ranges);

}  // namespace timesmith
