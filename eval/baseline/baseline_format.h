// What the writer and the reader of baselines share.
#pragma once

#include <string>
#include <string_view>

#include "eval/corpus/gold.h"
#include "eval/scorers/scoring_plan.h"

namespace timesmith {

inline constexpr std::string_view kBaselineHeader = "timesmith baseline ";
// Format 2 has only TIMEX3 annotations, and only their attribute `mod`. Format 1 also names the
// documents of one file by their numbers, even if they have ids.
inline constexpr int kBaselineFormat = 3;
inline constexpr std::string_view kEmptyBaselineField = "-";
// The attribute that has a column of its own in the line of a TIMEX3 annotation.
inline constexpr std::string_view kBaselineColumnAttribute = "mod";

// The characters between a name and a value, a role and its argument, and a name and the annotation
// that it refers to.
inline constexpr char kValueSeparator = '=';
inline constexpr char kRoleSeparator = ':';
inline constexpr char kTargetSeparator = '@';
inline constexpr std::string_view kNameSeparators = "=:@";

// A checksum of the text, its metadata, and the gold of the types and attributes in `catalog`.
// Baselines store it, so its input is part of their format.
std::string ComputeGoldFingerprint(const GoldDocument& gold, const TypeCatalog& catalog);

}  // namespace timesmith
