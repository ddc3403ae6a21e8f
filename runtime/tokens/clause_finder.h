#pragma once

#include "runtime/tokens/span_cache.h"
#include "runtime/tokens/token_fields.h"
#include "runtime/tokens/token_table.h"

namespace timesmith {

// Divides sentences into clauses. A clause starts after a comma, colon or semicolon, and at a word
// whose label has the cue `boundary` or `relative`. It extends to the start of the next clause.
class ClauseFinder {
 public:
  // Both arguments must outlive this object.
  ClauseFinder(TokenTable& tokens, TokenFields& fields) : tokens_(tokens), fields_(fields) {}

  void StartText() { clauses_.Clear(); }

  // The clause of `sentence` that contains `position`, or else the nearest one.
  Span FindClause(Span sentence, uint32_t position);

 private:
  bool StartsClause(Span previous, Span token);

  TokenTable& tokens_;
  TokenFields& fields_;
  SpanCache clauses_;
};

}  // namespace timesmith
