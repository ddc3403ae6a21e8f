#include "compiler/importers/heideltime/translation.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "compiler/importers/heideltime/java_regex.h"
#include "compiler/importers/heideltime/template.h"
#include "runtime/pack/pack_regexes.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// A temponym pattern with at least this many lines becomes a word list.
constexpr size_t kMinWordListLineCount = 50;

constexpr std::array<std::pair<std::string_view, PolicyPattern>, 4> kTensePatterns = {{
    {"tensePos4PresentFuture", PolicyPattern::kPresentTags},
    {"tensePos4Past", PolicyPattern::kPastTags},
    {"tensePos4Future", PolicyPattern::kFutureTags},
    {"tenseWord4Future", PolicyPattern::kFutureWords},
}};

bool IsUsableName(std::string_view name) {
  return !name.empty() && !IsAsciiDigit(name[0]) &&
         std::ranges::all_of(name, [](char c) { return IsAsciiWord(c) && c != '_'; });
}

// Moves the comments to `out`, and returns the rest.
std::vector<ResourceLine> ExtractComments(std::vector<ResourceLine> lines, TranslatedFile& out) {
  for (const ResourceLine& line : lines) {
    if (line.is_comment()) out.Add(line.text, line);
  }
  std::erase_if(lines, [](const ResourceLine& line) { return line.is_comment(); });
  return lines;
}

void TranslateSettings(const Resources& resources, Translation& translation) {
  TranslatedFile& out = translation.files["pack.rules"];
  out.Add("IMPORT \"stdlib/heideltime\"");
  if (!resources.tag_module.empty()) out.Add(fmt::format("IMPORT \"{}\"", resources.tag_module));
  out.Add("");
  out.Add(fmt::format("SETTING name = \"{}\"", CollapseWhitespace(resources.language)));
  for (const auto& [name, setting] : kTensePatterns) {
    const auto file = resources.patterns.find(std::string(name));
    if (file == resources.patterns.end()) continue;
    out.Add("");
    std::vector<std::string> alternatives;
    for (const ResourceLine& line : ExtractComments(translation.ReadLines(file->second), out)) {
      if (const std::string regex_error = FindRegexError(NormalizeEscapes(line.text));
          !regex_error.empty()) {
        translation.Warn(DiagnosticCode::kUnreadableLine, line,
                         "invalid regex in tense pattern: " + regex_error,
                         "write a regular expression without lookaround");
      } else {
        alternatives.push_back(NormalizeEscapes(line.text));
      }
    }
    out.Add(fmt::format("SETTING {} = \"{}\"", kPolicyPatternNames[Index(setting)],
                        fmt::join(alternatives, "|")));
  }
}

// Takes the plain phrases out of `lines`.
void ExtractWordList(const std::string& name, std::vector<ResourceLine>& lines,
                     Translation& translation) {
  TranslatedFile& words = translation.files[fmt::format("words/{}.txt", name)];
  std::erase_if(lines, [&](const ResourceLine& line) {
    const std::optional<std::string> phrase = ToLiteralPhrase(line.text);
    if (phrase) words.Add(*phrase, line);
    return phrase.has_value();
  });
}

void TranslatePattern(const std::string& name, const ResourceFile& file, Translation& translation) {
  TranslatedFile& out = translation.files["patterns.rules"];
  std::vector<ResourceLine> lines = ExtractComments(translation.ReadLines(file), out);
  const ResourceLine top{&file.path};
  const bool has_word_list = IsTemponymResource(name) && lines.size() >= kMinWordListLineCount;
  if (has_word_list) {
    ExtractWordList(name, lines, translation);
    out.Add(fmt::format(R"(WORDS {0}_words FROM "words/{0}.txt")", name), top);
  }
  out.Add("PATTERN " + name, top);
  std::multimap<size_t, const ResourceLine*, std::greater<>> by_length;
  for (const ResourceLine& line : lines) by_length.emplace(EstimateLength(line.text), &line);
  for (const auto& [length, line] : by_length) {
    const TranslatedRegex regex = TranslateRegex(line->text);
    translation.AddUsedPatterns(regex);
    out.Add(fmt::format("  \"{}\"", regex.text), *line);
  }
  if (has_word_list) {
    out.Add(fmt::format("  \"%{}_words\"", name), top);
  } else if (lines.empty()) {
    out.Add("  \"\"", top);
    translation.Warn(DiagnosticCode::kEmptyPattern, top,
                     fmt::format("pattern `{}` has no lines, so it matches the empty string", name),
                     "add its words, or remove the rules that use it");
  }
  out.Add("");
}

// An unknown name also brings in the patterns with similar names, for the compiler to suggest.
bool IsPatternNeeded(const std::string& name, const Resources& resources,
                     const Translation& translation) {
  return translation.used_patterns.contains(name) ||
         std::ranges::any_of(translation.used_patterns, [&](const std::string& used) {
           return !resources.patterns.contains(used) && IsUsableName(name) &&
                  !Suggest(used, {&name, 1}, "").empty();
         });
}

void TranslatePatterns(const Resources& resources, const ResourceOptions& options,
                       Translation& translation) {
  // A pattern can use others, so this repeats until no name is added.
  std::set<std::string> translated;
  for (size_t used_count = SIZE_MAX; used_count != translation.used_patterns.size();) {
    used_count = translation.used_patterns.size();
    for (const auto& [name, file] : resources.patterns) {
      const bool is_kept = options.keeps_unused && name.starts_with("re") && IsUsableName(name);
      if ((is_kept || IsPatternNeeded(name, resources, translation)) &&
          translated.insert(name).second)
        TranslatePattern(name, file, translation);
    }
  }
  for (const auto& [name, members] : translation.pattern_choices) {
    TranslatedFile& out = translation.files["patterns.rules"];
    out.Add("PATTERN " + name);
    for (const std::string& member : members) out.Add(fmt::format("  \"%{}\"", member));
    out.Add("");
  }
}

void TranslateEntries(const ResourceLine& line, std::map<std::string, std::string>& seen,
                      TranslatedFile& out, Translation& translation) {
  static const RE2 kEntry(R"-("(.*?)","(.*?)")-");
  static const RE2 kQuote(R"(\\?")");
  bool has_entry = false;
  std::string key;
  std::string value;
  for (re2::StringPiece rest = line.text;
       RE2::FindAndConsume(&rest, kEntry, &key, &value) && !key.ends_with('\\'); has_entry = true) {
    const auto [earlier, is_new] = seen.try_emplace(key, value);
    if (!is_new && std::exchange(earlier->second, value) != value) {
      translation.Warn(DiagnosticCode::kRepeatedKey, line,
                       fmt::format("duplicate key \"{}\" with a different value", key),
                       "the last value is used; remove the other entries");
    }
    key = NormalizeEscapes(key);
    const bool is_meant_as_regex = key.contains("(?") || key.contains('\\');
    if (const std::string regex_error = is_meant_as_regex ? FindRegexError(key) : "";
        !regex_error.empty()) {
      translation.Warn(
          DiagnosticCode::kUnreadableLine, line,
          "this key is matched as literal text, since it is not a valid regex: " + regex_error,
          "write it without lookaround or backreferences");
    }
    RE2::GlobalReplace(&key, kQuote, R"(\\")");
    out.Add(fmt::format(R"(  "{}" = "{}")", key, value), line);
  }
  if (has_entry || Trim(line.text).empty()) return;
  out.Add("  // " + line.text, line);
  translation.Warn(
      DiagnosticCode::kUnreadableLine, line, "this line is not a table entry, and is skipped",
      R"(write "key","value", with nothing beside the comma, and no \ at the end of the key)");
}

void TranslateTable(const std::string& name, const ResourceFile& file, Translation& translation) {
  TranslatedFile& out = translation.files["tables.rules"];
  out.Add("TABLE " + GetTableFunctionName(name), ResourceLine{&file.path});
  std::map<std::string, std::string> seen;
  for (const ResourceLine& line : translation.ReadLines(file)) {
    if (line.is_comment()) {
      out.Add("  " + line.text, line);
    } else {
      TranslateEntries(line, seen, out, translation);
    }
  }
  out.Add("");
}

}  // namespace

std::vector<ResourceLine> Translation::ReadLines(const ResourceFile& file) {
  std::vector<ResourceLine> lines = file.SplitLines();
  for (const ResourceLine& line : lines) {
    if (line.had_invalid_utf8)
      Warn(DiagnosticCode::kUnreadableLine, line, "this line is not valid UTF-8",
           "save the file as UTF-8");
  }
  return lines;
}

Translation Translate(const Resources& resources, const ResourceOptions& options) {
  Translation translation;
  TranslateSettings(resources, translation);
  TranslateRules(resources, options, translation);
  TranslatePatterns(resources, options, translation);
  for (const auto& [name, file] : resources.tables) {
    if ((options.keeps_unused && IsUsableName(name)) || translation.used_tables.contains(name))
      TranslateTable(name, file, translation);
  }
  for (const std::string& name : translation.used_tables) {
    if (resources.tables.contains(name)) continue;
    TranslatedFile& out = translation.files["tables.rules"];
    out.Add("// Rules use this table, but there was no file for it.");
    out.Add("TABLE " + GetTableFunctionName(name));
    out.Add("");
  }
  return translation;
}

}  // namespace timesmith
