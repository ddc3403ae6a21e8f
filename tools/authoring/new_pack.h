#pragma once

#include <string>

#include "compiler/importers/cldr/pack_scaffold.h"
#include "tools/project/installation.h"

namespace timesmith {

// The source of a new pack for a BCP 47 code. Its examples have been run, and those that fail moved
// to its to-do list. Throws an Error for a malformed code.
PackScaffold GeneratePack(const Installation& installation, const std::string& code);

}  // namespace timesmith
