#pragma once

#include <vector>

#include "compiler/check/schema_table.h"

namespace timesmith {

// Checks the attributes of a TYPE, or the roles and attributes of a LINK, and reports errors to
// `sources`. The roles are those with ValueType::kAnnotation.
std::vector<AttributeSchema> CheckFields(const TypeSyntax& syntax, bool is_link,
                                         const SchemaTable& schema, SourceSet& sources);

// Whether annotations can have values or attributes of this type.
bool IsOutputType(ValueType type);

}  // namespace timesmith
