#include "tools/authoring/profile/step_counter.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "runtime/engine/interpreter.h"
#include "runtime/pack/scanner_view.h"
#include "runtime/tagger.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/token_layer.h"
#include "tools/project/cancellation.h"

namespace timesmith {
namespace {

constexpr uint32_t kInputBytesShown = 60;

// Placeholders are shown as a rule would name them.
std::string FormatInputExcerpt(const MatchState& state, uint32_t position) {
  const std::string_view window = state.window();
  const uint32_t end = RoundDownToCodePoint(window, position + kInputBytesShown);
  std::string input;
  for (position = RoundDownToCodePoint(window, position); position < end;) {
    const char32_t c = NextCodePoint(window, position);
    if (IsPlaceholder(c)) {
      input.append("@").append(
          state.tables->String(state.tables->types[c - kFirstPlaceholder].name));
    } else {
      AppendUtf8(input, c < ' ' ? ' ' : c);
    }
  }
  return CollapseWhitespace(input);
}

struct MatchCountTable {
  struct Frame {
    CallCount* count;
    uint32_t routine;
    uint64_t steps_before;
    uint64_t backtracks_before;
  };

  StepCounts counts;
  // For each scanner, how often it has entered each state.
  std::vector<std::vector<uint64_t>> visits;
  // For each token gate, how often it was tested.
  std::vector<uint64_t> gate_visits;
  std::vector<Frame> stack;
  uint64_t steps = 0;
  uint64_t backtracks = 0;
};

class Tracer {
 public:
  Tracer(MatchCountTable& count_table, const MatchState& state)
      : count_table_(&count_table), state_(&state) {}

  void Enter(uint32_t routine) {
    CallCount& caller =
        count_table_->stack.empty() ? count_table_->counts.root : *count_table_->stack.back().count;
    count_table_->stack.push_back(
        {&caller.callees[routine], routine, count_table_->steps, count_table_->backtracks});
    Step();
  }

  void Leave(uint32_t position, uint32_t results) {
    const MatchCountTable::Frame frame = count_table_->stack.back();
    count_table_->stack.pop_back();
    const uint64_t steps = count_table_->steps - frame.steps_before;
    ++frame.count->calls;
    frame.count->matches += results != 0 ? 1 : 0;
    frame.count->steps += steps;
    frame.count->backtracks += count_table_->backtracks - frame.backtracks_before;
    WorstCall& worst = count_table_->counts.worst[frame.routine];
    if (steps > worst.steps) worst = {steps, FormatInputExcerpt(*state_, position)};
  }

  void Step() { ++count_table_->steps; }
  void Backtrack() { ++count_table_->backtracks; }

 private:
  MatchCountTable* count_table_;
  const MatchState* state_;
};

class CountingEngine : public Engine {
 public:
  CountingEngine(Pack compiled, MatchCountTable& count_table)
      : Engine(std::move(compiled)), count_table_(count_table) {}

  void Scan(const MatchInput& input, ScannerId scanner, Span starts,
            std::vector<Candidate>& candidates) const override {
    const size_t first = candidates.size();
    Engine::Scan(input, scanner, starts, candidates);
    for (const Candidate& candidate : std::span(candidates).subspan(first))
      ++count_table_.counts.scans[candidate.rule].candidates;

    const ScannerView& dfa = GetScanner(scanner);
    CountGateVisits(dfa.record().token_gates, input, starts);
    std::vector<uint64_t>& visits = count_table_.visits[Index(scanner)];
    visits.resize(dfa.state_count());
    for (uint32_t start = starts.begin; start < starts.end; ++start) {
      const bool is_in_word =
          !input.has_input_tokenization() && !IsTokenBoundary(input.text(), start);
      if (is_in_word || !input.IsBoundary(start)) continue;
      uint32_t state = dfa.start();
      for (const char byte : input.text().substr(start, kMaxMatchBytes)) {
        state = dfa.Next(state, byte);
        if (state == 0) break;
        ++visits[state];
      }
    }
  }

  uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const override {
    return Interpret(state, pack().tables().rules[rule].routine, max_span.begin,
                     Tracer(count_table_, state));
  }

 private:
  void CountGateVisits(Slice gates, const MatchInput& input, Span starts) const {
    TokenLayer* tokens = input.tokens();
    if (gates.count == 0 || tokens == nullptr) return;
    for (std::optional<Span> token = tokens->FindToken(starts.begin);
         token && token->begin < starts.end; token = tokens->FindToken(token->end)) {
      for (uint32_t i = gates.first; token->begin >= starts.begin && i < gates.first + gates.count;
           ++i) {
        ++count_table_.gate_visits[i];
        const TokenGate& gate = pack().tables().token_gates[i];
        if (tokens->MatchToken(token->begin, gate.tests) == kNoIndex) i += gate.descendant_count;
      }
    }
  }

  MatchCountTable& count_table_;
};

// A rule is alive in the states from which one that accepts it can be reached.
class LiveStates {
 public:
  LiveStates(const ScannerView& dfa, size_t rule_count)
      : predecessors_(dfa.state_count()), accepting_(rule_count) {
    for (uint32_t state = 1; state < dfa.state_count(); ++state) {
      for (uint32_t byte_class = 0; byte_class < dfa.class_count(); ++byte_class) {
        const uint32_t next = dfa.NextByClass(state, byte_class);
        std::vector<uint32_t>& before = predecessors_[next];
        if (next != 0 && (before.empty() || before.back() != state)) before.push_back(state);
      }
      for (const AcceptedRule accepted : dfa.GetAcceptedRules(state))
        accepting_[accepted.rule].push_back(state);
    }
  }

  std::vector<uint32_t> ListForRule(size_t rule) const {
    std::vector<uint32_t> states = accepting_[rule];
    std::vector<bool> seen(predecessors_.size());
    for (const uint32_t state : states) seen[state] = true;
    for (size_t i = 0; i < states.size(); ++i) {
      for (const uint32_t before : predecessors_[states[i]]) {
        if (!seen[before]) states.push_back(before);
        seen[before] = true;
      }
    }
    return states;
  }

 private:
  std::vector<std::vector<uint32_t>> predecessors_;
  std::vector<std::vector<uint32_t>> accepting_;
};

// `total` is the number of visits of all scanners in the same phase.
void ChargeVisits(const ScannerView& dfa, std::vector<uint64_t> visits, double total,
                  std::vector<ScanCount>& scans) {
  visits.resize(dfa.state_count());
  const LiveStates live(dfa, scans.size());
  std::vector<uint32_t> sharers(visits.size());
  for (size_t rule = 0; rule < scans.size(); ++rule) {
    for (const uint32_t state : live.ListForRule(rule)) ++sharers[state];
  }
  for (size_t rule = 0; rule < scans.size(); ++rule) {
    for (const uint32_t state : live.ListForRule(rule)) {
      ++scans[rule].states;
      scans[rule].steps += visits[state];
      scans[rule].share += static_cast<double>(visits[state]) / sharers[state] / total;
    }
  }
}

void ChargeGateVisits(std::span<const TokenGate> gates, const std::vector<uint64_t>& visits,
                      std::vector<ScanCount>& scans) {
  const auto total = static_cast<double>(std::reduce(visits.begin(), visits.end(), uint64_t{1}));
  for (size_t i = 0; i < gates.size(); ++i) {
    std::set<uint32_t> rules;
    for (const TokenGate& gate : gates.subspan(i, gates[i].descendant_count + 1))
      rules.insert(gate.rule);
    rules.erase(kNoIndex);
    for (const uint32_t rule : rules) {
      scans[rule].steps += visits[i];
      scans[rule].token_share +=
          static_cast<double>(visits[i]) / static_cast<double>(rules.size()) / total;
    }
  }
}

void ChargeScanners(const PackTables& tables, MatchCountTable& count_table) {
  const auto get_kind = [](size_t scanner) {
    return static_cast<ScannerKind>(scanner % kScannerKindCount);
  };
  std::map<Phase, uint64_t> totals;
  for (size_t scanner = 0; const std::vector<uint64_t>& visits : count_table.visits)
    totals[GetScanPhase(get_kind(scanner++))] += std::reduce(visits.begin(), visits.end());
  for (size_t scanner = 0; scanner < tables.scanners.size(); ++scanner) {
    if (get_kind(scanner) == ScannerKind::kReverse) continue;
    ChargeVisits({tables, static_cast<ScannerId>(scanner)}, count_table.visits[scanner],
                 static_cast<double>(1 + totals[GetScanPhase(get_kind(scanner))]),
                 count_table.counts.scans);
  }
  ChargeGateVisits(tables.token_gates, count_table.gate_visits, count_table.counts.scans);
}

}  // namespace

Phase GetScanPhase(ScannerKind kind) {
  if (kind == ScannerKind::kTense) return Phase::kTense;
  return kind == ScannerKind::kComposition || kind == ScannerKind::kReverse ? Phase::kCompose
                                                                            : Phase::kScan;
}

StepCounts CountSteps(const Pack& pack, std::span<const Document> documents, LayerSet layers,
                      const std::stop_token& stop) {
  const PackTables& tables = pack.tables();
  MatchCountTable count_table;
  count_table.visits.resize(tables.scanners.size());
  count_table.gate_visits.resize(tables.token_gates.size());
  count_table.counts.worst.resize(tables.routines.size());
  count_table.counts.scans.resize(tables.rules.size());
  Tagger tagger(MakeCancellable(std::make_shared<CountingEngine>(pack, count_table), stop));
  tagger.SetLayers(layers);
  for (const Document& document : documents) tagger.Tag(document);
  ChargeScanners(tables, count_table);
  return std::move(count_table.counts);
}

}  // namespace timesmith
