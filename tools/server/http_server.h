#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "tools/server/http.h"

namespace timesmith {

struct ListenOptions {
  std::string host = "127.0.0.1";
  // 0 selects a free port.
  uint16_t port = 8420;
  size_t max_request_bytes = size_t{8} << 20;
  unsigned threads = 1;
};

// Called by several threads at once, and must not throw.
using RequestHandler = std::function<Response(const Request&)>;

// Serves until SIGINT or SIGTERM, then answers the requests that it has read, and returns.
// `on_listening` gets the port. Throws an Error if it cannot listen.
void ServeHttp(const ListenOptions& options, const RequestHandler& handler,
               const std::function<void(uint16_t)>& on_listening);

}  // namespace timesmith
