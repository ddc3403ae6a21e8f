#include "compiler/check/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "runtime/base/error.h"
#include "runtime/pack/pack_regexes.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Setter = std::function<void(const std::string&)>;

template <class Enum, size_t N>
Setter MakeEnumSetter(Names<N> names, Enum& target) {
  return [names, &target](const std::string& value) {
    const std::optional<Enum> chosen = FromName<Enum>(names, value);
    if (!chosen)
      throw Error(ErrorCode::kInvalidRules, "`{}` is not one of {}", value, fmt::join(names, ", "));
    target = *chosen;
  };
}

Setter MakeBiasSetter(uint8_t& target) {
  return [&target](const std::string& value) {
    double bias = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), bias);
    const bool is_in_range = bias >= 1 && bias <= 25;
    if (error != std::errc() || end != value.data() + value.size() || !is_in_range)
      throw Error(ErrorCode::kInvalidRules, "`{}` is not a number from 1 to 25", value);
    target = static_cast<uint8_t>(std::lround(bias * kNoBias));
  };
}

std::map<std::string, Setter> MakeSetters(Settings& settings) {
  std::map<std::string, Setter> setters = {
      {"language", [&](const std::string& value) { settings.language = value; }},
      {"name", [&](const std::string& value) { settings.name = value; }},
      {"tag_set", [&](const std::string& value) { settings.tag_set = value; }},
      {"example_time",
       [&](const std::string& value) { settings.example_time = ParseCreationTime(value); }},
      {"folding", MakeEnumSetter(Names<2>{"none", "typography"}, settings.folding)},
      {"matching", MakeEnumSetter(Names<2>{"longest", "first"}, settings.matching)},
      {"overlaps", MakeEnumSetter(Names<2>{"longest", "heideltime"}, settings.overlaps)},
      {"boundaries",
       MakeEnumSetter(Names<3>{"character", "dictionary", "syllable"}, settings.boundaries)},
      {"verb_position", MakeEnumSetter(Names<2>{"any", "final"}, settings.verb_position)},
      {"tense", MakeEnumSetter(Names<2>{"cues", "tags"}, settings.tense)},
      {"letter_case", MakeEnumSetter(Names<3>{"smart", "exact", "ignore"}, settings.letter_case)},
      {"accents", MakeEnumSetter(Names<3>{"alphabet", "optional", "exact"}, settings.accents)},
  };
  for (size_t i = 0; i < settings.domains.size(); ++i) {
    const std::string& domain = settings.domain_names[i];
    setters[domain + ".reference"] = MakeEnumSetter(kReferenceNames, settings.domains[i].reference);
    setters[domain + ".direction"] = MakeEnumSetter(kDirectionNames, settings.domains[i].direction);
    setters[domain + ".mentions"] = MakeEnumSetter(kMentionsNames, settings.domains[i].mentions);
    setters[domain + ".winter_year"] =
        MakeEnumSetter(kWinterYearNames, settings.domains[i].winter_year);
    setters[domain + ".bias"] = MakeBiasSetter(settings.domains[i].bias);
    setters[domain + ".tense_bias"] = MakeBiasSetter(settings.domains[i].tense_bias);
  }
  for (const std::string_view name : {kModelSetting, kTagTablesSetting, kCueTablesSetting})
    setters[std::string(name)] = [](const std::string& /*value*/) {};
  for (size_t i = 0; const std::string_view name : kPolicyPatternNames) {
    setters[std::string(name)] = [&target = settings.patterns[i++]](const std::string& value) {
      if (const std::string error = FindRegexError(value); !error.empty())
        throw Error(ErrorCode::kInvalidRules, "this regular expression is malformed: {}", error);
      target = value;
    };
  }
  return setters;
}

// Sources that an earlier version embedded in a compiled pack declare no domains.
void ReadDomains(const Declarations& declared, SourceSet& sources, Settings& settings) {
  for (const std::string_view name : kBuiltInDomainNames) settings.domain_names.emplace_back(name);
  for (const Lexeme* name : declared.domains) {
    if (std::ranges::contains(settings.domain_names, name->text)) continue;
    if (!IsLowercaseName(name->text) || name->text == "auto") {
      sources.Report(DiagnosticCode::kBadSetting, name->at,
                     fmt::format("`{}` cannot name a domain", name->text),
                     "use lowercase letters, digits and `_`, and not `auto`");
    } else if (settings.domain_names.size() == kMaxDomainCount) {
      sources.Report(DiagnosticCode::kTooLarge, name->at,
                     fmt::format("a pack can have at most {} domains", kMaxDomainCount),
                     "merge domains that have the same settings");
    } else {
      settings.domain_names.push_back(name->text);
    }
  }
  settings.domains.resize(settings.domain_names.size());
}

}  // namespace

bool IsLowercaseName(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return IsAsciiWord(c) && (c < 'A' || c > 'Z'); });
}

std::vector<std::string> SettingNames(std::span<const std::string> domain_names) {
  Settings unused{.domain_names = {domain_names.begin(), domain_names.end()},
                  .domains = std::vector<DomainPolicy>(domain_names.size())};
  return ListKeys(MakeSetters(unused));
}

Settings ReadSettings(const Declarations& declared, SourceSet& sources) {
  Settings settings;
  ReadDomains(declared, sources, settings);
  const std::map<std::string, Setter> setters = MakeSetters(settings);
  for (const auto& [name, setting] : declared.settings) {
    const auto setter = setters.find(name);
    if (setter == setters.end()) {
      const std::vector<std::string> names = ListKeys(setters);
      sources.Report(
          DiagnosticCode::kBadSetting, setting->name.at,
          fmt::format("there is no setting `{}`", name),
          Suggest(name, names, fmt::format("the settings are {}", fmt::join(names, ", "))));
      continue;
    }
    try {
      setter->second(setting->value.text);
    } catch (const Error& error) {
      sources.Report(DiagnosticCode::kBadSetting, setting->value.at, error.what(),
                     "correct the value, or remove the setting to get the default");
    }
  }
  const auto require = [&](bool holds, const std::string& name, std::string_view needed) {
    if (holds) return;
    sources.Report(DiagnosticCode::kBadSetting, declared.settings.at(name)->value.at,
                   fmt::format("this needs {}", needed),
                   "IMPORT \"stdlib/heideltime\" sets all that belong together");
  };
  require(settings.matching == Matching::kLongest || settings.folding == Folding::kNone, "matching",
          "`folding = none`");
  require(settings.tense == TenseSource::kCues || settings.matching == Matching::kFirst, "tense",
          "`matching = first`");
  return settings;
}

ValueType ReadValueType(const Lexeme& name, SourceSet& sources) {
  const std::optional<ValueType> type = FromName<ValueType>(kValueTypeNames, name.text);
  if (type && *type > ValueType::kError && *type < ValueType::kAnnotation) return *type;
  sources.Report(DiagnosticCode::kUnknownName, name.at,
                 fmt::format("`{}` is not a type of value", name.text),
                 fmt::format("the types are {}", fmt::join(std::span(kValueTypeNames)
                                                               .first(Index(ValueType::kAnnotation))
                                                               .subspan(Index(ValueType::kBoolean)),
                                                           ", ")));
  return ValueType::kError;
}

}  // namespace timesmith
