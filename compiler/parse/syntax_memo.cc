#include "compiler/parse/syntax_memo.h"

#include <map>
#include <memory>
#include <mutex>

#include "runtime/base/hash.h"

namespace timesmith {

FileSyntax ParseRuleFileCached(uint32_t file, SourceSet& sources) {
  struct Parsed {
    std::string key;
    std::shared_ptr<const FileSyntax> syntax;
  };
  // By the file's number, which each of its positions holds. So it is as large as one pack.
  static std::map<uint32_t, Parsed> memo;
  static std::mutex mutex;

  const std::string key = ContentKey(sources.GetFileText(file));
  std::unique_lock lock(mutex);
  const Parsed last = memo[file];
  lock.unlock();
  if (last.key == key && last.syntax) return *last.syntax;

  FileSyntax syntax = ParseRuleFile(file, sources);
  // Most commands compile once, so a copy is kept only of a file that is parsed a second time.
  const bool is_kept = last.key == key && !sources.has_errors();
  Parsed now{key, is_kept ? std::make_shared<FileSyntax>(syntax) : nullptr};
  lock.lock();
  memo[file] = std::move(now);
  return syntax;
}

}  // namespace timesmith
