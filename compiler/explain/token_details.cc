#include "compiler/explain/token_details.h"

#include <fmt/format.h>

#include <ranges>
#include <vector>

#include "runtime/tokens/labels.h"
#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {

ModelVocabulary ReadModelVocabulary(const PackTables& tables) {
  ModelVocabulary vocabulary;
  if (!HasModel(tables)) return vocabulary;
  const PackModel model(tables);
  for (size_t label = 0; label < tables.labels.size(); ++label) {
    const std::string_view text = model.model().GetLabelText(label);
    vocabulary.parts_of_speech.emplace(GetCategory(text));
    for (const auto part : text | std::views::split(' ') | std::views::drop(1)) {
      const std::string_view feature(part);
      const std::string name(feature.substr(0, feature.find('=')));
      vocabulary.features[name].emplace(GetFeature(text, name));
    }
  }
  return vocabulary;
}

ExplainedToken ExplainToken(const MatchInput& input, Span token,
                            const ModelVocabulary& vocabulary) {
  TokenLayer& tokens = *input.tokens();
  ExplainedToken explained{
      input.folded().ToSource(token), tokens.GetField(token, TokenField::kLemma),
      tokens.GetField(token, TokenField::kPartOfSpeech), tokens.GetField(token, TokenField::kTag)};
  for (const auto& [name, values] : vocabulary.features) {
    std::string value = tokens.GetField(token, TokenField::kFeature, name);
    // Labels store the lemma of an auxiliary as a feature.
    if (!value.empty() && name != "Lemma") explained.features.emplace(name, std::move(value));
  }
  return explained;
}

std::string DescribeToken(const ExplainedToken& token) {
  std::string text = "lemma=" + token.lemma;
  if (!token.part_of_speech.empty()) text += " pos=" + token.part_of_speech;
  // By default the tag is the whole label, which repeats the other fields.
  if (!token.tag.empty() && GetCategory(token.tag) != token.part_of_speech)
    text += " tag=" + token.tag;
  for (const auto& [name, value] : token.features) text += fmt::format(" {}={}", name, value);
  return text;
}

std::optional<TokenFailure> ExplainTokenFailure(const CompilationUnit& unit,
                                                const MatchInput& input, uint32_t pattern,
                                                uint32_t position) {
  const PackTables& tables = unit.result.pack.value().tables();
  const uint32_t end = input.MatchToken(position, {});
  if (end == kNoIndex) return std::nullopt;
  const Span token = input.ToFolded({position, end});
  const std::string subject =
      fmt::format("{} fails `{}`", QuoteExcerpt(token.In(input.folded().text())),
                  unit.sources.GetText(unit.program.GetPatternSource(pattern)));
  const Slice tests = tables.patterns[pattern].items;
  if (IsPlaceholder(CodePointAt(input.text(), position)))
    return TokenFailure{subject + ": it is hidden inside an annotation of the rule's own layer"};
  TokenFailure failure;
  std::vector<std::string> actual_fields;
  for (uint32_t index = tests.first; index < tests.first + tests.count; ++index) {
    const TokenTest& test = tables.token_tests[index];
    if (input.MatchToken(position, {index, 1}) != kNoIndex) {
      failure.is_near_miss =
          failure.is_near_miss || (test.field <= TokenField::kLemma && test.is_negated == 0);
      continue;
    }
    const std::string_view name = test.field == TokenField::kFeature
                                      ? tables.String(test.feature)
                                      : kTokenFieldNames[Index(test.field)];
    const std::string value = input.tokens()->GetField(token, test.field, name);
    actual_fields.push_back(value.empty() ? fmt::format("no {}", name)
                                          : fmt::format("{}={}", name, value));
  }
  if (actual_fields.empty()) return std::nullopt;
  failure.description = fmt::format("{}: it has {}", subject, fmt::join(actual_fields, " and "));
  return failure;
}

}  // namespace timesmith
