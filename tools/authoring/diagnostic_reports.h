// Diagnostics for programs. Render in compiler/source/diagnostic.h is for people.
#pragma once

#include <span>
#include <string>

#include "compiler/source/diagnostic.h"

namespace timesmith {

// A list. The `document` of an example is a line of input for `tag`.
std::string SerializeDiagnostics(std::span<const Diagnostic> diagnostics);

// SARIF 2.1.0, which code hosts show beside the source.
std::string SerializeSarif(std::span<const Diagnostic> diagnostics);

// With its example and its hint, for a display that shows no source.
std::string FormatFullMessage(const Diagnostic& diagnostic);

// A relative path stays relative.
std::string MakeFileUri(const std::string& file);

}  // namespace timesmith
