#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "eval/corpus/gold.h"

namespace timesmith {

// A tagger's saved output: a directory with a file for each gold file, or one JSON Lines file
// of `tag`, with the gold's ids. Every Error names the file.
class SavedOutput {
 public:
  SavedOutput(std::filesystem::path path, GoldOptions options);

  // With spans in the gold's text.
  AnnotationStore ReadOutput(const GoldDocument& gold);

  // Adds the documents or files that ReadOutput was not called for.
  void CountUnusedDocuments(Omissions& omissions) const;

  // The annotations point into these.
  std::shared_ptr<const std::set<std::string>> rule_names() const { return rule_names_; }

 private:
  std::vector<AnnotatedDocument> Read(const std::filesystem::path& file) const;

  std::filesystem::path path_;
  GoldOptions options_;
  std::shared_ptr<std::set<std::string>> rule_names_ = std::make_shared<std::set<std::string>>();
  std::optional<std::map<std::string, AnnotationStore>> by_id_;
  // Document ids of `by_id_`, or else file paths.
  std::set<std::string> used_ids_;
  std::filesystem::path last_file_;
  std::vector<AnnotatedDocument> documents_;
};

}  // namespace timesmith
