#include "compiler/lint/token_words.h"

#include <algorithm>
#include <optional>

#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {
namespace {

constexpr size_t kMaxExampleWords = 8;
constexpr std::string_view kArbitraryWord = "x";

std::vector<std::string> ListExampleWords(const CompilationUnit& unit, Slice tests) {
  const PackTables& tables = unit.result.pack.value().tables();
  PackRegexes regexes(tables);
  std::optional<PackModel> model;
  if (HasModel(tables)) model.emplace(tables);
  TokenLayer tokens(regexes, model ? &*model : nullptr);
  std::vector<std::string> words;
  for (const Example& example : unit.result.examples) {
    RewrittenText text;
    text.Start(example.document.text);
    text.Finish();
    if (model) model->StartText();
    tokens.StartText(text, example.document.tokenization);
    for (auto token = tokens.FindToken(0); token; token = tokens.FindToken(token->end)) {
      const std::string_view word = token->In(text.text());
      if (tokens.MatchToken(token->begin, tests) != kNoIndex && !std::ranges::contains(words, word))
        words.emplace_back(word);
      if (words.size() == kMaxExampleWords) return words;
    }
  }
  return words;
}

}  // namespace

std::vector<std::string> ListTokenWords(const CompilationUnit& unit, Slice tests) {
  const PackTables& tables = unit.result.pack.value().tables();
  std::vector<std::string> words;
  for (const TokenTest& test : Part(tables.token_tests, tests)) {
    if (test.field > TokenField::kLemma || test.is_negated != 0) continue;
    for (const StringRef value : Part(tables.token_values, test.values))
      words.emplace_back(tables.String(value));
    return words;
  }
  if (tests.count > 0) words = ListExampleWords(unit, tests);
  if (words.empty()) words.emplace_back(kArbitraryWord);
  return words;
}

}  // namespace timesmith
