// Conversions that several gold formats share.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "eval/corpus/gold_formats.h"
#include "runtime/base/names.h"
#include "runtime/io/timeml.h"

namespace timesmith {

inline constexpr Names<4> kTimexTypes = {"DATE", "TIME", "DURATION", "SET"};

inline bool IsTimexAttributeName(std::string_view name) {
  return std::ranges::contains(kTimex3AttributeNames, name);
}

// Returns an attribute by its TIMEX3 name, or an empty string.
using AttributeSource = std::function<std::string(const char* name)>;

Annotation MakeAnnotation(Span span, const AttributeSource& attribute);

// TIMEX2 has `val` for the value and no type. The requested names are lowercase.
Annotation MakeTimex2(Span span, const AttributeSource& attribute);

// The type that the form of a value implies; a set looks like any other value.
std::string_view GetValueType(std::string_view value);

// PREPOSTEXP and QUANTIFIER, which the clinical guidelines have and TIMEX3 does not.
inline bool IsClinicalClass(std::string_view type) {
  return type == "PREPOSTEXP" || type == "QUANTIFIER";
}

// Whether `text` is empty or only white space.
bool IsBlankText(std::string_view text);

// For tables, which people open in spreadsheets. Returns `value`, or an empty string for one such
// as 03/05/2020, which it adds to `omissions`.
std::string ValidateTableValue(std::string_view value, Omissions& omissions);

// Counts an attribute of a TIMEX2 that no annotation keeps.
void CountTimex2Attribute(std::string_view name, std::string_view value, Omissions& omissions);

// An empty or wholly unknown value sets none; a malformed one sets the document's error.
void SetCreationTime(std::string_view value, AnnotatedDocument& gold);

// Sets the domain if `options` accepts `name`, in any letter case. Otherwise adds it to
// `omissions`.
void SetGoldDomain(std::string_view name, const GoldOptions& options, AnnotatedDocument& gold,
                   Omissions& omissions);

using AnnotationsById = std::map<std::string, AnnotationId>;

// Makes a text attribute whose value is one of `ids` refer to that annotation. The value stays, so
// that it can still be compared as text if the pack declares it so. A number is never an id.
void ResolveReference(const AnnotationsById& ids, Attribute& attribute);

// Converts between offsets in characters and offsets in bytes.
class OffsetTable {
 public:
  enum class Counting : uint8_t { kCodePoints, kUtf16 };

  OffsetTable() = default;
  OffsetTable(std::string_view text, Counting counting);

  // The next offset maps to `byte`.
  void Add(size_t byte) { bytes_.push_back(static_cast<uint32_t>(byte)); }

  // Throws an Error for a span that is not in the text.
  Span ToBytes(Span span) const;
  Span FromBytes(Span span) const;

 private:
  std::vector<uint32_t> bytes_;
};

}  // namespace timesmith
