#include "compiler/explain/stages.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/explain/pattern_walk.h"
#include "compiler/jit/listing.h"
#include "compiler/lower/dfa.h"
#include "runtime/engine/values/builtins.h"
#include "runtime/temporal/values/temporal_values.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string FormatCharacters(char32_t c) {
  if (c <= ' ' || c == 0x7F || IsPlaceholder(c) || c >= 0xD800)
    return fmt::format("\\x{{{:X}}}", uint32_t{c});
  std::string text;
  AppendUtf8(text, c);
  return text;
}

std::string FormatCharacters(std::span<const CodeRange> ranges) {
  constexpr size_t kMaxShown = 8;
  std::string text = "[";
  for (const auto [first, last] : ranges.first(std::min(ranges.size(), kMaxShown)))
    text += first == last ? FormatCharacters(first)
                          : FormatCharacters(first) + '-' + FormatCharacters(last);
  return text + (ranges.size() > kMaxShown ? "…]" : "]");
}

class StagePrinter {
 public:
  StagePrinter(const CompilationUnit& unit, uint32_t rule)
      : unit_(unit),
        tables_(unit.result.pack->tables()),
        rule_(rule),
        record_(tables_.rules[rule]) {}

  std::string Print() {
    const Location at = unit_.program.GetRoutineSource(record_.routine);
    const SourcePosition position = unit_.sources.GetPosition(at);
    out_ = fmt::format("== {}: source, {}:{}\n", tables_.String(record_.name), position.file,
                       position.line);
    const auto syntax = std::ranges::find(unit_.declared.rules, at,
                                          [](const RuleSyntax* rule) { return rule->name.at; });
    for (const AttributeSyntax& attribute : (*syntax)->attributes) {
      if (!attribute.name.text.ends_with("EXAMPLE"))
        AppendLine(0, fmt::format("{}=\"{}\"", attribute.name.text, attribute.text.text));
    }
    out_ += "\n== typed IR\n";
    PrintPattern(GetExtraction(tables_, rule_), 0);
    PrintValue(record_.condition, 0);
    PrintValue(GetRuleBody(unit_.program.tables(), rule_).value, 0);
    PrintFields("role", record_.roles);
    PrintFields("attribute", record_.attributes);
    PrintAutomata();
    out_ += "\n== bytecode\n";
    for (size_t i = 0; const Instruction& instruction :
                       Part(tables_.code, tables_.routines[record_.routine].code))
      AppendLine(0, fmt::format("{:>4}  {}", i++, Describe(instruction)));
    return out_ + "\n== LLVM IR\n" + FormatLlvmIr(tables_, record_.routine);
  }

 private:
  void AppendLine(size_t depth, std::string_view text) {
    out_.append(2 * depth + 2, ' ').append(text) += '\n';
  }
  std::string_view GetRoutineName(uint32_t routine) const {
    return tables_.String(tables_.routines[routine].name);
  }

  std::string DescribeLookup(uint32_t type) const {
    return fmt::format("lookup {}", tables_.String(tables_.types[type].name));
  }

  std::string DescribeTokenTests(Slice tests) const {
    std::string text = "token";
    for (const TokenTest& test : Part(tables_.token_tests, tests)) {
      std::vector<std::string_view> values;
      for (const StringRef value : Part(tables_.token_values, test.values))
        values.push_back(tables_.String(value));
      text += fmt::format(" {}{}={}",
                          test.field == TokenField::kFeature ? tables_.String(test.feature)
                                                             : kTokenFieldNames[Index(test.field)],
                          test.is_negated != 0 ? "!" : "", fmt::join(values, "|"));
    }
    return text;
  }

  void PrintFields(std::string_view noun, Slice fields) {
    for (const AttributeRecord& field : Part(tables_.attributes, fields)) {
      AppendLine(0, fmt::format("{} {}", noun, tables_.String(field.name)));
      PrintValue(field.value, 1);
    }
  }

  std::string Describe(const PatternNode& node) const {
    using Node = PatternNode::Kind;
    const std::string_view negation = node.flag != 0 ? "not " : "";
    const std::string slot = node.slot == kNoIndex ? "" : fmt::format(" slot {}", node.slot);
    switch (node.kind) {
      case Node::kCharacter:
        return FormatCharacters(Part(tables_.ranges, node.items));
      case Node::kSequence:
        return IsAtomic(node) ? "atomic" : "sequence";
      case Node::kChoice:
        return "choice";
      case Node::kRepeat:
        return fmt::format("repeat {}..{}{}", node.min_count,
                           node.max_count == kUnbounded ? "" : std::to_string(node.max_count),
                           node.flag != 0 ? " lazily" : "");
      case Node::kCapture:
        return "capture" + slot;
      case Node::kCall:
        return fmt::format("call {}{}", GetRoutineName(node.operand), slot);
      case Node::kLookahead:
        return fmt::format("{}ahead", negation);
      case Node::kLookbehind:
        return fmt::format("{}behind", negation);
      case Node::kWordEdge:
        return fmt::format("{}word edge", negation);
      case Node::kBackreference:
        return "again" + slot;
      case Node::kToken:
        return DescribeTokenTests(node.items);
      case Node::kSeparator:
        return "separator";
      case Node::kLookup:
        return DescribeLookup(node.operand);
    }
    return "";
  }

  void PrintPattern(uint32_t pattern, size_t depth) {
    const PatternNode& node = tables_.patterns[pattern];
    if (IsSpaceRun(tables_, pattern)) return AppendLine(depth, "spaces");
    std::string text = Describe(node);
    std::vector<uint32_t> parts = node.kind == PatternNode::Kind::kCall
                                      ? std::vector<uint32_t>()
                                      : ListChildren(tables_, pattern);
    if (std::ranges::all_of(parts, [&](uint32_t part) {
          return tables_.patterns[part].kind == PatternNode::Kind::kCharacter;
        })) {
      for (const uint32_t part : std::exchange(parts, {}))
        text += ' ' + Describe(tables_.patterns[part]);
    }
    AppendLine(depth, text);
    for (const uint32_t part : parts) PrintPattern(part, depth + 1);
  }

  void PrintValue(uint32_t value, size_t depth) {
    if (value == kNoIndex) return;
    const ValueNode& node = tables_.values[value];
    std::string name(unit_.sources.GetText(unit_.program.GetValueSource(value)));
    if (node.kind == ValueNode::Kind::kCall) name = GetBuiltins()[node.operand].name;
    if (node.kind == ValueNode::Kind::kLookup)
      name = "table " + unit_.lookup_names.at(node.operand);
    AppendLine(depth, fmt::format("{} : {}", name,
                                  kValueTypeNames[Index(unit_.program.GetValueType(value))]));
    if (node.kind == ValueNode::Kind::kLookup) PrintValue(node.items.first, depth + 1);
    if (node.kind != ValueNode::Kind::kCall) return;
    for (const uint32_t argument : Part(tables_.value_arguments, node.items))
      PrintValue(argument, depth + 1);
  }

  void PrintAutomata() {
    const std::array alone = {NumberedPattern{0, GetExtraction(tables_, rule_)}};
    const Nfa nfa = BuildNfa(unit_.program, alone);
    const Dfa dfa = Determinise(nfa, kDefaultScannerStates);
    out_ += "\n== automata\n";
    AppendLine(
        0, fmt::format("alone, it needs {} NFA states, and {} DFA states over {} classes of bytes",
                       nfa.states.size(), dfa.rows.size(), dfa.class_count));
  }

  std::string Describe(const Instruction& instruction) const {
    using Op = Instruction::Op;
    const auto [op, a, b] = instruction;
    const std::string_view negation = b != 0 ? "not " : "";
    switch (op) {
      case Op::kByte:
        return fmt::format("byte {}{}", a < 0x80 ? FormatCharacters(a) : fmt::format("0x{:X}", a),
                           b != 0 ? " in either case" : "");
      case Op::kByteSet:
        return fmt::format("byte of set {}", a);
      case Op::kCharacter:
        return "character " + FormatCharacters(Part(tables_.ranges, {a, b}));
      case Op::kDispatch:
        return fmt::format("dispatch by table {}", a);
      case Op::kSplit:
        return fmt::format("split {}, {}", a, b);
      case Op::kJump:
        return fmt::format("jump {}", a);
      case Op::kFail:
        return "fail";
      case Op::kMark:
        return fmt::format("{} slot {}", a % 2 == 0 ? "open" : "close", a / 2);
      case Op::kCall:
        return fmt::format("call {}", GetRoutineName(a));
      case Op::kLookahead:
        return fmt::format("{}ahead {}", negation, GetRoutineName(a));
      case Op::kLookbehind:
        return fmt::format("{}behind {}", negation, GetRoutineName(a));
      case Op::kWordEdge:
        return fmt::format("{}word edge", negation);
      case Op::kBackreference:
        return fmt::format("again slot {}", a);
      case Op::kToken:
        return DescribeTokenTests({a, b});
      case Op::kSeparator:
        return "separator";
      case Op::kLookup:
        return DescribeLookup(a);
      case Op::kCut:
        return fmt::format("cut {}", a);
      case Op::kAccept:
        return fmt::format("accept {}", a);
    }
    return "";
  }

  const CompilationUnit& unit_;
  const PackTables& tables_;
  uint32_t rule_;
  const RuleRecord& record_;
  std::string out_;
};

}  // namespace

std::string DescribeStages(const CompilationUnit& unit, uint32_t rule) {
  return StagePrinter(unit, rule).Print();
}

}  // namespace timesmith
