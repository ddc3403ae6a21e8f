#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>
#include <string_view>

#include "runtime/base/files.h"
#include "runtime/io/highlight.h"
#include "runtime/io/json_lines.h"

namespace timesmith {

inline void Print(std::string_view text) { WriteAll(stdout, "the output", text); }

// These ignore a failed write, since there is no other stream to report it on.
inline void PrintToStderr(const std::string& text) {
  static_cast<void>(std::fputs(text.c_str(), stderr));
}
// A message may quote input, which must not control the terminal.
inline void PrintError(const std::string& message) {
  PrintToStderr(fmt::format("timesmith: {}\n", EscapeControlCharacters(message)));
}
inline void PrintWarning(const std::string& message) { PrintError("warning: " + message); }

inline std::string QuoteJson(std::string_view text) {
  std::string json;
  AppendJsonString(json, text);
  return json;
}

}  // namespace timesmith
