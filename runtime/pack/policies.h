// The choices that the resolver leaves to a pack, for each domain.
#pragma once

#include <cstdint>

#include "runtime/base/names.h"

namespace timesmith {

// What "now" is.
enum class Reference : uint8_t { kCreation, kMention, kMentionOrZero, kCreationOrMention };
inline constexpr Names<4> kReferenceNames = {"creation", "mention", "mention_or_zero",
                                             "creation_or_mention"};

// Which "Friday" or "March" is meant when no tense says so.
enum class Direction : uint8_t { kPast, kFuture, kNearest, kOnward };
inline constexpr Names<4> kDirectionNames = {"past", "future", "nearest", "onward"};

// What serves as the last mention. Under kStrict, as in HeidelTime, a week does not determine its
// month, a BC date determines only its year and month, and a missing mention has no fallback.
enum class Mentions : uint8_t { kLoose, kStrict };
inline constexpr Names<2> kMentionsNames = {"loose", "strict"};

// Which of its two years names a winter, where the text gives none.
enum class WinterYear : uint8_t { kFirst, kLast };
inline constexpr Names<2> kWinterYearNames = {"first", "last"};

// Biases are counted in tenths.
inline constexpr int kNoBias = 10;

struct DomainPolicy {
  Reference reference = Reference::kCreation;
  Direction direction = Direction::kPast;
  Mentions mentions = Mentions::kLoose;
  WinterYear winter_year = WinterYear::kFirst;
  // The weight of a distance against the direction, without a tense and with one.
  uint8_t bias = 2 * kNoBias;
  uint8_t tense_bias = 8 * kNoBias;
};

enum class TenseSource : uint8_t { kCues, kTags };

// kPresent points in neither direction, and kPresentOrFuture only weakly ahead.
enum class Tense : uint8_t { kPast, kPresent, kFuture, kPresentOrFuture, kPluperfect };
inline constexpr Names<5> kTenseNames = {"past", "present", "future", "nonpast", "pluperfect"};

// The evidence that a word gives for the tense. The first five are finite verbs in the Tense of
// that number.
enum class Cue : uint8_t {
  kPast,
  kPresent,
  kFuture,
  kPresentOrFuture,
  kPluperfect,
  // Auxiliaries that, with a participle, give the past and the pluperfect.
  kPerfect,
  kPastPerfect,
  // One that, with an infinitive, gives the future.
  kProspective,
  kParticiple,
  kInfinitive,
  // Between two clauses, and at the start of a relative one.
  kBoundary,
  kRelative,
  kNone,
};
inline constexpr Names<13> kCueNames = {
    "past",        "present",    "future",     "nonpast",  "pluperfect", "perfect", "past_perfect",
    "prospective", "participle", "infinitive", "boundary", "relative",   "none"};

}  // namespace timesmith
