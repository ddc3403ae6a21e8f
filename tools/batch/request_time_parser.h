#pragma once

#include <string>

#include "runtime/pipeline/record_fields.h"
#include "tools/project/installation.h"

namespace timesmith {

// Parses the creation times of the HTTP API and the libraries. It accepts the same spellings as a
// `dct` field of the command, and its errors name no command-line option. `default_language` is
// for documents without a language. The parser is not thread-safe.
TimeParser MakeRequestTimeParser(const Installation& installation, std::string default_language);

}  // namespace timesmith
