// TimeML input and output. docs/commands.md describes the elements that extend the standard:
//
//   <MONEY ID="a1" value="5" currency="USD">$5</MONEY>             inline, named after its type
//   <STANDOFF ID="a2" type="ZONE" begin="0" end="9" value="x"/>    crosses an inline element
//   <LINK type="PAYMENT" amountID="a1" timeID="t1" verb="pay"/>
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pipeline/document.h"

namespace timesmith {

// Its annotations may nest or cross, even if they are timexes.
struct AnnotatedDocument : AnnotationStore {
  Document document;
  // If not empty: why this document is invalid. The other documents of its file are unaffected.
  std::string error;
  // It has reviewed="false", so it does not count as gold yet.
  bool is_draft = false;
  // The file has no id for it, so `document.id` was derived from the file name.
  bool has_generated_id = false;
};

// Reads every TimeML element at any depth, or the root element if there is none. The text is the
// content of TEXT, or of the whole element if it has no TEXT. XML has no types, so each attribute
// is ValueType::kText or kAnnotation. Throws an Error with the line number for malformed XML.
std::vector<AnnotatedDocument> ReadTimeMl(std::string_view xml);

// Like ReadTimeMl, but reads no annotations. In XML that has neither a TimeML nor a TIMEX3 element,
// a blank line separates blocks (see ExtractXmlText). TimeML keeps the offsets of its gold.
std::vector<AnnotatedDocument> ReadXmlInput(std::string_view xml);

// Replaces the annotations, the links and the draft flag of document `index` of ReadTimeMl(xml).
// Everything else is kept, such as EVENT, TLINK and the ids of the remaining annotations.
// Throws an Error if a timex crosses an element that must stay inline, or if a TLINK refers to a
// removed timex.
std::string ReviseTimeMl(std::string_view xml, size_t index, const AnnotationStore& revised,
                         bool is_draft);

inline constexpr std::string_view kXmlDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

// These enclose several documents in one stream, since XML allows only one root.
inline constexpr std::string_view kCollectionStart = "<TimeMLCollection>\n";
inline constexpr std::string_view kCollectionEnd = "</TimeMLCollection>\n";

// The only attributes of a timex, besides its type and value, that TimeML output has.
inline constexpr Names<3> kTimex3AttributeNames = {"mod", "quant", "freq"};

// Appends the text with a TIMEX3 element around each timex, whose `tid` is TimexDetails::tid.
// `timexes` and `intervals` are as for WriteTimeMl.
void AppendTextWithTimexes(std::string& out, std::string_view text,
                           std::span<const Annotation> timexes,
                           std::span<const Interval> intervals);

// Appends a TimeML element. `store.annotations` and `intervals` are in document order. An interval
// is written if it spans several periods, and does not overlap an earlier one.
// A character that XML cannot represent becomes U+FFFD. Throws an Error for an attribute or role
// whose name is not an XML name, which only a gold file can have.
void WriteTimeMl(const Document& document, const AnnotationStore& store, std::string& out,
                 std::span<const Interval> intervals = {});

}  // namespace timesmith
