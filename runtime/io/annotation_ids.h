// The ids by which links and attributes refer to annotations, in every output format.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/document/annotation.h"

namespace timesmith {

// Whether `store` has a link or an attribute of ValueType::kAnnotation, and so needs ids.
bool HasAnnotationReferences(const AnnotationStore& store);

// Numbers the timexes "t1", "t2", … and the other annotations "a1", "a2", …, in store order.
class AnnotationIds {
 public:
  explicit AnnotationIds(const AnnotationStore& store);

  std::string Format(AnnotationId id) const;

 private:
  struct Entry {
    char prefix;
    uint32_t number;
  };

  std::vector<Entry> entries_;
};

}  // namespace timesmith
