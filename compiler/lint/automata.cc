#include "compiler/lint/automata.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "compiler/lower/dfa.h"
#include "runtime/pack/scanner_view.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr size_t kMaxStates = 30'000;
// Enough to spell out an alphabet. A larger class is blurred in all patterns alike.
constexpr size_t kMaxSpelledOut = 200;

// Those that read best in an example come first.
std::array<uint8_t, 256> ListBytesByPreference() {
  std::array<uint8_t, 256> bytes{};
  std::ranges::iota(bytes, 0);
  std::ranges::stable_sort(bytes, {}, [](uint8_t byte) {
    if ((byte >= 'a' && byte <= 'z') || (byte >= '1' && byte <= '9') || byte == ' ') return 0;
    return byte > ' ' ? 1 : 2;
  });
  return bytes;
}

}  // namespace

bool IsCoveredBy(const CompilationUnit& unit, uint32_t pattern, std::span<const uint32_t> others) {
  std::vector<NumberedPattern> patterns = {{0, pattern}};
  for (const uint32_t other : others) patterns.push_back({1, other});
  const Dfa dfa = Determinise(BuildNfa(unit.program, patterns, kMaxSpelledOut), kMaxStates);
  return std::ranges::all_of(dfa.accepted, [](const std::vector<AcceptedRule>& accepted) {
    return accepted.empty() || accepted[0].rule != 0 ||
           accepted == std::vector<AcceptedRule>{{0}, {1}};
  });
}

std::vector<SharedText> FindSharedTexts(const PackTables& tables, ScannerId scanner_id) {
  const ScannerView scanner(tables, scanner_id);
  if (scanner.start() == 0) return {};
  const std::array<uint8_t, 256> bytes = ListBytesByPreference();
  std::vector<std::pair<uint32_t, std::string>> queue = {{scanner.start(), ""}};
  std::set<uint32_t> seen = {0, scanner.start()};
  std::vector<SharedText> shared;
  for (size_t i = 0; i < queue.size(); ++i) {
    auto [state, text] = std::move(queue[i]);
    for (uint32_t previous = 0; const uint8_t byte : bytes) {
      const uint32_t next = scanner.Next(state, byte);
      if (next != 0 && next != std::exchange(previous, next) && seen.insert(next).second)
        queue.emplace_back(next, text + static_cast<char>(byte));
    }
    std::vector<uint32_t> rules;
    for (const AcceptedRule accepted : scanner.GetAcceptedRules(state))
      rules.push_back(accepted.rule);
    if (rules.size() > 1 && ValidUtf8Length(text) == text.size())
      shared.push_back({std::move(text), std::move(rules)});
  }
  return shared;
}

}  // namespace timesmith
