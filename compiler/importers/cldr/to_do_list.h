// The list of empty hooks in the TODO.md of a new pack.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

struct EmptyHook {
  std::string name;
  // The file of the pack that has it as a comment.
  std::string file;
  std::string description;
};

// Returns Markdown, with the hooks that written packs use most at the top. `usage_table` is the
// text of stdlib/hook_usage.tsv.
std::string FormatToDoList(std::string_view language_name, std::vector<EmptyHook> hooks,
                           std::string_view usage_table);

}  // namespace timesmith
