#include "compiler/importers/cldr/pack_scaffold.h"

#include <fmt/format.h>
#include <unicode/ulocdata.h>

#include <algorithm>
#include <array>

#include "compiler/importers/cldr/example_templates.h"
#include "compiler/importers/cldr/locales.h"
#include "compiler/importers/cldr/spelling.h"
#include "compiler/importers/cldr/to_do_list.h"
#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

struct Topic {
  std::string file;
  std::string_view summary;
  std::vector<std::string> modules;
};

const std::vector<Topic>& GetTopics() {
  static const std::vector<Topic> kTopics = {
      {"vocabulary",
       "The names of periods. A lowercase letter in a pattern matches both cases.",
       {"words"}},
      {"numbers", "Numbers in words, and ordinals.", {"digits", "numbers"}},
      {"dates",
       "How days, months and years are put together.",
       {"numeric", "dates", "date_digits", "date_ranges"}},
      {"years", "Years, their parts, and longer periods.", {"years"}},
      {"relative",
       "Dates that count from the present, or from a date that was mentioned.",
       {"relative"}},
      {"durations", "Durations and sets.", {"durations", "sets"}},
      {"times",
       "Clock times and parts of the day.",
       {"clock", "spoken_clock", "clock_ranges", "meridiem"}},
      {"composition", "The words that join expressions into larger ones.", {"composition"}},
      {"anchored", "Further distances, and parts of periods.", {"anchored", "distances"}},
      {"holidays",
       "The names of holidays. Add others to Holiday with EXTEND PATTERN.",
       {"holidays"}},
      {"context", "False positives and tense cues.", {"context"}},
      {"fragments", "Words that show a match to be part of a longer expression.", {"fragments"}},
      {"formats",
       "The forms in which software writes times, and words that hold a direction.",
       {"formats"}},
      {"guesses",
       "Stand-ins for words that CLDR does not have. Delete each one that you replace.",
       {"guesses"}},
      {"calendars", "Dates in other calendars.", {"calendars"}}};
  return kTopics;
}

// The patterns with a definition in the library that a pack replaces. It extends the others.
constexpr auto kReplacedPatterns =
    std::to_array<std::string_view>({"Gap", "Digits", "DayAndMonthDigits", "CountToWeekday"});

struct Hook {
  std::string name;
  std::string declaration;
  std::string comment;
  // Otherwise the module has a definition, which a language seldom replaces.
  bool is_empty = false;
};

// stdlib/language fills NumericParticle, and an author replaces guesses instead of adding to them.
bool IsInternalHook(const Hook& hook, std::string_view file) {
  return hook.name == "NumericParticle" || file.starts_with("guesses");
}

struct Module {
  std::vector<Hook> hooks;
  std::vector<std::string> rules;
};

std::string ReadLibraryFile(const SourceProvider& library, const std::string& name) {
  std::optional<std::string> text = library.Read("stdlib/" + name);
  if (!text)
    throw Error(ErrorCode::kNotFound, "standard library file '{}' does not exist",
                library.DisplayName("stdlib/" + name));
  return *std::move(text);
}

// The library is in the formatter's layout, so its outline can be read from the starts of its
// lines.
Module ParseOutline(std::string_view text) {
  Module module;
  std::string comment;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (line.starts_with("//")) {
      comment += fmt::format("{}\n", line);
      continue;
    }
    if (constexpr std::string_view kPattern = "PATTERN "; line.starts_with(kPattern)) {
      const std::string_view rest = line.substr(kPattern.size());
      const bool is_empty = !line.contains('"') && !text.starts_with(' ');
      module.hooks.push_back(
          {std::string(rest.substr(0, rest.find(' '))), std::string(line), comment, is_empty});
    } else if (constexpr std::string_view kRule = "RULENAME=\""; line.starts_with(kRule)) {
      const std::string_view rest = line.substr(kRule.size());
      module.rules.emplace_back(rest.substr(0, rest.find('"')));
    }
    comment.clear();
  }
  return module;
}

// Formats a PATTERN with a line for each value. Numeric values are sorted, and others keep their
// order.
std::string FormatPatternDefinition(const std::string& name,
                                    const std::vector<Vocabulary::Entry>& entries) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const Vocabulary::Entry& entry : entries) {
    auto group =
        std::ranges::find(groups, entry.value, [](const auto& pair) { return pair.first; });
    // Alternatives whose value is computed from their text may name the same captures.
    if (group == groups.end() || entry.value.contains("Digits") || entry.value.contains("text"))
      group = groups.insert(groups.end(), {entry.value, {}});
    group->second.push_back(entry.pattern);
  }
  std::ranges::stable_sort(groups, {}, [](const auto& group) {
    const bool is_number =
        !group.first.empty() && group.first.find_first_not_of("-0123456789") == std::string::npos;
    return std::pair(!is_number, is_number ? std::stoi(group.first) : 0);
  });
  std::vector<std::string> lines;
  for (const auto& [value, patterns] : groups) {
    for (const std::string& pattern : FactorPatterns(patterns))
      lines.push_back(fmt::format(R"("{}"{}{})", pattern, value.empty() ? "" : " = ", value));
  }
  return fmt::format("PATTERN {}\n  {}\n", name, fmt::join(lines, "\n  "));
}

std::string GetCldrVersion() {
  UVersionInfo version{};
  UErrorCode status = U_ZERO_ERROR;
  ulocdata_getCLDRVersion(version, &status);
  return std::to_string(version[0]);
}

class PackScaffoldWriter {
 public:
  PackScaffoldWriter(const std::string& code, const SourceProvider& library,
                     const std::set<std::string>& excluded_examples)
      : code_(code),
        library_(library),
        excluded_examples_(excluded_examples),
        locale_(FindCldrLocale(code)),
        words_(locale_ ? ExtractVocabulary(*locale_) : Vocabulary()),
        examples_(ReadLibraryFile(library, "examples.txt")) {}

  PackScaffold Write() {
    for (const Topic& topic : GetTopics()) {
      if (topic.file != "calendars" || has_calendars()) WriteTopic(topic);
    }
    scaffold_.empty_hooks = empty_hooks_.size();
    scaffold_.to_do = FormatToDoList(GetEnglishName(code_), std::move(empty_hooks_),
                                     ReadLibraryFile(library_, "hook_usage.tsv"));
    if (!excluded_examples_.empty()) {
      scaffold_.to_do += fmt::format(
          "\n## Examples that fail\n\nThey are excluded from the pack. The usual cause is a word "
          "with two meanings.\n\n- `{}`\n",
          fmt::join(excluded_examples_, "`\n- `"));
    }
    WriteHead();
    return std::move(scaffold_);
  }

 private:
  bool has_calendars() const {
    return words_.Has("HijriMonth") || words_.Has("PersianMonth") || words_.Has("HebrewMonth");
  }

  std::string FormatSettings() const {
    std::string text;
    for (const Vocabulary::Entry& setting : words_.GetEntries(kSettingsKey))
      text += fmt::format("SETTING {} = {}\n", setting.pattern, setting.value);
    return text;
  }

  void WriteHead() {
    const std::string name = GetEnglishName(code_);
    const std::string origin =
        locale_ ? fmt::format(
                      "// Its first words came from the Unicode Common Locale Data Repository "
                      "(CLDR {}), © Unicode, Inc.,\n"
                      "// under the Unicode License: https://www.unicode.org/license.txt\n",
                      GetCldrVersion())
                : "";
    scaffold_.files["pack.rules"] = fmt::format(
        "// {0}. The rules are those of the standard library, and the other files give them their "
        "words.\n{1}\n"
        "SETTING language = {2}\nSETTING name = {0}\n{4}\nIMPORT \"stdlib/language\"\n"
        "IMPORT \"stdlib/formats\"\nIMPORT \"stdlib/guesses\"\n{3}",
        name, origin, code_, has_calendars() ? "IMPORT \"stdlib/calendars\"\n" : "",
        FormatSettings());
  }

  void WriteTopic(const Topic& topic) {
    const std::string file = topic.file + std::string(kRuleFileExtension);
    std::string text = fmt::format("// {}\n", topic.summary);
    std::string examples;
    for (const std::string& name : topic.modules) {
      const Module module =
          ParseOutline(ReadLibraryFile(library_, name + std::string(kRuleFileExtension)));
      for (const Hook& hook : module.hooks) WriteHook(hook, file, text);
      for (const std::string& rule : module.rules) examples += FormatExamples(rule);
    }
    if (!examples.empty())
      text +=
          "\n// These examples were generated from the words above. Replace them with real "
          "sentences.\n";
    scaffold_.files[file] = text + examples;
  }

  void WriteHook(const Hook& hook, const std::string& file, std::string& text) {
    if (words_.Has(hook.name)) {
      const bool is_extension =
          !hook.is_empty && !std::ranges::contains(kReplacedPatterns, hook.name);
      text += '\n' + (hook.is_empty ? hook.comment : "") + (is_extension ? "EXTEND " : "") +
              FormatPatternDefinition(hook.name, words_.GetEntries(hook.name));
      scaffold_.filled_hooks += hook.is_empty ? 1 : 0;
    } else if (hook.is_empty && !IsInternalHook(hook, file)) {
      text += fmt::format("\n{}// {}\n", hook.comment, hook.declaration);
      std::string description;
      for (std::string_view comment = hook.comment; !comment.empty();)
        description += TakeLine(comment).substr(2);
      empty_hooks_.push_back({hook.name, file, std::string(Trim(description))});
    }
  }

  std::string FormatExamples(const std::string& rule) const {
    std::vector<std::string> examples = examples_.ListExamples(rule, words_);
    std::erase_if(examples, [this](const std::string& example) {
      return excluded_examples_.contains(example);
    });
    if (examples.empty()) return "";
    return fmt::format("\nEXTEND RULENAME=\"{}\",\n  EXAMPLE={}\n", rule,
                       fmt::join(examples, ",\n  EXAMPLE="));
  }

  const std::string& code_;
  const SourceProvider& library_;
  const std::set<std::string>& excluded_examples_;
  const std::optional<std::string> locale_;
  const Vocabulary words_;
  const ExampleTemplates examples_;
  std::vector<EmptyHook> empty_hooks_;
  PackScaffold scaffold_;
};

}  // namespace

PackScaffold MakePackScaffold(const std::string& code, const SourceProvider& library,
                              const std::set<std::string>& excluded_examples) {
  return PackScaffoldWriter(code, library, excluded_examples).Write();
}

}  // namespace timesmith
