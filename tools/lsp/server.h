#pragma once

#include "tools/project/installation.h"

namespace timesmith {

// Speaks the Language Server Protocol on standard input and output until the client exits.
// Returns whether the client sent `shutdown` first.
bool RunLanguageServer(const Installation& installation);

}  // namespace timesmith
