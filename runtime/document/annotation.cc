#include "runtime/document/annotation.h"

#include <numeric>

namespace timesmith {

void SortAnnotations(AnnotationStore& store) {
  std::vector<Annotation>& annotations = store.annotations;
  if (std::ranges::is_sorted(annotations, InDocumentOrder, &Annotation::span)) return;
  std::vector<uint32_t> order(annotations.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, InDocumentOrder, [&](uint32_t i) { return annotations[i].span; });
  std::vector<AnnotationId> new_ids(order.size());
  std::vector<Annotation> sorted;
  sorted.reserve(order.size());
  for (const uint32_t old_index : order) {
    new_ids[old_index] = static_cast<AnnotationId>(sorted.size());
    sorted.push_back(std::move(annotations[old_index]));
  }
  annotations = std::move(sorted);

  const auto update_targets = [&](std::vector<Attribute>& attributes) {
    for (Attribute& attribute : attributes) {
      if (attribute.type == ValueType::kAnnotation)
        attribute.target = new_ids[Index(attribute.target)];
    }
  };
  for (Annotation& annotation : annotations) update_targets(annotation.attributes);
  for (Link& link : store.links) {
    update_targets(link.attributes);
    for (LinkArgument& argument : link.arguments)
      argument.annotation = new_ids[Index(argument.annotation)];
  }
}

}  // namespace timesmith
