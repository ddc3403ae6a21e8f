#include "compiler/source/diagnostic_code.h"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "compiler/source/diagnostic.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// In the order of DiagnosticCode. The tests check each invalid and each fixed example.
constexpr std::array<DiagnosticInfo, kDiagnosticCodeCount> kDiagnosticInfos = {{
    {"unreadable_file", "cannot be read",
     "A module, word list or parent pack is missing or outside the pack's directory, or a file is "
     "not "
     "UTF-8.",
     R"(IMPORT "stdlib/digit")", R"(IMPORT "stdlib/digits")"},
    {"syntax", "syntax error",
     "A declaration or a value does not follow the grammar. Parsing resumes at the next "
     "declaration.",
     R"(RULENAME="a", EXTRACTION=today, NORM_VALUE="now")",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now")"},
    {"bad_pattern", "in this pattern",
     R"(A regular expression is malformed. To match one of `( ) [ ] { } ? * + | \`, put a `\` before it.)",
     R"(RULENAME="a", EXTRACTION="(by today", NORM_VALUE="now")",
     R"(RULENAME="a", EXTRACTION="(by )?today", NORM_VALUE="now")"},
    {"unknown_name", "not defined",
     "No pattern, capture, function, type, link type, layer or rule has this name. Names are "
     "case-sensitive.",
     R"-(RULENAME="a", EXTRACTION="yesterday", NORM_VALUE="lsat(day)")-",
     R"-(RULENAME="a", EXTRACTION="yesterday", NORM_VALUE="last(day)")-"},
    {"duplicate_name", "redefined here",
     "The files of one pack share their names, and each may be defined once. A pack may redefine "
     "what its parent or the standard library has.",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now"
RULENAME="a", EXTRACTION="now", NORM_VALUE="PRESENT_REF")",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now"
RULENAME="b", EXTRACTION="now", NORM_VALUE="PRESENT_REF")"},
    {"cycle", "closes the cycle",
     "A pattern or a layer uses itself, or a pack extends itself, directly or indirectly.",
     R"(PATTERN Very "very( %Very)?"
RULENAME="a", EXTRACTION="%Very soon", NORM_VALUE="FUTURE_REF")",
     R"(PATTERN Very "very( very){0,3}"
RULENAME="a", EXTRACTION="%Very soon", NORM_VALUE="FUTURE_REF")"},
    {"bad_capture", "missing or ambiguous capture",
     "A value or attribute names a capture that is missing from the pattern, occurs twice, or "
     "occurs only inside a lookaround.",
     R"-(RULENAME="a", EXTRACTION="(\d) days", NORM_VALUE="number(group(2)) * day")-",
     R"-(RULENAME="a", EXTRACTION="(?<n>\d) days", NORM_VALUE="number(n) * day")-"},
    {"type_mismatch", "has the wrong type",
     "An operation does not accept operands of these types, or the alternatives of a pattern have "
     "values of different types.",
     R"(RULENAME="a", EXTRACTION="(?<n>\d) days", NORM_VALUE="n * day")",
     R"(RULENAME="a", EXTRACTION="(?<n>\d) days", NORM_VALUE="number(n) * day")"},
    {"bad_attribute", "in this rule",
     "A required attribute of a rule is missing, or an attribute is not allowed or has an invalid "
     "value.",
     R"(RULENAME="a", EXTRACTION="tdy", NORM_VALUE="now", DOMAIN="tweets")",
     R"(RULENAME="a", EXTRACTION="tdy", NORM_VALUE="now", DOMAIN="colloquial")"},
    {"bad_setting", "invalid setting", "The setting is unknown, or its value is invalid.",
     "SETTING letter_case = any", "SETTING letter_case = ignore"},
    {"matches_empty", "can be empty", "A rule or a repeated subpattern can match the empty string.",
     R"(RULENAME="a", EXTRACTION="(today)?", NORM_VALUE="now")",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now")"},
    {"bad_composition", "cannot compose",
     "Rules of the first pass match only text, and each match of a later pass must include an "
     "annotation.",
     R"(RULENAME="a", EXTRACTION="@DURATION ago", NORM_VALUE="now - DURATION", PASS="1")",
     R"(RULENAME="a", EXTRACTION="@DURATION ago", NORM_VALUE="now - DURATION")"},
    {"bad_example", "in this example",
     "An example needs one value after `=` for each pair of brackets, followed by its links. A "
     "counterexample has no brackets and no values.",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now", EXAMPLE="[today]")",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now", EXAMPLE="[today]" = 2022-05-18)"},
    {"too_large", "exceeds the limit", "A pattern or value exceeds one of the [limits](limits.md).",
     R"(RULENAME="a", EXTRACTION="((o{100}){100}){100}", NORM_VALUE="now")",
     R"(RULENAME="a", EXTRACTION="no{1,100}w", NORM_VALUE="now")"},
    {"failed_example", "fails",
     "Reported by `test`. The result differs from what the example expects, or the example's rule "
     "does not contribute to the result.",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now", EXAMPLE="[today]" = 2022-05-19)",
     R"(RULENAME="a", EXTRACTION="today", NORM_VALUE="now", EXAMPLE="[today]" = 2022-05-18)"},

    {"unreadable_line", "skipped or misread",
     "A line of a HeidelTime file does not have the syntax of that file. HeidelTime skips it "
     "too, or fails."},
    {"repeated_key", "duplicate key",
     "A table or word list has a duplicate key. A table uses the last entry, and a word list uses "
     "the first.",
     R"-(TABLE code
  "noon" = "12"
  "noon" = "13"
RULENAME="a", EXTRACTION="(?-i:noon)", NORM_VALUE="hour(number(code(text)))")-",
     R"-(TABLE code
  "noon" = "12"
RULENAME="a", EXTRACTION="(?-i:noon)", NORM_VALUE="hour(number(code(text)))")-"},
    {"repeated_rule_name", "duplicate name",
     "Two rules of a HeidelTime directory have the same name. Both run, and a number is appended "
     "to the second name."},
    {"empty_pattern", "has no lines",
     "A pattern file of a HeidelTime directory is empty, so it matches empty text everywhere."},
    {"missing_table", "uses a missing table",
     "A HeidelTime rule uses a table that has no file. The matches that need it are dropped."},
    {"ignored_attribute", "has no effect",
     "An OFFSET or POS_CONSTRAINT of a HeidelTime rule is malformed, so it is ignored."},
    {"disabled_rule", "rule is skipped",
     "A HeidelTime rule cannot run, most often because it refers to a group number that its "
     "extraction does not have."},
    {"missing_key", "looked up here",
     "A capture can match text for which its table has no key, so the match is dropped. A pattern "
     "with values cannot become inconsistent in this way.",
     R"(TABLE count
  "one" = "1"
RULENAME="a", EXTRACTION="(?<n>one|two) days?", NORM_VALUE="number(count(lower(n))) * day")",
     R"(PATTERN Count
  "one" = 1
  "two" = 2
RULENAME="a", EXTRACTION="%Count days?", NORM_VALUE="Count * day")"},
    {"never_matches", "never matches",
     "The rule gives no result for any text. It requires an empty pattern, starts with a space, is "
     "contradicted by a lookaround, or has a condition or value that always fails.",
     R"(RULENAME="a", EXTRACTION="next(?=week) week", NORM_VALUE="now + 1 * week")",
     R"(RULENAME="a", EXTRACTION="next week", NORM_VALUE="now + 1 * week")"},
    {"never_wins", "always loses",
     "Wherever the rule matches, another rule of the same layer also matches and wins. Conflicting "
     "rules with conditions are ignored, since their conditions may fail.",
     R"(RULENAME="a", EXTRACTION="today|tdy", NORM_VALUE="now"
RULENAME="b", EXTRACTION="today", NORM_VALUE="now")",
     R"(RULENAME="a", EXTRACTION="today|tdy", NORM_VALUE="now")"},
    {"decided_by_order", "loses by rule order",
     "Two rules of one layer match the same text with different results, and only their order "
     "decides. "
     "Moving a rule, or in HeidelTime's syntax renaming one, would change the result.",
     R"(RULENAME="a", EXTRACTION="today|now", NORM_VALUE="now"
RULENAME="b", EXTRACTION="now|nowadays", NORM_VALUE="PRESENT_REF")",
     R"(RULENAME="a", EXTRACTION="today|now", NORM_VALUE="now"
RULENAME="b", EXTRACTION="now|nowadays", NORM_VALUE="PRESENT_REF", PRIORITY="1")"},
    {"invalid_value", "can fail",
     "The pattern matches a number or text that is an invalid argument of the function, so the "
     "match is dropped. If that is intended, state it with `require(value, condition)` or WHERE.",
     R"-(RULENAME="a", EXTRACTION="month (?<n>\d\d)", NORM_VALUE="month(number(n))")-",
     R"-(RULENAME="a", EXTRACTION="month (?<n>0[1-9]|1[0-2])", NORM_VALUE="month(number(n))")-"},
    {"malformed_value", "can be malformed",
     "A value that is concatenated from text can be an invalid TIMEX3 value, such as `2020-13` or "
     "`PD`. The warning also reports a `mod` that TIMEX3 does not define.",
     R"-(RULENAME="a", EXTRACTION="(?<n>\d )?days", TYPE="DURATION", NORM_VALUE="timex('P' ~ n ~ 'D')")-",
     R"-(RULENAME="a", EXTRACTION="(?<n>\d) days", TYPE="DURATION", NORM_VALUE="timex('P' ~ n ~ 'D')")-"},
    {"absent_capture", "may be absent",
     "A value or condition reads a capture that is absent in some matches, so those matches are "
     "dropped. `??` supplies a default.",
     R"(RULENAME="a", EXTRACTION="(a|(?<n>\d)) day", NORM_VALUE="number(n) * day")",
     R"(RULENAME="a", EXTRACTION="(a|(?<n>\d)) day", NORM_VALUE="(number(n) ?? 1) * day")"},
    {"absent_group", "may be absent",
     "OFFSET or POS_CONSTRAINT names a capture that is absent in some matches, so those matches "
     "are dropped.",
     R"-(RULENAME="a", EXTRACTION="by ((?<d>today)|tdy)", OFFSET="d", NORM_VALUE="now")-",
     R"-(RULENAME="a", EXTRACTION="by (?<d>today|tdy)", OFFSET="d", NORM_VALUE="now")-"},
    {"unknown_tag", "matches no tag",
     "A POS_CONSTRAINT or a `{tag=…}` test requires a tag that is not in the pack's `tag_set`, or "
     "that its model never "
     "gives.",
     R"-(SETTING tag_set = "NOUN VERB"
RULENAME="a", EXTRACTION="(?<m>may)", POS_CONSTRAINT="m:NUON:", NORM_VALUE="month(5)")-",
     R"-(SETTING tag_set = "NOUN VERB"
RULENAME="a", EXTRACTION="(?<m>may)", POS_CONSTRAINT="m:NOUN:", NORM_VALUE="month(5)")-"},
    {"unreachable_alternative", "never reached",
     "Earlier alternatives match every text that this one matches, and the first alternative wins "
     "among matches of equal length.",
     R"(PATTERN Count
  "one|a" = 1
  "a" = several
RULENAME="a", EXTRACTION="%Count day", NORM_VALUE="Count * day")",
     R"(PATTERN Count
  "one|a" = 1
RULENAME="a", EXTRACTION="%Count day", NORM_VALUE="Count * day")"},
    {"stops_short", "stops inside a word",
     "Under HeidelTime's matching a rule takes the first alternative that matches, even if that "
     "ends "
     "inside a word, and then the match is discarded. Put longer alternatives first.",
     R"-(IMPORT "stdlib/heideltime"
RULENAME="a", EXTRACTION="(?<n>\d) (day|days)", NORM_VALUE="number(n) * day")-",
     R"-(IMPORT "stdlib/heideltime"
RULENAME="a", EXTRACTION="(?<n>\d) (days|day)", NORM_VALUE="number(n) * day")-"},
    {"may_match_empty", "can be empty",
     "Under HeidelTime's matching a rule can match the empty string. Such matches are "
     "ignored, but the rule is tried everywhere.",
     R"(IMPORT "stdlib/heideltime"
RULENAME="a", EXTRACTION="today|", NORM_VALUE="now")",
     R"(IMPORT "stdlib/heideltime"
RULENAME="a", EXTRACTION="today", NORM_VALUE="now")"},
    {"backtracking", "can be matched in many ways",
     "Nested or adjacent repetitions cause so much backtracking that the rule exceeds its step "
     "budget, and the document is reported as incomplete.",
     R"(RULENAME="a", EXTRACTION="in (\d+,?)+ days", NORM_VALUE="several * day")",
     R"(RULENAME="a", EXTRACTION="in \d+(,\d+)* days", NORM_VALUE="several * day")"},
    {"slow_start", "matches any word",
     "The rule starts with a run of any letters, so the scanner must follow it through every word "
     "of the text.",
     R"(RULENAME="a", EXTRACTION="\w+ days", NORM_VALUE="several * day")",
     R"(RULENAME="a", EXTRACTION="(many|some) days", NORM_VALUE="several * day")"},
    {"unused_name", "never used",
     "No rule uses this pattern or table. If it was meant to replace one of a parent or of the "
     "standard library, its name is misspelt.",
     R"(PATTERN Today "today|tdy"
RULENAME="a", EXTRACTION="today", NORM_VALUE="now")",
     R"(PATTERN Today "today|tdy"
RULENAME="a", EXTRACTION="%Today", NORM_VALUE="now")"},
    {"unescaped_dot", "matches any character",
     R"(A `.` that looks like the period of an abbreviation matches any character. Write `\.`.)",
     R"-(RULENAME="a", EXTRACTION="jan.", NORM_VALUE="month(1)")-",
     R"-(RULENAME="a", EXTRACTION="jan\.", NORM_VALUE="month(1)")-"},
    {"unknown_warning", "not a warning",
     "A comment that starts with `allow:` names something that is not a warning.",
     R"(// allow: unused
PATTERN Spare "x")",
     R"(// allow: unused_name
PATTERN Spare "x")"},
    {"missing_model", "needs a model",
     "A token pattern or a value reads a lemma, part of speech, tag or feature, and the pack has "
     "no [model](models.md). Unless the input supplies them, the lemma is the lowercase text and "
     "the other fields are empty.",
     R"(RULENAME="a", EXTRACTION="{lemma=day} off", NORM_VALUE="1 * day")",
     R"(IMPORT "stdlib/models/en"
RULENAME="a", EXTRACTION="{lemma=day} off", NORM_VALUE="1 * day")"},
    {"unknown_feature", "not in the model",
     "A token pattern or a value names a feature, a feature value or a part of speech that the "
     "pack's model never gives, or a word that is not one token.",
     R"(IMPORT "stdlib/models/en"
RULENAME="a", EXTRACTION="just {Tense=Pats}", NORM_VALUE="PAST_REF")",
     R"(IMPORT "stdlib/models/en"
RULENAME="a", EXTRACTION="just {Tense=Past}", NORM_VALUE="PAST_REF")"},
    {"literal_token_pattern", "matches these characters",
     "Angle brackets are literal text. A [token pattern](layers.md#token-patterns) is written in "
     "braces.",
     R"(RULENAME="a", EXTRACTION="right <lower=now>", NORM_VALUE="PRESENT_REF")",
     R"(RULENAME="a", EXTRACTION="right {lower=now}", NORM_VALUE="PRESENT_REF")"},
    {"unused_type", "never produced",
     "No positive rule produces this type or link type, so it never appears in the output.",
     R"(TYPE TOLL
TYPE FEE
RULENAME="a", EXTRACTION="toll", TYPE="TOLL", NORM_VALUE="text")",
     R"(TYPE TOLL
RULENAME="a", EXTRACTION="toll", TYPE="TOLL", NORM_VALUE="text")"},
    {"not_invariant", "depends on how the text is typed",
     "An example of the rule loses its value when it is typed in uppercase or without accents. "
     "Where the letter case is the only evidence, as for the unit symbol `h`, suppress the "
     "warning.",
     R"x(RULENAME="a", EXTRACTION="(?-i:today)", NORM_VALUE="now", EXAMPLE="[today]" = 2022-05-18)x",
     R"(RULENAME="a", EXTRACTION="(?=\p{Ll})today", NORM_VALUE="now", EXAMPLE="[today]" = 2022-05-18)"},
}};

std::string IndentCode(std::string_view code) {
  std::string text;
  while (!code.empty()) text += fmt::format("    {}\n", TakeLine(code));
  return text;
}

}  // namespace

const DiagnosticInfo& GetDiagnosticInfo(DiagnosticCode code) {
  return kDiagnosticInfos[Index(code)];
}

std::string FormatCode(DiagnosticCode code) {
  return code < kFirstWarning ? fmt::format("E{:03}", Index(code) + 1)
                              : fmt::format("W{:03}", Index(code) - Index(kFirstWarning) + 1);
}

std::optional<DiagnosticCode> FindDiagnosticCode(std::string_view code_or_name) {
  const std::string expected = ToLowercase(code_or_name);
  for (size_t i = 0; i < kDiagnosticCodeCount; ++i) {
    const auto code = static_cast<DiagnosticCode>(i);
    if (expected == kDiagnosticInfos[i].name || expected == ToLowercase(FormatCode(code)))
      return code;
  }
  return std::nullopt;
}

std::string FormatUnknownCodeHint(std::string_view name) {
  std::vector<std::string> names;
  names.reserve(kDiagnosticInfos.size());
  for (const DiagnosticInfo& info : kDiagnosticInfos) names.emplace_back(info.name);
  return Suggest(name, names, "`timesmith check --explain all` lists the codes and names");
}

std::string FormatCodeDocumentation(DiagnosticCode code) {
  const DiagnosticInfo& info = GetDiagnosticInfo(code);
  std::string text = fmt::format("## {} {}\n\n{}\n", FormatCode(code), info.name, info.explanation);
  if (!info.invalid_source.empty())
    text += fmt::format("\n{}\nFixed:\n\n{}", IndentCode(info.invalid_source),
                        IndentCode(info.fixed_source));
  return text;
}

std::string FormatDiagnosticsPage() {
  std::string page =
      "# Diagnostics\n\nAn error (E) stops a pack from running; a warning (W) does not. "
      "`timesmith check --explain CODE` prints one\nentry, and `--explain all` this page. "
      "[Checking](checking.md) says how to suppress a warning.\n";
  for (size_t i = 0; i < kDiagnosticCodeCount; ++i)
    page += '\n' + FormatCodeDocumentation(static_cast<DiagnosticCode>(i));
  return page;
}

}  // namespace timesmith
