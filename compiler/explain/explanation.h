// Why each expression of a text was or was not found, and how it got its value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/explain/token_details.h"
#include "compiler/unit.h"
#include "runtime/tagger.h"

namespace timesmith {

// A rule, a %Pattern, a capture, a {token} or an @ANNOTATION, with the text that it matched. Spans
// are in the input text.
struct Derivation {
  std::string name;
  Span span;
  // Before resolution. Empty if it is just the text.
  std::string value;
  SourcePosition position;
  std::vector<Derivation> parts;
};

struct ExplainedMatch {
  Derivation derivation;
  uint32_t pass = 1;
  // As a clause, such as "it lies inside a match of month_day".
  std::string match_status;
  // Set if it is in the output.
  std::optional<Annotation> annotation;
  // A later rule has consumed it, so it is also a part of that derivation.
  bool is_composed = false;
  // From the value of the derivation to that of the annotation.
  std::vector<std::string> steps;
  std::string layer;
};

// One combination of arguments that a link rule has tried.
struct ExplainedLink {
  ExplainedMatch match;
  // Its arguments are indices in `arguments`. It has attributes only if it `is_made`.
  Link link;
  std::vector<Annotation> arguments;
  bool is_made = false;
};

struct Expectation {
  // As written, such as `week` or `%Month`.
  std::string text;
  SourcePosition position;
  // For a named pattern.
  std::optional<SourcePosition> definition;
};

struct WhyNot {
  std::string rule;
  SourcePosition position;
  std::string verdict;
  // If it matched nowhere: its longest start, and what could have come next.
  Span progress;
  std::vector<Expectation> expected;
  // The whole pattern matches `progress`, so something other than its words decided.
  bool is_complete = false;
  // The status of that match, as a clause. May be empty.
  std::string outcome;
  // Orders rules that get equally far: 0 for a match, and more for each obstacle.
  uint32_t distance = 0;
  // If it matched nowhere: the tokens that came closest to passing its token patterns.
  std::vector<std::string> token_failures;
};

struct Explanation {
  TaggingResult result;
  // In text order. Tense cues and link rules are excluded.
  std::vector<ExplainedMatch> matches;
  std::optional<WhyNot> why_not;
  // In the text order of their matches.
  std::vector<ExplainedLink> links;
  // Those of each sentence in which a rule with a token pattern matched; all, if the rule of
  // `why_not` has a token pattern.
  std::vector<ExplainedToken> tokens;
};

// Throws an Error, with a suggestion, if there is no such rule.
uint32_t FindRule(const Pack& pack, std::string_view name);

// The tagger must run the unit's pack. With `why_not`, also says how far that rule got.
Explanation Explain(const CompilationUnit& unit, Tagger& tagger, const Document& document,
                    std::optional<uint32_t> why_not = std::nullopt);

// For each positive rule, what it did at `selection` when the whole document was tagged. The rules
// that cover most of the selection come first.
std::vector<WhyNot> ExplainSelection(const CompilationUnit& unit, Tagger& tagger,
                                     const Document& document, Span selection);

}  // namespace timesmith
