#include "runtime/engine/regex_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/engine/match_state.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;
using Slots = std::vector<GroupMap::Slot>;

constexpr std::string_view kNothing = R"([^\x{0}-\x{10FFFF}])";

std::string Escaped(char32_t c) { return fmt::format("\\x{{{:X}}}", static_cast<uint32_t>(c)); }

// Lists each word below `node` as a regex, under its length in characters.
void ListWords(const PackTables& tables, uint32_t node, const std::string& prefix, int length,
               std::multimap<int, std::string, std::greater<>>& words) {
  if (tables.trie_nodes[node].entry != kNoIndex) words.emplace(length, prefix);
  std::map<uint32_t, std::string> classes;
  for (const TrieEdge edge : Part(tables.trie_edges, tables.trie_nodes[node].edges)) {
    classes[edge.target] += edge.character == ' ' ? R"(\x{9}-\x{D} )" : Escaped(edge.character);
  }
  for (const auto& [target, members] : classes) {
    const std::string step = fmt::format("[{}]{}", members, members.ends_with(' ') ? "+" : "");
    ListWords(tables, target, prefix + step, length + 1, words);
  }
}

class RegexWriter {
 public:
  RegexWriter(const PackTables& tables, bool relaxed) : tables_(tables), relaxed_(relaxed) {}

  std::string& text() { return out_; }
  bool needs_backtracking() const { return needs_backtracking_; }

  GroupMap WriteRoutine(uint32_t routine) {
    const RoutineRecord& record = tables_.routines[routine];
    GroupMap map{.routine = routine};
    out_ += "(?:";
    if (record.alternatives.count == 0) {
      out_ += kNothing;
    } else if (record.word_trie != kNoIndex) {
      WriteWords(record.word_trie);
    } else {
      for (const AlternativeRecord& alternative : Part(tables_.alternatives, record.alternatives)) {
        if (!map.alternatives.empty()) out_ += '|';
        map.alternatives.push_back({OpenGroup(), {}});
        Write(alternative.pattern, map.alternatives.back().slots);
        out_ += ')';
      }
    }
    out_ += ')';
    return map;
  }

 private:
  int OpenGroup() {
    out_ += relaxed_ ? "(?:" : "(";
    return ++group_count_;
  }

  void WriteWords(uint32_t root) {
    std::multimap<int, std::string, std::greater<>> words;
    ListWords(tables_, root, "", 0, words);
    for (const auto& [length, word] : words) out_ += word + '|';
    out_.pop_back();
  }

  void WriteCharacter(const PatternNode& node) {
    if (node.items.count == 0) {
      out_ += kNothing;
      return;
    }
    out_ += '[';
    for (const CodeRange range : Part(tables_.ranges, node.items)) {
      out_ += Escaped(range.first);
      if (range.last != range.first) out_ += '-' + Escaped(range.last);
    }
    out_ += ']';
  }

  void WriteList(const PatternNode& node, Slots& slots) {
    out_ += "(?:";
    std::string_view separator;
    for (const uint32_t child : Part(tables_.pattern_children, node.items)) {
      out_ += std::exchange(separator, node.kind == Kind::kChoice ? "|" : "");
      Write(child, slots);
      // Keeps RE2 from merging single characters, where it reads [ab]|[Aa] as [ab].
      if (node.kind == Kind::kChoice) out_ += "(?:)";
    }
    out_ += ')';
  }

  // Unlike (?>…), a lookahead sees past the end of the region that is being tried.
  void WriteAtomic(const PatternNode& node, Slots& slots) {
    needs_backtracking_ = true;
    out_ += in_lookbehind_ ? "(?>" : "(?=";
    const int group = OpenGroup();
    WriteList(node, slots);
    out_ += in_lookbehind_ ? "))" : fmt::format("))(?:\\{})", group);
  }

  void WriteRepeat(const PatternNode& node, Slots& slots) {
    out_ += "(?:";
    Write(node.operand, slots);
    // ICU requires a bound on the length of a lookbehind.
    const uint32_t max_count =
        in_lookbehind_ ? std::min(node.max_count, kShortMatchBytes) : node.max_count;
    out_ += fmt::format("){{{},{}}}{}", node.min_count,
                        max_count == kUnbounded ? "" : std::to_string(max_count),
                        node.flag != 0 ? "?" : "");
  }

  void WriteCall(const PatternNode& node, Slots& slots) {
    if (node.slot == kNoIndex) {
      WriteRoutine(node.operand);
      return;
    }
    const int group = OpenGroup();
    slots.push_back({node.slot, group, {WriteRoutine(node.operand)}});
    out_ += ')';
  }

  void WriteAssertion(const PatternNode& node) {
    const bool negated = node.flag != 0;
    if (node.kind == Kind::kWordEdge) {
      out_ += fmt::format("(?:(?<={0})(?{1}{0})|(?<!{0})(?{2}{0}))", kWordCharacterSet,
                          negated ? '=' : '!', negated ? '!' : '=');
      return;
    }
    out_ += fmt::format("(?{}{}", node.kind == Kind::kLookbehind ? "<" : "", negated ? '!' : '=');
    const bool was_in_lookbehind = in_lookbehind_;
    in_lookbehind_ = was_in_lookbehind || node.kind == Kind::kLookbehind;
    WriteRoutine(node.operand);
    in_lookbehind_ = was_in_lookbehind;
    out_ += ')';
  }

  void Write(uint32_t index, Slots& slots) {
    const PatternNode& node = tables_.patterns[index];
    switch (node.kind) {
      case Kind::kCharacter:
        return WriteCharacter(node);
      case Kind::kSequence:
      case Kind::kChoice:
        return IsAtomic(node) && !relaxed_ ? WriteAtomic(node, slots) : WriteList(node, slots);
      case Kind::kRepeat:
        return WriteRepeat(node, slots);
      case Kind::kCapture:
        slots.push_back({node.slot, OpenGroup(), {}});
        Write(node.operand, slots);
        out_ += ')';
        return;
      case Kind::kCall:
        return WriteCall(node, slots);
      case Kind::kBackreference: {
        needs_backtracking_ = true;
        const auto slot = std::ranges::find(slots, node.slot, &GroupMap::Slot::slot);
        if (slot == slots.end()) {
          out_ += kNothing;
        } else {
          out_ += relaxed_ ? kAnyText : fmt::format("(?:\\{})", slot->group);
        }
        return;
      }
      default:
        needs_backtracking_ = true;
        if (!relaxed_) WriteAssertion(node);
    }
  }

  const PackTables& tables_;
  bool relaxed_;
  std::string out_;
  int group_count_ = 0;
  bool needs_backtracking_ = false;
  bool in_lookbehind_ = false;
};

}  // namespace

RegexText WriteRegex(const PackTables& tables, uint32_t routine) {
  RegexWriter exact(tables, false);
  RegexWriter relaxed(tables, true);
  GroupMap groups = exact.WriteRoutine(routine);
  relaxed.WriteRoutine(routine);
  return {std::move(exact.text()), std::move(groups), exact.needs_backtracking(),
          std::move(relaxed.text())};
}

}  // namespace timesmith
