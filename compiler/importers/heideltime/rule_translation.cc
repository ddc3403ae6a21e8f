#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "compiler/importers/heideltime/template.h"
#include "compiler/importers/heideltime/translation.h"
#include "runtime/base/error.h"
#include "runtime/pack/pack_regexes.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr Names<6> kKinds = {"daterules",     "timerules",     "setrules",
                             "durationrules", "temponymrules", "intervalrules"};
constexpr size_t kIntervalRules = 5;

struct SourceRule {
  std::string name;
  std::string extraction;
  std::string value;
  // What follows the three required attributes.
  std::string rest;

  // The value of the last attribute named `key`, or "" if there is none.
  std::string GetAttribute(std::string_view key) const {
    const std::string opening = fmt::format("{}=\"", key);
    const size_t start = rest.rfind(opening);
    const size_t end = start == std::string::npos ? start : rest.find('"', start + opening.size());
    return end == std::string::npos
               ? ""
               : rest.substr(start + opening.size(), end - start - opening.size());
  }
};

std::optional<SourceRule> ReadRule(const ResourceLine& line) {
  static const RE2 kFrame(R"-(RULENAME="(.*?)",EXTRACTION="(.*?)",NORM_VALUE="(.*?)"(.*))-");
  SourceRule rule;
  const bool is_rule =
      !line.is_comment() &&
      RE2::PartialMatch(line.text, kFrame, &rule.name, &rule.extraction, &rule.value, &rule.rest);
  return is_rule ? std::optional(rule) : std::nullopt;
}

// Translates one rule into attributes, one for each line. Throws an Error if the rule cannot run.
class RuleTranslator {
 public:
  RuleTranslator(const SourceRule& rule, const ResourceLine& line, const Resources& resources,
                 Translation& translation)
      : rule_(rule),
        line_(line),
        resources_(resources),
        translation_(translation),
        regex_(TranslateRegex(rule.extraction)) {}

  std::vector<std::string> Translate(size_t kind) {
    Add("EXTRACTION", regex_.text);
    if (kind == kIntervalRules) {
      const std::optional<std::string> ends = ParseGroupRange(rule_.value);
      if (!ends)
        throw Error(ErrorCode::kInvalidRules,
                    "the NORM_VALUE of an interval rule must be group(a)-group(b)");
      Add("INTERVAL", *ends);
    } else {
      Add("TYPE", kResourceTypes[kind]);
      AddValues();
      AddOffset();
      AddConstraints();
      AddFastCheck();
      if (rule_.name.contains("-BCADhint")) Add("STATES_ERA", "1");
    }
    translation_.AddUsedPatterns(regex_);
    WarnOfLiteralReferences();
    UseTables();
    return std::move(attributes_);
  }

 private:
  void Add(std::string_view key, std::string_view text) {
    attributes_.push_back(fmt::format("{}=\"{}\"", key, text));
  }

  void AddValues() {
    if (rule_.value == "REMOVE") return Add("NORM_VALUE", "REMOVE");
    Add("NORM_VALUE", fmt::format("timex({})", TranslateTemplate(rule_.value, regex_, tables_)));
    for (const std::string_view key : {"NORM_MOD", "NORM_QUANT", "NORM_FREQ", "EMPTY_VALUE"}) {
      const std::string text = rule_.GetAttribute(key);
      if (!text.empty())
        Add(key.starts_with("NORM_") ? key : "NORM_EMPTY_VALUE",
            TranslateTemplate(text, regex_, tables_));
    }
  }

  std::optional<std::string> ParseGroupRange(const std::string& text) const {
    static const RE2 kGroupRange(R"(group\((\d{1,6})\)-group\((\d{1,6})\))");
    uint32_t first = 0;
    uint32_t last = 0;
    if (!RE2::PartialMatch(text, kGroupRange, &first, &last)) return std::nullopt;
    RequireGroup(first, regex_);
    RequireGroup(last, regex_);
    return fmt::format("group({})-group({})", first, last);
  }

  void AddOffset() {
    const std::string text = rule_.GetAttribute("OFFSET");
    if (const std::optional<std::string> range = ParseGroupRange(text)) {
      Add("OFFSET", *range);
    } else if (!text.empty()) {
      translation_.Warn(DiagnosticCode::kIgnoredAttribute, line_,
                        fmt::format("OFFSET `{}` is malformed, and is ignored", text),
                        "write group(a)-group(b)");
    }
  }

  void AddConstraints() {
    static const RE2 kConstraint(R"(group\((\d{1,6})\):(.*?):)");
    const std::string text = rule_.GetAttribute("POS_CONSTRAINT");
    std::string constraints;
    uint32_t group = 0;
    std::string tag;
    for (re2::StringPiece rest = text; RE2::FindAndConsume(&rest, kConstraint, &group, &tag);) {
      RequireGroup(group, regex_);
      tag = NormalizeEscapes(tag);
      if (const std::string regex_error = FindRegexError(tag); !regex_error.empty())
        throw Error(ErrorCode::kInvalidRules, "invalid regex in POS_CONSTRAINT: {}", regex_error);
      constraints += fmt::format("group({}):{}:", group, tag);
    }
    if (!constraints.empty()) {
      Add("POS_CONSTRAINT", constraints);
    } else if (!text.empty()) {
      translation_.Warn(DiagnosticCode::kIgnoredAttribute, line_,
                        fmt::format("POS_CONSTRAINT `{}` is malformed, and is ignored", text),
                        "write group(n):TAG:");
    }
  }

  void AddFastCheck() {
    const TranslatedRegex check = TranslateRegex(rule_.GetAttribute("FAST_CHECK"));
    if (!check.text.empty()) Add("FAST_CHECK", check.text);
    translation_.AddUsedPatterns(check);
  }

  // A `%` that starts no reference matches itself, which `%Month` and `%(reA|%reB)` cannot mean.
  void WarnOfLiteralReferences() {
    static const RE2 kLiteral(R"(\\(%\(?\\?%?([[:alpha:]][[:alnum:]]*)))");
    std::string written;
    std::string name;
    for (re2::StringPiece rest = regex_.text;
         RE2::FindAndConsume(&rest, kLiteral, &written, &name);) {
      const std::string suggestion =
          Suggest(name.starts_with("re") ? name : "re" + name, ListKeys(resources_.patterns), "");
      if (suggestion.empty()) continue;
      translation_.Warn(
          DiagnosticCode::kUnreadableLine, line_,
          fmt::format("`{}` is not a pattern reference, so it matches only that text", written),
          suggestion + " Write %reName, or %(reA|reB) for a choice");
    }
  }

  void UseTables() {
    for (const std::string& table : tables_) {
      translation_.used_tables.insert(table);
      if (resources_.tables.contains(table)) continue;
      translation_.Warn(
          DiagnosticCode::kMissingTable, line_,
          fmt::format("table `{}` does not exist, so matches that use it are discarded", table),
          Suggest(table, ListKeys(resources_.tables),
                  fmt::format("add normalization/resources_normalization_{}.txt", table)));
    }
  }

  const SourceRule& rule_;
  const ResourceLine& line_;
  const Resources& resources_;
  Translation& translation_;
  TranslatedRegex regex_;
  std::set<std::string> tables_;
  std::vector<std::string> attributes_;
};

class RuleFileTranslator {
 public:
  RuleFileTranslator(const Resources& resources, Translation& translation)
      : resources_(resources), translation_(translation) {}

  void Translate(size_t kind, const ResourceFile& file) {
    TranslatedFile& out = translation_.files[fmt::format("{}.rules", kKinds[kind])];
    const std::vector<ResourceLine> lines = translation_.ReadLines(file);
    std::map<uint32_t, SourceRule> rules;
    for (const ResourceLine& line : lines) {
      if (std::optional<SourceRule> rule = ReadRule(line)) rules[line.number] = *std::move(rule);
    }
    const std::map<uint32_t, int> priorities = AssignPriorities(rules);
    for (const ResourceLine& line : lines) {
      if (rules.contains(line.number)) {
        AddRule(kind, rules[line.number], priorities.at(line.number), line, out);
      } else {
        AddOther(line, out);
      }
    }
    FlushExamples(out);
  }

 private:
  // Rules run by kind, then by name, and a later one wins a tie.
  std::map<uint32_t, int> AssignPriorities(const std::map<uint32_t, SourceRule>& rules) {
    std::set<std::pair<std::string_view, uint32_t>> by_name;
    for (const auto& [number, rule] : rules) by_name.emplace(rule.name, number);
    std::map<uint32_t, int> priorities;
    for (const auto& [name, number] : by_name) priorities[number] = ++rule_count_;
    return priorities;
  }

  std::string MakeUniqueName(const SourceRule& rule, const ResourceLine& line) {
    std::string base = rule.name.empty() ? "rule" : rule.name;
    std::ranges::replace_if(
        base, [](char c) { return IsAscii(c) && !IsAsciiWord(c) && c != '-'; }, '_');
    std::string name = base;
    for (int copy = 2; !names_.insert(name).second; ++copy) name = fmt::format("{}_{}", base, copy);
    if (name != base) {
      translation_.Warn(
          DiagnosticCode::kRepeatedRuleName, line,
          fmt::format("duplicate rule name `{}`; this rule is renamed to `{}`", base, name),
          "give each rule a unique name");
    }
    return name;
  }

  void AddRule(size_t kind, const SourceRule& rule, int priority, const ResourceLine& line,
               TranslatedFile& out) {
    std::vector<std::string> attributes;
    try {
      attributes = RuleTranslator(rule, line, resources_, translation_).Translate(kind);
    } catch (const Error& error) {
      translation_.Warn(
          DiagnosticCode::kDisabledRule, line,
          fmt::format("rule `{}` is skipped: {}", rule.name, error.what()),
          "fix or remove the rule; docs/heideltime.md lists the unsupported constructs");
      FlushExamples(out);
      out.Add(fmt::format("// Skipped: {}", error.what()), line);
      out.Add("// " + line.text, line);
      return;
    }
    attributes.push_back(fmt::format("PRIORITY=\"{}\"", priority));
    std::vector<std::pair<std::string, ResourceLine>> lines;
    lines.reserve(attributes.size());
    for (std::string& attribute : attributes) lines.emplace_back(std::move(attribute), line);
    for (auto& example : std::exchange(examples_, {})) lines.push_back(std::move(example));
    out.Add(fmt::format("RULENAME=\"{}\",", MakeUniqueName(rule, line)), line);
    for (const auto& attribute : lines)
      out.Add(fmt::format("  {}{}", attribute.first, &attribute == &lines.back() ? "" : ","),
              attribute.second);
    out.Add("");
  }

  void AddOther(const ResourceLine& line, TranslatedFile& out) {
    static const RE2 kExample(R"(//\s*EXAMPLE\b(?:\s*\S*:)?\s*(\S.*?)\s*)");
    static const RE2 kRunnable(R"(//\s*((?:COUNTER)?EXAMPLE=".*?)[\s,]*)");
    static const RE2 kEscapedCharacter(R"([\\"\[\]])");
    if (std::string example; RE2::FullMatch(line.text, kRunnable, &example)) {
      examples_.emplace_back(std::move(example), line);
    } else if (RE2::FullMatch(line.text, kExample, &example)) {
      RE2::GlobalReplace(&example, kEscapedCharacter, R"(\\\0)");
      examples_.emplace_back(fmt::format("DRAFT_EXAMPLE=\"{}\"", example), line);
    } else if (line.is_comment() || Trim(line.text).empty()) {
      out.Add(Trim(line.text), line);
    } else {
      out.Add("// " + line.text, line);
      translation_.Warn(
          DiagnosticCode::kUnreadableLine, line, "this line is not a rule, and is skipped",
          R"(a rule starts RULENAME="…",EXTRACTION="…",NORM_VALUE="…", with no spaces at the commas)");
    }
  }

  // Examples that no rule follows are written as comments.
  void FlushExamples(TranslatedFile& out) {
    for (const auto& [example, comment] : std::exchange(examples_, {}))
      out.Add(comment.text, comment);
  }

  const Resources& resources_;
  Translation& translation_;
  std::set<std::string> names_;
  std::vector<std::pair<std::string, ResourceLine>> examples_;
  int rule_count_ = 0;
};

}  // namespace

void TranslateRules(const Resources& resources, const ResourceOptions& options,
                    Translation& translation) {
  RuleFileTranslator translator(resources, translation);
  for (size_t kind = 0; kind < kKinds.size(); ++kind) {
    const auto file = resources.rules.find(std::string(kKinds[kind]));
    if (file != resources.rules.end() && (kind == kIntervalRules || options.runs[kind]))
      translator.Translate(kind, file->second);
  }
  for (const auto& [kind, file] : resources.rules) {
    if (std::ranges::contains(kKinds, kind)) continue;
    translation.Warn(DiagnosticCode::kDisabledRule, {&file.path},
                     fmt::format("rules of the kind `{}` are never run", kind),
                     fmt::format("the kinds are {}", fmt::join(kKinds, ", ")));
  }
}

}  // namespace timesmith
