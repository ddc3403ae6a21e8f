#include "runtime/io/annotation_ids.h"

#include <algorithm>

namespace timesmith {

bool HasAnnotationReferences(const AnnotationStore& store) {
  return !store.links.empty() ||
         std::ranges::any_of(store.annotations, [](const Annotation& annotation) {
           return std::ranges::contains(annotation.attributes, ValueType::kAnnotation,
                                        &Attribute::type);
         });
}

AnnotationIds::AnnotationIds(const AnnotationStore& store) {
  entries_.reserve(store.annotations.size());
  uint32_t timex_count = 0;
  uint32_t other_count = 0;
  for (const Annotation& annotation : store.annotations)
    entries_.push_back(annotation.is_timex ? Entry{'t', ++timex_count} : Entry{'a', ++other_count});
}

std::string AnnotationIds::Format(AnnotationId id) const {
  const Entry entry = entries_[Index(id)];
  return entry.prefix + std::to_string(entry.number);
}

}  // namespace timesmith
