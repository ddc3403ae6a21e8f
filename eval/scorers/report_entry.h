#pragma once

#include <string>
#include <vector>

#include "eval/scorers/run.h"

namespace timesmith {

// An error, a change or a difference at one span of a document.
struct ReportEntry {
  std::string kind;
  std::string document;
  // The surrounding text on one line, with the span in brackets.
  std::string context;
  // The responsible rule and its "file:line". Either may be empty.
  std::string rule;
  std::string rule_location;
  // Labelled lines, such as "gold" and `"last May" DATE 2021-05`.
  std::vector<std::pair<std::string, std::string>> details;
  // The errors that this error causes.
  std::vector<ReportEntry> consequences;
  // In bytes of the document's text.
  Span span;
  // The annotation type or link type. Empty for TIMEX3.
  std::string type;
};

// An entry with the document, context, span and type of `pair`.
ReportEntry MakeReportEntry(const ScoredDocument& document, const AlignedPair& pair);

// As `"last May" DATE 2021-05 mod=END`, or "nothing".
std::string DescribeAnnotation(const Annotation* annotation, std::string_view text);

// One side of `pair`: as DescribeAnnotation, or as `PAYMENT(amount="$5") verb=pay`.
std::string DescribeGoldSide(const ScoredDocument& document, const AlignedPair& pair);
std::string DescribeSystemSide(const ScoredDocument& document, const AlignedPair& pair);

// `span` with the surrounding text.
Span ExpandToContext(Span span, std::string_view text);
// The same on one line, with `span` in brackets. The middle of a very long span is elided.
std::string FormatInContext(Span span, std::string_view text);
// The text of `span`, with the middle elided if it is very long.
std::string AbbreviateSpan(Span span, std::string_view text);

}  // namespace timesmith
