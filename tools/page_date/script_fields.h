// The short values in a page's scripts that may be dates.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/io/html/page.h"

namespace timesmith {

struct ScriptField {
  std::string key;
  std::string value;
  // In JSON-LD: the @type of its object, and the keys that lead there.
  std::string type;
  std::string path;
};

// Pages often break JSON's syntax, and then this gives what ListScriptFields does.
std::vector<ScriptField> ListLinkedDataFields(std::string_view json);

// The pairs such as "key": "2021-03-10…" anywhere in a script.
std::vector<ScriptField> ListScriptFields(std::string_view script);

// The offset from UTC in minutes of the timestamps in the page's scripts and attributes, if some
// are not in UTC and all of those agree.
std::optional<int> FindSiteZone(const Page& page);

}  // namespace timesmith
