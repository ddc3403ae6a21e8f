// A call from the workbench's page. web/workbench/calls.ts declares each request and response.
// Only source files should include this.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/tagger.h"
#include "tools/project/json.h"
#include "tools/server/edit_session.h"
#include "tools/server/running_calls.h"

namespace timesmith {

// An accessor throws an Error that names the key if it is missing or has the wrong type.
class Call {
 public:
  // Registers the call under its "id", if it has one. `server_layers` is the value of --layers.
  Call(std::string_view body, RunningCalls& running, std::span<const std::string> server_layers);

  CallState& state() const { return *state_; }

  // The layers of --layers, and those that the page has switched on in "layers". A name that
  // `schema` does not declare is ignored, since it may belong to another pack.
  LayerSet GetLayers(const Schema& schema) const;
  // Only those of --layers, as `eval` runs them.
  LayerSet GetServerLayers(const Schema& schema) const;

  // The tagger throws an Error once the page has cancelled this call.
  Tagger MakeTagger(const Build& build, LayerSet layers) const;
  Tagger MakeTagger(const Build& build) const;

  bool Has(const char* key) const { return json_.contains(key) && !json_[key].is_null(); }
  const Json& GetObject(const char* key) const;
  std::string GetString(const char* key) const;
  std::string GetStringOrEmpty(const char* key) const { return Has(key) ? GetString(key) : ""; }
  bool GetFlag(const char* key) const { return Has(key) && json_[key] == true; }

  EditedFiles edits() const { return ReadEdits("edits"); }
  // The page's last edits that compiled.
  EditedFiles valid_edits() const { return ReadEdits("valid_edits"); }
  // From "text", "dct" and "domain".
  Document ReadDocument() const;
  std::optional<CalendarPeriod> ReadCreationTime(const char* key) const;
  // From "begin" and "end" of the call, or of its member `key`. The span must not be empty.
  Span ReadSpan(std::string_view text, const char* key = nullptr) const;

 private:
  EditedFiles ReadEdits(const char* key) const;

  Json json_;
  std::span<const std::string> server_layers_;
  std::shared_ptr<CallState> state_;
};

// The position of the rule in its file, or null if the pack has no such rule.
Json LocateRule(const Build& build, std::string_view name);

}  // namespace timesmith
