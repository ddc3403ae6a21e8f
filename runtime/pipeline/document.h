// The input and the output of the pipeline.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/document/annotation.h"
#include "runtime/document/schema.h"
#include "runtime/document/tokenization.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/timex_details.h"

namespace timesmith {

// Offsets are 32 bits wide, and folding may lengthen a text.
inline constexpr size_t kMaxDocumentBytes = size_t{1} << 30;

// As a language or a domain, it requests detection.
inline constexpr std::string_view kAutoDetect = "auto";

struct Document {
  std::string id;
  // `id` is raw JSON, such as a number, which JSON output repeats as it is.
  bool id_is_number = false;
  // Valid UTF-8.
  std::string text;
  std::optional<CalendarPeriod> creation_time;
  // If the creation time was inferred: from what.
  std::string creation_time_source;
  // A BCP 47 code, or empty.
  std::string language;
  // One of Schema::domains, or empty.
  std::string domain;
  Tokenization tokenization;
  // Set by tagging where the language or the domain is left to detection: the language of the pack
  // that was used. Output then reports it and `domain`.
  std::optional<std::string> reported_language;

  std::string_view GetDomainOrDefault() const { return domain.empty() ? kDefaultDomain : domain; }
};

struct TaggingResult : AnnotationStore {
  // Some value is unspecified because the document has no creation time.
  bool needs_creation_time = false;
  // A rule that exceeded its step budget, or the limit on the size of a match or value or on the
  // number of links, so annotations or links may be missing. Otherwise empty.
  std::string_view exhausted_rule;
  // Under HeidelTime's matching: a rule whose match was dropped because it has no valid value.
  // Otherwise empty.
  std::string_view invalid_value_rule;
  // The matches that were dropped or left unresolved because a rule marked them as fragments.
  std::vector<Span> fragments;

  friend bool operator==(const TaggingResult&, const TaggingResult&) = default;
};

}  // namespace timesmith
