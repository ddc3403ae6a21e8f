#include "runtime/base/paths.h"

#include <algorithm>

#include "runtime/base/error.h"

namespace timesmith {

namespace fs = std::filesystem;

fs::path Canonical(const fs::path& path) {
  return path.empty() ? path : fs::weakly_canonical(fs::absolute(path));
}

bool IsInside(const fs::path& directory, const fs::path& path) {
  // The system would take a null for the end of the name.
  if (path.native().contains('\0')) return false;
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  const fs::path relative = real.lexically_relative(fs::canonical(directory));
  // A link that remains after canonicalization is dangling, and its target could be anywhere.
  return !relative.empty() && *relative.begin() != ".." && !fs::is_symlink(real, error);
}

bool IsDescendingPath(const fs::path& name) {
  return name.is_relative() && name.has_filename() && !std::ranges::contains(name, "..");
}

void RejectLink(const fs::path& file) {
  throw Error(ErrorCode::kInvalidRules, "a symbolic link resolves {} to a path outside its pack",
              file.native())
      .WithHint("copy the file into the pack, or use EXTENDS");
}

}  // namespace timesmith
