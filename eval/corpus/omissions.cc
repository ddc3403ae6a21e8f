#include "eval/corpus/omissions.h"

#include <fmt/format.h>

#include <array>
#include <ranges>

#include "runtime/base/name_list.h"
#include "runtime/base/names.h"

namespace timesmith {
namespace {

struct OmissionText {
  std::string_view key;
  std::string_view description;
};

constexpr auto kOmissionTexts = std::to_array<OmissionText>({
    {"unrecognized_files", "skipped files that are not in a gold format"},
    {"other_format_files", "skipped files that are not in the --gold-format"},
    {"other_annotator_files",
     "skipped the files of other annotators or schemas; --annotator selects another"},
    {"nested_output_files", "skipped files that timesmith wrote into its own input directory"},
    {"unannotated_copies", "skipped unannotated copies of annotated documents"},
    {"unfinished_files", "read files whose annotation is still in progress"},
    {"unannotated_text", "removed the text after the six annotated sentences of MEANTIME"},
    {"other_types", "ignored annotations and links of other types"},
    {"other_attributes", "dropped attributes"},
    {"undeclared_fields", "ignored gold attributes and roles that the pack does not declare"},
    {"unannotated_output",
     "did not score output whose type or attribute the corpus never annotates"},
    {"invalid_annotations",
     "ignored annotations with invalid offsets, and links with an unknown argument id"},
    {"unsupported_types", "dropped annotations and links that the output format cannot store"},
    {"unrecognized_lists",
     "ignored JSON keys whose values are not lists in the form that `tag` writes"},
    {"undeclared_domains", "ignored domains that the pack does not declare"},
    {"empty_annotations", "ignored annotations that cover no text"},
    {"outside_text", "ignored time annotations outside the text, such as in a header"},
    {"invalid_values", "ignored invalid values; a spreadsheet may have rewritten them"},
    {"range_values", "read ranges that have no single TIMEX3 value as extents without a value"},
    {"unused_notes", "ignored notes that hold no value"},
    {"discontinuous_spans", "read discontinuous spans as one extent, gaps included"},
    {"moved_spans", "moved annotations with wrong offsets to the nearby text that they quote"},
    {"split_words",
     "read annotations that start or end inside a word; the text may have been edited"},
    {"invalid_creation_times", "ignored creation times that could not be parsed"},
    {"undated_documents", "--dct-from gave no date for documents"},
    {"crossing_annotations", "dropped annotations that cross another, which XML cannot express"},
    {"unsupported_fields", "dropped fields that the output format cannot store"},
    {"renamed_documents", "renamed documents whose id was already used"},
    {"earlier_output_files", "--out also holds converted files that this run did not write"},
    {"extra_system_documents", "ignored system documents that are not in the gold"},
});
static_assert(kOmissionTexts.size() == Index(Omission::kExtraSystemDocument) + 1);

}  // namespace

void Omissions::Add(Omission kind, std::string_view name, uint64_t count) {
  if (count > 0) counts_[kind][std::string(name)] += count;
}

void Omissions::Merge(const Omissions& other, std::string_view file) {
  for (const auto& [kind, names] : other.counts_) {
    const bool keeps_name = file.empty() || kind == Omission::kOtherType ||
                            kind == Omission::kOtherAttribute ||
                            kind == Omission::kUndeclaredDomain;
    for (const auto& [name, count] : names)
      Add(kind, keeps_name ? name : fmt::format("{}{}{}", file, name.empty() ? "" : ": ", name),
          count);
  }
}

std::vector<std::string> Omissions::FormatWarnings() const {
  std::vector<std::string> warnings;
  for (const auto& [kind, names] : counts_) {
    uint64_t total = 0;
    for (const auto& [name, count] : names) total += count;
    warnings.push_back(fmt::format("{} ({}): {}", kOmissionTexts[Index(kind)].description, total,
                                   FormatCounts(names)));
  }
  return warnings;
}

std::string FormatCounts(const Omissions::Counts& counts) {
  std::vector<std::string> entries;
  for (const auto& [name, count] : counts)
    entries.push_back(count == 1 ? name : fmt::format("{} ({})", name, count));
  return FormatNameList(entries);
}

std::string_view GetOmissionKey(Omission kind) { return kOmissionTexts[Index(kind)].key; }

}  // namespace timesmith
