#include "compiler/check/rule_checker.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <bit>

#include "compiler/check/field_checker.h"
#include "compiler/check/regex_checker.h"
#include "compiler/check/role_checker.h"
#include "compiler/check/value_checker.h"
#include "runtime/pack/pack_regexes.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr int kMaxPass = 20;
constexpr int kMaxPriority = 1000000;

class RuleChecker {
 public:
  RuleChecker(const CheckContext& context, const RuleSyntax& syntax)
      : context_(context),
        program_(context.program),
        syntax_(syntax),
        attributes_(context, syntax) {}

  void Check() {
    const AttributeSyntax* extraction =
        attributes_.Require("EXTRACTION", "add EXTRACTION=\"…\" with the text to match");
    if (extraction == nullptr || !extraction->regex) return;
    const size_t earlier_errors = context_.sources.error_count();

    StartLayer();
    Captures captures(context_, *extraction->regex);
    rule_.name = program_.Intern(syntax_.name.text);
    const uint32_t value = CheckResult(captures);
    CheckCondition(captures);
    CheckOffset(captures);
    CheckTagConstraints(captures);
    rule_.domains = attributes_.TakeNames("DOMAIN", context_.settings.domain_names, "domain")
                        .value_or(kNoIndex);
    rule_.tenses = attributes_.TakeNames("IF_TENSE", kTenseNames, "tense").value_or(0);
    const AttributeSyntax* scope = attributes_.Take("SCOPE");
    CheckFastCheck();
    const auto [file, line] = context_.sources.GetPortableLocation(syntax_.name.at);
    rule_.file = program_.Intern(file);
    rule_.line = line;
    rule_.is_implicit = attributes_.TakeInteger("IMPLICIT", 0, 1).value_or(0);
    rule_.states_era = attributes_.TakeInteger("STATES_ERA", 0, 1).value_or(0);
    rule_.priority = attributes_.TakeInteger("PRIORITY", -kMaxPriority, kMaxPriority).value_or(0);
    const std::optional<int> pass = attributes_.TakeInteger("PASS", 1, kMaxPass);
    attributes_.ReportUnused(captures, !has_invalid_result_);

    const std::string name = "rule." + syntax_.name.text;
    const AlternativeRecord body{RegexChecker(context_, name).Check(*extraction->regex, captures),
                                 value};
    rule_.routine = program_.AddRoutine(name, {&body, 1}, syntax_.name.at);
    // After an error the layer may be unknown.
    if (context_.sources.error_count() == earlier_errors) {
      context_.schema.CheckReads(layer_, context_.patterns.TakeReferencedTypes(),
                                 extraction->text.at);
    }
    CheckScope(scope);
    if (context_.sources.error_count() == earlier_errors && CheckSize(context_, rule_.routine)) {
      CheckShape(extraction->text.at, pass);
      if (rule_.pass > 1 || program_.GetRoutineFacts(rule_.routine).lookup_types != 0)
        AddBranches(body.pattern);
    }
    program_.tables().rules.push_back(rule_);
  }

 private:
  void Report(DiagnosticCode code, Location at, std::string message, std::string hint) const {
    context_.sources.Report(code, at, std::move(message), std::move(hint));
  }

  void StartLayer() {
    rule_.layers = context_.schema.GetRuleLayers(syntax_);
    layer_ = static_cast<LayerId>(std::countr_zero(rule_.layers));
    const bool is_link = syntax_.FindAttribute("LINK") != nullptr;
    if (layer_ == kTimexLayer && !is_link) rule_.matching = context_.settings.matching;
    context_.patterns.SetPlaceholderLayer(is_link ? std::nullopt : std::optional(layer_));
    context_.patterns.TakeReferencedTypes();
  }

  void CheckScope(const AttributeSyntax* attribute) {
    constexpr Names<3> kRuleScopeNames = {kScopeNames[0], kScopeNames[1], kScopeNames[2]};
    if (attribute != nullptr) {
      rule_.scope =
          attributes_.ReadName<Scope>(*attribute, attribute->text.text, kRuleScopeNames, "scope")
              .value_or(Scope::kParagraph);
    } else if (program_.GetRoutineFacts(rule_.routine).has_token) {
      rule_.scope = Scope::kSentence;
    }
  }

  // Returns the node of NORM_VALUE, if the rule makes annotations.
  uint32_t CheckResult(Captures& captures) {
    if (const AttributeSyntax* link = attributes_.Take("LINK")) {
      CheckLink(*link, captures);
      return kNoIndex;
    }
    if (const AttributeSyntax* cue = attributes_.Take("TENSE")) {
      rule_.kind = RuleKind::kTenseCue;
      rule_.cue = attributes_.ReadName<Cue>(*cue, cue->text.text, kCueNames, "tense cue")
                      .value_or(Cue::kNone);
      return kNoIndex;
    }
    if (const AttributeSyntax* mark = attributes_.Take("MARK")) {
      rule_.kind = RuleKind::kMark;
      rule_.mark = attributes_.ReadName<Mark>(*mark, mark->text.text, kMarkNames, "mark")
                       .value_or(Mark::kAside);
      return kNoIndex;
    }
    if (const AttributeSyntax* interval = TakeIfMatchingFirst("INTERVAL")) {
      rule_.kind = RuleKind::kInterval;
      CheckSlotRange(*interval, captures);
      return kNoIndex;
    }
    const AttributeSyntax* attribute = attributes_.Require(
        "NORM_VALUE", R"(add NORM_VALUE="…", or NORM_VALUE="REMOVE" for a negative rule)");
    has_invalid_result_ = attribute == nullptr || !attribute->value;
    if (has_invalid_result_) return kNoIndex;
    if (GetCaptureName(*attribute->value) == "REMOVE") {
      rule_.kind = RuleKind::kNegative;
      if (const AttributeSyntax* named = attributes_.Take("TYPE"))
        rule_.type = FindType(*named).value_or(0);
      return kNoIndex;
    }
    const uint32_t value = CheckValue(context_, captures, *attribute->value);
    const std::optional<uint32_t> type = CheckType(value);
    has_invalid_result_ = !type;
    rule_.type = type.value_or(0);
    if (type) CheckAttributes(context_.schema.GetType(*type).attributes, captures);
    return value;
  }

  void CheckLink(const AttributeSyntax& named, Captures& captures) {
    rule_.kind = IsNegativeRule(syntax_) ? RuleKind::kNegativeLink : RuleKind::kLink;
    if (rule_.kind == RuleKind::kNegativeLink) attributes_.Take("NORM_VALUE");
    const std::optional<uint32_t> index =
        context_.schema.FindLinkType(named.text.text, named.text.at);
    if (!index) {
      Report(DiagnosticCode::kUnknownName, named.text.at,
             fmt::format("there is no link type `{}`", named.text.text),
             Suggest(named.text.text, context_.schema.ListLinkTypeNames(), "declare it with LINK"));
      // Its other attributes would give errors only about the roles.
      attributes_.IgnoreUnused();
      return;
    }
    rule_.type = *index;
    const LinkTypeSchema& type = context_.schema.schema().link_types[*index];
    rule_.roles = CheckRoles(context_, syntax_, named.text.at, type, attributes_, captures);
    roles_ = type.roles;
    if (rule_.kind == RuleKind::kLink) CheckAttributes(type.attributes, captures);
  }

  std::optional<uint32_t> FindType(const AttributeSyntax& named) const {
    const std::optional<uint32_t> type = context_.schema.FindType(named.text.text, named.text.at);
    if (type) return type;
    Report(DiagnosticCode::kUnknownName, named.text.at,
           fmt::format("there is no annotation type `{}`", named.text.text),
           Suggest(named.text.text, context_.schema.ListTypeNames(), "declare it with TYPE"));
    return std::nullopt;
  }

  std::optional<uint32_t> CheckType(uint32_t value) {
    const AttributeSyntax* named = attributes_.Take("TYPE");
    const std::optional<uint32_t> index = named == nullptr ? InferType(value) : FindType(*named);
    if (named == nullptr || !index) return index;
    const TypeSchema& type = context_.schema.GetType(*index);
    const ValueType actual = program_.GetValueType(value);
    const bool fits =
        CommonType(actual, type.value_type) || (actual == ValueType::kTemplate && type.is_timex);
    if (!fits || actual == ValueType::kUnit || (type.is_timex && actual == ValueType::kBoolean)) {
      Report(DiagnosticCode::kTypeMismatch, program_.GetValueSource(value),
             fmt::format("a {} cannot have {} as its value", type.name, GetTypeName(actual)),
             fmt::format("its TYPE declares {}; a value is a Time, Duration, Set, Text, Number, "
                         "Boolean or Coordinate",
                         GetTypeName(type.value_type)));
    }
    return index;
  }

  std::optional<uint32_t> InferType(uint32_t value) {
    const ValueType actual = program_.GetValueType(value);
    rule_.type_by_granularity = actual == ValueType::kTime ? 1 : 0;
    if (actual == ValueType::kTime) return context_.schema.FindType("DATE", syntax_.name.at);
    if (actual == ValueType::kDuration)
      return context_.schema.FindType("DURATION", syntax_.name.at);
    if (actual == ValueType::kSet) return context_.schema.FindType("SET", syntax_.name.at);
    if (actual == ValueType::kError) return std::nullopt;
    Report(DiagnosticCode::kTypeMismatch, program_.GetValueSource(value),
           fmt::format("NORM_VALUE must be a Time, a Duration or a Set, and this is {}",
                       GetTypeName(actual)),
           "make one, as in `year(1998)` or `3 * day`, or name its type with TYPE=\"…\"");
    return std::nullopt;
  }

  void CheckAttributes(const std::vector<AttributeSchema>& fields, Captures& captures) {
    std::vector<AttributeRecord> records;
    for (const AttributeSchema& field : fields) {
      const AttributeSyntax* attribute = attributes_.Take(GetAttributeKey(field.name));
      if (attribute == nullptr || !attribute->value) continue;
      const uint32_t value =
          field.type == ValueType::kAnnotation
              ? CheckAnnotationValue(context_, captures, *attribute->value, field, roles_, false)
              : CheckValue(context_, captures, *attribute->value, roles_);
      // A Text attribute takes the digits of a Number.
      if (field.type != ValueType::kText || program_.GetValueType(value) != ValueType::kNumber)
        ExpectType(*attribute, value, field.type, field.name);
      records.push_back({program_.Intern(field.name), value, field.type});
    }
    rule_.attributes = Append(program_.tables().attributes, records);
  }

  // `field_name` is empty for WHERE.
  void ExpectType(const AttributeSyntax& attribute, uint32_t value, ValueType expected,
                  std::string_view field_name = {}) const {
    const ValueType actual = program_.GetValueType(value);
    if (CommonType(actual, expected)) return;
    std::string hint = "write a comparison such as `Day <= 12`";
    if (!field_name.empty()) {
      hint = IsOutputType(actual) && layer_ != kTimexLayer
                 ? fmt::format("change the value, or declare the attribute as `{}: {}`", field_name,
                               GetTypeName(actual))
                 : "write a constant such as APPROX, or text in single quotes";
    }
    Report(DiagnosticCode::kTypeMismatch, attribute.text.at,
           fmt::format("{} must be {}, and this is {}", attribute.name.text, GetTypeName(expected),
                       GetTypeName(actual)),
           std::move(hint));
  }

  void CheckCondition(Captures& captures) {
    const AttributeSyntax* attribute = attributes_.Take("WHERE");
    if (attribute == nullptr || !attribute->value) return;
    rule_.condition = CheckValue(context_, captures, *attribute->value, roles_);
    ExpectType(*attribute, rule_.condition, ValueType::kBoolean);
  }

  uint32_t FindSlot(const ValueSyntax& value, Captures& captures) const {
    if (const std::optional<std::string> name = GetCaptureName(value)) {
      return captures.SpanSlot(*name, value.at).value_or(kNoIndex);
    }
    Report(DiagnosticCode::kBadCapture, value.at, "this does not name a capture",
           "write a name or `group(n)`; in OFFSET, two of them with `-` between give a range");
    return kNoIndex;
  }

  void CheckOffset(Captures& captures) {
    const AttributeSyntax* attribute =
        rule_.kind == RuleKind::kInterval ? nullptr : attributes_.Take("OFFSET");
    if (attribute != nullptr) CheckSlotRange(*attribute, captures);
  }

  const AttributeSyntax* TakeIfMatchingFirst(const std::string& key) {
    return rule_.matching == Matching::kFirst ? attributes_.Take(key) : nullptr;
  }

  void CheckFastCheck() {
    const AttributeSyntax* attribute = TakeIfMatchingFirst("FAST_CHECK");
    if (attribute == nullptr || !attribute->regex) return;
    const std::string name = "check." + syntax_.name.text;
    Captures captures(context_, *attribute->regex);
    const AlternativeRecord body{RegexChecker(context_, name).Check(*attribute->regex, captures)};
    const uint32_t routine = program_.AddRoutine(name, {&body, 1}, attribute->text.at);
    CheckSize(context_, routine);
    rule_.check = Add(program_.tables().rules, {.name = rule_.name,
                                                .routine = routine,
                                                .kind = RuleKind::kCheck,
                                                .matching = Matching::kFirst,
                                                .reads_layers = ReadsLayers(routine)});
  }

  // Note: branches. A routine keeps only the first way to each end. But annotations of one type all
  // look alike, so `(?<a>@DATE) (?<b>@DATE)|(?<b>@DATE) (?<a>@DATE)` has two ways that only the
  // value can tell apart. So each top-level alternative of a rule with annotations runs on its own,
  // as one of a chain of kCheck rules.
  void AddBranches(uint32_t pattern) {
    const PatternNode node = program_.tables().patterns[pattern];
    if (node.kind != PatternNode::Kind::kChoice) return;
    rule_.has_branches = 1;
    for (uint32_t i = node.items.count; i-- > 0;) {
      const AlternativeRecord body{program_.tables().pattern_children[node.items.first + i]};
      const uint32_t routine = program_.AddRoutine(
          fmt::format("rule.{}.branch{}", syntax_.name.text, i + 1), {&body, 1}, syntax_.name.at);
      rule_.check = Add(program_.tables().rules, {.name = rule_.name,
                                                  .routine = routine,
                                                  .check = rule_.check,
                                                  .kind = RuleKind::kCheck,
                                                  .reads_layers = ReadsLayers(routine)});
    }
  }

  void CheckSlotRange(const AttributeSyntax& attribute, Captures& captures) {
    if (!attribute.value) return;
    const ValueSyntax& offset = *attribute.value;
    const bool is_range = offset.text == "-" && offset.arguments.size() == 2;
    rule_.first_slot = FindSlot(is_range ? offset.arguments[0] : offset, captures);
    rule_.last_slot = is_range ? FindSlot(offset.arguments[1], captures) : rule_.first_slot;
  }

  void CheckTagConstraints(Captures& captures) {
    const AttributeSyntax* attribute = attributes_.Take("POS_CONSTRAINT");
    if (attribute == nullptr) return;
    static const RE2 kConstraint(R"([\s,]*([^:]+):((?:\\.|[^:\\])*):)");
    const std::string& text = attribute->text.text;
    const auto locate = [&](re2::StringPiece part) {
      return attribute->text.at.Part(part.data() - text.data(), part.size());
    };
    std::vector<TagConstraint> constraints;
    re2::StringPiece rest = text;
    for (re2::StringPiece capture, tag; RE2::Consume(&rest, kConstraint, &capture, &tag);) {
      const std::optional<ValueSyntax> name =
          ParseValue({std::string(capture), locate(capture)}, context_.sources);
      if (const std::string error = FindRegexError(std::string(tag)); !error.empty()) {
        Report(DiagnosticCode::kBadPattern, locate(tag),
               fmt::format("this tag pattern is malformed: {}", error),
               "it is a regular expression for the whole tag, such as `NN.*|JJ`");
      }
      if (name)
        constraints.push_back({FindSlot(*name, captures), program_.Intern(std::string(tag))});
    }
    if (!rest.empty() || text.empty()) {
      Report(DiagnosticCode::kBadAttribute, locate(rest), "this is not a tag constraint",
             "write `capture:TAG:` for each, as in `word:NN.*:group(2):JJ:`");
    }
    rule_.constraints = Append(program_.tables().constraints, constraints);
  }

  uint8_t ReadsLayers(uint32_t routine) const {
    const PatternFacts& facts = program_.GetRoutineFacts(routine);
    return facts.has_token || facts.lookup_types != 0 ? 1 : 0;
  }

  void CheckShape(Location at, std::optional<int> pass) {
    const PatternFacts& facts = program_.GetRoutineFacts(rule_.routine);
    const bool composes = facts.max_bytes_before_annotation.has_value();
    rule_.pass = pass.value_or(composes ? 2 : 1);
    rule_.reads_layers = ReadsLayers(rule_.routine);
    rule_.needs_lookup = facts.needs_lookup && facts.lookup_types != 0 ? 1 : 0;
    if (facts.min_bytes == 0 && rule_.matching == Matching::kLongest) {
      Report(DiagnosticCode::kMatchesNothing, at, "this rule can match empty text",
             "make at least one part of it required");
    } else if (const auto error = FindCompositionError(facts)) {
      Report(DiagnosticCode::kBadComposition, at, std::string(error->first),
             std::string(error->second));
    }
  }

  // Returns a message and a hint.
  std::optional<std::pair<std::string_view, std::string_view>> FindCompositionError(
      const PatternFacts& facts) const {
    const bool composes = facts.max_bytes_before_annotation.has_value();
    const bool has_annotations = composes || facts.lookup_types != 0;
    const bool matches_first = rule_.matching == Matching::kFirst;
    if (IsLinkRule(rule_) && rule_.pass > 1)
      return {{"a link rule cannot have PASS",
               "remove PASS; link rules run after all passes of their layer"}};
    if (rule_.pass > 1 && layer_ == kTimexLayer &&
        (matches_first || context_.settings.overlaps != Overlaps::kLongest)) {
      return {{"rules cannot compose under HeidelTime's matching or overlaps",
               "set `matching` and `overlaps` to `longest`, or write the whole expression in one "
               "rule"}};
    }
    if (matches_first && rule_.reads_layers != 0) {
      return {{"under HeidelTime's matching, a rule of `timex` can match only text",
               "put the rule's type into a LAYER of its own, or set `matching` to `longest`"}};
    }
    if (rule_.kind == RuleKind::kTenseCue && (has_annotations || rule_.pass > 1))
      return {{"a tense cue can match only text", "remove the annotations and PASS"}};
    if (rule_.tenses != 0 && !has_annotations) {
      return {{"only a rule that matches annotations can have IF_TENSE",
               "annotate the text in one rule, and let another with `@TYPE` test the tense"}};
    }
    if (rule_.kind == RuleKind::kMark && IsAnnotationMark(rule_.mark) != composes) {
      return {
          {"this mark does not fit the pattern",
           "`aside`, `range_end` and `fragment` mark an `@TYPE`, and the other marks plain text"}};
    }
    if (composes && rule_.pass == 1)
      return {{"there are no annotations yet in pass 1", "remove PASS, or choose a later one"}};
    if (rule_.pass > 1 && !facts.needs_placeholder_or_lookup) {
      return {{"after pass 1, every match must include an annotation",
               "make an `@TYPE` required and outside any lookaround, or write a separate rule for "
               "the plain text"}};
    }
    return std::nullopt;
  }

  const CheckContext& context_;
  Program& program_;
  const RuleSyntax& syntax_;
  RuleAttributes attributes_;
  RuleRecord rule_;
  // The first of the rule's layers.
  LayerId layer_ = kTimexLayer;
  // For a link rule.
  std::span<const AttributeSchema> roles_;
  bool has_invalid_result_ = false;
};

}  // namespace

void CheckRule(const CheckContext& context, const RuleSyntax& rule,
               std::vector<Example>& examples) {
  if (!rule.extends) RuleChecker(context, rule).Check();
  const std::string& file = context.sources.files()[rule.name.at.file].name;
  for (const AttributeSyntax& attribute : rule.attributes) {
    if (rule.extends && !IsExample(attribute)) {
      context.sources.Report(
          DiagnosticCode::kBadAttribute, attribute.name.at,
          "EXTEND can add only examples to a rule",
          "to change the rule, write it anew under the same name without EXTEND");
    }
    if (!IsExample(attribute) || attribute.name.text == "DRAFT_EXAMPLE" || rule.broken) continue;
    std::optional<Example> example =
        ReadExample(attribute, context.settings.example_time, context.sources);
    if (!example) continue;
    if (attribute.domain &&
        !std::ranges::contains(context.settings.domain_names, attribute.domain->text)) {
      context.sources.Report(DiagnosticCode::kBadExample, attribute.domain->at,
                             fmt::format("`{}` is not a domain", attribute.domain->text),
                             fmt::format("the domains are {}; DOMAIN declares another",
                                         fmt::join(context.settings.domain_names, ", ")));
    }
    example->rule = rule.name.text;
    example->is_inherited = file.starts_with("languages/") || file.contains("/../");
    examples.push_back(*std::move(example));
  }
}

}  // namespace timesmith
