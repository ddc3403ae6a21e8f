// Runs the link rules of a layer. Unlike other rules, they do not compete for text: every result of
// a pattern counts, and links conflict only through their arguments.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/engine/layer_scanner.h"

namespace timesmith {

// A document may try this many combinations of arguments for each rule, and one more for each byte.
inline constexpr size_t kMaxLinkCombinations = 100'000;

struct LinkMatch {
  // Its `type` is an index in the pack's link types.
  RuleMatch match;
  RoleBindings roles;
};

class LinkMatcher {
 public:
  LinkMatcher(Matcher& matcher, LayerId layer, TenseTest tense_test);

  // Returns all links before their conflicts are resolved, in the text order of their matches. The
  // input's AnnotationIndex must include this layer.
  std::vector<LinkMatch> FindLinks(const MatchInput& input);

 private:
  // Binds the roles of the rule from the `role_index`-th on, in each possible way.
  void BindRoles(const Attempt& attempt, size_t role_index, LinkMatch& link);
  void AddLink(const Attempt& attempt, const LinkMatch& bound);
  bool HasRequiredRoles(const RuleRecord& rule, const RoleBindings& roles) const;

  Matcher& matcher_;
  const PackTables& tables_;
  LayerScanner scanner_;
  TenseTest tense_test_;
  std::vector<Candidate> candidates_;
  std::vector<LinkMatch> links_;
  // Numbers the links, so that an observer can distinguish those of one match.
  uint32_t link_count_ = 0;
  // By rule.
  std::unordered_map<uint32_t, size_t> combination_counts_;
};

}  // namespace timesmith
