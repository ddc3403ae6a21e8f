// The language and date order that a page's URL and text suggest.
#pragma once

#include <string>
#include <string_view>

#include "tools/page_date/date_reader.h"

namespace timesmith {

struct Url {
  // With the query.
  std::string path;
  // The uppercase region of a country-code top-level domain; otherwise empty.
  std::string region;
};

Url ParseUrl(std::string_view url);

// The most used language there; empty for no region.
std::string GetRegionLanguage(const std::string& region);

// The most used language of the script that most of the text is in; empty for Latin.
std::string DetectScriptLanguage(std::string_view text);

// From CLDR. `region`, which comes from the URL, overrides the region in `language`, which is often
// a template's default.
DateOrder GetDefaultDateOrder(const std::string& language, const std::string& region);

}  // namespace timesmith
