#include "compiler/jit/code_unit.h"

#include <algorithm>
#include <map>

#include "runtime/base/hash.h"
#include "runtime/pack/dispatch.h"

namespace timesmith {
namespace {

using Op = Instruction::Op;

template <class Range>
void Describe(std::string& out, const Range& range) {
  const std::span items(range);
  const size_t size = items.size_bytes();
  out.append(reinterpret_cast<const char*>(&size), sizeof size);
  out.append(reinterpret_cast<const char*>(items.data()), size);
}

void DescribeOperands(std::string& out, const PackTables& tables,
                      std::span<const uint64_t> table_hashes, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::kDispatch:
      Describe(out, GetDispatchTargets(tables, instruction));
      out += static_cast<char>(GetLookaheadDistance(instruction));
      [[fallthrough]];
    case Op::kByteSet:
      return Describe(out, std::array{table_hashes[instruction.a]});
    case Op::kCharacter:
      return Describe(out, Part(tables.ranges, {instruction.a, instruction.b}));
    case Op::kCall:
    case Op::kLookahead:
    case Op::kLookbehind: {
      const RoutineRecord& callee = tables.routines[instruction.a];
      Describe(out, tables.String(callee.name));
      if (instruction.op == Op::kLookbehind)
        Describe(out, std::array<uint64_t, 3>{callee.min_bytes, callee.max_bytes,
                                              table_hashes[callee.first_bytes]});
      return Describe(out, std::array{instruction.b, callee.word_trie});
    }
    default:
      return Describe(out, std::array{instruction.a, instruction.b});
  }
}

}  // namespace

std::vector<CodeUnit> SplitIntoUnits(const PackTables& tables) {
  // By name, since the order of routines depends on which rule first uses them.
  std::map<uint32_t, std::map<std::string_view, uint32_t>> by_source;
  for (uint32_t i = 0; i < tables.routines.size(); ++i) {
    const RoutineRecord& routine = tables.routines[i];
    if (routine.code.count > 0) by_source[routine.source][tables.String(routine.name)] = i;
  }
  std::vector<uint64_t> table_hashes;
  table_hashes.reserve(tables.byte_tables.size());
  for (const ByteTable& table : tables.byte_tables)
    table_hashes.push_back(Checksum({reinterpret_cast<const char*>(table.data()), table.size()}));
  std::vector<CodeUnit> units;
  for (const auto& [source, routines] : by_source) {
    CodeUnit& unit = units.emplace_back();
    for (const auto& [name, routine] : routines) {
      unit.routines.push_back(routine);
      Describe(unit.description, name);
      for (const Instruction& instruction : Part(tables.code, tables.routines[routine].code)) {
        unit.description += static_cast<char>(instruction.op);
        DescribeOperands(unit.description, tables, table_hashes, instruction);
      }
    }
  }
  return units;
}

}  // namespace timesmith
