#pragma once

#include <optional>
#include <span>

#include "compiler/check/captures.h"

namespace timesmith {

// Checks the expressions that refer to finished annotations. Their nodes have the type
// ValueType::kAnnotation, or kError after a reported error.
class ReferenceChecker {
 public:
  ReferenceChecker(const CheckContext& context, Captures& captures,
                   std::span<const AttributeSchema> roles)
      : context_(context), program_(context.program), captures_(captures), roles_(roles) {}

  // Whether `value` has the form of a reference. It reports nothing.
  bool IsReference(const ValueSyntax& value) const;

  // `value` must be one. Selector::kAll is an error unless `allows_all`.
  uint32_t Check(const ValueSyntax& value, bool allows_all = false);

  // The reference to the annotation that the lookup `annotation` has matched.
  uint32_t CheckLookup(const RegexSyntax& annotation, Location at);
  bool IsLookup(const RegexSyntax& node) const;

  // These take the node of a reference.
  uint32_t AddValueOf(uint32_t reference, Location at);
  uint32_t AddAttributeOf(uint32_t reference, const ValueSyntax& member);

 private:
  uint32_t Fail(Location at, std::string message, std::string hint);
  uint32_t CheckSelector(const ValueSyntax& call, bool allows_all);
  TypeSet CheckSelectedTypes(const ValueSyntax& types);
  uint32_t AddFallback(uint32_t first, uint32_t second, Location at);

  const CheckContext& context_;
  Program& program_;
  Captures& captures_;
  std::span<const AttributeSchema> roles_;
};

}  // namespace timesmith
