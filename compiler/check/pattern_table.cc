#include "compiler/check/pattern_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/check/captures.h"
#include "compiler/check/lookup_table.h"
#include "compiler/check/regex_checker.h"
#include "compiler/check/value_checker.h"
#include "compiler/check/word_list.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr size_t kMaxPatternDepth = 32;
constexpr uint32_t kMaxExpandedSize = 500'000;
constexpr uint64_t kMaxTotalSize = 5'000'000;
// Each suggestion looks at every name.
constexpr size_t kMaxSuggestions = 50;

const CheckedPattern* ReportTooDeep(SourceSet& sources, Location use) {
  sources.Report(DiagnosticCode::kTooLarge, use,
                 fmt::format("patterns nest more than {} deep", kMaxPatternDepth),
                 "merge some of them");
  return nullptr;
}

// For a name that is no misspelling: the pattern closest in length whose name contains `name`, or
// is contained in it, as with `Month` and `MonthOfYear`.
std::string SuggestRelatedName(const std::string& name, std::span<const std::string> names) {
  constexpr size_t kMinSharedLength = 3;
  const std::string lowercase = ToLowercase(name);
  std::string suggestion;
  size_t min_difference = std::string::npos;
  for (const std::string& candidate : names) {
    const auto [min_length, max_length] = std::minmax({name.size(), candidate.size()});
    const std::string other = ToLowercase(candidate);
    if (min_length < kMinSharedLength || max_length - min_length >= min_difference ||
        (!other.contains(lowercase) && !lowercase.contains(other)))
      continue;
    min_difference = max_length - min_length;
    suggestion = fmt::format("did you mean `{}`? If not, ", candidate);
  }
  return suggestion;
}

}  // namespace

bool IsExclusion(const AlternativeSyntax& alternative) {
  return alternative.value && GetCaptureName(*alternative.value) == "REMOVE";
}

bool HasExclusions(const PatternDeclaration& declaration) {
  return std::ranges::any_of(declaration.parts, [](const PatternSyntax* part) {
    return std::ranges::any_of(part->alternatives, IsExclusion);
  });
}

bool CheckTotalSize(const CheckContext& context, Location at) {
  if (context.program.total_size() <= kMaxTotalSize) return true;
  // All that follows is past the limit too.
  if (context.sources.has_errors()) return false;
  context.sources.Report(
      DiagnosticCode::kTooLarge, at,
      fmt::format("with its counts and stems written out, the pack passes {} parts here",
                  kMaxTotalSize),
      "use smaller counts, or put long lists of words in a WORDS file");
  return false;
}

bool CheckSize(const CheckContext& context, uint32_t routine) {
  if (context.program.GetRoutineFacts(routine).size <= kMaxExpandedSize)
    return CheckTotalSize(context, context.program.GetRoutineSource(routine));
  context.sources.Report(
      DiagnosticCode::kTooLarge, context.program.GetRoutineSource(routine),
      fmt::format("with its patterns and counts written out, this has more than {} parts",
                  kMaxExpandedSize),
      "use smaller counts, or put long lists of words in a WORDS file");
  return false;
}

const CheckedPattern* PatternTable::Find(const std::string& name, Location use) {
  const CheckedPattern* pattern = FindOrCheck(name, use);
  if (pattern == nullptr) return nullptr;
  // A chain grows from below if its patterns are checked in that order.
  if (in_progress_.size() + pattern->depth > kMaxPatternDepth)
    return ReportTooDeep(context_.sources, use);
  deepest_used_ = std::max(deepest_used_, pattern->depth);
  AddReferencedTypes(pattern->referenced_types);
  return pattern;
}

const CheckedPattern* PatternTable::FindOrCheck(const std::string& name, Location use) {
  std::string key = name;
  auto cached = checked_.find(key);
  if (cached != checked_.end() && cached->second.referenced_types != 0 &&
      first_layers_.at(name) != placeholder_layer_) {
    key += placeholder_layer_ ? ".in_" + context_.schema.schema().GetLayer(*placeholder_layer_).name
                              : ".links";
    cached = checked_.find(key);
  }
  if (cached != checked_.end()) return &cached->second;
  SourceSet& sources = context_.sources;
  const auto declaration = declared_.patterns.find(name);
  if (declaration == declared_.patterns.end()) {
    std::vector<std::string> names;
    if (sources.error_count() < kMaxSuggestions) names = ListKeys(declared_.patterns);
    sources.Report(DiagnosticCode::kUnknownName, use, fmt::format("there is no pattern `{}`", name),
                   Suggest(name, names,
                           SuggestRelatedName(name, names) +
                               "define it with PATTERN, or IMPORT its module; write `%{Name}s` if "
                               "letters follow a name"));
    return nullptr;
  }
  if (const auto start = std::ranges::find(in_progress_, name); start != in_progress_.end()) {
    sources.Report(DiagnosticCode::kCycle, use,
                   fmt::format("the pattern `{0}` uses itself: {1} -> {0}", name,
                               fmt::join(start, in_progress_.end(), " -> ")),
                   "patterns cannot be recursive; repeat a part with `+` or `{n,m}`");
    return nullptr;
  }
  if (in_progress_.size() == kMaxPatternDepth) return ReportTooDeep(sources, use);
  in_progress_.push_back(name);
  const size_t used_before = std::exchange(deepest_used_, 0);
  const TypeSet referenced_before = TakeReferencedTypes();
  CheckedPattern checked = Check(name, key, declaration->second);
  checked.referenced_types = std::exchange(referenced_types_, referenced_before);
  first_layers_.emplace(name, placeholder_layer_);
  checked.depth = 1 + std::exchange(deepest_used_, used_before);
  in_progress_.pop_back();
  return &checked_.emplace(key, checked).first->second;
}

std::optional<uint32_t> PatternTable::FindLookup(const std::string& name) {
  const auto table = declared_.tables.find(name);
  if (table == declared_.tables.end()) return std::nullopt;
  const auto [entry, is_new] = lookups_.try_emplace(name);
  if (is_new) entry->second = AddLookupTable(*table->second, context_.program);
  return entry->second;
}

void PatternTable::CheckUnused() {
  // With several layers, an unused pattern may be meant for any, and may select any type.
  SetPlaceholderLayer(context_.schema.schema().layers.size() == 1 ? std::optional(kTimexLayer)
                                                                  : std::nullopt);
  for (const auto& [name, declaration] : declared_.patterns) {
    if (!checked_.contains(name)) Find(name, declaration.parts[0]->name.at);
  }
}

ValueType PatternTable::Unify(ValueType so_far, uint32_t value, const std::string& name) {
  const Program& program = context_.program;
  const ValueType type = program.GetValueType(value);
  if (const std::optional<ValueType> common = CommonType(so_far, type)) return *common;
  const bool is_bare = program.tables().values[value].kind == ValueNode::Kind::kMatchedText;
  context_.sources.Report(
      DiagnosticCode::kTypeMismatch, program.GetValueSource(value),
      fmt::format("the pattern `{}` gives {}, but this alternative gives {}", name,
                  GetTypeName(so_far), GetTypeName(type)),
      is_bare ? "add `= value` after it" : "all alternatives of a pattern need values of one type");
  return so_far;
}

// A routine that tests `guard` once, and then gives what `routine` gives.
uint32_t PatternTable::AddGuardedRoutine(uint32_t routine, ValueType type, uint32_t guard,
                                         std::string_view name) {
  Program& program = context_.program;
  const Location at = program.GetRoutineSource(routine);
  const uint32_t call =
      program.AddPattern({.kind = PatternNode::Kind::kCall, .operand = routine, .slot = 0}, at);
  const AlternativeRecord body{
      program.AddList(PatternNode::Kind::kSequence, std::array{guard, call}, at),
      program.AddValue({.kind = ValueNode::Kind::kCapturedValue, .operand = 0, .items = {routine}},
                       type, at)};
  return program.AddRoutine(name, {&body, 1}, at);
}

CheckedPattern PatternTable::Check(const std::string& name, const std::string& key,
                                   const PatternDeclaration& declaration) {
  const Location at = declaration.parts.back()->name.at;
  const std::string routine_name = "pattern." + key;
  if (declaration.word_file) {
    return {CheckWordList(context_, routine_name, at, *declaration.word_file), ValueType::kText,
            &declaration};
  }
  ValueType type = declaration.value_type ? ReadValueType(*declaration.value_type, context_.sources)
                                          : ValueType::kAny;
  std::vector<AlternativeRecord> alternatives;
  RegexChecker regexes(context_, routine_name);
  regexes.AllowStems();
  bool broken = false;
  bool ends_with_uppercase_class = false;
  for (const PatternSyntax* part : declaration.parts) {
    broken = broken || part->broken || part->word_file;
    for (const AlternativeSyntax& alternative : part->alternatives) {
      if (IsExclusion(alternative)) continue;
      Captures captures(context_, alternative.regex);
      const uint32_t value =
          alternative.value ? CheckValue(context_, captures, *alternative.value)
                            : context_.program.AddValue({.kind = ValueNode::Kind::kMatchedText},
                                                        ValueType::kText, alternative.regex.at);
      type = Unify(type, value, name);
      alternatives.push_back({regexes.Check(alternative.regex, captures), value});
      ends_with_uppercase_class = regexes.EndsWithUppercaseClass(alternative.regex);
    }
  }
  if (type == ValueType::kAny) type = broken ? ValueType::kError : ValueType::kText;
  const bool excludes = HasExclusions(declaration);
  uint32_t routine =
      context_.program.AddRoutine(routine_name + (excludes ? ".forms" : ""), alternatives, at);
  if (excludes)
    routine = AddGuardedRoutine(routine, type, regexes.CheckExclusions(declaration), routine_name);
  // Otherwise every user of the pattern would be too large as well.
  if (!CheckSize(context_, routine)) routine = context_.program.AddRoutine(routine_name, {}, at);
  return {.routine = routine,
          .type = type,
          .declaration = &declaration,
          .stem_count = regexes.stem_count(),
          .ends_with_uppercase_class = ends_with_uppercase_class};
}

}  // namespace timesmith
