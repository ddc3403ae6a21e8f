#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/compile.h"
#include "runtime/base/files.h"

namespace timesmith {

// Stores compiled artifacts under a hash of their inputs and of the compiler's own source. The
// cache only saves time: a missing, read-only or corrupt cache is ignored.
//
// Its entries are run as code, so it reads none that another user could have written, except in the
// prepared directory, which is as trusted as the program beside it.
class Cache {
 public:
  // Holds nothing and keeps nothing.
  Cache() = default;
  // `prepared` is filled by the build and only read. Either path may be empty.
  Cache(std::filesystem::path prepared, std::filesystem::path writable)
      : prepared_(std::move(prepared)), writable_(std::move(writable)) {}

  // The entry for `origin` in each directory that has one.
  std::vector<SharedBytes> Find(std::string_view kind, std::string_view origin) const;
  void Store(std::string_view kind, std::string_view origin, std::string_view bytes) const;

 private:
  std::filesystem::path prepared_;
  std::filesystem::path writable_;
};

// Like Compile, but a pack whose sources are all unchanged comes from the cache, without its
// examples and warnings.
Compilation CompileCached(const SourceProvider& provider, const Cache& cache);

}  // namespace timesmith
