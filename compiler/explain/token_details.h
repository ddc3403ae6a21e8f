// What the tools show about tokens, and about the token tests that they fail.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "compiler/unit.h"
#include "runtime/engine/match_input.h"

namespace timesmith {

// The values that a pack's model can give. All are empty if it has no model.
struct ModelVocabulary {
  std::set<std::string> parts_of_speech;
  // By the name of the feature.
  std::map<std::string, std::set<std::string>> features;
};

ModelVocabulary ReadModelVocabulary(const PackTables& tables);

// A field that the token does not have is empty.
struct ExplainedToken {
  // In the input text.
  Span span;
  std::string lemma;
  std::string part_of_speech;
  std::string tag;
  std::map<std::string, std::string> features;
};

// `token` is in the folded text. `input` must have a TokenLayer.
ExplainedToken ExplainToken(const MatchInput& input, Span token, const ModelVocabulary& vocabulary);

// Such as "lemma=pay pos=VERB tag=VBD Tense=Past".
std::string DescribeToken(const ExplainedToken& token);

struct TokenFailure {
  // Such as: "pay" fails `{lemma=pay pos=VERB}`: it has pos=NOUN
  std::string description;
  // Whether the token passes a positive test of its text or lemma, so that it was probably meant.
  bool is_near_miss = false;
};

// Why the token at `position` of `input` fails the kToken node `pattern`. Returns nothing if it
// passes, or if no token starts there.
std::optional<TokenFailure> ExplainTokenFailure(const CompilationUnit& unit,
                                                const MatchInput& input, uint32_t pattern,
                                                uint32_t position);

}  // namespace timesmith
