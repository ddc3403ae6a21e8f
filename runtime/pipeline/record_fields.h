#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/names.h"
#include "runtime/document/schema.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// The keys of a JSON line, or the columns of a table, that hold the parts of a document.
struct RecordFields {
  std::string text = "text";
  std::string id = "id";
  std::string creation_time = "dct";
  std::string language = "lang";
  // The values that the field `domain` may have besides kBuiltInDomainNames: see Schema::domains.
  std::vector<std::string> declared_domains;

  // The domain that `value` names, in any letter case. Any other value, such as "example.com", is
  // the user's own data and gives an empty string.
  std::string FindDomain(std::string_view value) const {
    const std::string lowercase = ToLowercase(value);
    const auto domain = std::ranges::find(declared_domains, lowercase, ToLowercase);
    return domain == declared_domains.end() ? FindBuiltInDomain(lowercase) : *domain;
  }
};

// Empty, or what data frames and databases write for that.
inline bool IsMissingTime(std::string_view value) {
  constexpr size_t kMaxLength = 4;
  constexpr Names<10> kSpellings = {"",     "\\n", "<na>", "na",   "n/a",
                                    "#n/a", "nan", "nat",  "null", "none"};
  if (value.size() <= kMaxLength) return std::ranges::contains(kSpellings, ToLowercase(value));
  // The zero dates of MySQL, and of Go and .NET.
  return value.starts_with("0000-00-00") || value.starts_with("0001-01-01T00:00:00");
}

// Reads the creation time of a record in the given language, or throws an Error.
using TimeParser =
    std::function<CalendarPeriod(std::string_view value, const std::string& language)>;

inline CalendarPeriod ParseIsoField(std::string_view value, const std::string& /*language*/) {
  return ParseCreationTime(value);
}

}  // namespace timesmith
