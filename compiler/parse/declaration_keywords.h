#pragma once

#include <RuleFileParser.h>

#include <cstddef>

namespace timesmith {

// `token_type` is from a stream that MarkContextualKeywords has processed.
inline bool IsDeclarationKeyword(size_t token_type) {
  using Types = timesmith_grammar::RuleFileParser;
  return (token_type >= Types::IMPORT && token_type <= Types::RULENAME) ||
         token_type == Types::LAYER || token_type == Types::LINK || token_type == Types::DOMAIN;
}

}  // namespace timesmith
