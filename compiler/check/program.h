// The typed IR: a pack whose names are resolved and whose types are checked. It is held in the
// tables of the compiled pack, which lowering then completes with bytecode and scanners.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/parse/syntax.h"
#include "runtime/engine/values/value.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// What holds for every match of a pattern node. Lengths are in bytes and saturate at kUnbounded.
struct PatternFacts {
  // kUnbounded if nothing can match.
  uint32_t min_bytes = 0;
  uint32_t max_bytes = 0;
  // These two exclude white space.
  uint32_t max_non_space_bytes = 0;
  std::optional<uint32_t> max_bytes_before_annotation;
  // Every match has a placeholder; a lookup; one or the other.
  bool needs_annotation = false;
  bool needs_lookup = false;
  bool needs_placeholder_or_lookup = false;
  // These two include lookarounds.
  bool has_token = false;
  TypeSet lookup_types = 0;
  // The runs of white space before the first lookup or, in a match without one, in all of it.
  uint32_t max_leading_spaces = 0;
  // The number of nodes, with all patterns and counts written out.
  uint32_t size = 1;
  // With only the counts written out.
  uint32_t own_size = 1;
};

class Program {
 public:
  TableBuilder& tables() { return tables_; }
  const TableBuilder& tables() const { return tables_; }

  StringRef Intern(std::string_view text);

  // `source` is where the node was written.
  uint32_t AddPattern(const PatternNode& node, Location source);
  uint32_t AddList(PatternNode::Kind kind, std::span<const uint32_t> children, Location source);
  uint32_t AddCharacter(const std::vector<CodeRange>& ranges, Location source);
  // For a node of unbounded length in a lookbehind: lowers the `max_bytes` that the nodes above it
  // are derived from.
  void SetNominalLength(uint32_t pattern, uint32_t bytes) {
    pattern_facts_[pattern].max_bytes = bytes;
  }
  uint32_t AddValue(const ValueNode& node, ValueType type, Location source,
                    TypeSet target_types = 0);

  // A word list gives its facts; those of other routines follow from their alternatives.
  uint32_t AddRoutine(std::string_view name, std::span<const AlternativeRecord> alternatives,
                      Location source, const std::optional<PatternFacts>& word_facts = {});

  const PatternFacts& GetFacts(uint32_t pattern) const { return pattern_facts_[pattern]; }
  const PatternFacts& GetRoutineFacts(uint32_t routine) const { return routine_facts_[routine]; }
  // The types that an expression of ValueType::kAnnotation may refer to.
  TypeSet GetTargetTypes(uint32_t value) const { return target_types_[value]; }
  ValueType GetValueType(uint32_t value) const { return value_types_[value]; }
  // The maximum number of nodes that one evaluation visits, with those in the values of its
  // patterns.
  uint32_t GetValueSize(uint32_t value) const { return value_sizes_[value]; }

  // What all routines come to with their counts written out, and the copies made on the way.
  uint64_t total_size() const { return total_size_; }
  void CountCopy(uint32_t size) { total_size_ += size; }

  // A lookaround that RegexChecker adds once and shares among all patterns.
  std::optional<uint32_t>& capitalized_word_routine() { return capitalized_word_routine_; }

  Location GetPatternSource(uint32_t pattern) const { return pattern_sources_[pattern]; }
  Location GetValueSource(uint32_t value) const { return value_sources_[value]; }
  Location GetRoutineSource(uint32_t routine) const { return routine_sources_[routine]; }

 private:
  PatternFacts DeriveFacts(const PatternNode& node) const;
  uint32_t DeriveSize(const ValueNode& node) const;

  TableBuilder tables_;
  std::map<std::string, StringRef, std::less<>> interned_;
  std::map<std::vector<CodeRange>, Slice> interned_ranges_;
  std::vector<PatternFacts> pattern_facts_;
  std::vector<PatternFacts> routine_facts_;
  std::vector<ValueType> value_types_;
  std::vector<TypeSet> target_types_;
  std::vector<uint32_t> value_sizes_;
  // By routine: the largest of its alternatives' values.
  std::vector<uint32_t> routine_value_sizes_;
  uint64_t total_size_ = 0;
  std::optional<uint32_t> capitalized_word_routine_;
  std::vector<Location> pattern_sources_;
  std::vector<Location> value_sources_;
  std::vector<Location> routine_sources_;
};

// The extraction pattern and the value of a rule.
inline const AlternativeRecord& GetRuleBody(const TableBuilder& tables, uint32_t rule) {
  return tables.alternatives[tables.routines[tables.rules[rule].routine].alternatives.first];
}

}  // namespace timesmith
