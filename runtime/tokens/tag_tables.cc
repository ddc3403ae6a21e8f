#include "runtime/tokens/tag_tables.h"

#include "runtime/tokens/labels.h"

namespace timesmith {
namespace {

std::optional<std::string_view> LookUpInTables(PackRegexes& regexes, Slice list,
                                               std::string_view key) {
  const PackTables& tables = regexes.tables();
  for (const uint32_t table : Part(tables.table_lists, list)) {
    if (const LookupEntry* entry = regexes.Find(table, key)) return tables.String(entry->value);
  }
  return std::nullopt;
}

}  // namespace

std::string_view MapLabelToTag(PackRegexes& regexes, std::string_view label) {
  const auto tag = LookUpInTables(regexes, regexes.tables().settings[0].tag_tables, label);
  if (!tag) return label;
  return tag->size() > 1 && tag->starts_with('=') ? GetFeature(label, tag->substr(1)) : *tag;
}

Cue MapTagToCue(PackRegexes& regexes, std::string_view tag) {
  const auto name = LookUpInTables(regexes, regexes.tables().settings[0].cue_tables, tag);
  return FromName<Cue>(kCueNames, name.value_or("")).value_or(Cue::kNone);
}

}  // namespace timesmith
