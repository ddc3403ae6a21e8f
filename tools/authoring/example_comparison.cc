#include "tools/authoring/example_comparison.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "compiler/explain/explanation.h"
#include "runtime/base/number.h"
#include "runtime/io/type_filter.h"

namespace timesmith {
namespace {

bool AreEqualNumbers(std::string_view a, std::string_view b) {
  const Number::Result number = Number::Parse(a);
  return number && number == Number::Parse(b);
}

bool AreEqualValues(std::string_view expected, std::string_view actual, ValueType type) {
  if (expected == actual) return true;
  if (type == ValueType::kNumber) return AreEqualNumbers(expected, actual);
  const size_t expected_comma = expected.find(',');
  const size_t actual_comma = actual.find(',');
  return type == ValueType::kCoordinate && expected_comma != std::string_view::npos &&
         AreEqualNumbers(expected.substr(0, expected_comma), actual.substr(0, actual_comma)) &&
         AreEqualNumbers(expected.substr(expected_comma + 1), actual.substr(actual_comma + 1));
}

bool HasSameSpanAndType(const Annotation& expected, const Annotation& actual) {
  return expected.span == actual.span && (expected.type.empty() || expected.type == actual.type);
}

// Whether a failed expectation probably meant `actual`.
bool IsCounterpart(const Annotation& expected, const Annotation& actual) {
  return HasSameSpanAndType(expected, actual) ||
         (expected.span.Overlaps(actual.span) &&
          (expected.type.empty() ? actual.is_timex : expected.type == actual.type));
}

// The state of one annotation or link of the result.
enum class ItemState : uint8_t { kIgnored, kUnexpected, kExpected };

class ExampleComparer {
 public:
  ExampleComparer(const Pack& pack, const Example& example, const AnnotationStore& actual)
      : example_(example), actual_(actual) {
    const RuleRecord& rule = pack.tables().rules[FindRule(pack, example.rule)];
    const auto get_state = [&](LayerId layer) {
      return (GetBit(layer) & rule.layers) != 0 ? ItemState::kUnexpected : ItemState::kIgnored;
    };
    for (const Annotation& annotation : actual.annotations)
      annotation_states_.push_back(get_state(annotation.layer));
    for (const Link& link : actual.links)
      link_states_.push_back(IsLinkRule(rule) ? get_state(link.layer) : ItemState::kIgnored);
  }

  ExampleComparison Compare() {
    // An entry without a type must not take the annotation that another entry names by its type.
    for (const bool has_type : {true, false}) {
      for (const Annotation& expected : example_.expected) {
        if (expected.type.empty() != has_type) MatchAnnotation(expected);
      }
    }
    for (const Link& expected : example_.expected_links) MatchLink(expected);
    for (size_t i = 0; i < link_states_.size(); ++i) {
      if (link_states_[i] == ItemState::kIgnored) continue;
      for (const LinkArgument& argument : actual_.links[i].arguments)
        IncludeAnnotation(argument.annotation);
      IncludeTargets(actual_.links[i].attributes);
    }
    for (size_t i = 0; i < annotation_states_.size(); ++i) {
      if (annotation_states_[i] != ItemState::kIgnored)
        IncludeTargets(actual_.annotations[i].attributes);
    }
    return {CopyRelevantItems(), FormatDifference()};
  }

 private:
  bool IsSameTarget(size_t bracket_index, AnnotationId target) const {
    return bracket_index < example_.expected.size() &&
           HasSameSpanAndType(example_.expected[bracket_index], actual_.GetAnnotation(target));
  }

  bool IsSameAttribute(const Attribute& expected, const Attribute& actual) const {
    if (expected.name != actual.name) return false;
    if (actual.type != ValueType::kAnnotation)
      return AreEqualValues(expected.value, actual.value, actual.type);
    size_t number = 0;
    const char* end = expected.value.data() + expected.value.size();
    return std::from_chars(expected.value.data(), end, number).ptr == end &&
           IsSameTarget(number - 1, actual.target);
  }

  // In any order. The names on the actual side are unique.
  template <class Item, class Predicate>
  static bool HaveSameItems(const std::vector<Item>& expected, const std::vector<Item>& actual,
                            Predicate is_same) {
    return expected.size() == actual.size() && std::ranges::all_of(actual, [&](const Item& item) {
             return std::ranges::any_of(expected,
                                        [&](const Item& other) { return is_same(other, item); });
           });
  }

  bool HaveSameAttributes(const auto& expected, const auto& actual) const {
    return HaveSameItems(expected.attributes, actual.attributes,
                         [this](const auto& a, const auto& b) { return IsSameAttribute(a, b); });
  }

  bool IsSame(const Annotation& expected, const Annotation& actual) const {
    return HasSameSpanAndType(expected, actual) &&
           AreEqualValues(expected.value, actual.value, actual.value_type) &&
           HaveSameAttributes(expected, actual);
  }

  bool IsSame(const Link& expected, const Link& actual) const {
    const auto is_same_argument = [this](const LinkArgument& a, const LinkArgument& b) {
      return a.role == b.role && IsSameTarget(Index(a.annotation), b.annotation);
    };
    return expected.type == actual.type && HaveSameAttributes(expected, actual) &&
           HaveSameItems(expected.arguments, actual.arguments, is_same_argument);
  }

  // Marks one item that equals `expected`, preferring one in the example's scope.
  template <class Item>
  bool MarkExpected(const Item& expected, const std::vector<Item>& items,
                    std::vector<ItemState>& states) const {
    for (const ItemState state : {ItemState::kUnexpected, ItemState::kIgnored}) {
      for (size_t i = 0; i < items.size(); ++i) {
        if (states[i] != state || !IsSame(expected, items[i])) continue;
        states[i] = ItemState::kExpected;
        return true;
      }
    }
    return false;
  }

  void MatchAnnotation(const Annotation& expected) {
    if (MarkExpected(expected, actual_.annotations, annotation_states_)) return;
    missing_annotations_.push_back(&expected);
    std::vector<size_t> counterparts;
    for (size_t i = 0; i < annotation_states_.size(); ++i) {
      if (!IsCounterpart(expected, actual_.annotations[i])) continue;
      if (annotation_states_[i] == ItemState::kUnexpected) return;
      counterparts.push_back(i);
    }
    for (const size_t index : counterparts) IncludeAnnotation(static_cast<AnnotationId>(index));
  }

  void MatchLink(const Link& expected) {
    if (MarkExpected(expected, actual_.links, link_states_)) return;
    missing_links_.push_back(&expected);
    for (size_t i = 0; i < link_states_.size(); ++i) {
      if (link_states_[i] == ItemState::kIgnored && actual_.links[i].type == expected.type)
        link_states_[i] = ItemState::kUnexpected;
    }
  }

  void IncludeAnnotation(AnnotationId id) {
    if (annotation_states_[Index(id)] != ItemState::kIgnored) return;
    annotation_states_[Index(id)] = ItemState::kUnexpected;
    IncludeTargets(actual_.GetAnnotation(id).attributes);
  }

  void IncludeTargets(const std::vector<Attribute>& attributes) {
    for (const Attribute& attribute : attributes) {
      if (attribute.type == ValueType::kAnnotation) IncludeAnnotation(attribute.target);
    }
  }

  AnnotationStore CopyRelevantItems() const {
    AnnotationStore store = actual_;
    std::vector<bool> is_kept(annotation_states_.size());
    for (size_t i = 0; i < is_kept.size(); ++i)
      is_kept[i] = annotation_states_[i] != ItemState::kIgnored;
    store.links.clear();
    for (size_t i = 0; i < link_states_.size(); ++i) {
      if (link_states_[i] != ItemState::kIgnored) store.links.push_back(actual_.links[i]);
    }
    FilterAnnotations(store, is_kept);
    return store;
  }

  std::string FormatDifference() const {
    constexpr std::string_view kExpected = "\n- expected ";
    constexpr std::string_view kActual = "\n+ actual   ";
    const std::string_view text = example_.document.text;
    // By offset, with the links last.
    std::multimap<size_t, std::string> lines;
    const auto add_annotation = [&](std::string_view side, const Annotation& annotation) {
      lines.emplace(annotation.span.begin,
                    std::string(side) + DescribeAnnotations({&annotation, 1}, text));
    };
    for (const Annotation* expected : missing_annotations_) add_annotation(kExpected, *expected);
    for (size_t i = 0; i < annotation_states_.size(); ++i) {
      if (annotation_states_[i] == ItemState::kUnexpected)
        add_annotation(kActual, actual_.annotations[i]);
    }
    for (const Link* expected : missing_links_)
      lines.emplace(text.size(),
                    std::string(kExpected) + DescribeLink(*expected, example_.expected, text));
    for (size_t i = 0; i < link_states_.size(); ++i) {
      if (link_states_[i] == ItemState::kUnexpected)
        lines.emplace(text.size(), std::string(kActual) +
                                       DescribeLink(actual_.links[i], actual_.annotations, text));
    }
    std::string difference;
    for (const auto& [offset, line] : lines) difference += line;
    return difference;
  }

  const Example& example_;
  const AnnotationStore& actual_;
  // Parallel to the annotations and the links of `actual_`.
  std::vector<ItemState> annotation_states_;
  std::vector<ItemState> link_states_;
  std::vector<const Annotation*> missing_annotations_;
  std::vector<const Link*> missing_links_;
};

}  // namespace

ExampleComparison CompareExample(const Pack& pack, const Example& example,
                                 const AnnotationStore& actual) {
  return ExampleComparer(pack, example, actual).Compare();
}

}  // namespace timesmith
