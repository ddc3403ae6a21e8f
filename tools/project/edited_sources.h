#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "compiler/compile.h"
#include "runtime/base/paths.h"
#include "tools/project/installation.h"

namespace timesmith {

struct CompilationUnit;

// The unsaved text of some files. A key may be any path to its file.
using EditedFiles = std::map<std::filesystem::path, std::string>;

// For compiling at each edit: a small scanner gives the same annotations, and is built in a
// fraction of the time.
inline constexpr CompileOptions kFastCompileOptions{.max_scanner_states = 256};

// These three take a file by its canonical path.
bool HasSourceFile(const CompilationUnit& unit, const std::filesystem::path& file);
bool IsLibraryModule(const Installation& installation, const std::filesystem::path& file);
// Its directory, or the one above if the pack there reads it. A module needs a pack to fill its
// hooks, and gets a built-in one.
std::filesystem::path FindPackDirectory(const Installation& installation,
                                        const std::filesystem::path& file);

// Like Installation::OpenSources, but `edits` replace the files on disk. In a native pack, a rule
// file that was never saved is included too.
std::unique_ptr<SourceProvider> OpenEditedSources(const Installation& installation,
                                                  const std::string& pack, const EditedFiles& edits,
                                                  const ResourceOptions& options = {});

}  // namespace timesmith
