#include "compiler/lower/scanner_tables.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "compiler/lower/dfa.h"
#include "compiler/lower/token_gates.h"
#include "runtime/pack/scanner_view.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Most walks back end within a word or two.
constexpr size_t kMaxReverseStates = 4000;

// New numbers for the classes, which put those of running text in the first strip.
std::vector<uint8_t> RenumberByteClasses(const Dfa& dfa) {
  const auto is_common = [](int byte) {
    return (byte >= 'a' && byte <= 'z') || byte == ' ' || (byte >= ',' && byte <= '.');
  };
  std::array<int, 256> bytes{};
  std::ranges::iota(bytes, 0);
  std::ranges::stable_partition(bytes, is_common);
  std::vector<uint8_t> numbers(dfa.class_count);
  std::vector<bool> is_numbered(dfa.class_count);
  uint8_t next = 0;
  for (const int byte : bytes) {
    if (!is_numbered[dfa.byte_classes[byte]]) numbers[dfa.byte_classes[byte]] = next++;
    is_numbered[dfa.byte_classes[byte]] = true;
  }
  return numbers;
}

ScannerRecord Write(const Dfa& dfa, TableBuilder& tables) {
  std::vector<uint16_t> order(dfa.rows.size());
  std::ranges::iota(order, 0);
  const auto accepting =
      std::ranges::stable_partition(order, [&](uint16_t s) { return dfa.accepted[s].empty(); });
  std::vector<uint16_t> renamed(order.size());
  for (size_t i = 0; i < order.size(); ++i) renamed[order[i]] = static_cast<uint16_t>(i);

  const size_t first_accepting = order.size() - accepting.size();
  const size_t row_count = order.size() + accepting.size();
  const std::vector<uint8_t> classes = RenumberByteClasses(dfa);
  std::array<uint8_t, 256> byte_classes = dfa.byte_classes;
  for (uint8_t& byte_class : byte_classes) byte_class = classes[byte_class];
  const size_t strips = (dfa.class_count + kStripClasses - 1) / kStripClasses;
  std::vector<uint16_t> transitions(strips * row_count * kStripClasses);
  for (size_t state = 0; state < order.size(); ++state) {
    const std::vector<uint16_t>& targets = dfa.rows[order[state]];
    const size_t row = state < first_accepting ? state : state + accepting.size();
    for (size_t column = 0; column < targets.size(); ++column) {
      if (row != state)
        transitions[GetTransitionIndex(state, classes[column], row_count)] =
            static_cast<uint16_t>(state);
      transitions[GetTransitionIndex(row, classes[column], row_count)] = renamed[targets[column]];
    }
  }
  std::vector<Slice> lists;
  std::map<std::vector<AcceptedRule>, Slice> list_cache;
  for (const uint16_t state : accepting) {
    const auto [cached, is_new] = list_cache.try_emplace(dfa.accepted[state]);
    if (is_new) cached->second = Append(tables.accepted_rules, dfa.accepted[state]);
    lists.push_back(cached->second);
  }
  return {.start = renamed[dfa.start],
          .first_accepting = static_cast<uint32_t>(first_accepting),
          .class_count = dfa.class_count,
          .transitions = Append(tables.transitions, transitions),
          .accept_lists = Append(tables.accept_lists, lists),
          .byte_classes = byte_classes};
}

bool MayTakePlaceholder(const Dfa& dfa, size_t state) {
  std::string bytes;
  AppendUtf8(bytes, kFirstPlaceholder);
  bytes.pop_back();
  for (const uint8_t byte : bytes) {
    state = dfa.rows[state][dfa.byte_classes[byte]];
    if (IsOpenEnded(dfa.accepted[state])) return true;
  }
  return state != 0;
}

// Accepts, written backwards, each text after which `dfa` may take a placeholder. Its first states
// are numbered like those of `dfa`.
Nfa ReverseDfa(const Dfa& dfa) {
  using StateKind = Nfa::Kind;
  Nfa nfa{.states = {dfa.rows.size(), {StateKind::kDead}}};
  nfa.states[dfa.start].kind = dfa.start == 0 ? StateKind::kDead : StateKind::kAccept;
  std::vector<std::bitset<256>> bytes_of_class(dfa.class_count);
  for (size_t byte = 0; byte < dfa.byte_classes.size(); ++byte)
    bytes_of_class[dfa.byte_classes[byte]].set(byte);
  std::unordered_map<std::bitset<256>, uint32_t> set_cache;
  for (uint32_t state = 1; state < dfa.rows.size(); ++state) {
    if (IsOpenEnded(dfa.accepted[state]))
      nfa.starts.push_back(Add(nfa.states, {StateKind::kOpenEnded}));
    if (MayTakePlaceholder(dfa, state)) nfa.starts.push_back(state);
    std::map<uint32_t, std::bitset<256>> edges;
    for (size_t column = 0; column < dfa.class_count; ++column) {
      if (const uint32_t target = dfa.rows[state][column]) edges[target] |= bytes_of_class[column];
    }
    for (const auto& [target, bytes] : edges) {
      const auto [set, is_new] = set_cache.try_emplace(bytes, nfa.byte_sets.size());
      if (is_new) nfa.byte_sets.push_back(bytes);
      const uint32_t others = Add(nfa.states, Nfa::State(nfa.states[target]));
      const uint32_t back = Add(nfa.states, {StateKind::kBytes, 0, state, set->second});
      nfa.states[target] = {StateKind::kFork, 0, others, back};
    }
  }
  return nfa;
}

void BuildScanner(Program& program, LayerId layer, ScannerKind kind, size_t max_states) {
  TableBuilder& tables = program.tables();
  const ScannerId id = GetScannerId(layer, kind);
  std::vector<NumberedPattern> patterns = ListScannerPatterns(tables, id);
  PatternFacts extent;
  for (const NumberedPattern rule : patterns) {
    const PatternFacts& facts = program.GetFacts(rule.pattern);
    extent.max_bytes_before_annotation =
        std::max(extent.max_bytes_before_annotation, facts.max_bytes_before_annotation);
    extent.lookup_types |= facts.lookup_types;
    extent.max_leading_spaces = std::max(extent.max_leading_spaces, facts.max_leading_spaces);
  }
  const bool has_placeholders = kind == ScannerKind::kComposition;
  const Slice token_gates = has_placeholders ? Slice() : BuildTokenGates(program, patterns);
  const Dfa dfa = Determinise(BuildNfa(program, patterns), max_states);
  ScannerRecord& record = tables.scanners[Index(id)] = Write(dfa, tables);
  record.max_leading_bytes = extent.max_bytes_before_annotation.value_or(0);
  record.anchor_types = extent.lookup_types;
  record.max_leading_spaces = extent.max_leading_spaces;
  record.token_gates = token_gates;
  if (!has_placeholders) return;
  tables.scanners[Index(GetScannerId(layer, ScannerKind::kReverse))] =
      Write(Determinise(ReverseDfa(dfa), std::min(max_states, kMaxReverseStates)), tables);
}

}  // namespace

void BuildScanners(Program& program, size_t max_states) {
  TableBuilder& tables = program.tables();
  tables.scanners.resize(tables.layers.size() * kScannerKindCount);
  for (size_t i = 0; i < tables.scanners.size(); ++i) {
    const auto kind = static_cast<ScannerKind>(i % kScannerKindCount);
    if (kind != ScannerKind::kReverse)
      BuildScanner(program, static_cast<LayerId>(i / kScannerKindCount), kind, max_states);
  }
}

}  // namespace timesmith
