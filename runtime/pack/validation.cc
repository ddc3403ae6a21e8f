// Validates the tables whose records are independent of each other.
#include "runtime/pack/validation.h"

#include <algorithm>
#include <bit>

#include "runtime/pack/model_file.h"
#include "runtime/pack/scanner_view.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace validation {
namespace {

constexpr uint32_t kMaxPassCount = 20;
constexpr char32_t kMaxCodePoint = 0x10FFFF;

bool IsUtf8String(const PackTables& tables, StringRef ref) {
  return IsInRange(ref, tables.strings) && ValidUtf8Length(tables.String(ref)) == ref.count;
}

template <class Table>
bool IsOptionalIndex(uint32_t index, const Table& table) {
  return index == kNoIndex || index < table.size();
}

template <class Table, class Predicate>
void RequireAll(const Table& table, std::string_view table_name, Predicate is_valid) {
  Require(std::ranges::all_of(table, is_valid), table_name);
}

bool IsValidPolicy(const DomainPolicy& policy) {
  return Index(policy.reference) < kReferenceNames.size() &&
         Index(policy.direction) < kDirectionNames.size() &&
         Index(policy.mentions) < kMentionsNames.size() &&
         Index(policy.winter_year) < kWinterYearNames.size() && policy.bias >= kNoBias &&
         policy.tense_bias >= kNoBias;
}

void ValidateSettings(const PackTables& tables) {
  constexpr std::string_view kName = "settings";
  const PackSettings& settings = tables.settings[0];
  const auto is_string = [&](StringRef ref) { return IsUtf8String(tables, ref); };
  Require(is_string(settings.language) && is_string(settings.name), kName);
  RequireAll(settings.patterns, kName, is_string);
  Require(IsInRange(settings.tag_tables, tables.table_lists) &&
              IsInRange(settings.cue_tables, tables.table_lists) &&
              settings.time_type < tables.types.size(),
          kName);
  Require(settings.folding <= Folding::kTypography && settings.matching <= Matching::kFirst &&
              settings.overlaps <= Overlaps::kHeidelTime && settings.tense <= TenseSource::kTags &&
              settings.boundaries <= Boundaries::kSyllable &&
              settings.verb_position <= VerbPosition::kFinal,
          kName);
  const bool matches_first = settings.matching == Matching::kFirst;
  Require(matches_first ? settings.folding == Folding::kNone : settings.tense == TenseSource::kCues,
          kName);
  Require(tables.layers[Index(kTimexLayer)].last_pass <= 1 ||
              (!matches_first && settings.overlaps == Overlaps::kLongest),
          kName);
}

bool IsSubset(uint32_t bits, size_t element_count) {
  return std::bit_width(bits) <= static_cast<int>(element_count);
}

bool IsValueType(ValueType type) { return Index(type) < kValueTypeNames.size(); }

void ValidateLayers(const PackTables& tables) {
  constexpr std::string_view kName = "layers";
  Require(!tables.layers.empty() && tables.layers.size() <= kMaxLayerCount, kName);
  RequireAll(tables.layers, kName, [&](const LayerRecord& layer) {
    return IsUtf8String(tables, layer.name) && IsSubset(layer.used_layers, tables.layers.size()) &&
           layer.last_pass <= kMaxPassCount;
  });
  Require(OrderLayers(tables.layers).size() == tables.layers.size(), kName);
}

void ValidateSchema(const PackTables& tables) {
  ValidateLayers(tables);
  Require(!tables.domains.empty() && tables.domains.size() <= kMaxDomainCount, "domains");
  RequireAll(tables.domains, "domains", [&](const DomainRecord& domain) {
    return IsUtf8String(tables, domain.name) && IsValidPolicy(domain.policy);
  });
  RequireAll(tables.fields, "fields", [&](const FieldRecord& field) {
    return IsUtf8String(tables, field.name) && IsValueType(field.type) &&
           IsSubset(field.target_types, tables.types.size());
  });
  const auto is_valid_type = [&](const auto& type) {
    return IsUtf8String(tables, type.name) && Index(type.layer) < tables.layers.size() &&
           IsInRange(type.attributes, tables.fields);
  };
  Require(tables.types.size() <= kMaxTypeCount, "types");
  RequireAll(tables.types, "types", [&](const TypeRecord& type) {
    return is_valid_type(type) && IsValueType(type.value_type) &&
           (type.is_timex == 0 || type.layer == kTimexLayer);
  });
  RequireAll(tables.link_types, "link types", [&](const LinkTypeRecord& type) {
    return is_valid_type(type) && IsInRange(type.roles, tables.fields) && type.roles.count > 0 &&
           type.roles.count <= kMaxRoleCount;
  });
}

void ValidateTokenTests(const PackTables& tables) {
  constexpr std::string_view kName = "token tests";
  RequireAll(tables.token_values, kName, [&](StringRef ref) { return IsUtf8String(tables, ref); });
  RequireAll(tables.token_tests, kName, [&](const TokenTest& test) {
    return test.field <= TokenField::kFeature && IsUtf8String(tables, test.feature) &&
           IsInRange(test.values, tables.token_values);
  });
}

void ValidateModel(const PackTables& tables) {
  constexpr std::string_view kName = "model labels";
  const StringRef model = tables.settings[0].model;
  Require(IsInRange(model, tables.strings) && model.first % sizeof(uint64_t) == 0, kName);
  if (tables.labels.empty()) return;
  CheckModel(tables.String(model));
  Require(ViewModelTables(tables.String(model)).labels.size() == tables.labels.size(), kName);
  RequireAll(tables.labels, kName, [&](const LabelMeaning& label) {
    return IsInRange(label.tag, tables.strings) && label.cue <= Cue::kNone;
  });
}

void ValidateRoutines(const PackTables& tables) {
  RequireAll(tables.alternatives, "alternatives", [&](const AlternativeRecord& alternative) {
    return IsOptionalIndex(alternative.pattern, tables.patterns) &&
           IsOptionalIndex(alternative.value, tables.values);
  });
  RequireAll(tables.routines, "routines", [&](const RoutineRecord& routine) {
    return IsUtf8String(tables, routine.name) &&
           IsInRange(routine.alternatives, tables.alternatives) &&
           IsInRange(routine.code, tables.code) &&
           IsOptionalIndex(routine.word_trie, tables.trie_nodes);
  });
  RequireAll(tables.ranges, "character ranges", [](CodeRange range) {
    return range.first <= range.last && range.last <= kMaxCodePoint;
  });
}

// The type that the rule makes is in its layer, and the roles that it sets exist.
bool HasValidType(const PackTables& tables, const RuleRecord& rule) {
  if (!IsLinkRule(rule)) {
    return rule.type < tables.types.size() &&
           (rule.kind != RuleKind::kPositive ||
            rule.layers == GetBit(tables.types[rule.type].layer));
  }
  return rule.type < tables.link_types.size() && IsInRange(rule.roles, tables.attributes) &&
         rule.pass == 1 && rule.roles.count <= kMaxRoleCount &&
         std::ranges::all_of(
             Part(tables.attributes, rule.roles),
             [&](const AttributeRecord& role) {
               return role.role < tables.link_types[rule.type].roles.count;
             });
}

bool IsValidRule(const PackTables& tables, const RuleRecord& rule) {
  if (rule.routine >= tables.routines.size()) return false;
  const RoutineRecord& routine = tables.routines[rule.routine];
  const auto index = static_cast<size_t>(&rule - tables.rules.data());
  return routine.code.count > 0 && routine.alternatives.count == 1 &&
         IsUtf8String(tables, rule.name) && IsInRange(rule.file, tables.strings) &&
         HasValidType(tables, rule) && IsSubset(rule.layers, tables.layers.size()) &&
         rule.pass >= 1 && rule.pass <= kMaxPassCount &&
         IsOptionalIndex(rule.condition, tables.values) &&
         (rule.check == kNoIndex || rule.check < index) &&
         IsInRange(rule.attributes, tables.attributes) &&
         IsInRange(rule.constraints, tables.constraints) && rule.kind <= RuleKind::kNegativeLink &&
         Index(rule.mark) < kMarkNames.size() && rule.cue <= Cue::kNone &&
         rule.scope < Scope::kDocument && rule.matching <= tables.settings[0].matching;
}

void ValidateRules(const PackTables& tables) {
  RequireAll(tables.attributes, "attributes", [&](const AttributeRecord& attribute) {
    return IsUtf8String(tables, attribute.name) && attribute.value < tables.values.size() &&
           IsValueType(attribute.type);
  });
  RequireAll(tables.constraints, "tag constraints", [&](const TagConstraint& constraint) {
    return IsInRange(constraint.pattern, tables.strings);
  });
  RequireAll(tables.rules, "rules",
             [&](const RuleRecord& rule) { return IsValidRule(tables, rule); });
}

void ValidateTexts(const PackTables& tables) {
  RequireAll(tables.lookup_entries, "lookup entries", [&](const LookupEntry& entry) {
    return IsInRange(entry.key, tables.strings) && IsUtf8String(tables, entry.value);
  });
  RequireAll(tables.lookup_tables, "lookup tables", [&](const LookupTable& table) {
    return IsInRange(table.by_key, tables.lookup_entries) &&
           IsInRange(table.by_pattern, tables.lookup_entries);
  });
  RequireAll(tables.table_lists, "lookup tables",
             [&](uint32_t table) { return table < tables.lookup_tables.size(); });
  RequireAll(tables.values, "values", [&](const ValueNode& node) {
    using enum ValueNode::Kind;
    const bool has_string =
        std::ranges::contains(std::array{kNumber, kText, kAnnotationAttribute, kCapturedToken,
                                         kReferencedAttribute, kReferencedToken},
                              node.kind);
    return !has_string || IsUtf8String(tables, node.items);
  });
}

void ValidateScanner(const PackTables& tables, size_t index) {
  constexpr std::string_view kName = "scanners";
  const ScannerRecord& dfa = tables.scanners[index];
  Require(IsInRange(dfa.transitions, tables.transitions) &&
              IsInRange(dfa.accept_lists, tables.accept_lists),
          kName);
  const uint64_t state_count = uint64_t{dfa.first_accepting} + dfa.accept_lists.count;
  const uint64_t strip_count = (uint64_t{dfa.class_count} + kStripClasses - 1) / kStripClasses;
  Require(dfa.first_accepting > 0 && dfa.start < state_count && state_count <= 1 << 16 &&
              dfa.class_count <= dfa.byte_classes.size() &&
              std::ranges::max(dfa.byte_classes) < dfa.class_count &&
              dfa.transitions.count ==
                  strip_count * kStripClasses * (state_count + dfa.accept_lists.count),
          kName);
  // Without an early exit, this loop over most of the file is vectorized.
  uint16_t max_state = 0;
  for (const uint16_t state : Part(tables.transitions, dfa.transitions))
    max_state = std::max(max_state, state);
  Require(max_state < state_count, kName);
  const auto is_own_rule = [&](uint32_t rule) {
    return rule < tables.rules.size() &&
           IsInScanner(tables.rules[rule], static_cast<ScannerId>(index));
  };
  const auto is_accepted_here = [&](AcceptedRule accepted) {
    return index % kScannerKindCount == Index(ScannerKind::kReverse) || is_own_rule(accepted.rule);
  };
  Require(IsInRange(dfa.token_gates, tables.token_gates) &&
              IsSubset(dfa.anchor_types, tables.types.size()),
          kName);
  RequireAll(Part(tables.token_gates, dfa.token_gates), kName, [&](const TokenGate& gate) {
    return IsInRange(gate.tests, tables.token_tests) &&
           (gate.rule == kNoIndex || is_own_rule(gate.rule));
  });
  for (const Slice list : Part(tables.accept_lists, dfa.accept_lists)) {
    Require(IsInRange(list, tables.accepted_rules), kName);
    RequireAll(Part(tables.accepted_rules, list), kName, is_accepted_here);
  }
}

}  // namespace

void ValidateRecords(const PackTables& tables) {
  ValidateSchema(tables);
  ValidateSettings(tables);
  ValidateTokenTests(tables);
  ValidateModel(tables);
  ValidateRoutines(tables);
  ValidateRules(tables);
  ValidateTexts(tables);
  Require(tables.scanners.size() == tables.layers.size() * kScannerKindCount, "scanners");
  for (size_t index = 0; index < tables.scanners.size(); ++index) ValidateScanner(tables, index);
}

}  // namespace validation

void ValidateTables(const PackTables& tables) {
  validation::ValidateRecords(tables);
  validation::ValidateTrees(tables);
  validation::ValidateBytecode(tables);
}

}  // namespace timesmith
