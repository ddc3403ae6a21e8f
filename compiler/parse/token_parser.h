#pragma once

#include "compiler/parse/syntax.h"

namespace timesmith {

// Parses a token pattern with its braces. Throws a SyntaxError.
RegexSyntax ParseTokenPattern(const Lexeme& source);

}  // namespace timesmith
