#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/engine/values/value.h"
#include "runtime/pack/tables.h"

namespace timesmith {

struct MatchAttribute {
  // Lives as long as the pack.
  std::string_view name;
  // As declared.
  ValueType type = ValueType::kText;
  Value value;

  friend bool operator==(const MatchAttribute&, const MatchAttribute&) = default;
};

// A match of a rule, before it becomes an annotation or a link. Its values are not yet resolved.
struct RuleMatch {
  // In the folded text.
  Span span;
  uint32_t rule = 0;
  uint32_t type = 0;
  // Includes the context that OFFSET excludes.
  uint32_t matched_bytes = 0;
  // Under Matching::kFirst: its number in the document, from 1. For a link: a positive number that
  // is unique in its layer.
  uint32_t id = 0;
  // A bit for each Mark that a rule has given to it.
  uint32_t marks = 0;
  Value value;
  std::vector<MatchAttribute> attributes;

  bool HasMark(Mark mark) const { return (marks & GetBit(mark)) != 0; }
};

}  // namespace timesmith
