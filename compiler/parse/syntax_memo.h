#pragma once

#include "compiler/parse/syntax.h"

namespace timesmith {

// ParseRuleFile, but a file that this process has parsed before is copied. An editor compiles a
// pack at each keystroke, when all its files but one are as they were. Threads may share it.
FileSyntax ParseRuleFileCached(uint32_t file, SourceSet& sources);

}  // namespace timesmith
