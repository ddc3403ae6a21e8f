// Where each name of a pack is defined and used. It needs only the syntax, so it also serves a pack
// with errors.
#pragma once

#include <string>
#include <vector>

#include "compiler/check/declarations.h"

namespace timesmith {

enum class NameKind : uint8_t {
  kPattern,
  kTable,
  kRule,
  kType,
  kLinkType,
  kLayer,
  kDomain,
  // The kinds below are not top-level declarations.
  kCapture,
  kField,  // An attribute or a role: its declaration, its NORM_ key, and a role in a value.
  kFunction,
  kTokenField,
};

struct NameUse {
  NameKind kind;
  std::string name;
  // Just the name, without a sigil.
  Location at;
  bool is_definition = false;
  // For a capture, the pattern that it belongs to. For a field, the name of its type.
  Location scope;

  bool IsSameName(const NameUse& other) const {
    return kind == other.kind && name == other.name && scope == other.scope;
  }
};

// In the order of the files, and of their kinds of declaration.
std::vector<NameUse> IndexNames(const Declarations& declared, const SourceSet& sources);

}  // namespace timesmith
