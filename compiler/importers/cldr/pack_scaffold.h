// Writes a generated pack as source. The standard library is the outline: each of its hooks appears
// under its own comment, filled from CLDR or left as a comment to fill in.
#pragma once

#include <map>
#include <set>
#include <string>

#include "compiler/source/source_provider.h"

namespace timesmith {

struct PackScaffold {
  // The rule files, by name.
  std::map<std::string, std::string> files;
  // TODO.md: the empty hooks and the failing examples.
  std::string to_do;
  size_t filled_hooks = 0;
  size_t empty_hooks = 0;
};

// `code` is a well-formed BCP 47 code; a language that is not in ICU gets no words. `library` gives
// "stdlib/". The examples in `excluded_examples`, each the text after EXAMPLE=, go to the to-do
// list.
PackScaffold MakePackScaffold(const std::string& code, const SourceProvider& library,
                              const std::set<std::string>& excluded_examples = {});

}  // namespace timesmith
