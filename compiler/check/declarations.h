// What a pack declares once its imports and parents have been read and overrides applied.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "compiler/parse/syntax.h"

namespace timesmith {

struct PatternDeclaration {
  // The definition in force, after its extensions, the latest first.
  std::vector<const PatternSyntax*> parts;
  // The type that this or an overridden definition has promised.
  std::optional<Lexeme> value_type;
  // For a word list: its file among the sources.
  std::optional<uint32_t> word_file;
};

// A TYPE or a LINK.
struct TypeDeclaration {
  const TypeSyntax* syntax = nullptr;
  // The layer that this or an overridden declaration is written in, or empty.
  std::string layer;
};

struct LayerDeclaration {
  // All that name the layer, in order.
  std::vector<const LayerSyntax*> parts;
  bool is_on_demand = false;
};

struct Declarations {
  // Owns what the other members point to.
  std::deque<FileSyntax> files;
  std::map<std::string, const SettingSyntax*> settings;
  // By file: 0 for the prelude, 1 for the standard library, then one more for each pack from the
  // most remote parent on.
  std::map<uint32_t, uint32_t> file_levels;
  std::vector<LayerDeclaration> layers;
  std::vector<const Lexeme*> domains;
  // A name is repeated only where a later type shadows one of an on-demand layer.
  std::vector<TypeDeclaration> types;
  std::vector<TypeDeclaration> link_types;
  std::map<std::string, PatternDeclaration> patterns;
  std::map<std::string, const TableSyntax*> tables;
  // The pack's own first, then its parents', then the standard library's.
  std::vector<const RuleSyntax*> rules;
  // Examples for some of those.
  std::vector<const RuleSyntax*> rule_extensions;
};

// Reads the pack in kRootDirectory. Throws an Error if there is none; reports all else to
// `sources`.
Declarations LoadDeclarations(SourceSet& sources);

}  // namespace timesmith
