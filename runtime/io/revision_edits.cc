#include "runtime/io/revision_edits.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace timesmith {
namespace {

// Intersection over union.
double ComputeSpanSimilarity(Span a, Span b) {
  if (a == b) return 1;
  if (!a.Overlaps(b)) return 0;
  return static_cast<double>(std::min(a.end, b.end) - std::max(a.begin, b.begin)) /
         (std::max(a.end, b.end) - std::min(a.begin, b.begin));
}

// Finds the annotations that overlap a span, in time near linear in their number.
class OverlapIndex {
 public:
  void Add(Span span, size_t index) { entries_.push_back({span, index}); }

  void Finish() {
    std::ranges::stable_sort(entries_, {}, &Entry::span);
    uint32_t max_end = 0;
    for (Entry& entry : entries_) entry.max_end = max_end = std::max(max_end, entry.span.end);
  }

  // May also return annotations that do not overlap `span`. The indices ascend.
  std::vector<size_t> ListCandidates(Span span) const {
    std::vector<size_t> indices;
    for (auto entry = std::ranges::lower_bound(entries_, span.begin, {}, &Entry::max_end);
         entry != entries_.end() && entry->span.begin <= span.end; ++entry)
      indices.push_back(entry->index);
    std::ranges::sort(indices);
    return indices;
  }

 private:
  struct Entry {
    Span span;
    size_t index;
    // Of this entry and the earlier ones.
    uint32_t max_end = 0;
  };

  std::vector<Entry> entries_;
};

std::string_view GetMatchingKey(const Annotation& annotation) {
  return annotation.is_timex ? "" : std::string_view(annotation.type);
}

}  // namespace

std::string ApplyTextEdits(std::string_view text, std::vector<TextEdit> edits) {
  std::ranges::stable_sort(edits, {},
                           [](const TextEdit& edit) { return std::pair(edit.begin, edit.end); });
  std::string result;
  size_t offset = 0;
  for (const TextEdit& edit : edits) {
    result.append(text.substr(offset, edit.begin - offset)).append(edit.replacement);
    offset = edit.end;
  }
  return result.append(text.substr(offset));
}

std::vector<std::optional<size_t>> FindOriginalAnnotations(std::span<const Annotation> original,
                                                           std::span<const Annotation> revised) {
  std::map<std::string_view, OverlapIndex> overlap_indices;
  for (size_t i = 0; i < original.size(); ++i)
    overlap_indices[GetMatchingKey(original[i])].Add(original[i].span, i);
  for (auto& [key, overlap_index] : overlap_indices) overlap_index.Finish();
  // Pairs of indices, by descending similarity and then by whether the values are equal.
  std::multimap<std::pair<double, bool>, std::pair<size_t, size_t>, std::greater<>> pairs;
  for (size_t i = 0; i < revised.size(); ++i) {
    if (!revised[i].attribute(kRestoredAttribute).empty()) continue;
    for (const size_t j :
         overlap_indices[GetMatchingKey(revised[i])].ListCandidates(revised[i].span)) {
      const double similarity = ComputeSpanSimilarity(revised[i].span, original[j].span);
      if (similarity > 0)
        pairs.emplace(std::pair(similarity, revised[i].value == original[j].value),
                      std::pair(i, j));
    }
  }
  std::vector<std::optional<size_t>> indices(revised.size());
  std::vector<bool> is_taken(original.size());
  for (const auto& [rank, pair] : pairs) {
    if (indices[pair.first] || is_taken[pair.second]) continue;
    indices[pair.first] = pair.second;
    is_taken[pair.second] = true;
  }
  return indices;
}

std::vector<Attribute> ListChangedFields(const Annotation& original, const Annotation& revised) {
  std::vector<Attribute> fields;
  if (original.type != revised.type) fields.push_back({"type", revised.type});
  if (original.value != revised.value) fields.push_back({"value", revised.value});
  for (const Attribute& attribute : revised.attributes) {
    if (original.attribute(attribute.name) != attribute.value) fields.push_back(attribute);
  }
  for (const Attribute& attribute : original.attributes) {
    if (!std::ranges::contains(revised.attributes, attribute.name, &Attribute::name))
      fields.push_back({attribute.name, ""});
  }
  std::erase_if(fields, IsRevisionAttribute);
  return fields;
}

}  // namespace timesmith
