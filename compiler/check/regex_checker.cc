#include "compiler/check/regex_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "compiler/check/letter_forms.h"
#include "compiler/check/token_checker.h"
#include "compiler/parse/character_class.h"
#include "runtime/engine/match_state.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Syntax = RegexSyntax::Kind;
using Kind = PatternNode::Kind;

constexpr uint32_t kMaxLookbehindBytes = 200;
constexpr size_t kMaxShortWordLength = 2;

// The characters that carry a word on: those of \w in scripts that are written with spaces.
const std::vector<CodeRange>& GetJoiningCharacters() {
  static const std::vector<CodeRange> kRanges = [] {
    std::vector<CodeRange> ranges;
    for (const CodeRange range : ParseCharacterClass(R"(\w)").ranges) {
      for (char32_t c = range.first; c <= range.last; ++c) {
        if (!IsWrittenWithoutSpaces(c)) ranges.push_back({c, c});
      }
    }
    return MergeRanges(std::move(ranges));
  }();
  return kRanges;
}

bool IsRepeatedClass(const RegexSyntax& node) {
  if (node.kind == Syntax::kGroup) return IsRepeatedClass(node.children[0]);
  return node.kind == Syntax::kRepeat && node.max_count > 2 &&
         node.children[0].kind == Syntax::kClass;
}

bool StartsWithComma(const RegexSyntax& node) {
  return node.kind == Syntax::kText ? node.text.starts_with(',')
                                    : node.kind == Syntax::kClass && node.ranges.size() == 1 &&
                                          node.ranges[0] == CodeRange{',', ','};
}

bool IsZeroWidth(const RegexSyntax& node) {
  return node.kind == Syntax::kLookahead || node.kind == Syntax::kLookbehind ||
         node.kind == Syntax::kWordEdge || (node.kind == Syntax::kText && node.text.empty());
}

}  // namespace

uint32_t RegexChecker::Check(const RegexSyntax& regex, Captures& captures) {
  ReserveBackreferences(regex, captures);
  return LowerWhole(regex, {&captures, context_.settings.letter_case, false});
}

void RegexChecker::ReserveBackreferences(const RegexSyntax& node, Captures& captures) {
  if (node.kind == Syntax::kBackreference) captures.SpanSlot(node.text, node.at);
  for (const RegexSyntax& child : node.children) ReserveBackreferences(child, captures);
}

uint32_t RegexChecker::AddCapture(uint32_t pattern, uint32_t slot, Location at) {
  if (slot == kNoIndex) return pattern;
  return program_.AddPattern({.kind = Kind::kCapture, .operand = pattern, .slot = slot}, at);
}

bool RegexChecker::HasTokens(const RegexSyntax& node) const {
  if (node.kind == Syntax::kReference) {
    const CheckedPattern* pattern = context_.patterns.Find(node.text, node.at);
    return pattern != nullptr && program_.GetRoutineFacts(pattern->routine).has_token;
  }
  return node.kind == Syntax::kToken ||
         std::ranges::any_of(node.children,
                             [this](const RegexSyntax& child) { return HasTokens(child); });
}

bool RegexChecker::EndsWithUppercaseClass(const RegexSyntax& node) const {
  switch (node.kind) {
    case Syntax::kClass:
      return HasOnlyUppercase(node.ranges);
    case Syntax::kReference: {
      const CheckedPattern* pattern = context_.patterns.Find(node.text, node.at);
      return pattern != nullptr && pattern->ends_with_uppercase_class;
    }
    case Syntax::kSequence:
    case Syntax::kChoice:
    case Syntax::kRepeat:
    case Syntax::kGroup:
    case Syntax::kLetterCase:
      return !node.children.empty() && EndsWithUppercaseClass(node.children.back());
    default:
      return false;
  }
}

uint32_t RegexChecker::LowerWhole(const RegexSyntax& regex, Scope scope) {
  scope.has_tokens = HasTokens(regex);
  return Lower(regex, scope);
}

uint32_t RegexChecker::AddUnbounded(const PatternNode& node, uint32_t nominal_bytes, Scope scope,
                                    Location at) {
  const uint32_t pattern = program_.AddPattern(node, at);
  if (scope.bounded) program_.SetNominalLength(pattern, nominal_bytes);
  return pattern;
}

uint32_t RegexChecker::LowerList(const RegexSyntax& node, Scope scope) {
  std::vector<uint32_t> children;
  children.reserve(node.children.size());
  if (node.kind == Syntax::kChoice) {
    for (const RegexSyntax& child : node.children) children.push_back(Lower(child, scope));
    return program_.AddList(Kind::kChoice, children, node.at);
  }
  const bool ends_word = scope.position.ends_word;
  const auto end = node.children.end();
  for (auto child = node.children.begin(); child != end; ++child) {
    const auto next = std::find_if_not(child + 1, end, IsZeroWidth);
    scope.position.ends_word = next == end ? ends_word : next->kind == Syntax::kSpace;
    const bool is_space = child->kind == Syntax::kSpace;
    if (is_space && scope.has_tokens) {
      children.push_back(
          AddUnbounded({.kind = Kind::kSeparator}, kLookbehindSpaceBytes, scope, child->at));
    } else if (is_space && next != end && StartsWithComma(*next) &&
               context_.settings.folding != Folding::kNone) {
      // Folding removes most such spaces from the text.
      children.push_back(program_.AddPattern(
          {.kind = Kind::kRepeat, .operand = Lower(*child, scope), .max_count = 1}, child->at));
    } else {
      children.push_back(Lower(*child, scope));
    }
    if (IsZeroWidth(*child)) continue;
    scope.position = {
        .starts_word = is_space,
        .follows_uppercase_class = EndsWithUppercaseClass(*child),
        .follows_repeated_class =
            !is_space && (scope.position.follows_repeated_class || IsRepeatedClass(*child))};
  }
  if (node.flag) {
    const Slice items = Append(program_.tables().pattern_children, children);
    return program_.AddPattern({.kind = Kind::kSequence, .items = items, .flag = 1}, node.at);
  }
  return program_.AddList(Kind::kSequence, children, node.at);
}

uint32_t RegexChecker::Lower(const RegexSyntax& node, Scope scope) {
  uint32_t pattern = LowerBare(node, scope);
  if (scope.captures == nullptr) return pattern;
  for (const uint32_t slot : scope.captures->SpanSlotsAt(node))
    pattern = AddCapture(pattern, slot, node.at);
  return pattern;
}

uint32_t RegexChecker::LowerBare(const RegexSyntax& node, Scope scope) {
  switch (node.kind) {
    case Syntax::kText:
      return LowerText(node, scope);
    case Syntax::kClass:
      return LowerClass(node, scope);
    case Syntax::kSpace:
      return LowerSpace(scope, node.at);
    case Syntax::kRepeat:
      return LowerRepeat(node, scope);
    case Syntax::kLetterCase:
      scope.letter_case = node.letter_case;
      return Lower(node.children[0], scope);
    case Syntax::kReference:
      return LowerReference(node, scope);
    case Syntax::kStem:
      return LowerStem(node, scope);
    case Syntax::kAnnotation:
      return LowerAnnotation(node, scope);
    case Syntax::kLookahead:
    case Syntax::kLookbehind:
      return LowerLookaround(node, scope);
    case Syntax::kWordEdge:
      return program_.AddPattern({.kind = Kind::kWordEdge, .flag = node.flag ? 1U : 0U}, node.at);
    case Syntax::kBackreference:
      return LowerBackreference(node, scope);
    case Syntax::kToken:
      return AddUnbounded({.kind = Kind::kToken, .items = CheckTokenTests(context_, node)},
                          kLookbehindTokenBytes, scope, node.at);
    default:
      return LowerList(node, scope);
  }
}

const std::vector<std::u32string>& RegexChecker::ListForms(char32_t c, Scope scope) const {
  // Without its accent, a short word is usually another word, as Portuguese "é" and "e" are.
  const bool keeps_accent = scope.position.follows_repeated_class ||
                            (scope.position.starts_word && scope.position.ends_word);
  return ListLetterForms(c, scope.letter_case,
                         keeps_accent ? Accents::kExact : context_.settings.accents,
                         context_.settings.language);
}

uint32_t RegexChecker::LowerLetter(char32_t c, Scope scope, Location at) {
  if (scope.letter_case == LetterCase::kExact) return program_.AddCharacter({{c, c}}, at);
  std::vector<CodeRange> singles;
  std::vector<uint32_t> choices;
  for (const std::u32string& form : ListForms(c, scope)) {
    if (form.size() == 1) {
      singles.push_back({form[0], form[0]});
      continue;
    }
    std::vector<uint32_t> letters;
    for (const char32_t letter : form)
      letters.push_back(program_.AddCharacter({{letter, letter}}, at));
    choices.push_back(program_.AddList(Kind::kSequence, letters, at));
  }
  choices.push_back(program_.AddCharacter(MergeRanges(singles), at));
  return program_.AddList(Kind::kChoice, choices, at);
}

uint32_t RegexChecker::LowerText(const RegexSyntax& node, Scope scope) {
  const std::string text = FoldText(node.text, context_.settings.folding);
  std::vector<uint32_t> letters;
  if (CountCodePoints(text) > kMaxShortWordLength) scope.position.ends_word = false;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    letters.push_back(c == ' ' ? LowerSpace(scope, node.at) : LowerLetter(c, scope, node.at));
  }
  return program_.AddList(Kind::kSequence, letters, node.at);
}

// The text is folded, so a class that lists a dash or a curly quote must match what it becomes. A
// listed letter has the forms that it has outside a class.
std::vector<CodeRange> RegexChecker::FoldClass(const RegexSyntax& node, Scope scope) const {
  constexpr size_t kMaxListed = 64;
  std::vector<CodeRange> ranges;
  for (uint32_t position = 0; position < node.text.size();) {
    for (const std::u32string& form :
         ListForms(NextCodePoint(node.text, position), scope) | std::views::drop(1)) {
      if (form.size() == 1) ranges.push_back({form[0], form[0]});
    }
  }
  size_t members = 0;
  for (const CodeRange range : node.ranges) members += range.last - range.first + 1;
  if (members > kMaxListed || context_.settings.folding == Folding::kNone) {
    ranges.append_range(node.ranges);
    return MergeRanges(std::move(ranges));
  }
  for (const CodeRange range : node.ranges) {
    for (char32_t c = range.first; c <= range.last; ++c) {
      std::string text;
      AppendUtf8(text, c);
      text = FoldText(text, context_.settings.folding);
      if (!text.empty()) ranges.push_back({CodePointAt(text, 0), CodePointAt(text, 0)});
    }
  }
  return MergeRanges(std::move(ranges));
}

// (?!(?<!\p{Lu})\p{Lu}(?!\p{Lu})): fails before an uppercase letter that has no other beside it.
uint32_t RegexChecker::AddCapitalizedWordGuard(Location at) {
  std::optional<uint32_t>& routine = program_.capitalized_word_routine();
  if (!routine) {
    const auto add_uppercase = [&] { return program_.AddCharacter(GetUppercaseLetters(), at); };
    const std::array parts = {AddLookaround(Kind::kLookbehind, add_uppercase(), true, at),
                              add_uppercase(),
                              AddLookaround(Kind::kLookahead, add_uppercase(), true, at)};
    const uint32_t guard =
        AddLookaround(Kind::kLookahead, program_.AddList(Kind::kSequence, parts, at), true, at);
    routine = program_.tables().patterns[guard].operand;
    return guard;
  }
  return program_.AddPattern({.kind = Kind::kLookahead, .operand = *routine, .flag = 1}, at);
}

uint32_t RegexChecker::LowerClass(const RegexSyntax& node, Scope scope) {
  return LowerRepeatedClass(node, {.at = node.at, .min_count = 1, .max_count = 1}, scope);
}

// A range of lowercase letters also matches in an uppercase word, so `[a-z]+` matches "may" and
// "MAY", and not "May".
uint32_t RegexChecker::LowerRepeatedClass(const RegexSyntax& node, const RegexSyntax& repeat,
                                          Scope scope) {
  const auto add_repeat = [&](uint32_t body, uint32_t min_count, uint32_t max_count) {
    if (min_count == 1 && max_count == 1) return body;
    return program_.AddPattern({.kind = Kind::kRepeat,
                                .operand = body,
                                .min_count = min_count,
                                .max_count = max_count,
                                .flag = repeat.flag ? 1U : 0U},
                               repeat.at);
  };
  std::vector<CodeRange> ranges = FoldClass(node, scope);
  const std::vector<CodeRange> uppercase =
      scope.letter_case == LetterCase::kExact || scope.position.follows_uppercase_class
          ? std::vector<CodeRange>()
          : ListMissingUppercase(ranges);
  ranges.append_range(uppercase);
  const uint32_t character = program_.AddCharacter(MergeRanges(std::move(ranges)), node.at);
  if (uppercase.empty() || scope.letter_case == LetterCase::kIgnore)
    return add_repeat(character, repeat.min_count, repeat.max_count);
  const std::array parts = {
      AddCapitalizedWordGuard(node.at),
      add_repeat(character, std::max(repeat.min_count, 1U), repeat.max_count)};
  return add_repeat(program_.AddList(Kind::kSequence, parts, repeat.at),
                    std::min(repeat.min_count, 1U), 1);
}

uint32_t RegexChecker::LowerSpace(Scope scope, Location at) {
  std::vector<CodeRange> spaces = {{'\t', '\r'}, {' ', ' '}};
  // Folding would have made these plain.
  for (const auto& [first, last] : kWideSpaces) {
    if (context_.settings.folding == Folding::kNone) spaces.push_back({first, last});
  }
  const uint32_t space = program_.AddCharacter(spaces, at);
  const uint32_t run = program_.AddPattern(
      {.kind = Kind::kRepeat, .operand = space, .min_count = 1, .max_count = kUnbounded}, at);
  if (scope.bounded)
    program_.SetNominalLength(run, kLookbehindSpaceBytes * program_.GetFacts(space).max_bytes);
  return run;
}

uint32_t RegexChecker::LowerRepeat(const RegexSyntax& node, Scope scope) {
  if (scope.has_tokens && node.children[0].kind == Syntax::kSpace && node.max_count > 1 &&
      node.max_count != kUnbounded) {
    context_.sources.Report(
        DiagnosticCode::kBadPattern, node.at, "this count repeats a space, and not a token",
        fmt::format("write `{{}}{{{},{}}}` for a gap of tokens", node.min_count, node.max_count));
  }
  if (node.children[0].kind == Syntax::kClass)
    return LowerRepeatedClass(node.children[0], node, scope);
  const uint32_t body = Lower(node.children[0], scope);
  if (node.max_count > 1 && program_.GetFacts(body).min_bytes == 0) {
    context_.sources.Report(DiagnosticCode::kMatchesNothing, node.at,
                            "the part that is repeated can match empty text",
                            "make it match at least one character: `(a?)+` is `a*`");
    return AddFailure(node.at);
  }
  return program_.AddPattern({.kind = Kind::kRepeat,
                              .operand = body,
                              .min_count = node.min_count,
                              .max_count = node.max_count,
                              .flag = node.flag ? 1U : 0U},
                             node.at);
}

uint32_t RegexChecker::LowerReference(const RegexSyntax& node, Scope scope) {
  const CheckedPattern* pattern = context_.patterns.Find(node.text, node.at);
  if (pattern == nullptr) return AddFailure(node.at);
  const size_t given_count = node.children.size();
  if (given_count > pattern->stem_count || (given_count == 0 && pattern->stem_count > 0)) {
    context_.sources.Report(
        DiagnosticCode::kBadPattern, node.at,
        fmt::format("`{}` takes {} stem{}, and is given {}", node.text, pattern->stem_count,
                    pattern->stem_count == 1 ? "" : "s", given_count),
        fmt::format("`%{{{}:stem,stem}}` gives the stems for which %1 and %2 stand in the pattern",
                    node.text));
    return AddFailure(node.at);
  }
  const bool is_word_list = pattern->declaration->word_file.has_value();
  const bool is_empty = program_.GetRoutineFacts(pattern->routine).min_bytes == kUnbounded;
  if ((!scope.bounded && given_count == 0) || is_word_list || is_empty) {
    const uint32_t slot = scope.captures == nullptr ? kNoIndex : scope.captures->ValueSlotAt(node);
    return program_.AddPattern({.kind = Kind::kCall, .operand = pattern->routine, .slot = slot},
                               node.at);
  }
  // Copying an invalid pattern might never end.
  if (context_.sources.has_errors()) return AddFailure(node.at);
  program_.CountCopy(program_.GetRoutineFacts(pattern->routine).own_size);
  if (!CheckTotalSize(context_, node.at)) return AddFailure(node.at);
  std::vector<uint32_t> stems;
  stems.reserve(given_count);
  scope.position.ends_word = false;
  for (const RegexSyntax& stem : node.children) stems.push_back(Lower(stem, scope));
  return LowerCopy(*pattern->declaration,
                   {nullptr, context_.settings.letter_case, scope.bounded, stems}, node.at);
}

// The pattern written out, with its stems filled in or its runs of white space bounded.
uint32_t RegexChecker::LowerCopy(const PatternDeclaration& declaration, Scope scope, Location at) {
  std::vector<uint32_t> alternatives;
  for (const PatternSyntax* part : declaration.parts) {
    for (const AlternativeSyntax& alternative : part->alternatives) {
      if (!IsExclusion(alternative)) alternatives.push_back(LowerWhole(alternative.regex, scope));
    }
  }
  const uint32_t choice = program_.AddList(Kind::kChoice, alternatives, at);
  if (!HasExclusions(declaration)) return choice;
  return program_.AddList(Kind::kSequence, std::array{LowerExclusions(declaration, scope), choice},
                          at);
}

uint32_t RegexChecker::CheckExclusions(const PatternDeclaration& declaration) {
  return LowerExclusions(declaration, {nullptr, context_.settings.letter_case, false});
}

uint32_t RegexChecker::LowerExclusions(const PatternDeclaration& declaration, Scope scope) {
  const Location at = declaration.parts.back()->name.at;
  std::vector<uint32_t> excluded;
  for (const PatternSyntax* part : declaration.parts) {
    for (const AlternativeSyntax& alternative : part->alternatives) {
      if (IsExclusion(alternative)) excluded.push_back(LowerWhole(alternative.regex, scope));
    }
  }
  const std::array whole_word = {
      program_.AddList(Kind::kChoice, excluded, at),
      AddLookaround(Kind::kLookahead, program_.AddCharacter(GetJoiningCharacters(), at), true, at)};
  return AddLookaround(Kind::kLookahead, program_.AddList(Kind::kSequence, whole_word, at), true,
                       at);
}

// A stem that is not given is the last one that is.
uint32_t RegexChecker::LowerStem(const RegexSyntax& node, Scope scope) {
  if (!scope.stems.empty())
    return scope.stems[std::min<size_t>(node.min_count, scope.stems.size()) - 1];
  if (!stem_count_) {
    context_.sources.Report(DiagnosticCode::kBadPattern, node.at, "only a PATTERN can have stems",
                            "write `\\%` for the character itself");
    return AddFailure(node.at);
  }
  stem_count_ = std::max(*stem_count_, node.min_count);
  // A stand-in, so that the rest of the pattern can be checked. Nothing ever runs it.
  return program_.AddCharacter(GetJoiningCharacters(), node.at);
}

uint32_t RegexChecker::LowerAnnotation(const RegexSyntax& node, Scope scope) {
  const std::optional<uint32_t> type = context_.schema.FindType(node.text, node.at);
  if (!type) {
    context_.sources.Report(
        DiagnosticCode::kUnknownName, node.at,
        fmt::format("there is no annotation type `{}`", node.text),
        Suggest(node.text, context_.schema.ListTypeNames(),
                "declare it with TYPE, or write `\\@` for the character itself"));
  }
  context_.patterns.AddReferencedTypes(type ? GetBit(*type) : 0);
  const char32_t placeholder = kFirstPlaceholder + type.value_or(0);
  const uint32_t pattern = !type || context_.patterns.IsPlaceholderType(*type)
                               ? program_.AddCharacter({{placeholder, placeholder}}, node.at)
                               : AddUnbounded({.kind = Kind::kLookup, .operand = *type},
                                              kLookbehindLookupBytes, scope, node.at);
  return AddCapture(
      pattern, scope.captures == nullptr ? kNoIndex : scope.captures->ValueSlotAt(node), node.at);
}

uint32_t RegexChecker::LowerLookaround(const RegexSyntax& node, Scope scope) {
  const bool behind = node.kind == Syntax::kLookbehind;
  const uint32_t body =
      Lower(node.children[0],
            {nullptr, scope.letter_case, behind || scope.bounded, scope.stems, scope.has_tokens});
  const PatternFacts& facts = program_.GetFacts(body);
  const uint32_t max_bytes =
      facts.has_token || facts.lookup_types != 0 ? kShortMatchBytes : kMaxLookbehindBytes;
  if (behind && facts.max_bytes > max_bytes) {
    context_.sources.Report(
        DiagnosticCode::kBadPattern, node.at,
        fmt::format("a lookbehind can cover at most {} bytes", max_bytes),
        "use no `*`, `+` or word list in it, or match the context and exclude it with OFFSET");
  }
  return AddLookaround(behind ? Kind::kLookbehind : Kind::kLookahead, body, node.flag, node.at);
}

uint32_t RegexChecker::AddLookaround(Kind kind, uint32_t body, bool negated, Location at) {
  const std::string name = fmt::format("{}.look{}", routine_name_, ++lookaround_count_);
  const AlternativeRecord alternative{body};
  return program_.AddPattern({.kind = kind,
                              .operand = program_.AddRoutine(name, {&alternative, 1}, at),
                              .flag = negated ? 1U : 0U},
                             at);
}

uint32_t RegexChecker::LowerBackreference(const RegexSyntax& node, Scope scope) {
  std::optional<uint32_t> slot;
  if (scope.captures != nullptr) {
    slot = scope.captures->SpanSlot(node.text, node.at);
    if (!slot) return AddFailure(node.at);
  }
  if (!slot || !scope.captures->EndsBefore(node.text, node.at.span.begin)) {
    context_.sources.Report(
        DiagnosticCode::kBadCapture, node.at, "this backreference cannot see its group",
        "it must follow the one group that it names, and neither may be in a lookaround");
    return AddFailure(node.at);
  }
  return program_.AddPattern({.kind = Kind::kBackreference, .slot = *slot}, node.at);
}

}  // namespace timesmith
