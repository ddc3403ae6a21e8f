// Checks the values that the user types into the gold editor against their declared types.
#pragma once

#include <map>
#include <string>

#include "runtime/document/annotation.h"
#include "runtime/document/schema.h"

namespace timesmith {

// By the name of each invalid field: a message that follows the value, as "is not a number".
// The annotation's own value has the name "value". An unset field is valid.
using ValueWarnings = std::map<std::string, std::string>;

ValueWarnings ListValueWarnings(const Schema& schema, const Annotation& annotation);
ValueWarnings ListValueWarnings(const Schema& schema, const Link& link);

}  // namespace timesmith
