#include "compiler/check/program.h"

#include <algorithm>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

uint32_t Saturate(uint64_t n) { return static_cast<uint32_t>(std::min<uint64_t>(n, kUnbounded)); }
uint32_t Sum(uint32_t a, uint32_t b) { return Saturate(uint64_t{a} + b); }
uint32_t Product(uint32_t a, uint32_t b) { return Saturate(uint64_t{a} * b); }

constexpr PatternFacts kMatchesNothing{.min_bytes = kUnbounded,
                                       .needs_annotation = true,
                                       .needs_lookup = true,
                                       .needs_placeholder_or_lookup = true};

PatternFacts DeriveCharacterFacts(std::span<const CodeRange> ranges) {
  if (ranges.empty()) return kMatchesNothing;
  PatternFacts facts{.min_bytes = Utf8Length(ranges.front().first),
                     .max_bytes = Utf8Length(ranges.back().last)};
  const auto is_space = [](CodeRange r) {
    return (r.first >= '\t' && r.last <= '\r') || (r.first == ' ' && r.last == ' ');
  };
  facts.max_non_space_bytes = std::ranges::all_of(ranges, is_space) ? 0 : facts.max_bytes;
  facts.needs_annotation = IsPlaceholder(ranges.front().first) && IsPlaceholder(ranges.back().last);
  facts.needs_placeholder_or_lookup = facts.needs_annotation;
  facts.max_leading_spaces = ranges.front().first <= ' ' ? 1 : 0;
  if (facts.needs_annotation) facts.max_bytes_before_annotation = 0;
  return facts;
}

PatternFacts DeriveChoiceFacts(const PatternFacts& a, const PatternFacts& b) {
  return {
      .min_bytes = std::min(a.min_bytes, b.min_bytes),
      .max_bytes = std::max(a.max_bytes, b.max_bytes),
      .max_non_space_bytes = std::max(a.max_non_space_bytes, b.max_non_space_bytes),
      .max_bytes_before_annotation =
          std::max(a.max_bytes_before_annotation, b.max_bytes_before_annotation),
      .needs_annotation = a.needs_annotation && b.needs_annotation,
      .needs_lookup = a.needs_lookup && b.needs_lookup,
      .needs_placeholder_or_lookup = a.needs_placeholder_or_lookup && b.needs_placeholder_or_lookup,
      .has_token = a.has_token || b.has_token,
      .lookup_types = a.lookup_types | b.lookup_types,
      .max_leading_spaces = std::max(a.max_leading_spaces, b.max_leading_spaces),
      .size = Sum(a.size, b.size),
      .own_size = Sum(a.own_size, b.own_size)};
}

PatternFacts DeriveSequenceFacts(const PatternFacts& a, const PatternFacts& b) {
  return {
      .min_bytes = Sum(a.min_bytes, b.min_bytes),
      .max_bytes = Sum(a.max_bytes, b.max_bytes),
      .max_non_space_bytes = Sum(a.max_non_space_bytes, b.max_non_space_bytes),
      .max_bytes_before_annotation =
          b.max_bytes_before_annotation ? Sum(a.max_non_space_bytes, *b.max_bytes_before_annotation)
                                        : a.max_bytes_before_annotation,
      .needs_annotation = a.needs_annotation || b.needs_annotation,
      .needs_lookup = a.needs_lookup || b.needs_lookup,
      .needs_placeholder_or_lookup = a.needs_placeholder_or_lookup || b.needs_placeholder_or_lookup,
      .has_token = a.has_token || b.has_token,
      .lookup_types = a.lookup_types | b.lookup_types,
      .max_leading_spaces = Sum(a.max_leading_spaces, a.needs_lookup ? 0 : b.max_leading_spaces),
      .size = Sum(a.size, b.size),
      .own_size = Sum(a.own_size, b.own_size)};
}

PatternFacts DeriveRepeatFacts(PatternFacts body, uint32_t min_count, uint32_t max_count) {
  if (body.max_bytes_before_annotation) {
    body.max_bytes_before_annotation =
        Sum(Product(body.max_non_space_bytes, max_count - 1), *body.max_bytes_before_annotation);
  }
  body.min_bytes = Product(body.min_bytes, min_count);
  body.max_bytes = Product(body.max_bytes, max_count);
  body.max_non_space_bytes = Product(body.max_non_space_bytes, max_count);
  if (!body.needs_lookup && body.max_non_space_bytes > 0)
    body.max_leading_spaces = Product(body.max_leading_spaces, max_count);
  if (min_count == 0)
    body.needs_annotation = body.needs_lookup = body.needs_placeholder_or_lookup = false;
  const uint32_t copies = max_count == kUnbounded ? min_count + 1 : max_count;
  body.size = Product(body.size, copies);
  body.own_size = Product(body.own_size, copies);
  return body;
}

}  // namespace

StringRef Program::Intern(std::string_view text) {
  const auto entry = interned_.find(text);
  if (entry != interned_.end()) return entry->second;
  return interned_[std::string(text)] = Append(tables_.strings, text);
}

PatternFacts Program::DeriveFacts(const PatternNode& node) const {
  switch (node.kind) {
    case Kind::kCharacter:
      return DeriveCharacterFacts(Part(tables_.ranges, node.items));
    case Kind::kSequence:
    case Kind::kChoice: {
      const bool is_choice = node.kind == Kind::kChoice;
      PatternFacts facts = is_choice ? kMatchesNothing : PatternFacts();
      for (const uint32_t child : Part(tables_.pattern_children, node.items)) {
        facts = (is_choice ? DeriveChoiceFacts : DeriveSequenceFacts)(facts, GetFacts(child));
      }
      return facts;
    }
    case Kind::kRepeat:
      return DeriveRepeatFacts(GetFacts(node.operand), node.min_count, node.max_count);
    case Kind::kCapture:
      return GetFacts(node.operand);
    case Kind::kCall: {
      PatternFacts facts = GetRoutineFacts(node.operand);
      facts.own_size = 1;
      return facts;
    }
    case Kind::kLookahead:
    case Kind::kLookbehind: {
      const PatternFacts& body = GetRoutineFacts(node.operand);
      PatternFacts facts{
          .has_token = body.has_token, .lookup_types = body.lookup_types, .size = body.size};
      if (body.max_bytes_before_annotation) facts.max_bytes_before_annotation = 0;
      return facts;
    }
    case Kind::kBackreference:
      return {.max_bytes = kUnbounded,
              .max_non_space_bytes = kUnbounded,
              .max_leading_spaces = kUnbounded};
    case Kind::kToken:
      return {.min_bytes = 1,
              .max_bytes = kUnbounded,
              .max_non_space_bytes = kUnbounded,
              .has_token = true,
              .max_leading_spaces = 1};
    case Kind::kSeparator:
      return {.max_bytes = kUnbounded, .has_token = true, .max_leading_spaces = 1};
    case Kind::kLookup:
      return {.min_bytes = 1,
              .max_bytes = kUnbounded,
              .max_non_space_bytes = kUnbounded,
              .needs_lookup = true,
              .needs_placeholder_or_lookup = true,
              .lookup_types = GetBit(node.operand)};
    default:
      return {};
  }
}

uint32_t Program::AddPattern(const PatternNode& node, Location source) {
  pattern_facts_.push_back(DeriveFacts(node));
  pattern_sources_.push_back(source);
  return Add(tables_.patterns, node);
}

uint32_t Program::AddList(Kind kind, std::span<const uint32_t> children, Location source) {
  if (children.size() == 1) return children[0];
  return AddPattern({.kind = kind, .items = Append(tables_.pattern_children, children)}, source);
}

uint32_t Program::AddCharacter(const std::vector<CodeRange>& ranges, Location source) {
  const auto [entry, is_new] = interned_ranges_.try_emplace(ranges);
  if (is_new) entry->second = Append(tables_.ranges, ranges);
  return AddPattern({.kind = Kind::kCharacter, .items = entry->second}, source);
}

uint32_t Program::DeriveSize(const ValueNode& node) const {
  switch (node.kind) {
    case ValueNode::Kind::kCall: {
      uint32_t size = 1;
      for (const uint32_t argument : Part(tables_.value_arguments, node.items))
        size = Sum(size, GetValueSize(argument));
      return size;
    }
    case ValueNode::Kind::kLookup:
      return Sum(1, GetValueSize(node.items.first));
    case ValueNode::Kind::kCapturedValue:
      return Sum(1, routine_value_sizes_[node.items.first]);
    case ValueNode::Kind::kPrecedes:
      return Sum(1, Sum(GetValueSize(node.operand), GetValueSize(node.items.first)));
    default:
      return node.kind >= ValueNode::Kind::kReferencedValue ? Sum(1, GetValueSize(node.operand))
                                                            : 1;
  }
}

uint32_t Program::AddValue(const ValueNode& node, ValueType type, Location source,
                           TypeSet target_types) {
  target_types_.push_back(target_types);
  value_sizes_.push_back(DeriveSize(node));
  value_types_.push_back(type);
  value_sources_.push_back(source);
  return Add(tables_.values, node);
}

uint32_t Program::AddRoutine(std::string_view name, std::span<const AlternativeRecord> alternatives,
                             Location source, const std::optional<PatternFacts>& word_facts) {
  PatternFacts facts = word_facts.value_or(kMatchesNothing);
  if (word_facts) facts.max_leading_spaces = facts.max_non_space_bytes;
  uint32_t value_size = 0;
  for (const AlternativeRecord& alternative : alternatives) {
    if (!word_facts) facts = DeriveChoiceFacts(facts, GetFacts(alternative.pattern));
    if (alternative.value != kNoIndex)
      value_size = std::max(value_size, GetValueSize(alternative.value));
  }
  routine_value_sizes_.push_back(value_size);
  total_size_ += facts.own_size;
  routine_facts_.push_back(facts);
  routine_sources_.push_back(source);
  return Add(tables_.routines, {.name = Intern(name),
                                .source = source.file,
                                .alternatives = Append(tables_.alternatives, alternatives),
                                .min_bytes = facts.min_bytes,
                                .max_bytes = facts.max_bytes});
}

}  // namespace timesmith
