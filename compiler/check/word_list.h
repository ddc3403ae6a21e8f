#pragma once

#include <string_view>

#include "compiler/check/pattern_table.h"

namespace timesmith {

// Builds the routine and the trie of a word list. Each line of `file` is a word or phrase, then
// optionally a tab and its value; without one, its value is the phrase as the list spells it.
uint32_t CheckWordList(const CheckContext& context, std::string_view name, Location at,
                       uint32_t file);

}  // namespace timesmith
