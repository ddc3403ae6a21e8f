#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/document/tokenization.h"
#include "runtime/pack/pack_regexes.h"
#include "runtime/text/rewritten_text.h"

namespace timesmith {

class PackModel;

// The tokens, clauses and sentences of one text, each computed when it is first asked for. They
// depend only on the text, the input's tokenization and the pack's model, never on an annotation or
// on the order of the calls.
//
// Positions are in the folded text. Tokens contain no ASCII white space, cover all other text, and
// start and end where a match may. It serves one thread.
class TokenLayer {
 public:
  // `model` is null if the pack has none. It and `regexes` must outlive this object.
  TokenLayer(PackRegexes& regexes, const PackModel* model);
  TokenLayer(const TokenLayer&) = delete;
  TokenLayer& operator=(const TokenLayer&) = delete;
  ~TokenLayer();

  // Does no work beyond a reset. Both arguments must outlive the calls about this text.
  void StartText(const RewrittenText& folded, const Tokenization& input_tokenization);

  // The end of the token that starts at `position` and passes all of `tests`, which are in
  // `token_tests`. Otherwise kNoIndex.
  uint32_t MatchToken(uint32_t position, Slice tests);

  // The first token that ends after `position`.
  std::optional<Span> FindToken(uint32_t position);

  // A field of a token from FindToken, as a TokenTest sees it, except that a lemma keeps its letter
  // case. Empty if the token has none. `feature` is for TokenField::kFeature.
  std::string GetField(Span token, TokenField field, std::string_view feature = {});

  // The one that contains `position`, or else the next or last one. Clauses partition a sentence.
  Span FindSentence(uint32_t position);
  Span FindClause(uint32_t position);

 private:
  class Columns;
  std::unique_ptr<Columns> columns_;
};

}  // namespace timesmith
