#include "compiler/resources/model_accuracy.h"

#include <algorithm>

#include "runtime/text/fold.h"
#include "runtime/text/letter_case.h"
#include "runtime/tokens/labels.h"
#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/token_labeler.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {
namespace {

void MeasureLabels(const Model& model, const Document& gold, ModelAccuracy& accuracy) {
  const Tokenization& tokenization = gold.tokenization;
  for (size_t i = 0; i < tokenization.tokens.size(); ++i) {
    const std::string_view expected = tokenization.tags[i];
    const std::string_view actual = model.GetLabelText(
        model.LabelWord(gold.text, FindTokenWord(gold.text, tokenization.tokens[i])));
    accuracy.part_of_speech.Add(GetCategory(actual) == GetCategory(expected));
    const bool is_finite =
        GetFeature(expected, "VerbForm") == "Fin" || !GetFeature(expected, "Mood").empty();
    if (!is_finite || GetFeature(expected, "Tense").empty()) continue;
    const auto agrees = [&](std::string_view name) {
      return GetFeature(actual, name) == GetFeature(expected, name);
    };
    accuracy.tense.Add(agrees("Tense") && agrees("VerbForm"));
  }
}

// The first token that starts in `span` or, if none does, the one around it.
std::optional<Span> FindAlignedToken(TokenLayer& tokens, Span span) {
  const std::optional<Span> token = tokens.FindToken(span.begin);
  if (!token || token->begin >= span.begin) return token;
  const std::optional<Span> next = tokens.FindToken(token->end);
  return next && next->Overlaps(span) ? next : token;
}

void MeasureTokens(TokenLayer& tokens, const RewrittenText& folded, const Tokenization& gold,
                   ModelAccuracy& accuracy) {
  for (size_t i = 0; i < gold.tokens.size(); ++i) {
    const std::optional<Span> token = FindAlignedToken(
        tokens, {folded.FromSource(gold.tokens[i].begin), folded.FromSource(gold.tokens[i].end)});
    const auto get_field = [&](TokenField field) {
      return token ? tokens.GetField(*token, field) : "";
    };
    accuracy.token_part_of_speech.Add(get_field(TokenField::kPartOfSpeech) ==
                                      GetCategory(gold.tags[i]));
    if (gold.lemmas[i].empty()) continue;
    accuracy.token_lemma.Add(ToUnicodeLowercase(get_field(TokenField::kLemma)) ==
                             ToUnicodeLowercase(FoldText(gold.lemmas[i], Folding::kTypography)));
  }
}

void MeasureSentences(TokenLayer& tokens, const RewrittenText& folded, const Tokenization& gold,
                      ModelAccuracy& accuracy) {
  const auto is_measured = [&](uint32_t end) {
    const std::string_view rest = folded.text().substr(end);
    return rest.size() > 1 && !rest.starts_with("\n\n");
  };
  std::vector<uint32_t> expected_ends;
  for (const Span sentence : gold.sentences) {
    const uint32_t end = folded.FromSource(sentence.end);
    if (!is_measured(end)) continue;
    expected_ends.push_back(end);
    accuracy.sentence_break_recall.Add(tokens.FindSentence(end - 1).end == end);
  }
  for (uint32_t end = 0; tokens.FindToken(end);) {
    end = tokens.FindSentence(end).end;
    if (is_measured(end))
      accuracy.sentence_break_precision.Add(std::ranges::binary_search(expected_ends, end));
  }
}

}  // namespace

ModelAccuracy MeasureModelAccuracy(std::string_view model_bytes, const Document& gold) {
  // A pack with only the model.
  const std::array settings = {
      PackSettings{.model = {0, static_cast<uint32_t>(model_bytes.size())}}};
  PackTables tables;
  tables.strings = model_bytes;
  tables.settings = settings;
  const PackModel model(tables);
  PackRegexes regexes(tables);

  RewrittenText folded;
  Fold(gold.text, Folding::kTypography, folded);
  const Tokenization no_tokenization;
  TokenLayer tokens(regexes, &model);
  tokens.StartText(folded, no_tokenization);

  ModelAccuracy accuracy;
  MeasureLabels(model.model(), gold, accuracy);
  MeasureTokens(tokens, folded, gold.tokenization, accuracy);
  MeasureSentences(tokens, folded, gold.tokenization, accuracy);
  return accuracy;
}

}  // namespace timesmith
