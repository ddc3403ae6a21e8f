// The conditions of token patterns, such as `{lemma=pay|spend pos=VERB}`.
#pragma once

#include <cstdint>

#include "runtime/base/names.h"
#include "runtime/pack/slice.h"

namespace timesmith {

enum class TokenField : uint16_t {
  kText,          // The folded text, exactly.
  kLowercase,     // The same in lowercase.
  kLemma,         // Compared in lowercase.
  kPartOfSpeech,  // A universal part of speech, such as VERB.
  kTag,           // In the pack's tag set, as POS_CONSTRAINT sees it.
  kFeature,       // The morphological feature named TokenTest::feature, such as Tense.
};
// A name that starts with an uppercase letter is that of a feature.
inline constexpr Names<5> kTokenFieldNames = {"text", "lower", "lemma", "pos", "tag"};

// Passes if the field has one of the values or, if it is negated, none of them.
struct TokenTest {
  TokenField field = TokenField::kText;
  uint16_t is_negated = 0;
  StringRef feature;
  // In `token_values`, sorted by their text. In lowercase for kLowercase and kLemma.
  Slice values;
};

}  // namespace timesmith
