#include "compiler/importers/cldr/to_do_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

struct HookUsage {
  double percentage = 0;
  int pack_count = 0;

  auto operator<=>(const HookUsage&) const = default;
};

std::map<std::string, HookUsage> ParseUsageTable(std::string_view text) {
  std::map<std::string, HookUsage> usage_by_hook;
  while (!text.empty()) {
    std::istringstream row{std::string(TakeLine(text))};
    std::string hook;
    HookUsage usage;
    if (row >> hook >> usage.percentage >> usage.pack_count) usage_by_hook[hook] = usage;
  }
  return usage_by_hook;
}

}  // namespace

std::string FormatToDoList(std::string_view language_name, std::vector<EmptyHook> hooks,
                           std::string_view usage_table) {
  std::map<std::string, HookUsage> usage_by_hook = ParseUsageTable(usage_table);
  std::ranges::stable_sort(hooks, std::greater(),
                           [&](const EmptyHook& hook) { return usage_by_hook[hook.name]; });
  std::string text = fmt::format(
      "# Empty hooks of the {} pack\n\n"
      "Each hook below is a pattern that is commented out in its file. Define the hooks that the "
      "language needs,\nand add an example to each rule that then matches.\n\n"
      "The list is ranked by likely gain. **Gain** is the percentage of everyday time expressions "
      "that need the hook,\nas a mean over the written languages. **Packs** is the number of "
      "written packs that fill the hook.\nA hook that only rejects matches, or only gives the "
      "tense, has no measured gain, so judge it by its packs.\nSkip a hook whose word order the "
      "language does not have.\n\n"
      "| Hook | Gain | Packs | File | Covers |\n| --- | ---: | ---: | --- | --- |\n",
      language_name);
  for (const EmptyHook& hook : hooks) {
    const HookUsage usage = usage_by_hook[hook.name];
    std::string description;
    for (const char c : hook.description) description += c == '|' ? "\\|" : std::string(1, c);
    text += fmt::format("| `{}` | {:.1f}% | {} | {} | {} |\n", hook.name, usage.percentage,
                        usage.pack_count, hook.file, description);
  }
  return text;
}

}  // namespace timesmith
