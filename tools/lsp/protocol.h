// The Language Server Protocol's framing, URIs and positions.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "runtime/base/span.h"
#include "runtime/text/unicode.h"
#include "tools/project/json.h"

namespace timesmith::lsp {

// Messages on standard input and output.
class Channel {
 public:
  // Returns nothing at the end of the input. Throws an Error if the framing is broken.
  std::optional<std::string> Read();
  // Returns whether input is available within `timeout`.
  bool WaitForInput(std::chrono::milliseconds timeout) const;
  static void Write(Json message);

 private:
  std::string buffer_;
};

// Returns nothing for another scheme, such as `untitled:`, and for a file on another host.
std::optional<std::filesystem::path> ParseFileUri(const std::string& uri);

// Positions count UTF-16 units from the start of their line. A position past the end of a line
// means its end. Lines of `text` end in LF or CRLF: Workspace replaces each lone CR.
uint32_t ComputeOffset(std::string_view text, const Json& position);
Json MakeRange(std::string_view text, Span span);
Json MakeRange(const SourcePosition& position);
// The bytes of its line that `position` covers.
Span GetSpanInLine(const SourcePosition& position);

}  // namespace timesmith::lsp
