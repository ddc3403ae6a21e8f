#include "runtime/engine/annotation_index.h"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace timesmith {
namespace {

uint32_t GetEntryBegin(const AnnotationIndex::Entry& entry) { return entry.span.begin; }
uint32_t GetEntryEnd(const AnnotationIndex::Entry& entry) { return entry.span.end; }

// 0 for spans that overlap, and at least 1 for others.
uint32_t ComputeDistance(Span a, Span b) {
  return a.Overlaps(b) ? 0 : 1 + std::max(a.begin, b.begin) - std::min(a.end, b.end);
}

}  // namespace

void AnnotationIndex::StartDocument(const AnnotationStore& store, size_t type_count) {
  store_ = &store;
  by_type_.resize(type_count);
  if (spans_.empty()) return;
  spans_.clear();
  for (std::vector<Entry>& entries : by_type_) entries.clear();
}

void AnnotationIndex::Add(TypeId type, AnnotationId id, Span span) {
  by_type_[Index(type)].push_back({span, id});
  spans_.resize(Index(id));
  spans_.push_back(span);
}

const AnnotationIndex::Entry* AnnotationIndex::Find(TypeId type, uint32_t position) const {
  const std::span<const Entry> entries = GetEntries(type);
  const auto entry = std::ranges::lower_bound(entries, position, {}, GetEntryBegin);
  return entry != entries.end() && entry->span.begin == position ? &*entry : nullptr;
}

std::span<const AnnotationIndex::Entry> AnnotationIndex::GetEntriesInScope(
    size_t type, const Query& query) const {
  if ((query.types & GetBit(type)) == 0) return {};
  const std::span<const Entry> entries = by_type_[type];
  const auto first = std::ranges::lower_bound(entries, query.scope.begin, {}, GetEntryBegin);
  return {first,
          std::ranges::lower_bound(first, entries.end(), query.scope.end, {}, GetEntryBegin)};
}

std::optional<AnnotationId> AnnotationIndex::Select(Selector selector, const Query& query) const {
  const Entry* best = nullptr;
  const auto rank = [&](const Entry& entry) {
    return std::tuple(ComputeDistance(entry.span, query.match), entry.span);
  };
  const auto consider_first = [&](const auto& entries) {
    const auto entry = std::ranges::find_if(
        entries, [&](const Entry& e) { return !std::ranges::contains(query.excluded, e.id); });
    if (entry != entries.end() && (best == nullptr || rank(*entry) < rank(*best))) best = &*entry;
  };
  for (size_t type = 0; type < by_type_.size(); ++type) {
    const std::span<const Entry> entries = GetEntriesInScope(type, query);
    const auto overlapping = std::ranges::upper_bound(entries, query.match.begin, {}, GetEntryEnd);
    const auto following = std::ranges::lower_bound(entries, query.match.end, {}, GetEntryBegin);
    if (selector != Selector::kNext)
      consider_first(std::span(entries.begin(), overlapping) | std::views::reverse);
    if (selector != Selector::kPrevious)
      consider_first(
          std::span(selector == Selector::kNext ? following : overlapping, entries.end()));
  }
  return best == nullptr ? std::nullopt : std::optional(best->id);
}

std::vector<AnnotationId> AnnotationIndex::SelectAll(const Query& query) const {
  std::vector<AnnotationId> ids;
  for (size_t type = 0; type < by_type_.size(); ++type) {
    for (const Entry& entry : GetEntriesInScope(type, query)) {
      if (!std::ranges::contains(query.excluded, entry.id)) ids.push_back(entry.id);
    }
  }
  return ids;
}

}  // namespace timesmith
