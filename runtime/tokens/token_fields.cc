#include "runtime/tokens/token_fields.h"

#include "runtime/text/letter_case.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/labels.h"
#include "runtime/tokens/lemmatizer.h"
#include "runtime/tokens/tag_tables.h"

namespace timesmith {
namespace {

bool IsClauseCue(Cue cue) { return cue == Cue::kBoundary || cue == Cue::kRelative; }

std::optional<uint32_t> FindCategoryIndex(std::string_view label) {
  return FromName<uint32_t>(kCategories, GetCategory(label));
}

}  // namespace

std::string_view StripApostrophe(std::string_view token) {
  uint32_t second = 0;
  const char32_t first = NextCodePoint(token, second);
  if (second == token.size()) return token;
  if (IsApostropheMark(first)) return token.substr(second);
  const uint32_t last = RoundDownToCodePoint(token, token.size() - 1);
  return IsApostropheMark(CodePointAt(token, last)) ? token.substr(0, last) : token;
}

TokenFields::TokenFields(PackRegexes& regexes, const PackModel* model,
                         const TokenSegmenter& segmenter)
    : regexes_(regexes),
      model_(model != nullptr ? &model->model() : nullptr),
      segmenter_(segmenter) {
  if (model != nullptr) labeler_.emplace(*model);
}

void TokenFields::StartText(std::string_view text, const Tokenization& input_tokenization) {
  text_ = text;
  input_ = &input_tokenization;
  if (labeler_) labeler_->StartText(text);
}

std::string_view TokenFields::GetInputValue(const std::vector<std::string>& column,
                                            Span token) const {
  if (column.empty()) return {};
  const uint32_t index = segmenter_.FindInputToken(token.begin);
  return index < column.size() ? column[index] : std::string_view();
}

std::string_view TokenFields::GetInputTag(Span token) const {
  const std::string_view tag = GetInputValue(input_->tags, token);
  return input_->has_universal_tags && !tag.empty() ? MapLabelToTag(regexes_, tag) : tag;
}

std::string_view TokenFields::GetLabel(Span token) {
  const std::string_view tag = GetInputValue(input_->tags, token);
  if (!tag.empty() && FindCategoryIndex(tag)) return tag;
  return labeler_ ? model_->GetLabelText(labeler_->GetLabel(token)) : std::string_view();
}

std::string TokenFields::GetLemma(Span token) {
  std::string_view lemma = GetInputValue(input_->lemmas, token);
  if (lemma.empty()) lemma = GetFeature(GetInputValue(input_->tags, token), "Lemma");
  if (!lemma.empty()) return std::string(lemma);
  if (model_ == nullptr) return ToUnicodeLowercase(token.In(text_));
  return ComputeLemma(model_->tables(), StripApostrophe(token.In(text_)),
                      FindCategoryIndex(GetLabel(token)).value_or(0));
}

std::string_view TokenFields::GetLabelField(uint16_t label, TokenField field,
                                            std::string_view feature) const {
  const PackTables& tables = regexes_.tables();
  if (field == TokenField::kTag) return tables.String(tables.labels[label].tag);
  const std::string_view label_text = model_->GetLabelText(label);
  return field == TokenField::kFeature ? GetFeature(label_text, feature) : GetCategory(label_text);
}

std::string TokenFields::GetField(Span token, TokenField field, std::string_view feature) {
  switch (field) {
    case TokenField::kText:
      return std::string(token.In(text_));
    case TokenField::kLowercase:
      return ToUnicodeLowercase(token.In(text_));
    case TokenField::kLemma:
      return GetLemma(token);
    case TokenField::kPartOfSpeech:
      return std::string(GetCategory(GetLabel(token)));
    case TokenField::kFeature:
      return std::string(GetFeature(GetLabel(token), feature));
    case TokenField::kTag:
      break;
  }
  if (!labeler_ || !GetInputValue(input_->tags, token).empty())
    return std::string(GetInputTag(token));
  return std::string(GetLabelField(labeler_->GetLabel(token), field, feature));
}

bool TokenFields::HasClauseCue(Span token) {
  if (const std::string_view tag = GetInputTag(token); !tag.empty())
    return IsClauseCue(MapTagToCue(regexes_, tag));
  if (!labeler_) return false;
  if (!clause_labels_) {
    std::vector<bool> is_member;
    for (const LabelMeaning& meaning : regexes_.tables().labels)
      is_member.push_back(IsClauseCue(meaning.cue));
    clause_labels_.emplace(model_->tables(), std::move(is_member));
  }
  return labeler_->HasLabelIn(token, *clause_labels_);
}

}  // namespace timesmith
