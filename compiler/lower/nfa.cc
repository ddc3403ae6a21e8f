#include "compiler/lower/nfa.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "compiler/lower/lead_byte.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;
using Bytes = std::bitset<256>;

// How many states of a word list's trie are followed.
constexpr size_t kMaxTrieStates = 4000;
// Past this many states, patterns are no longer expanded.
constexpr size_t kMaxStates = 4'000'000;

Bytes MakeByteRange(int first, int last) {
  Bytes bytes;
  for (int byte = first; byte <= last; ++byte) bytes.set(byte);
  return bytes;
}

std::string EncodeUtf8(char32_t c) {
  std::string bytes;
  AppendUtf8(bytes, c);
  return bytes;
}

// Builds backwards: each function returns the state that matches a part and then goes to `next`.
class NfaBuilder {
 public:
  NfaBuilder(const Program& program, size_t max_enumerated_characters)
      : program_(program),
        tables_(program.tables()),
        max_enumerated_characters_(max_enumerated_characters) {}

  Nfa Build(std::span<const NumberedPattern> patterns) {
    for (const auto& [rule, pattern] : patterns) {
      rule_ = rule;
      expanded_.clear();
      dead_ = AddState(Nfa::Kind::kDead);
      open_ended_ = AddState(Nfa::Kind::kOpenEnded);
      nfa_.starts.push_back(BuildPattern(pattern, AddState(Nfa::Kind::kAccept)));
    }
    return std::move(nfa_);
  }

 private:
  uint32_t AddState(Nfa::Kind kind, uint32_t next = 0, uint32_t other = 0) {
    return Add(nfa_.states, {kind, rule_, next, other});
  }

  uint32_t Fork(uint32_t a, uint32_t b) {
    if (a == dead_ || a == b) return b;
    return b == dead_ ? a : AddState(Nfa::Kind::kFork, a, b);
  }

  uint32_t Consume(const Bytes& bytes, uint32_t next) {
    if (bytes.none() || next == dead_) return dead_;
    const auto [cached, is_new] = byte_sets_.try_emplace(bytes, nfa_.byte_sets.size());
    if (is_new) nfa_.byte_sets.push_back(bytes);
    return AddState(Nfa::Kind::kBytes, next, cached->second);
  }

  uint32_t BuildCodePoint(char32_t c, uint32_t next) {
    const std::string bytes = EncodeUtf8(c);
    for (size_t i = bytes.size(); i-- > 0;)
      next = Consume(Bytes().set(static_cast<uint8_t>(bytes[i])), next);
    return next;
  }

  // A state that goes to `next`, and also through `body` back to itself.
  template <class Body>
  uint32_t BuildLoop(uint32_t next, Body body) {
    if (next == dead_) return dead_;
    const uint32_t loop = AddState(Nfa::Kind::kFork, next);
    const uint32_t again = body(loop);
    nfa_.states[loop].other = again;
    return loop;
  }

  uint32_t BuildCharacter(std::span<const CodeRange> ranges, uint32_t next) {
    Bytes ascii;
    std::vector<CodeRange> wide;
    size_t wide_count = 0;
    for (const CodeRange range : ranges) {
      if (range.first < 0x80)
        ascii |= MakeByteRange(static_cast<int>(range.first),
                               std::min(static_cast<int>(range.last), 0x7F));
      if (range.last < 0x80) continue;
      wide.push_back({std::max<char32_t>(range.first, 0x80), range.last});
      wide_count += wide.back().last - wide.back().first + 1;
    }
    uint32_t start = Consume(ascii, next);
    if (wide_count > max_enumerated_characters_) return Fork(start, BuildByLeadByte(wide, next));
    for (const CodeRange range : wide) {
      for (char32_t c = range.first; c <= range.last; ++c)
        start = Fork(start, BuildCodePoint(c, next));
    }
    return start;
  }

  uint32_t BuildByLeadByte(std::span<const CodeRange> ranges, uint32_t next) {
    Bytes leads;
    for (const CodeRange range : ranges) {
      for (int byte = LeadByte(range.first); byte <= LeadByte(range.last); ++byte) leads.set(byte);
    }
    uint32_t start = dead_;
    for (const Bytes& of_length :
         {MakeByteRange(0xC2, 0xDF), MakeByteRange(0xE0, 0xEF), MakeByteRange(0xF0, 0xF4)}) {
      next = Consume(MakeByteRange(0x80, 0xBF), next);
      start = Fork(start, Consume(leads & of_length, next));
    }
    return start;
  }

  // How many levels of the trie fit in kMaxTrieStates.
  int ComputeTrieDepth(uint32_t root) const {
    std::vector<uint32_t> level = {root};
    int depth = 0;
    for (size_t seen = 0; !level.empty() && seen <= kMaxTrieStates; ++depth) {
      std::vector<uint32_t> below;
      for (const uint32_t node : level) {
        for (const TrieEdge edge : Part(tables_.trie_edges, tables_.trie_nodes[node].edges))
          below.push_back(edge.target);
      }
      std::ranges::sort(below);
      below.erase(std::ranges::unique(below).begin(), below.end());
      seen += below.size();
      level = std::move(below);
    }
    return level.empty() ? depth : std::max(depth - 1, 1);
  }

  uint32_t BuildWordList(uint32_t node, int depth, uint32_t next) {
    if (depth == 0) return open_ended_;
    const Bytes spaces = GetSpaceBytes();
    uint32_t start = tables_.trie_nodes[node].entry == kNoIndex ? dead_ : next;
    std::map<uint32_t, uint32_t> below;
    for (const TrieEdge edge : Part(tables_.trie_edges, tables_.trie_nodes[node].edges)) {
      const auto [rest, is_new] = below.try_emplace(edge.target);
      if (is_new) rest->second = BuildWordList(edge.target, depth - 1, next);
      const auto more_spaces = [&](uint32_t loop) { return Consume(spaces, loop); };
      start =
          Fork(start, edge.character == ' ' ? Consume(spaces, BuildLoop(rest->second, more_spaces))
                                            : BuildCodePoint(edge.character, rest->second));
    }
    return start;
  }

  uint32_t BuildRoutine(uint32_t routine, uint32_t next) {
    if (const auto cached = expanded_.find({routine, next}); cached != expanded_.end())
      return cached->second;
    if (nfa_.states.size() > kMaxStates) return open_ended_;
    const RoutineRecord& record = tables_.routines[routine];
    uint32_t start = dead_;
    if (record.word_trie != kNoIndex) {
      start = BuildWordList(record.word_trie, ComputeTrieDepth(record.word_trie), next);
    } else {
      for (const AlternativeRecord& alternative : Part(tables_.alternatives, record.alternatives)) {
        start = Fork(start, BuildPattern(alternative.pattern, next));
      }
    }
    return expanded_[{routine, next}] = start;
  }

  uint32_t BuildRepeat(const PatternNode& node, uint32_t next) {
    uint32_t start = next;
    if (node.max_count == kUnbounded) {
      start = BuildLoop(next, [&](uint32_t loop) { return BuildPattern(node.operand, loop); });
      if (node.min_count == 0 || start == dead_) return start;
      // Entering at the body of the loop gives the last of the required rounds.
      start = nfa_.states[start].other;
    } else {
      for (uint32_t i = node.min_count; i < node.max_count; ++i)
        start = Fork(BuildPattern(node.operand, start), next);
    }
    for (uint32_t i = node.max_count == kUnbounded ? 1 : 0; i < node.min_count; ++i)
      start = BuildPattern(node.operand, start);
    return start;
  }

  static Bytes GetSpaceBytes() { return MakeByteRange('\t', '\r').set(' '); }

  uint32_t AddOptionalSpaces(uint32_t next) {
    if (next == open_ended_) return next;
    return BuildLoop(next, [&](uint32_t loop) { return Consume(GetSpaceBytes(), loop); });
  }

  // A token that ends the rule would accept after each of its bytes, which is slower than to stop.
  uint32_t AddToken(uint32_t next) {
    const Bytes non_space = ~GetSpaceBytes();
    const bool is_last = next == open_ended_ || nfa_.states[next].kind == Nfa::Kind::kAccept;
    const uint32_t rest =
        is_last ? open_ended_
                : BuildLoop(next, [&](uint32_t loop) { return Consume(non_space, loop); });
    return AddOptionalSpaces(Consume(non_space, rest));
  }

  uint32_t BuildPattern(uint32_t pattern, uint32_t next) {
    if (next == dead_) return dead_;
    const PatternNode& node = tables_.patterns[pattern];
    switch (node.kind) {
      case Kind::kCharacter:
        return BuildCharacter(Part(tables_.ranges, node.items), next);
      case Kind::kSequence:
        for (uint32_t i = node.items.count; i-- > 0;)
          next = BuildPattern(tables_.pattern_children[node.items.first + i], next);
        return next;
      case Kind::kChoice: {
        uint32_t start = dead_;
        for (const uint32_t child : Part(tables_.pattern_children, node.items))
          start = Fork(start, BuildPattern(child, next));
        return start;
      }
      case Kind::kRepeat:
        // Each token of a gap would multiply the states of the DFA.
        if (node.max_count > 1 && program_.GetFacts(node.operand).has_token) return open_ended_;
        return BuildRepeat(node, next);
      case Kind::kCapture:
        return BuildPattern(node.operand, next);
      case Kind::kCall:
        return BuildRoutine(node.operand, next);
      case Kind::kBackreference:
        return open_ended_;
      case Kind::kToken:
        return AddToken(next);
      case Kind::kSeparator:
        return AddOptionalSpaces(next);
      case Kind::kLookup:
        return Consume(Bytes().set(), open_ended_);
      default:
        return next;
    }
  }

  const Program& program_;
  const TableBuilder& tables_;
  size_t max_enumerated_characters_;
  Nfa nfa_;
  std::unordered_map<Bytes, uint32_t> byte_sets_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> expanded_;
  uint32_t rule_ = 0;
  uint32_t dead_ = 0;
  uint32_t open_ended_ = 0;
};

}  // namespace

std::vector<NumberedPattern> ListScannerPatterns(const TableBuilder& tables, ScannerId scanner) {
  std::vector<NumberedPattern> patterns;
  for (uint32_t rule = 0; rule < tables.rules.size(); ++rule) {
    if (IsInScanner(tables.rules[rule], scanner))
      patterns.push_back({rule, GetRuleBody(tables, rule).pattern});
  }
  return patterns;
}

Nfa BuildNfa(const Program& program, std::span<const NumberedPattern> patterns,
             size_t max_enumerated_characters) {
  return NfaBuilder(program, max_enumerated_characters).Build(patterns);
}

}  // namespace timesmith
