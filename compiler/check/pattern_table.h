#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/check/declarations.h"
#include "compiler/check/program.h"
#include "compiler/check/schema_table.h"
#include "compiler/check/settings.h"

namespace timesmith {

class PatternTable;

// What every part of the checker works with.
struct CheckContext {
  SourceSet& sources;
  const Settings& settings;
  SchemaTable& schema;
  Program& program;
  PatternTable& patterns;
};

struct CheckedPattern {
  uint32_t routine;
  ValueType type;
  const PatternDeclaration* declaration;
  // How many stems a reference can give it. A pattern with any is copied into its users.
  uint32_t stem_count = 0;
  // The longest chain of patterns that starts with it.
  size_t depth = 1;
  // The types that it matches with @TYPE, or that its values select.
  TypeSet referenced_types = 0;
  bool ends_with_uppercase_class = false;
};

// An alternative with the value REMOVE names words that its pattern must not match.
bool IsExclusion(const AlternativeSyntax& alternative);
bool HasExclusions(const PatternDeclaration& declaration);

// Checks each named pattern when it is first needed, so that callers find its type and facts.
class PatternTable {
 public:
  PatternTable(const Declarations& declared, SourceSet& sources, const Settings& settings,
               SchemaTable& schema, Program& program)
      : declared_(declared), context_{sources, settings, schema, program, *this} {}

  const CheckContext& context() const { return context_; }

  // Sets how `@TYPE` is compiled from now on. A type of `layer` is a placeholder and any other a
  // lookup; without a layer, as in a link rule, all are lookups. A pattern that has `@TYPE` is
  // compiled once for each way.
  void SetPlaceholderLayer(std::optional<LayerId> layer) { placeholder_layer_ = layer; }
  bool IsPlaceholderType(uint32_t type) const {
    return context_.schema.GetType(type).layer == placeholder_layer_;
  }

  // Collects the types that the rule or pattern being checked refers to.
  void AddReferencedTypes(TypeSet types) { referenced_types_ |= types; }
  TypeSet TakeReferencedTypes() { return std::exchange(referenced_types_, 0); }

  // Reports an unknown name or a cycle at `use`, and then returns null.
  const CheckedPattern* Find(const std::string& name, Location use);

  void CheckUnused();

  // The index of a TABLE in the program, which it is given on first use.
  std::optional<uint32_t> FindLookup(const std::string& name);
  const std::map<std::string, uint32_t>& lookups() const { return lookups_; }
  std::vector<std::string> LookupNames() const { return ListKeys(declared_.tables); }

 private:
  const CheckedPattern* FindOrCheck(const std::string& name, Location use);
  CheckedPattern Check(const std::string& name, const std::string& key,
                       const PatternDeclaration& declaration);
  uint32_t AddGuardedRoutine(uint32_t routine, ValueType type, uint32_t guard,
                             std::string_view name);
  ValueType Unify(ValueType so_far, uint32_t value, const std::string& name);

  const Declarations& declared_;
  CheckContext context_;
  // By name, with a suffix for each further way in which it is compiled.
  std::map<std::string, CheckedPattern> checked_;
  // The way in which each pattern was first compiled.
  std::map<std::string, std::optional<LayerId>> first_layers_;
  std::optional<LayerId> placeholder_layer_ = kTimexLayer;
  TypeSet referenced_types_ = 0;
  std::map<std::string, uint32_t> lookups_;
  std::vector<std::string> in_progress_;
  // The greatest depth among the patterns that the last of those has used so far.
  size_t deepest_used_ = 0;
};

// Reports a routine that is too large to compile, and then returns false.
bool CheckSize(const CheckContext& context, uint32_t routine);
// Likewise for the pack so far.
bool CheckTotalSize(const CheckContext& context, Location at);

}  // namespace timesmith
