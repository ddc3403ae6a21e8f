#include "compiler/lower/shared_tables.h"

#include <algorithm>

#include "compiler/lower/lead_byte.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

ByteSet ComputeSecondBytesOfRange(CodeRange range) {
  constexpr char32_t kMaxListed = 64;
  ByteSet bytes;
  if (range.last < 0x80) return bytes;
  if (range.last - range.first >= kMaxListed) return ByteSet(~uint64_t{0}) << 0x80;
  for (char32_t c = std::max<char32_t>(range.first, 0x80); c <= range.last; ++c)
    bytes.set(0x80 | (c >> 6 * (Utf8Length(c) - 2) & 0x3F));
  return bytes;
}

}  // namespace

SharedTables::SharedTables(Program& program)
    : program_(program),
      tables_(program.tables()),
      first_bytes_(tables_.patterns.size()),
      second_bytes_(tables_.patterns.size()) {}

ByteSet SharedTables::Next(uint32_t pattern, const ByteSet& follow) {
  std::optional<ByteSet>& first = first_bytes_[pattern];
  if (!first) first = ComputeFirstBytes(tables_.patterns[pattern]);
  return program_.GetFacts(pattern).min_bytes == 0 ? *first | follow : *first;
}

ByteSet SharedTables::Second(uint32_t pattern) {
  return program_.GetFacts(pattern).min_bytes < 2 ? ByteSet().set() : GetSecondBytesWithin(pattern);
}

uint32_t SharedTables::Intern(const ByteTable& table) {
  const auto [cached, is_new] = byte_tables_.try_emplace(table, tables_.byte_tables.size());
  if (is_new) tables_.byte_tables.push_back(table);
  return cached->second;
}

ByteSet SharedTables::ComputeFirstBytesOfRoutine(const RoutineRecord& routine) {
  ByteSet bytes;
  if (routine.word_trie != kNoIndex) {
    for (const TrieEdge edge :
         Part(tables_.trie_edges, tables_.trie_nodes[routine.word_trie].edges)) {
      bytes.set(LeadByte(edge.character));
    }
    return bytes;
  }
  for (const AlternativeRecord& alternative : Part(tables_.alternatives, routine.alternatives)) {
    bytes |= Next(alternative.pattern, {});
  }
  return bytes;
}

ByteSet SharedTables::ComputeFirstBytes(const PatternNode& node) {
  ByteSet bytes;
  switch (node.kind) {
    case Kind::kCharacter:
      for (const CodeRange range : Part(tables_.ranges, node.items)) {
        for (int byte = LeadByte(range.first), last = LeadByte(range.last); byte <= last; ++byte)
          bytes.set(byte);
      }
      return bytes;
    case Kind::kSequence:
    case Kind::kChoice:
      for (const uint32_t child : Part(tables_.pattern_children, node.items)) {
        bytes |= Next(child, {});
        if (node.kind == Kind::kSequence && program_.GetFacts(child).min_bytes > 0) break;
      }
      return bytes;
    case Kind::kRepeat:
    case Kind::kCapture:
      return Next(node.operand, {});
    case Kind::kCall:
      return ComputeFirstBytesOfRoutine(tables_.routines[node.operand]);
    case Kind::kBackreference:
    case Kind::kToken:
    case Kind::kSeparator:
    case Kind::kLookup:
      return bytes.set();
    default:
      return bytes;
  }
}

ByteSet SharedTables::GetSecondBytesWithin(uint32_t pattern) {
  std::optional<ByteSet>& second = second_bytes_[pattern];
  if (!second) second = ComputeSecondBytes(tables_.patterns[pattern]);
  return *second;
}

ByteSet SharedTables::ComputeSecondBytesOfSequence(std::span<const uint32_t> children) {
  ByteSet bytes;
  uint32_t before = 0;
  bool may_follow_one = false;
  for (size_t i = 0; i < children.size() && before < 2; ++i) {
    if (before == 0) bytes |= GetSecondBytesWithin(children[i]);
    if (may_follow_one) bytes |= Next(children[i], {});
    const PatternFacts& facts = program_.GetFacts(children[i]);
    before += std::min(facts.min_bytes, 2U);
    may_follow_one = may_follow_one || facts.max_bytes > 0;
  }
  return bytes;
}

ByteSet SharedTables::ComputeSecondBytes(const PatternNode& node) {
  ByteSet bytes;
  switch (node.kind) {
    case Kind::kCharacter:
      for (const CodeRange range : Part(tables_.ranges, node.items))
        bytes |= ComputeSecondBytesOfRange(range);
      return bytes;
    case Kind::kSequence:
      return ComputeSecondBytesOfSequence(Part(tables_.pattern_children, node.items));
    case Kind::kChoice:
      for (const uint32_t child : Part(tables_.pattern_children, node.items))
        bytes |= GetSecondBytesWithin(child);
      return bytes;
    case Kind::kRepeat:
      return ComputeSecondBytesOfSequence(std::array{node.operand, node.operand});
    case Kind::kCapture:
      return GetSecondBytesWithin(node.operand);
    case Kind::kCall:
      for (const AlternativeRecord& alternative :
           Part(tables_.alternatives, tables_.routines[node.operand].alternatives)) {
        if (alternative.pattern == kNoIndex) return bytes.set();
        bytes |= GetSecondBytesWithin(alternative.pattern);
      }
      return bytes;
    case Kind::kBackreference:
    case Kind::kToken:
    case Kind::kSeparator:
    case Kind::kLookup:
      return bytes.set();
    default:
      return bytes;
  }
}

}  // namespace timesmith
