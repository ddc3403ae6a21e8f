#include "runtime/engine/token_scanner.h"

#include <algorithm>

#include "runtime/tokens/token_layer.h"

namespace timesmith {

void ScanTokens(std::span<const TokenGate> gates, const MatchInput& input, Span starts,
                std::vector<Candidate>& candidates) {
  TokenLayer* tokens = input.tokens();
  if (tokens == nullptr) return;
  for (std::optional<Span> token = tokens->FindToken(starts.begin);
       token && token->begin < starts.end; token = tokens->FindToken(token->end)) {
    if (token->begin < starts.begin) continue;
    const size_t first = candidates.size();
    for (size_t i = 0; i < gates.size(); ++i) {
      const TokenGate& gate = gates[i];
      if (tokens->MatchToken(token->begin, gate.tests) == kNoIndex) {
        i += gate.descendant_count;
      } else if (gate.rule != kNoIndex &&
                 !std::ranges::contains(std::span(candidates).subspan(first), gate.rule,
                                        &Candidate::rule)) {
        candidates.push_back(
            {{token->begin, std::min(input.size(), token->begin + kShortMatchBytes)}, gate.rule});
      }
    }
  }
}

}  // namespace timesmith
