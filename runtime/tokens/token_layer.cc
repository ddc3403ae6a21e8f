#include "runtime/tokens/token_layer.h"

#include <algorithm>
#include <vector>

#include "runtime/tokens/clause_finder.h"
#include "runtime/tokens/sentence_classifier.h"
#include "runtime/tokens/token_predicate.h"

namespace timesmith {

class TokenLayer::Columns {
 public:
  Columns(PackRegexes& regexes, const PackModel* model)
      : tables_(regexes.tables()),
        tokens_(tables_.settings[0].matching == Matching::kLongest),
        fields_(regexes, model, tokens_.segmenter()),
        clauses_(tokens_, fields_),
        sentence_classifier_(model != nullptr ? &model->model().tables() : nullptr),
        predicates_(tables_.token_tests.size()) {}

  void StartText(const RewrittenText& folded, const Tokenization& input_tokenization) {
    folded_ = &folded;
    input_ = &input_tokenization;
    is_reset_ = false;
  }

  // The caches are reset on first use, so a text without a token query costs nothing.
  Columns& Prepare() {
    if (!is_reset_) [[unlikely]]
      Reset();
    return *this;
  }

  uint32_t MatchToken(uint32_t position, Slice tests) {
    const Span token{position, tokens_.GetTokenEnd(position)};
    if (token.empty()) return kNoIndex;
    if (tests.count == 1)
      return GetPredicate(tests.first).Matches(token, fields_) ? token.end : kNoIndex;
    // The lexical tests come first, since they reject most tokens without the model.
    for (const bool is_lexical : {true, false}) {
      for (uint32_t index = tests.first; index < tests.first + tests.count; ++index) {
        const TokenPredicate& predicate = GetPredicate(index);
        if (predicate.is_lexical() == is_lexical && !predicate.Matches(token, fields_))
          return kNoIndex;
      }
    }
    return token.end;
  }

  Span FindSentence(uint32_t position) {
    if (!input_->sentences.empty()) return FindInputSentence(position);
    if (const std::optional<Span> cached = sentences_.Find(position)) return *cached;
    std::optional<Span> token = tokens_.FindToken(position);
    if (!token) token = tokens_.FindTokenBefore(position);
    if (!token) return {};
    if (const std::optional<Span> cached = sentences_.Find(token->begin)) return *cached;
    return sentences_.Insert(
        SentenceSegmenter(folded_->text(), sentence_classifier_).FindSentenceAt(token->begin));
  }

  TokenTable& tokens() { return tokens_; }
  TokenFields& fields() { return fields_; }
  ClauseFinder& clauses() { return clauses_; }

 private:
  void Reset() {
    tokens_.StartText(*folded_, *input_);
    fields_.StartText(folded_->text(), *input_);
    clauses_.StartText();
    sentences_.Clear();
    is_reset_ = true;
  }

  const TokenPredicate& GetPredicate(uint32_t index) {
    std::unique_ptr<TokenPredicate>& predicate = predicates_[index];
    if (predicate == nullptr) [[unlikely]]
      predicate = std::make_unique<TokenPredicate>(tables_, tables_.token_tests[index], fields_);
    return *predicate;
  }

  Span FindInputSentence(uint32_t position) const {
    const auto next = std::ranges::partition_point(input_->sentences, [&](Span sentence) {
      return folded_->FromSource(sentence.end) <= position;
    });
    const Span source = next == input_->sentences.end() ? input_->sentences.back() : *next;
    return {folded_->FromSource(source.begin), folded_->FromSource(source.end)};
  }

  const PackTables& tables_;
  TokenTable tokens_;
  TokenFields fields_;
  ClauseFinder clauses_;
  LexicalSentenceClassifier sentence_classifier_;
  SpanCache sentences_;
  // By index into `token_tests`. Each is built on first use.
  std::vector<std::unique_ptr<TokenPredicate>> predicates_;
  const RewrittenText* folded_ = nullptr;
  const Tokenization* input_ = nullptr;
  bool is_reset_ = false;
};

TokenLayer::TokenLayer(PackRegexes& regexes, const PackModel* model)
    : columns_(std::make_unique<Columns>(regexes, model)) {}

TokenLayer::~TokenLayer() = default;

void TokenLayer::StartText(const RewrittenText& folded, const Tokenization& input_tokenization) {
  columns_->StartText(folded, input_tokenization);
}

uint32_t TokenLayer::MatchToken(uint32_t position, Slice tests) {
  return columns_->Prepare().MatchToken(position, tests);
}

std::optional<Span> TokenLayer::FindToken(uint32_t position) {
  return columns_->Prepare().tokens().FindToken(position);
}

std::string TokenLayer::GetField(Span token, TokenField field, std::string_view feature) {
  return columns_->Prepare().fields().GetField(token, field, feature);
}

Span TokenLayer::FindSentence(uint32_t position) {
  return columns_->Prepare().FindSentence(position);
}

Span TokenLayer::FindClause(uint32_t position) {
  return columns_->Prepare().clauses().FindClause(FindSentence(position), position);
}

}  // namespace timesmith
