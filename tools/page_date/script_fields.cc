#include "tools/page_date/script_fields.h"

#include <re2/re2.h>
#include <simdjson.h>

#include <algorithm>
#include <set>

namespace timesmith {
namespace {

namespace dom = simdjson::dom;

std::string GetLinkedDataType(dom::object object) {
  dom::element type;
  return object["@type"].get(type) == simdjson::SUCCESS ? simdjson::minify(type) : "";
}

void CollectFields(dom::element element, const std::string& path,
                   std::vector<ScriptField>& fields) {
  constexpr size_t kMaxPathLength = 200;
  if (dom::array array; element.get(array) == simdjson::SUCCESS) {
    for (const dom::element item : array) CollectFields(item, path, fields);
  }
  dom::object object;
  if (element.get(object) != simdjson::SUCCESS || path.size() > kMaxPathLength) return;
  const std::string type = GetLinkedDataType(object).substr(0, kMaxPathLength);
  for (const auto [key, value] : object) {
    std::string_view text;
    if (value.get(text) != simdjson::SUCCESS) {
      CollectFields(value, path + ' ' + std::string(key), fields);
    } else if (key.starts_with("date") || key == "uploadDate") {
      fields.push_back({std::string(key), std::string(text), type, path});
    }
  }
}

}  // namespace

std::vector<ScriptField> ListLinkedDataFields(std::string_view json) {
  // The most common syntax error is a line break inside a string.
  std::string sanitized(json);
  std::ranges::replace_if(sanitized, [](unsigned char c) { return c < ' '; }, ' ');
  dom::parser parser;
  dom::element root;
  if (parser.parse(sanitized).get(root) != simdjson::SUCCESS) return ListScriptFields(json);
  std::vector<ScriptField> fields;
  CollectFields(root, "", fields);
  return fields;
}

std::vector<ScriptField> ListScriptFields(std::string_view script) {
  static const RE2 kPair(R"((\w+)\\?["']?\s*[:=]\s*\\?["'](\d{4}-\d\d-\d\d[\d:.+TZ -]*))",
                         RE2::Latin1);
  std::vector<ScriptField> fields;
  re2::StringPiece rest(script.data(), script.size());
  for (ScriptField field; RE2::FindAndConsume(&rest, kPair, &field.key, &field.value);)
    fields.push_back(field);
  return fields;
}

std::optional<int> FindSiteZone(const Page& page) {
  static const RE2 kOffset(R"(\d\d:\d\d:\d\d(?:\.\d+)? ?([+-])(0\d|1[0-4]):?([0-5]\d)\b)",
                           RE2::Latin1);
  std::set<int> offsets;
  const auto collect = [&](re2::StringPiece text) {
    char sign = 0;
    for (int hours = 0, minutes = 0; RE2::FindAndConsume(&text, kOffset, &sign, &hours, &minutes);)
      offsets.insert((sign == '-' ? -1 : 1) * (hours * 60 + minutes));
  };
  std::ranges::for_each(page.json_ld, collect);
  std::ranges::for_each(page.scripts, collect);
  std::ranges::for_each(page.fields, collect, &Page::Field::value);
  offsets.erase(0);
  return offsets.size() == 1 ? std::optional(*offsets.begin()) : std::nullopt;
}

}  // namespace timesmith
