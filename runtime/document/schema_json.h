#pragma once

#include <string>

#include "runtime/document/schema.h"

namespace timesmith {

// Returns a JSON object with the keys "layers", "types", "link_types" and "domains", on one line.
// docs/http.md shows it.
std::string FormatSchemaJson(const Schema& schema);

}  // namespace timesmith
