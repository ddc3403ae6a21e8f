// Rule files as they were written, with the location of every part.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/source_set.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// A name, or the inside of a string with its escapes as they stand.
struct Lexeme {
  std::string text;
  Location at;
};

enum class LetterCase : uint8_t {
  kSmart,  // A lowercase letter matches both cases.
  kExact,
  kIgnore,
};

// `lemma=pay|spend` in a token pattern.
struct TokenTestSyntax {
  Lexeme field;
  bool is_negated = false;
  // Without their escapes.
  std::vector<Lexeme> values;
};

struct RegexSyntax {
  enum class Kind : uint8_t {
    kText,      // `text`, in UTF-8.
    kClass,     // `ranges`, with CharacterClass::listed in `text`.
    kSpace,     // Any run of white space.
    kSequence,  // `flag`: atomic.
    kChoice,
    kRepeat,      // From `min_count` to `max_count` times; `flag`: as few as possible.
    kGroup,       // With its name, if any, in `text`.
    kLetterCase,  // Its child under `letter_case`.
    kReference,   // To the pattern `text`. Its children are the stems that it gives, if any.
    kAnnotation,  // Of the type `text`.
    kLookahead,   // `flag`: negated, as for the next two.
    kLookbehind,
    kWordEdge,
    kBackreference,  // To the capture `text`, which may be a number.
    kStem,           // The `min_count`-th of those that a reference gives, from 1.
    kToken,          // One that passes `token_tests`.
  };

  Kind kind = Kind::kSequence;
  Location at;
  std::string text;
  std::vector<RegexSyntax> children;
  std::vector<CodeRange> ranges;
  // Groups and references are numbered from 1 in the order in which they start.
  uint32_t number = 0;
  uint32_t min_count = 0;
  uint32_t max_count = 0;
  bool flag = false;
  LetterCase letter_case = LetterCase::kSmart;
  std::vector<TokenTestSyntax> token_tests;
};

struct ValueSyntax {
  enum class Kind : uint8_t {
    kNumber,
    kText,
    kName,
    kCall,    // Of the function or operator `text`. `a.f(b)` is `f(a, b)`.
    kMember,  // `a.text`
  };

  Kind kind = Kind::kName;
  Location at;
  std::string text;
  std::vector<ValueSyntax> arguments;
  double number = 0;
};

struct AlternativeSyntax {
  RegexSyntax regex;
  std::optional<ValueSyntax> value;
};

struct PatternSyntax {
  Lexeme name;
  bool extends = false;
  std::optional<Lexeme> value_type;
  std::vector<AlternativeSyntax> alternatives;
  // Set for WORDS.
  std::optional<Lexeme> word_file;
  // An error in it has been reported, so references to it report none.
  bool broken = false;
};

struct LayerSyntax {
  Lexeme name;
  std::vector<Lexeme> used_layers;
  bool is_on_demand = false;
};

// An attribute or a role.
struct FieldSyntax {
  Lexeme name;
  // One type of value, or annotation types, or none.
  std::vector<Lexeme> types;
  bool is_optional = false;
};

// A TYPE or a LINK.
struct TypeSyntax {
  Lexeme name;
  std::optional<Lexeme> value_type;
  std::vector<FieldSyntax> fields;
  std::optional<Lexeme> element;
  // The name in the last LAYER before it in its file, or empty.
  std::string layer;
};

struct SettingSyntax {
  Lexeme name;
  Lexeme value;
};

struct TableSyntax {
  Lexeme name;
  // Keys and their values.
  std::vector<std::pair<Lexeme, Lexeme>> entries;
};

struct AttributeSyntax {
  Lexeme name;
  Lexeme text;
  // The clauses of an example.
  std::optional<Lexeme> creation_time;
  std::optional<Lexeme> domain;
  std::optional<Lexeme> tags;
  std::optional<Lexeme> expected;
  // The text parsed, for the attributes that hold a pattern or a value. Unset after an error.
  std::optional<RegexSyntax> regex;
  std::optional<ValueSyntax> value;
};

struct RuleSyntax {
  Lexeme name;
  // It only adds examples to the rule of that name.
  bool extends = false;
  std::vector<AttributeSyntax> attributes;
  // Attributes may be missing because of an error that has been reported.
  bool broken = false;
  // As in TypeSyntax.
  std::string layer;

  const AttributeSyntax* FindAttribute(std::string_view key) const {
    for (const AttributeSyntax& attribute : attributes) {
      if (attribute.name.text == key) return &attribute;
    }
    return nullptr;
  }
};

struct FileSyntax {
  std::vector<Lexeme> imports;
  std::vector<Lexeme> parents;
  std::vector<Lexeme> disabled_rules;
  std::vector<SettingSyntax> settings;
  std::vector<LayerSyntax> layers;
  std::vector<Lexeme> domains;
  std::vector<TypeSyntax> types;
  std::vector<TypeSyntax> link_types;
  std::vector<PatternSyntax> patterns;
  std::vector<TableSyntax> tables;
  std::vector<RuleSyntax> rules;
  std::vector<Location> comments;
};

// These report errors to `sources`. ParseRuleFile goes on with the next declaration.
FileSyntax ParseRuleFile(uint32_t file, SourceSet& sources);
std::optional<RegexSyntax> ParseRegex(const Lexeme& source, SourceSet& sources);
std::optional<ValueSyntax> ParseValue(const Lexeme& source, SourceSet& sources);

// The text of a string that holds neither a pattern nor a value. Brackets stay escaped.
std::string Unescape(std::string_view text);

}  // namespace timesmith
