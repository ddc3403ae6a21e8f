#pragma once

#include <memory>

#include "tools/server/serve.h"
#include "tools/server/tag_api.h"

namespace timesmith {

// Handles the calls of the workbench's page. The page keeps unsaved edits, and sends them with each
// call. Thread-safe.
class Workbench {
 public:
  // Keeps `api` on the latest saved rules that have no errors.
  Workbench(const Installation& installation, const ServeJob& job, TagApi& api);
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench();

  // Reloads `api` if the pack has changed on disk. Checks at most once a second.
  void RefreshApi();

  // `body` and the result are JSON.
  std::string HandleCall(std::string_view name, std::string_view body);

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace timesmith
