#pragma once

#include <memory>
#include <string_view>

#include "runtime/pack/tables.h"

namespace timesmith {

// The regular expressions of a pack that are not rules: tag patterns, table keys and policy
// patterns. Each is compiled when it is first used, so this serves one thread.
class PackRegexes {
 public:
  explicit PackRegexes(const PackTables& tables);
  PackRegexes(const PackRegexes&) = delete;
  PackRegexes& operator=(const PackRegexes&) = delete;
  ~PackRegexes();

  // Whether it matches all of `text`.
  bool Matches(StringRef pattern, std::string_view text);
  bool Matches(PolicyPattern pattern, std::string_view text);
  bool Occurs(PolicyPattern pattern, std::string_view text);

  // The entry of a lookup table with this key, or else the first whose key, as a regex, matches all
  // of it; or null.
  const LookupEntry* Find(uint32_t table, std::string_view text);

  const PackTables& tables() const { return tables_; }

 private:
  struct Compiled;

  const LookupEntry* SearchTable(uint32_t table, std::string_view text);

  const PackTables& tables_;
  std::unique_ptr<Compiled> compiled_;
};

// Empty if RE2 accepts the pattern, and otherwise what is wrong with it.
std::string FindRegexError(std::string_view pattern);

}  // namespace timesmith
