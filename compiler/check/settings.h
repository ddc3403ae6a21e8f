#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/check/declarations.h"
#include "compiler/check/program.h"
#include "runtime/temporal/calendar/calendar_period.h"

namespace timesmith {

// These name files and tables, so model_settings.h reads them.
inline constexpr std::string_view kModelSetting = "model";
inline constexpr std::string_view kTagTablesSetting = "tags";
inline constexpr std::string_view kCueTablesSetting = "tense.verbs";

// Which accents of a pattern may be missing in the text.
enum class Accents : uint8_t {
  kAlphabet,  // Those that do not make a separate letter of the language's alphabet.
  kOptional,
  kExact,
};

// The SETTINGs and DOMAINs in force, checked.
struct Settings {
  std::string language;
  std::string name;
  // With spaces between them. Only `check` reads it.
  std::string tag_set;
  Folding folding = Folding::kTypography;
  Matching matching = Matching::kLongest;
  Overlaps overlaps = Overlaps::kLongest;
  Boundaries boundaries = Boundaries::kCharacter;
  VerbPosition verb_position = VerbPosition::kAny;
  TenseSource tense = TenseSource::kCues;
  std::array<std::string, kPolicyPatternNames.size()> patterns;
  LetterCase letter_case = LetterCase::kSmart;
  Accents accents = Accents::kAlphabet;
  // The built-in domains come first. Both have an entry for each domain.
  std::vector<std::string> domain_names;
  std::vector<DomainPolicy> domains;
  std::optional<CalendarPeriod> example_time;
};

Settings ReadSettings(const Declarations& declared, SourceSet& sources);

std::vector<std::string> SettingNames(std::span<const std::string> domain_names);

// Whether it can name a layer, a domain or a field.
bool IsLowercaseName(std::string_view name);

// Reads the type after `->`. An error is reported, and gives kError.
ValueType ReadValueType(const Lexeme& name, SourceSet& sources);

}  // namespace timesmith
