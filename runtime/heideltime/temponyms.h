// A temponym is the name of an event. Its template gives "[a, b, c, d]": the earliest and the
// latest time at which it begins, and at which it ends.
#pragma once

#include <array>
#include <string_view>

#include "runtime/pack/tables.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

inline bool IsTemponym(const PackTables& tables, uint32_t type) {
  return tables.String(tables.types[type].name) == kTemponymType;
}

// Moves the bounds into attributes, and keeps the last as the value. Fails for any other form.
inline bool SplitTemponym(Annotation& annotation) {
  constexpr uint32_t kIdOffset = 100000;
  std::string_view rest = annotation.value;
  if (!rest.starts_with('[') || !rest.ends_with(']')) return false;
  rest.remove_prefix(1);
  for (const std::string_view name : kBoundNames) {
    const size_t end = name == kBoundNames.back() ? rest.size() - 1 : rest.find(", ");
    if (end == std::string_view::npos) return false;
    annotation.attributes.push_back({std::string(name), std::string(rest.substr(0, end))});
    rest = rest.substr(std::min(end + 2, rest.size()));
  }
  annotation.value = annotation.attributes.back().value;
  if (GetTimexDetails(annotation).tid != 0) GetMutableTimexDetails(annotation).tid += kIdOffset;
  return true;
}

}  // namespace timesmith
