#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "eval/corpus/gold.h"

namespace timesmith {

// A directory of gold as it is at one moment.
struct GoldSnapshot {
  // What `eval` scores.
  std::vector<GoldDocument> reviewed;
  // Those marked as not reviewed, and each NAME.txt that has no NAME.tml yet.
  std::vector<GoldDocument> drafts;
  // Of each file, by its path from the directory.
  std::map<std::filesystem::path, std::string> versions;
  std::vector<std::string> failures;
  // What `eval` would skip.
  std::vector<std::string> warnings;
  // Changes whenever a file of the directory does.
  std::string version;

  // Rejects an unknown name. Also accepts a former name: NAME.txt for NAME.tml,
  // or FILE#00003 for the third document of a file.
  const GoldDocument& Find(const std::string& name) const;
};

inline bool IsRaw(const GoldDocument& gold) { return gold.relative.extension() == ".txt"; }

// Returns `text` as it is read after a save, since XML cannot store every character.
std::string NormalizeForXml(const std::string& text);

// The documents that the workbench scores against and edits. Thread-safe.
class GoldDirectory {
 public:
  // Its one path must be a directory, which may be empty.
  explicit GoldDirectory(GoldRequest request);

  const std::filesystem::path& path() const { return request_.paths[0]; }

  // The pack's domains, which a subdirectory may name.
  void SetDeclaredDomains(const std::vector<std::string>& domains);

  // Reads the files again only if some have changed.
  std::shared_ptr<const GoldSnapshot> Read();

  // Whether Save supports the format and encoding of the document's file.
  bool IsEditable(const GoldDocument& gold) const;

  // Gives each annotation that continues one of the file its kMarkupAttribute, so that the page can
  // restore the annotation after a saved removal. `gold` must be editable.
  void AttachMarkup(GoldDocument& gold) const;

  // Why Save would reject the document's annotations and links, or empty. Writes nothing.
  std::string FindSaveError(const GoldDocument& gold) const;

  // Saves the document's annotations, links and draft mark; raw text goes to NAME.tml. Rejects the
  // save if the file is no longer at `file_version`. Returns the name that the document has
  // afterwards.
  std::string Save(const GoldDocument& gold, const std::string& file_version,
                   bool sets_creation_time);

 private:
  // The content that Save writes.
  std::string ReviseFile(const GoldDocument& gold, bool sets_creation_time) const;
  void AddRawText(const InputFile& file, GoldSnapshot& snapshot) const;

  GoldRequest request_;
  std::mutex mutex_;
  std::shared_ptr<const GoldSnapshot> snapshot_;
};

}  // namespace timesmith
