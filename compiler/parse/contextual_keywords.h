#pragma once

namespace antlr4 {
class CommonTokenStream;
}  // namespace antlr4

namespace timesmith {

// Gives LAYER, LINK, DOMAIN, USES and ON_DEMAND their token types where they are keywords.
// Elsewhere they stay names. `tokens` must be the filled stream of a rule file.
void MarkContextualKeywords(antlr4::CommonTokenStream& tokens);

}  // namespace timesmith
