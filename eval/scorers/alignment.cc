#include "eval/scorers/alignment.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <optional>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool IsUnicodeWhiteSpace(char32_t c) { return u_isUWhiteSpace(static_cast<UChar32>(c)) != 0; }

uint32_t SkipWhiteSpace(std::string_view text, uint32_t position) {
  while (position < text.size() && IsUnicodeWhiteSpace(CodePointAt(text, position)))
    NextCodePoint(text, position);
  return position;
}

Span TrimSpan(std::string_view text, Span span) {
  span.begin = SkipWhiteSpace(text.substr(0, span.end), span.begin);
  while (!span.empty() && IsUnicodeWhiteSpace(CodePointBefore(text, span.end)))
    span.end = RoundDownToCodePoint(text, span.end - 1);
  return span;
}

struct AlignmentCandidate {
  // Without white space at its edges.
  Span span;
  const Annotation* annotation = nullptr;
  bool is_paired = false;
};

using CandidatesByType = std::map<const ScoredType*, std::vector<AlignmentCandidate>>;

class StoreAligner {
 public:
  StoreAligner(std::string_view text, const AnnotationStore& gold, const AnnotationStore& system,
               const ScoringPlan& plan)
      : text_(text),
        gold_(gold),
        system_(system),
        plan_(plan),
        partners_(gold.annotations.size()) {}

  std::vector<AlignedPair> Align() {
    CandidatesByType gold = ListCandidates(gold_);
    CandidatesByType system = ListCandidates(system_);
    for (const ScoredType& type : plan_.catalog.types())
      PairSpans(type, gold[&type], system[&type]);
    std::vector<AlignedPair> pairs;
    pairs.reserve(annotation_pairs_.size());
    for (auto& [span, pair] : annotation_pairs_) pairs.push_back(std::move(pair));
    pairs.append_range(PairLinks());
    // An attribute may refer to an annotation, so all spans are paired first.
    for (AlignedPair& pair : pairs) {
      if (pair.is_match()) CompareFields(pair);
    }
    return pairs;
  }

 private:
  struct Partner {
    AnnotationId system_id{};
    bool has_same_extent = false;
  };
  // For each role of a link type, its argument in the system's store.
  using LinkKey = std::pair<const ScoredType*, std::vector<std::optional<AnnotationId>>>;

  CandidatesByType ListCandidates(const AnnotationStore& store) const {
    CandidatesByType candidates;
    for (const Annotation& annotation : store.annotations) {
      const ScoredType* type = plan_.catalog.FindType(annotation);
      if (type == nullptr) continue;
      if (const Span span = TrimSpan(text_, annotation.span); !span.empty())
        candidates[type].push_back({span, &annotation});
    }
    for (auto& [type, list] : candidates)
      std::ranges::stable_sort(list, {}, &AlignmentCandidate::span);
    return candidates;
  }

  // One of `gold` and `system` may be null.
  void AddPair(const ScoredType& type, AlignmentCandidate* gold, AlignmentCandidate* system) {
    const AlignmentCandidate& first = gold != nullptr ? *gold : *system;
    AlignedPair pair{.type = &type,
                     .gold = gold != nullptr ? gold->annotation : nullptr,
                     .system = system != nullptr ? system->annotation : nullptr,
                     .span = first.annotation->span};
    if (gold != nullptr && system != nullptr) {
      gold->is_paired = system->is_paired = true;
      pair.same_extent = gold->span == system->span;
      partners_[pair.gold - gold_.annotations.data()] = Partner{
          static_cast<AnnotationId>(pair.system - system_.annotations.data()), pair.same_extent};
    }
    annotation_pairs_.emplace(first.span, std::move(pair));
  }

  void PairSpans(const ScoredType& type, std::span<AlignmentCandidate> gold,
                 std::span<AlignmentCandidate> system) {
    auto next = system.begin();
    for (AlignmentCandidate& expected : gold) {
      while (next != system.end() && next->span < expected.span) ++next;
      if (next != system.end() && next->span == expected.span) AddPair(type, &expected, &*next++);
    }
    next = system.begin();
    for (AlignmentCandidate& expected : gold) {
      if (expected.is_paired) continue;
      while (next != system.end() && (next->is_paired || next->span.end <= expected.span.begin))
        ++next;
      const bool overlaps = next != system.end() && next->span.Overlaps(expected.span);
      AddPair(type, &expected, overlaps ? &*next : nullptr);
    }
    for (AlignmentCandidate& actual : system) {
      if (!actual.is_paired) AddPair(type, nullptr, &actual);
    }
  }

  static LinkKey MakeLinkKey(const Link& link, const ScoredType& type) {
    LinkKey key{&type, {}};
    for (size_t i = 0; i < type.roles.size(); ++i) {
      const LinkArgument* argument = FindArgument(link, type, i);
      key.second.push_back(argument == nullptr ? std::nullopt
                                               : std::optional(argument->annotation));
    }
    return key;
  }

  AlignedPair PairGoldLink(const Link& link, const ScoredType& type,
                           std::multimap<LinkKey, const Link*>& unpaired) const {
    AlignedPair pair{.type = &type, .gold_link = &link, .span = GetLinkSpan(link, gold_)};
    LinkKey key = MakeLinkKey(link, type);
    bool has_same_extents = true;
    for (std::optional<AnnotationId>& argument : key.second) {
      if (!argument) continue;
      const std::optional<Partner>& partner = partners_[Index(*argument)];
      if (!partner) return pair;
      argument = partner->system_id;
      has_same_extents = has_same_extents && partner->has_same_extent;
    }
    const auto match = unpaired.lower_bound(key);
    if (match == unpaired.end() || match->first != key) return pair;
    pair.system_link = unpaired.extract(match).mapped();
    pair.same_extent = has_same_extents;
    return pair;
  }

  std::vector<AlignedPair> PairLinks() const {
    std::multimap<LinkKey, const Link*> unpaired;
    for (const Link& link : system_.links) {
      if (const ScoredType* type = plan_.catalog.FindType(link))
        unpaired.emplace(MakeLinkKey(link, *type), &link);
    }
    std::vector<AlignedPair> pairs;
    for (const Link& link : gold_.links) {
      if (const ScoredType* type = plan_.catalog.FindType(link))
        pairs.push_back(PairGoldLink(link, *type, unpaired));
    }
    for (const auto& [key, link] : unpaired)
      pairs.push_back(
          {.type = key.first, .system_link = link, .span = GetLinkSpan(*link, system_)});
    std::ranges::stable_sort(pairs, {}, &AlignedPair::span);
    return pairs;
  }

  bool AreAttributesEqual(const Attribute* gold, const Attribute* system, ValueType type) const {
    if (type == ValueType::kAnnotation && gold != nullptr && system != nullptr) {
      if (gold->type != type || system->type != type) return false;
      const std::optional<Partner>& partner = partners_[Index(gold->target)];
      return partner && partner->system_id == system->target;
    }
    const auto get_value = [](const Attribute* attribute) {
      return attribute == nullptr ? std::string_view() : attribute->value;
    };
    return AreValuesEqual(get_value(gold), get_value(system), type, plan_.match);
  }

  void CompareFields(AlignedPair& pair) const {
    const auto& gold = pair.is_link() ? pair.gold_link->attributes : pair.gold->attributes;
    const auto& system = pair.is_link() ? pair.system_link->attributes : pair.system->attributes;
    for (const ScoredAttribute& attribute : pair.type->attributes) {
      if (!AreAttributesEqual(FindAttribute(gold, attribute.name),
                              FindAttribute(system, attribute.name), attribute.type))
        pair.wrong_attributes.push_back(&attribute);
    }
    pair.same_type = !pair.type->is_timex() || pair.gold->type == pair.system->type;
    pair.same_value = pair.is_link() ? pair.wrong_attributes.empty()
                                     : pair.has_gold_value() &&
                                           AreValuesEqual(pair.gold->value, pair.system->value,
                                                          pair.type->value_type, plan_.match);
  }

  std::string_view text_;
  const AnnotationStore& gold_;
  const AnnotationStore& system_;
  const ScoringPlan& plan_;
  // By the index of the gold annotation.
  std::vector<std::optional<Partner>> partners_;
  // By their trimmed span.
  std::multimap<Span, AlignedPair> annotation_pairs_;
};

std::string ExtractExcerpt(std::string_view text, uint32_t position) {
  constexpr uint32_t kContextBytes = 25;
  const Span span{RoundDownToCodePoint(text, position - std::min(position, kContextBytes)),
                  RoundDownToCodePoint(text, position + kContextBytes)};
  return CollapseWhitespace(span.In(text));
}

}  // namespace

std::string_view AlignedPair::GetRule() const {
  if (system_link != nullptr) return system_link->rule;
  return system != nullptr ? system->rule : std::string_view();
}

bool AlignedPair::HasSameAttribute(const ScoredAttribute& attribute) const {
  return is_match() && !std::ranges::contains(wrong_attributes, &attribute);
}

std::vector<AlignedPair> AlignStores(std::string_view text, const AnnotationStore& gold,
                                     const AnnotationStore& system, const ScoringPlan& plan) {
  return StoreAligner(text, gold, system, plan).Align();
}

const LinkArgument* FindArgument(const Link& link, const ScoredType& type, size_t role_index) {
  const auto find = [&](std::string_view role) -> const LinkArgument* {
    const auto argument = std::ranges::find_if(
        link.arguments, [&](const LinkArgument& other) { return IsSameName(other.role, role); });
    return argument == link.arguments.end() ? nullptr : &*argument;
  };
  if (const LinkArgument* named = find(type.roles[role_index])) return named;
  const std::string positional = fmt::format("Arg{}", role_index + 1);
  const bool is_declared = std::ranges::any_of(
      type.roles, [&](const std::string& role) { return IsSameName(role, positional); });
  return is_declared ? nullptr : find(positional);
}

Span GetLinkSpan(const Link& link, const AnnotationStore& store) {
  if (link.arguments.empty()) return {};
  Span hull = store.GetAnnotation(link.arguments[0].annotation).span;
  for (const LinkArgument& argument : link.arguments) {
    const Span span = store.GetAnnotation(argument.annotation).span;
    hull = {std::min(hull.begin, span.begin), std::max(hull.end, span.end)};
  }
  return hull;
}

void MoveToText(std::string_view source_text, std::string_view gold_text,
                std::vector<Annotation>& annotations) {
  if (source_text == gold_text) return;
  // The offset in `gold_text` of each byte of `source_text` that is not white space.
  std::vector<uint32_t> gold_offsets(source_text.size());
  uint32_t source = SkipWhiteSpace(source_text, 0);
  uint32_t gold = SkipWhiteSpace(gold_text, 0);
  while (source < source_text.size() && gold < gold_text.size() &&
         CodePointAt(source_text, source) == CodePointAt(gold_text, gold)) {
    for (uint32_t count = Utf8Length(CodePointAt(source_text, source)); count > 0; --count)
      gold_offsets[source++] = gold++;
    source = SkipWhiteSpace(source_text, source);
    gold = SkipWhiteSpace(gold_text, gold);
  }
  if (source < source_text.size() || gold < gold_text.size()) {
    throw Error(ErrorCode::kInvalidInput,
                R"(text differs from line {} of the gold text: expected "{}", found "{}")",
                1 + std::ranges::count(gold_text.substr(0, gold), '\n'),
                ExtractExcerpt(gold_text, gold), ExtractExcerpt(source_text, source));
  }
  for (Annotation& annotation : annotations) {
    const Span span = TrimSpan(source_text, annotation.span);
    annotation.span =
        span.empty() ? Span() : Span{gold_offsets[span.begin], gold_offsets[span.end - 1] + 1};
  }
}

}  // namespace timesmith
