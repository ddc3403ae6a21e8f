#include "runtime/io/type_filter.h"

#include <algorithm>
#include <vector>

namespace timesmith {
namespace {

void ForEachTarget(std::vector<Attribute>& attributes, const auto& visit) {
  for (Attribute& attribute : attributes) {
    if (attribute.type == ValueType::kAnnotation) visit(attribute.target);
  }
}

void ForEachLinkTarget(std::vector<Link>& links, const auto& visit) {
  for (Link& link : links) {
    for (LinkArgument& argument : link.arguments) visit(argument.annotation);
    ForEachTarget(link.attributes, visit);
  }
}

}  // namespace

void KeepTypes(AnnotationStore& store, std::span<const std::string> types) {
  std::vector<Annotation>& annotations = store.annotations;
  std::erase_if(store.links,
                [&](const Link& link) { return !std::ranges::contains(types, link.type); });
  std::vector<bool> is_kept(annotations.size());
  std::vector<AnnotationId> worklist;
  const auto keep = [&](AnnotationId id) {
    if (!is_kept[Index(id)]) worklist.push_back(id);
    is_kept[Index(id)] = true;
  };
  for (size_t i = 0; i < annotations.size(); ++i) {
    if (std::ranges::contains(types, annotations[i].type)) keep(static_cast<AnnotationId>(i));
  }
  ForEachLinkTarget(store.links, keep);
  while (!worklist.empty()) {
    Annotation& annotation = annotations[Index(worklist.back())];
    worklist.pop_back();
    ForEachTarget(annotation.attributes, keep);
  }
  FilterAnnotations(store, is_kept);
}

void FilterAnnotations(AnnotationStore& store, const std::vector<bool>& is_kept) {
  std::vector<Annotation>& annotations = store.annotations;
  const auto is_dangling = [&](const Attribute& attribute) {
    return attribute.type == ValueType::kAnnotation && !is_kept[Index(attribute.target)];
  };
  std::erase_if(store.links, [&](const Link& link) {
    return !std::ranges::all_of(link.arguments, [&](const LinkArgument& argument) {
      return is_kept[Index(argument.annotation)];
    });
  });
  for (Link& link : store.links) std::erase_if(link.attributes, is_dangling);
  for (Annotation& annotation : annotations) std::erase_if(annotation.attributes, is_dangling);

  std::vector<AnnotationId> new_ids(annotations.size());
  size_t kept_count = 0;
  for (size_t i = 0; i < annotations.size(); ++i) {
    if (!is_kept[i]) continue;
    new_ids[i] = static_cast<AnnotationId>(kept_count);
    if (kept_count != i) annotations[kept_count] = std::move(annotations[i]);
    ++kept_count;
  }
  annotations.resize(kept_count);
  const auto renumber = [&](AnnotationId& id) { id = new_ids[Index(id)]; };
  for (Annotation& annotation : annotations) ForEachTarget(annotation.attributes, renumber);
  ForEachLinkTarget(store.links, renumber);
}

}  // namespace timesmith
