// General-purpose annotation tools store a label and free-form features for each span. This maps
// those to annotations and links, and their character offsets to bytes.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "eval/corpus/gold_formats.h"

namespace timesmith {

struct LabelledSpan {
  std::string label;
  // The ids by which links and features refer to it.
  std::vector<std::string> ids;
  // By lowercase name.
  std::map<std::string, std::string> features;
  // Several for a discontinuous span. In the tool's units until ResolveOffsets, then in bytes.
  std::vector<Span> fragments;
  // The covered text as the annotation file repeats it, or empty.
  std::string quote;
  // Where the annotation file defines it, for error messages.
  size_t source_offset = 0;
  // Set by ResolveOffsets.
  std::string offset_error;
  // An adjustment of the offsets that must be reported.
  std::optional<Omission> offset_warning;

  // The first of these features that is set, or an empty string.
  std::string GetFeature(std::initializer_list<const char*> names) const;
};

struct LabelledLink {
  std::string label;
  // Each role with the id of its argument.
  std::vector<std::pair<std::string, std::string>> arguments;
  // By lowercase name.
  std::map<std::string, std::string> features;
};

// Whether `label` names a time expression, as "DATE", "Timex3" and "TIMEX3_Duration" do.
bool IsTimeLabel(std::string_view label, const GoldOptions& options);

// Whether `label` is one of `options.time_labels`.
bool IsCustomTimeLabel(std::string_view label, const GoldOptions& options);

// Whether `text` has the syntax of a TIMEX3 value.
bool LooksLikeTimexValue(std::string_view text);

// Parses offsets such as "10 15;20 25". Any punctuation separates the numbers.
std::vector<Span> ParseFragments(std::string_view offsets);

// Converts all fragments to byte offsets in `text`. Tools count code points, UTF-16 units or bytes,
// count a line end as one or two, and start at 0 or 1. The convention under which most spans match
// their quotes, or else word boundaries, applies to the whole file.
void ResolveOffsets(std::string_view text, std::span<LabelledSpan> spans);

// Adds `spans` and `links` to `gold`, and sets its creation time. A span without a time label has
// its label as its type and its features as attributes. Throws an Error with the line in `source`
// for a time expression that has an offset_error. Other invalid items are added to `omissions`, so
// that they do not prevent the scoring of TIMEX3.
void AddLabelledSpans(std::span<const LabelledSpan> spans, std::span<const LabelledLink> links,
                      std::string_view source, const GoldOptions& options, AnnotatedDocument& gold,
                      Omissions& omissions);

}  // namespace timesmith
