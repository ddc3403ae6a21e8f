// Note: lookups. Within a layer, composition replaces each annotation by a placeholder character.
// That cannot serve across layers, whose annotations overlap and must not hide the text. So a rule
// reads a finished annotation by a lookup: one instruction that asks this index whether an
// annotation of a type starts at the current position, and continues at its end.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/document/annotation.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// The annotations of the finished layers of one document, by type and position. Positions are in
// the folded text.
class AnnotationIndex {
 public:
  struct Entry {
    Span span;
    AnnotationId id{};
  };

  // `store` must outlive the calls about this document.
  void StartDocument(const AnnotationStore& store, size_t type_count);
  // Add annotations in the order of their ids, and those of one type in text order.
  void Add(TypeId type, AnnotationId id, Span span);

  // In text order, without overlaps.
  std::span<const Entry> GetEntries(TypeId type) const { return by_type_[Index(type)]; }
  // The annotation that starts at `position`, or null.
  const Entry* Find(TypeId type, uint32_t position) const;

  const Annotation& GetAnnotation(AnnotationId id) const { return store_->GetAnnotation(id); }
  Span GetSpan(AnnotationId id) const { return spans_[Index(id)]; }

  struct Query {
    TypeSet types = 0;
    Span match;
    // Only annotations that start in this span count.
    Span scope;
    std::span<const AnnotationId> excluded;
  };

  // `selector` is not Selector::kAll.
  std::optional<AnnotationId> Select(Selector selector, const Query& query) const;
  std::vector<AnnotationId> SelectAll(const Query& query) const;

 private:
  std::span<const Entry> GetEntriesInScope(size_t type, const Query& query) const;

  const AnnotationStore* store_ = nullptr;
  std::vector<std::vector<Entry>> by_type_;
  std::vector<Span> spans_;
};

}  // namespace timesmith
