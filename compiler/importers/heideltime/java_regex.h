// From Java's regular expressions, as HeidelTime rewrites them, to our extraction patterns.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

struct TranslatedRegex {
  // Escaped for use between double quotes. Groups keep their numbers.
  std::string text;
  uint32_t group_count = 0;
  std::set<uint32_t> groups_in_lookaround;
  std::set<std::string> references;
  // Each %(reA|reB): the name of the pattern that stands for it, and its members.
  std::map<std::string, std::vector<std::string>> pattern_choices;
};

// Rewrites Java-only escapes into forms that both RE2 and our patterns accept. That is
// all that table keys and tag patterns need, since RE2 runs those.
std::string NormalizeEscapes(std::string_view java);

// %reName refers to a pattern, and %(reA|reB) to any of several; each is one group. What Java would
// reject is left for the compiler to report.
TranslatedRegex TranslateRegex(std::string_view java);

// The length by which HeidelTime orders the lines of a pattern, longest first.
size_t EstimateLength(std::string_view line);

// The phrase that a line of a list of names stands for, unless it has real alternatives or
// repetition. A dot counts as itself, and plain parentheses as a group.
std::optional<std::string> ToLiteralPhrase(std::string_view line);

}  // namespace timesmith
