// The items that a command skips, drops or adjusts while it reads or writes gold, counted and
// named.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

enum class Omission : uint8_t {
  kUnrecognizedFile,
  kOtherFormat,
  kOtherAnnotator,
  kNestedOutput,
  kUnannotatedCopy,
  kUnfinishedFile,
  kUnannotatedText,
  kOtherType,
  kOtherAttribute,
  kUndeclaredField,
  kUnannotatedOutput,
  kInvalidAnnotation,
  kUnsupportedType,
  kUnrecognizedList,
  kUndeclaredDomain,
  kEmptyAnnotation,
  kOutsideText,
  kInvalidValue,
  kRangeValue,
  kUnusedNote,
  kDiscontinuousSpan,
  kMovedSpan,
  kSplitWord,
  kInvalidCreationTime,
  kUndatedDocument,
  kCrossingAnnotation,
  kUnsupportedField,
  kRenamedDocument,
  kEarlierOutput,
  kExtraSystemDocument,
};

class Omissions {
 public:
  using Counts = std::map<std::string, uint64_t>;

  // Within one file, `name` is optional detail, such as the invalid value.
  void Add(Omission kind, std::string_view name = {}, uint64_t count = 1);

  // Adds those of `other`. A non-empty `file` is prefixed to their names, except to the names of
  // annotation types and attributes, which are summed over all files.
  void Merge(const Omissions& other, std::string_view file = {});

  void Erase(Omission kind) { counts_.erase(kind); }
  bool empty() const { return counts_.empty(); }
  const std::map<Omission, Counts>& counts() const { return counts_; }

  // One line for each kind, with its total and its first names.
  std::vector<std::string> FormatWarnings() const;

 private:
  std::map<Omission, Counts> counts_;
};

// The first names with their counts, as in "EVENT (12), TLINK, and 3 more".
std::string FormatCounts(const Omissions::Counts& counts);

// The key of `kind` in JSON output.
std::string_view GetOmissionKey(Omission kind);

}  // namespace timesmith
