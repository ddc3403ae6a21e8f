#pragma once

#include <optional>
#include <string>

#include "compiler/check/captures.h"

namespace timesmith {

// Resolves the names in a value and checks its types. After a reported error the node that is
// returned has the type kError, which fits everywhere.
// `roles` are those of the link that the value belongs to.
uint32_t CheckValue(const CheckContext& context, Captures& captures, const ValueSyntax& value,
                    std::span<const AttributeSchema> roles = {});

// Likewise for an expression that must give one of the annotations of `field`: a capture of another
// layer's annotation, a role, a selector, or several of those with `??`. `all` is allowed if
// `allows_all`.
uint32_t CheckAnnotationValue(const CheckContext& context, Captures& captures,
                              const ValueSyntax& value, const AttributeSchema& field,
                              std::span<const AttributeSchema> roles, bool allows_all);

// Such as APPROX and EVERY.
std::span<const std::string_view> TextConstants();

// The type of something that may be either, if they fit together.
std::optional<ValueType> CommonType(ValueType a, ValueType b);

}  // namespace timesmith
