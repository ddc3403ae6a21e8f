#include "compiler/parse/contextual_keywords.h"

#include <RuleFileParser.h>
#include <antlr4-runtime.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace timesmith {

// Apart from these keywords, a valid file never has two names in a row.
void MarkContextualKeywords(antlr4::CommonTokenStream& tokens) {
  using Types = timesmith_grammar::RuleFileParser;
  std::vector<antlr4::Token*> visible = tokens.getTokens();
  std::erase_if(visible,
                [](const antlr4::Token* token) { return token->getType() == Types::COMMENT; });
  constexpr std::array<size_t, 8> kTakeName = {Types::TYPE,   Types::PATTERN, Types::WORDS,
                                               Types::TABLE,  Types::LAYER,   Types::LINK,
                                               Types::DOMAIN, Types::USES};
  bool is_in_layer = false;
  for (size_t i = 0; i + 1 < visible.size(); ++i) {
    const size_t type = visible[i]->getType();
    if (type >= Types::IMPORT && type <= Types::RULENAME) is_in_layer = false;
    if (type != Types::NAME ||
        (i > 0 && std::ranges::contains(kTakeName, visible[i - 1]->getType())))
      continue;
    const std::string word = visible[i]->getText();
    const auto set_type = [&](size_t keyword) {
      dynamic_cast<antlr4::WritableToken&>(*visible[i]).setType(keyword);
    };
    if (is_in_layer && word == "USES") set_type(Types::USES);
    if (is_in_layer && word == "ON_DEMAND") set_type(Types::ON_DEMAND);
    if (visible[i + 1]->getType() != Types::NAME) continue;
    if (word == "LAYER") set_type(Types::LAYER);
    if (word == "LINK") set_type(Types::LINK);
    if (word == "DOMAIN") set_type(Types::DOMAIN);
    is_in_layer = is_in_layer || word == "LAYER";
  }
}

}  // namespace timesmith
