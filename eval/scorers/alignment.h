#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "eval/scorers/scoring_plan.h"

namespace timesmith {

// A gold annotation and the system annotation that is matched to it, or two such links. One of the
// two may be missing.
struct AlignedPair {
  const ScoredType* type = nullptr;
  // Null in a pair of links.
  const Annotation* gold = nullptr;
  const Annotation* system = nullptr;
  // Null in a pair of annotations.
  const Link* gold_link = nullptr;
  const Link* system_link = nullptr;
  // Of the gold side if there is one. The span of a link covers its arguments.
  Span span;
  // For links: each argument has the same extent.
  bool same_extent = false;
  bool same_type = false;
  // False if the gold annotation has no value. For links: every attribute is equal.
  bool same_value = false;
  // Those of `type` that differ between the two sides.
  std::vector<const ScoredAttribute*> wrong_attributes;

  bool is_link() const { return type->is_link(); }
  bool has_gold() const { return gold != nullptr || gold_link != nullptr; }
  bool has_system() const { return system != nullptr || system_link != nullptr; }
  bool is_match() const { return has_gold() && has_system(); }
  bool has_gold_value() const { return gold != nullptr ? !gold->value.empty() : has_gold(); }

  // The rule that made the system side, or empty.
  std::string_view GetRule() const;
  // Whether both sides exist and are equal in `attribute`, which belongs to `type`.
  bool HasSameAttribute(const ScoredAttribute& attribute) const;
};

// Matches the annotations of each type of `plan` one to one, as TempEval-3 does: identical extents
// first, then overlapping ones in text order. White space at the edges of an extent is ignored.
// Two links match if they have the same roles, and the arguments of each role are matched.
//
// The result has the annotations in text order, and then the links. It points into the arguments.
std::vector<AlignedPair> AlignStores(std::string_view text, const AnnotationStore& gold,
                                     const AnnotationStore& system, const ScoringPlan& plan);

// The argument of `link` for the role at `role_index` of `type`, or null. brat's default names
// Arg1, Arg2 and so on stand for the roles in their declared order.
const LinkArgument* FindArgument(const Link& link, const ScoredType& type, size_t role_index);

// From the start of the first argument to the end of the last.
Span GetLinkSpan(const Link& link, const AnnotationStore& store);

// Converts spans in `source_text` to spans in `gold_text`. Throws an Error that quotes the first
// difference if the texts differ in more than white space.
void MoveToText(std::string_view source_text, std::string_view gold_text,
                std::vector<Annotation>& annotations);

}  // namespace timesmith
