#pragma once

#include <filesystem>
#include <string>

#include "runtime/base/temporary_directory.h"
#include "tools/project/tagger_pool.h"

namespace timesmith {

// The rules of a job as they were at a git revision: a copy of those that lie in the repository of
// its pack. What lies outside it, such as the standard library for a user's pack, stays as it is
// now.
class Revision {
 public:
  // Throws an Error if the pack is in no repository, or the revision or the pack in it is unknown.
  Revision(const Installation& current, TaggingOptions options, const std::string& revision);

  const Installation& installation() const { return installation_; }
  const TaggingOptions& options() const { return options_; }

 private:
  TemporaryDirectory copy_;
  Installation installation_;
  TaggingOptions options_;
};

}  // namespace timesmith
