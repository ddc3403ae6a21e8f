// The subset construction, breadth first, so that the states which most words visit lie together
// and those that a full table omits are the deepest.
#include "compiler/lower/dfa.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

#include "runtime/base/hash.h"

namespace timesmith {
namespace {

// NFA states, sorted.
using Subset = std::vector<uint32_t>;

struct SubsetHash {
  size_t operator()(const Subset& subset) const {
    return Checksum(
        {reinterpret_cast<const char*>(subset.data()), subset.size() * sizeof(uint32_t)});
  }
};

// Identifies the NFA states that one byte class leads to, as the sum of their 128-bit hashes.
// Unlike a list of the states, it needs no allocation, and a collision is too unlikely to matter.
struct MoveKey {
  uint64_t low = 0;
  uint64_t high = 0;

  friend bool operator==(MoveKey, MoveKey) = default;
};

MoveKey ComputeMoveKey(uint32_t nfa_state) {
  const auto hash = [](uint64_t number) {
    return Checksum({reinterpret_cast<const char*>(&number), sizeof number});
  };
  return {hash(2 * uint64_t{nfa_state}), hash(2 * uint64_t{nfa_state} + 1)};
}

struct MoveKeyHash {
  size_t operator()(MoveKey key) const { return key.low; }
};

// Bounds the time and memory of the construction when subsets are huge.
constexpr size_t kMaxSubsetMembers = 50'000'000;

class DfaBuilder {
 public:
  DfaBuilder(const Nfa& nfa, size_t max_states)
      : nfa_(nfa), max_states_(max_states), visited_(nfa.states.size()) {
    FindByteClasses();
    FindOrAddState({});
    dfa_.start = FindOrAddState(nfa.starts);
    // Expanding one state can add one for each class.
    while (dfa_.rows.size() < subsets_.size() &&
           subsets_.size() + dfa_.class_count <= max_states_ && members_ <= kMaxSubsetMembers) {
      dfa_.rows.push_back(Expand(*subsets_[dfa_.rows.size()]));
    }
  }

  Dfa Finish() {
    for (size_t state = 0; state < subsets_.size(); ++state)
      dfa_.accepted.push_back(GetAcceptedRules(state));
    dfa_.rows.resize(subsets_.size(), std::vector<uint16_t>(dfa_.class_count));
    return std::move(dfa_);
  }

 private:
  void FindByteClasses() {
    std::map<std::vector<bool>, uint8_t> classes;
    classes_of_set_.resize(nfa_.byte_sets.size());
    for (size_t byte = 0; byte < dfa_.byte_classes.size(); ++byte) {
      std::vector<bool> membership;
      membership.reserve(nfa_.byte_sets.size());
      for (const auto& set : nfa_.byte_sets) membership.push_back(set[byte]);
      const auto [cached, is_new] = classes.try_emplace(membership, classes.size());
      dfa_.byte_classes[byte] = cached->second;
      if (is_new) sample_bytes_.push_back(static_cast<uint8_t>(byte));
      for (size_t set = 0; is_new && set < membership.size(); ++set) {
        if (membership[set]) classes_of_set_[set].push_back(cached->second);
      }
    }
    dfa_.class_count = static_cast<uint32_t>(classes.size());
    moves_.resize(classes.size());
  }

  // The state of all that `seeds` reach without consuming a byte.
  uint16_t FindOrAddState(const std::vector<uint32_t>& seeds) {
    ++round_;
    Subset subset;
    pending_ = seeds;
    while (!pending_.empty()) {
      const uint32_t index = pending_.back();
      pending_.pop_back();
      if (std::exchange(visited_[index], round_) == round_) continue;
      const Nfa::State& state = nfa_.states[index];
      if (state.kind == Nfa::Kind::kFork) {
        pending_.push_back(state.next);
        pending_.push_back(state.other);
      } else if (state.kind != Nfa::Kind::kDead) {
        subset.push_back(index);
      }
    }
    std::ranges::sort(subset);
    const auto [cached, is_new] = states_.try_emplace(std::move(subset), subsets_.size());
    if (is_new) {
      subsets_.push_back(&cached->first);
      members_ += cached->first.size();
    }
    return cached->second;
  }

  uint16_t FindTarget(const Subset& subset, size_t byte_class) {
    seeds_.clear();
    for (const uint32_t index : subset) {
      const Nfa::State& state = nfa_.states[index];
      if (state.kind == Nfa::Kind::kBytes && nfa_.byte_sets[state.other][sample_bytes_[byte_class]])
        seeds_.push_back(state.next);
    }
    members_ += seeds_.size();
    return FindOrAddState(seeds_);
  }

  std::vector<uint16_t> Expand(const Subset& subset) {
    std::ranges::fill(moves_, MoveKey());
    for (const uint32_t index : subset) {
      const Nfa::State& state = nfa_.states[index];
      if (state.kind != Nfa::Kind::kBytes) continue;
      const MoveKey key = ComputeMoveKey(state.next);
      for (const uint8_t byte_class : classes_of_set_[state.other]) {
        moves_[byte_class].low += key.low;
        moves_[byte_class].high += key.high;
      }
    }
    std::vector<uint16_t> row(moves_.size());
    for (size_t i = 0; i < moves_.size(); ++i) {
      if (moves_[i] == MoveKey()) continue;
      if (i > 0 && moves_[i] == moves_[i - 1]) {
        row[i] = row[i - 1];
        continue;
      }
      const auto [cached, is_new] = move_cache_.try_emplace(moves_[i]);
      if (is_new) cached->second = FindTarget(subset, i);
      row[i] = cached->second;
    }
    return row;
  }

  std::vector<AcceptedRule> GetAcceptedRules(size_t state) const {
    const bool cut_off = state >= dfa_.rows.size();
    std::vector<AcceptedRule> accepted;
    // A subset lists the states of one rule together.
    for (const uint32_t index : *subsets_[state]) {
      const Nfa::State& member = nfa_.states[index];
      const bool open_ended = cut_off || member.kind == Nfa::Kind::kOpenEnded;
      if (!open_ended && member.kind != Nfa::Kind::kAccept) continue;
      if (accepted.empty() || accepted.back().rule != member.rule)
        accepted.push_back({member.rule});
      if (open_ended) accepted.back().open_ended = 1;
    }
    return accepted;
  }

  const Nfa& nfa_;
  size_t max_states_;
  Dfa dfa_;
  std::vector<std::vector<uint8_t>> classes_of_set_;
  // A byte of each class.
  std::vector<uint8_t> sample_bytes_;
  std::unordered_map<Subset, uint16_t, SubsetHash> states_;
  std::unordered_map<MoveKey, uint16_t, MoveKeyHash> move_cache_;
  std::vector<const Subset*> subsets_;
  size_t members_ = 0;

  std::vector<MoveKey> moves_;
  std::vector<uint32_t> seeds_;
  std::vector<uint32_t> pending_;
  std::vector<uint32_t> visited_;
  uint32_t round_ = 0;
};

// `replacement` maps each state to an equal one, or to itself.
uint16_t FindRepresentative(const std::vector<uint16_t>& replacement, uint16_t state) {
  while (replacement[state] != state) state = replacement[state];
  return state;
}

// Finds states that accept the same rules and have the same successors. A sweep from the deepest
// state up finds whole chains of them, and takes far less time than a full minimisation.
void FindEqualStates(Dfa& dfa, std::vector<uint16_t>& replacement) {
  std::unordered_multimap<uint64_t, uint16_t> states_by_row(dfa.rows.size());
  for (auto state = static_cast<uint16_t>(dfa.rows.size() - 1); state > 0; --state) {
    if (replacement[state] != state) continue;
    std::vector<uint16_t>& row = dfa.rows[state];
    for (uint16_t& target : row) target = FindRepresentative(replacement, target);
    uint64_t hash =
        Checksum({reinterpret_cast<const char*>(row.data()), row.size() * sizeof(uint16_t)});
    for (const AcceptedRule accepted : dfa.accepted[state]) hash = hash * 31 + accepted.rule;
    const auto [first, last] = states_by_row.equal_range(hash);
    const auto equal = std::find_if(first, last, [&](const auto& entry) {
      return dfa.rows[entry.second] == row && dfa.accepted[entry.second] == dfa.accepted[state];
    });
    if (equal == last) {
      states_by_row.emplace(hash, state);
    } else {
      replacement[state] = equal->second;
    }
  }
}

void MergeEqualStates(Dfa& dfa) {
  constexpr int kSweepCount = 3;
  std::vector<uint16_t> replacement(dfa.rows.size());
  std::ranges::iota(replacement, 0);
  for (int sweep = 0; sweep < kSweepCount; ++sweep) FindEqualStates(dfa, replacement);
  // A merged state takes the position of its shallowest member, so the order stays breadth first.
  std::vector<std::optional<uint16_t>> numbers(dfa.rows.size());
  Dfa merged{.byte_classes = dfa.byte_classes, .class_count = dfa.class_count};
  for (size_t index = 0; index < replacement.size(); ++index) {
    const uint16_t state = replacement[index] =
        FindRepresentative(replacement, static_cast<uint16_t>(index));
    if (numbers[state]) continue;
    numbers[state] = static_cast<uint16_t>(merged.rows.size());
    merged.rows.push_back(std::move(dfa.rows[state]));
    merged.accepted.push_back(std::move(dfa.accepted[state]));
  }
  for (uint16_t& state : replacement) state = *numbers[state];
  for (std::vector<uint16_t>& row : merged.rows) {
    for (uint16_t& target : row) target = replacement[target];
  }
  merged.start = replacement[dfa.start];
  dfa = std::move(merged);
}

}  // namespace

Dfa Determinise(const Nfa& nfa, size_t max_states) {
  Dfa dfa = DfaBuilder(nfa, max_states).Finish();
  MergeEqualStates(dfa);
  return dfa;
}

}  // namespace timesmith
