// One-line summaries of a schema's items, in the syntax of their declarations.
#pragma once

#include <string>

#include "runtime/document/schema.h"

namespace timesmith::lsp {

// "currency: Text" or "time: DATE|TIME?".
std::string FormatField(const Schema& schema, const AttributeSchema& field, bool is_role);

std::string FormatType(const Schema& schema, const TypeSchema& type);
std::string FormatLinkType(const Schema& schema, const LinkTypeSchema& type);

// With a second line that lists its types and link types.
std::string FormatLayer(const Schema& schema, LayerId id);

}  // namespace timesmith::lsp
