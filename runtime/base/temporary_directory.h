#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "runtime/base/error.h"

namespace timesmith {

// A new, empty directory that is removed with this object.
class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    std::string name = std::filesystem::temp_directory_path() / "timesmith-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw Error(ErrorCode::kIo, "cannot create temporary directory '{}'", name);
    path_ = name;
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace timesmith
