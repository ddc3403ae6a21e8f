#pragma once

#include <optional>
#include <span>
#include <string>

#include "compiler/check/captures.h"

namespace timesmith {

// Turns the regexes of one rule or pattern into pattern nodes: resolves references, folds literal
// text, spells out letter case, accents and white space, and makes a routine of each lookaround.
class RegexChecker {
 public:
  RegexChecker(const CheckContext& context, std::string routine_name)
      : context_(context), program_(context.program), routine_name_(std::move(routine_name)) {}

  // Call it once all values have asked `captures` for their slots.
  uint32_t Check(const RegexSyntax& regex, Captures& captures);

  // For a pattern that is checked apart from its users: lets it have %1 and its kin.
  void AllowStems() { stem_count_ = 0; }
  uint32_t stem_count() const { return stem_count_.value_or(0); }

  // A condition that holds where none of the pattern's exclusions stands.
  uint32_t CheckExclusions(const PatternDeclaration& declaration);

  // For a choice, this tests the last alternative.
  bool EndsWithUppercaseClass(const RegexSyntax& node) const;

 private:
  // What stands beside a node in its word, as far as its own regex shows.
  struct WordPosition {
    bool starts_word = true;
    bool ends_word = true;
    // As `[a-z]` does in `[A-Z][a-z]`, which tests for a capitalized word.
    bool follows_uppercase_class = false;
    // As `ó` does in `\p{L}+ó`, where the accent is all that distinguishes the ending.
    bool follows_repeated_class = false;
  };

  struct Scope {
    // Null inside a lookaround.
    Captures* captures;
    LetterCase letter_case;
    // Inside a lookbehind, whose length must be bounded.
    bool bounded;
    // The nodes that %1 and its kin stand for.
    std::span<const uint32_t> stems;
    // The regex has a token, so a space also matches where two tokens touch.
    bool has_tokens = false;
    WordPosition position;
  };

  void ReserveBackreferences(const RegexSyntax& node, Captures& captures);
  bool HasTokens(const RegexSyntax& node) const;
  uint32_t LowerWhole(const RegexSyntax& regex, Scope scope);
  uint32_t LowerList(const RegexSyntax& node, Scope scope);
  // For a node that has no maximum length, which in a lookbehind counts as `nominal_bytes`.
  uint32_t AddUnbounded(const PatternNode& node, uint32_t nominal_bytes, Scope scope, Location at);
  uint32_t Lower(const RegexSyntax& node, Scope scope);
  uint32_t LowerBare(const RegexSyntax& node, Scope scope);
  uint32_t LowerText(const RegexSyntax& node, Scope scope);
  uint32_t LowerLetter(char32_t c, Scope scope, Location at);
  uint32_t LowerClass(const RegexSyntax& node, Scope scope);
  uint32_t LowerRepeatedClass(const RegexSyntax& node, const RegexSyntax& repeat, Scope scope);
  std::vector<CodeRange> FoldClass(const RegexSyntax& node, Scope scope) const;
  const std::vector<std::u32string>& ListForms(char32_t c, Scope scope) const;
  uint32_t AddCapitalizedWordGuard(Location at);
  uint32_t LowerSpace(Scope scope, Location at);
  uint32_t LowerRepeat(const RegexSyntax& node, Scope scope);
  uint32_t LowerReference(const RegexSyntax& node, Scope scope);
  uint32_t LowerCopy(const PatternDeclaration& declaration, Scope scope, Location at);
  uint32_t LowerExclusions(const PatternDeclaration& declaration, Scope scope);
  uint32_t LowerStem(const RegexSyntax& node, Scope scope);
  uint32_t LowerAnnotation(const RegexSyntax& node, Scope scope);
  uint32_t LowerLookaround(const RegexSyntax& node, Scope scope);
  uint32_t LowerBackreference(const RegexSyntax& node, Scope scope);
  uint32_t AddLookaround(PatternNode::Kind kind, uint32_t body, bool negated, Location at);
  uint32_t AddCapture(uint32_t pattern, uint32_t slot, Location at);
  uint32_t AddFailure(Location at) { return program_.AddCharacter({}, at); }

  const CheckContext& context_;
  Program& program_;
  std::string routine_name_;
  int lookaround_count_ = 0;
  // The highest stem used so far; unset where there may be none.
  std::optional<uint32_t> stem_count_;
};

}  // namespace timesmith
