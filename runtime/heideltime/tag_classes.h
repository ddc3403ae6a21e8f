#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/match_input.h"
#include "runtime/pack/pack_regexes.h"

namespace timesmith {

// Determines which of a pack's patterns for tags a token's tag matches. With a model, it labels a
// word only if some label that the word can have would matter. Serves one thread and one pack.
class TagClasses {
 public:
  // A bit for each PolicyPattern.
  using Set = uint32_t;
  static constexpr Set Only(PolicyPattern pattern) { return 1U << Index(pattern); }

  explicit TagClasses(PackRegexes& regexes) : regexes_(regexes) {}

  PackRegexes& regexes() { return regexes_; }

  // The patterns in `mask` that the tag of the token at index `token` matches.
  Set Classify(const MatchInput& input, size_t token, Set mask);

  // False if no token of `input` can match the pattern.
  bool MayOccur(const MatchInput& input, PolicyPattern pattern);

 private:
  Set ClassifyTag(std::string_view tag, Set mask);
  // The model that gives the tags of `input`, or null.
  const PackModel* FindModel(const MatchInput& input);

  PackRegexes& regexes_;
  std::vector<Set> of_label_;
  Set of_any_label_ = 0;
  Set of_open_labels_ = 0;
};

}  // namespace timesmith
