#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/check/declarations.h"
#include "compiler/check/program.h"
#include "compiler/check/settings.h"

namespace timesmith {

// The layers, types and link types of a pack, checked, and the layers of each rule. "Without LAYER"
// in docs/layers.md states how the default layers are chosen.
class SchemaTable {
 public:
  // Reports errors to `sources`. All three must outlive this object.
  SchemaTable(const Declarations& declared, const Settings& settings, SourceSet& sources);

  const Schema& schema() const { return schema_; }
  const TypeSchema& GetType(uint32_t type) const { return schema_.types[type]; }

  // The index of the type that `name` means at `use`, which matters only if a type is shadowed.
  std::optional<uint32_t> FindType(std::string_view name, Location use) const;
  std::optional<uint32_t> FindLinkType(std::string_view name, Location use) const;
  std::vector<std::string> ListTypeNames() const;
  std::vector<std::string> ListLinkTypeNames() const;

  // Only a negative rule can be in several.
  LayerSet GetRuleLayers(const RuleSyntax& rule) const;

  // Records that `reader` reads annotations of `types`, and reports a type of a layer that it does
  // not use. The layer `custom` comes to use that layer instead.
  void CheckReads(LayerId reader, TypeSet types, Location use);

  // Call it after all rules. It reports layers that use each other.
  void CheckLayerOrder() const;

  // Writes the layers, types and link types to the tables of `program`.
  void Record(Program& program) const;

 private:
  uint32_t GetLevel(Location location) const { return declared_.file_levels.at(location.file); }
  std::optional<uint32_t> FindDeclared(const std::vector<TypeDeclaration>& types, size_t count,
                                       std::string_view name, Location use) const;
  void DeclareLayers();
  void DeclareUses();
  void DeclareTypes();
  void DeclareFields();
  LayerId FindOrAddLayer(const std::string& name);
  void MoveReferencedTypesToTimex();
  void RemoveEmptyDefaultLayer();
  LayerSet GetNegativeRuleLayers(const RuleSyntax& rule) const;
  TypeSet FindReferencedTypes(const RegexSyntax& regex,
                              std::set<std::string>& referenced_patterns) const;
  TypeSet FindReferencedTypes(const RuleSyntax& rule) const;

  const Declarations& declared_;
  const Settings& settings_;
  SourceSet& sources_;
  Schema schema_;
  std::optional<LayerId> default_layer_;
  // The types that are in `custom` only because they were declared outside any LAYER.
  TypeSet default_types_ = 0;
};

// Whether the rule has NORM_VALUE="REMOVE".
bool IsNegativeRule(const RuleSyntax& rule);

}  // namespace timesmith
