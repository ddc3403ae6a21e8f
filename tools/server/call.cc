#include "tools/server/call.h"

#include <algorithm>

#include "runtime/temporal/calendar/timex_string.h"
#include "tools/project/cancellation.h"
#include "tools/server/store_json.h"

namespace timesmith {
namespace {

LayerSet SelectDeclaredLayers(const Schema& schema, std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) {
    return name != kAllLayers && !schema.FindLayer(name);
  });
  return SelectLayers(schema, names).layers;
}

bool ExceedsDepth(const nlohmann::json& json, size_t max_depth) {
  return json.is_structured() &&
         (max_depth == 0 || std::ranges::any_of(json, [&](const nlohmann::json& member) {
            return ExceedsDepth(member, max_depth - 1);
          }));
}

// Json keeps the order of attributes, but copies members recursively while it parses. So the depth
// is checked first.
Json ParseRequestBody(std::string_view body) {
  constexpr size_t kMaxDepth = 16;
  const nlohmann::json tree = nlohmann::json::parse(body, nullptr, false);
  if (!tree.is_object())
    throw Error(ErrorCode::kInvalidInput, "the request body must be a JSON object");
  if (ExceedsDepth(tree, kMaxDepth))
    throw Error(ErrorCode::kInvalidInput, "the request body nests deeper than {}", kMaxDepth);
  return Json::parse(body);
}

}  // namespace

Call::Call(std::string_view body, RunningCalls& running, std::span<const std::string> server_layers)
    : json_(ParseRequestBody(body)),
      server_layers_(server_layers),
      state_(running.Register(GetStringOrEmpty("id"))) {}

LayerSet Call::GetServerLayers(const Schema& schema) const {
  return SelectDeclaredLayers(schema, {server_layers_.begin(), server_layers_.end()});
}

LayerSet Call::GetLayers(const Schema& schema) const {
  std::vector<std::string> names;
  if (Has("layers")) {
    for (const Json& name : GetJsonMember(json_, "layers", Json::value_t::array)) {
      if (!name.is_string())
        throw Error(ErrorCode::kInvalidInput, R"(each element of "layers" must be a string)");
      if (schema.FindLayer(name.get<std::string>())) names.push_back(name);
    }
  }
  return GetServerLayers(schema) | (names.empty() ? 0 : SelectLayers(schema, names).layers);
}

Tagger Call::MakeTagger(const Build& build, LayerSet layers) const {
  Tagger tagger(MakeCancellable(MakeVmEngine(build.pack()), state_->stop.get_token()));
  tagger.SetLayers(layers);
  return tagger;
}

Tagger Call::MakeTagger(const Build& build) const {
  return MakeTagger(build, GetLayers(build.pack().schema()));
}

const Json& Call::GetObject(const char* key) const {
  return GetJsonMember(json_, key, Json::value_t::object);
}

std::string Call::GetString(const char* key) const { return GetJsonString(json_, key); }

EditedFiles Call::ReadEdits(const char* key) const {
  EditedFiles edits;
  if (!Has(key)) return edits;
  for (const Json& edit : GetJsonMember(json_, key, Json::value_t::array))
    edits[GetJsonString(edit, "path")] = GetJsonString(edit, "text");
  return edits;
}

std::optional<CalendarPeriod> Call::ReadCreationTime(const char* key) const {
  const std::string time = GetStringOrEmpty(key);
  return time.empty() ? std::nullopt : std::optional(ParseCreationTime(time));
}

Document Call::ReadDocument() const {
  return {.text = GetString("text"),
          .creation_time = ReadCreationTime("dct"),
          .domain = Has("domain") ? GetString("domain") : std::string(kDefaultDomain)};
}

Span Call::ReadSpan(std::string_view text, const char* key) const {
  const Span span = ReadJsonSpan(key == nullptr ? json_ : GetObject(key),
                                 OffsetTable(text, OffsetTable::Counting::kCodePoints));
  if (span.empty()) throw Error(ErrorCode::kInvalidInput, R"("end" must be greater than "begin")");
  return span;
}

Json LocateRule(const Build& build, std::string_view name) {
  const RuleSyntax* rule = build.FindRule(name);
  return rule == nullptr ? Json()
                         : SerializePosition(build.unit.sources.GetPosition(rule->name.at));
}

}  // namespace timesmith
