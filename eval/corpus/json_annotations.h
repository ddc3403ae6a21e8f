// The keys "timexes", "annotations" and "links" of a JSON Lines record, as `tag` writes them.
#pragma once

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>

#include "eval/corpus/omissions.h"
#include "runtime/document/annotation.h"

namespace timesmith {

using JsonRecord = nlohmann::json;

inline constexpr const char* kTimexesKey = "timexes";
inline constexpr const char* kAnnotationsKey = "annotations";
inline constexpr const char* kLinksKey = "links";

// The keys of an annotation and of a link that are not attributes.
bool IsReservedAnnotationKey(std::string_view key);
bool IsReservedLinkKey(std::string_view key);

// Accepts NaN and Infinity, and keeps all digits of a long number. Throws an Error unless `line` is
// one JSON object.
JsonRecord ParseJsonRecord(std::string_view line);

// A string or number as text; empty for a missing key, null or NaN. Throws an Error otherwise.
std::string GetJsonText(const JsonRecord& object, const char* key);

// Spans are in code points. Annotations are in document order, and links in the record's order.
// Attributes and roles are sorted by name. An attribute whose value is the id of an annotation has
// ValueType::kAnnotation, and keeps that id as its `value`. Rule names are added to `rule_names`,
// unless that is null. Throws an Error for a malformed entry, a duplicate id, or an argument with
// an unknown id.
AnnotationStore ReadJsonAnnotations(const JsonRecord& record, Omissions& omissions,
                                    std::set<std::string>* rule_names = nullptr);

// Throws an Error if the "text" of an annotation is not what its offsets cover in `text`.
// ReadJsonAnnotations must have accepted `record`.
void ValidateJsonQuotes(const JsonRecord& record, std::string_view text);

}  // namespace timesmith
