// The HTTP API and the browser workbench. See docs/http.md and docs/workbench.md.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "eval/corpus/gold.h"
#include "tools/project/tagger_pool.h"
#include "tools/server/http_server.h"

namespace timesmith {

struct ServeJob {
  TaggingOptions tagging;
  ListenOptions listening;
  // Besides "localhost" and IP addresses.
  std::vector<std::string> host_names;
  bool api_only = false;
  // One directory, or none.
  GoldRequest gold;
  // By default in that directory.
  std::filesystem::path baseline;
};

// Runs until SIGINT or SIGTERM. `on_ready` gets the server's URL, which has the workbench's access
// token unless the job is `api_only`. Throws an Error if it cannot start.
void Serve(const Installation& installation, const ServeJob& job,
           const std::function<void(const std::string&)>& on_ready);

}  // namespace timesmith
