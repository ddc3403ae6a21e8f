// Escapes and bracketed classes of the pattern language. Errors are thrown as a
// CharacterClassError.
#pragma once

#include <stdexcept>
#include <string_view>
#include <vector>

#include "runtime/pack/tables.h"

namespace timesmith {

struct CharacterClassError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CharacterClass {
  // Sorted and disjoint.
  std::vector<CodeRange> ranges;
  // A space was written in it, and stands for a run of white space as it does elsewhere.
  bool has_space = false;
  // The characters that are written one by one in brackets, and not as a range or a property.
  std::string listed;
};

// Reads one escape, such as \d or \., or one class, such as [^a-z\d].
CharacterClass ParseCharacterClass(std::string_view text);

}  // namespace timesmith
