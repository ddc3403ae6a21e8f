#include "compiler/check/lookup_table.h"

#include <map>

#include "runtime/text/unicode.h"

namespace timesmith {

uint32_t AddLookupTable(const TableSyntax& table, Program& program) {
  std::map<std::string, StringRef> values;
  std::vector<const std::string*> pattern_keys;
  for (const auto& [written, value] : table.entries) {
    std::string key = CollapseWhitespace(written.text);
    for (size_t quote = 0; (quote = key.find("\\\"", quote)) != std::string::npos;)
      key.erase(quote, 1);
    const auto [entry, is_new] =
        values.insert_or_assign(std::move(key), program.Intern(value.text));
    if (is_new && entry->first.find_first_of("\\.?*+|()[{^$") != std::string::npos)
      pattern_keys.push_back(&entry->first);
  }
  std::vector<LookupEntry> by_key;
  std::vector<LookupEntry> by_pattern;
  by_key.reserve(values.size());
  by_pattern.reserve(pattern_keys.size());
  for (const auto& [key, value] : values) by_key.push_back({program.Intern(key), value});
  for (const std::string* key : pattern_keys)
    by_pattern.push_back({program.Intern(*key), values[*key]});
  TableBuilder& tables = program.tables();
  return Add(tables.lookup_tables,
             {Append(tables.lookup_entries, by_key), Append(tables.lookup_entries, by_pattern)});
}

}  // namespace timesmith
