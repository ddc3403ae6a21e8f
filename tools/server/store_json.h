// Annotations, links and schemas as the workbench's page exchanges them: see
// web/workbench/store_json.ts and annotation_store.ts. Only source files should include this.
#pragma once

#include "eval/corpus/annotations.h"
#include "runtime/pipeline/document.h"
#include "tools/project/json.h"

namespace timesmith {

// Returns `object[key]`. Throws an Error that names `key` if it is missing or not of `type`.
const Json& GetJsonMember(const Json& object, const char* key, Json::value_t type);
std::string GetJsonString(const Json& object, const char* key);

// From the keys "begin" and "end", which count code points.
Span ReadJsonSpan(const Json& object, const OffsetTable& offsets);

// The JSON of `tag` with every attribute as a string, and the keys "order" and "id_attributes".
Json SerializeStore(const Document& document, const AnnotationStore& store);

// FormatSchemaJson, with "choices" for an attribute that has a fixed set of values.
Json SerializeSchema(const Schema& schema);

// The names of `layers`.
Json SerializeLayerNames(const Schema& schema, LayerSet layers);

// Reads the page's version of `saved`, and keeps the order of its links. Values are not normalized,
// since a field that differs from the file's would be rewritten. Throws an Error for a duplicate
// or unknown id.
AnnotationStore ReadJsonStore(const Json& json, std::string_view text, const Schema& schema,
                              const AnnotationStore& saved);

}  // namespace timesmith
