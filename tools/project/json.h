// For the reports that are built as a tree. Only source files should include this.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "compiler/source/diagnostic.h"

namespace timesmith {

using Json = nlohmann::ordered_json;

// A file's name may hold any bytes.
inline std::string SerializeJson(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline Json SerializePosition(const SourcePosition& position) {
  return {{"file", position.file},
          {"line", position.line},
          {"column", position.column},
          {"width", position.width}};
}

}  // namespace timesmith
