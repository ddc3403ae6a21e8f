// The content of a compiled pack: flat arrays of plain records that refer to each other by index,
// so that a file can be mapped and used as it is. Records have no padding, which keeps the file a
// function of its sources. Any change to a record, or to the order of the builtins, needs a new
// kPackFormat and a step in migration.cc.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "runtime/document/schema.h"
#include "runtime/pack/policies.h"
#include "runtime/pack/slice.h"
#include "runtime/pack/token_tests.h"
#include "runtime/text/fold.h"

namespace timesmith {

inline constexpr uint32_t kPackFormat = 5;

struct SourceRecord {
  StringRef name;
  StringRef text;
};

// How the rules of the layer `timex` are run over the text. Other layers use kLongest.
enum class Matching : uint8_t {
  kLongest,  // At every token, the longest match.
  kFirst,    // As HeidelTime does: see runtime/heideltime/sentence_matcher.h.
};

enum class Overlaps : uint8_t { kLongest, kHeidelTime };

// Where a match may start and end, besides at spaces and punctuation.
enum class Boundaries : uint8_t {
  kCharacter,   // Between any characters of a script without spaces.
  kDictionary,  // Likewise, but see WordBoundaryStage.
  kSyllable,    // Also beside each Hangul syllable.
};

// Where the search for the verb of an expression looks first.
enum class VerbPosition : uint8_t { kAny, kFinal };

// Regular expressions, in RE2's syntax, that policies read. An empty one matches nothing.
enum class PolicyPattern : uint8_t {
  kLeadingClitics,
  kTrailingClitics,
  kPresentTags,
  kPastTags,
  kFutureTags,
  kFutureWords,
  kPastWords,
  kAuxiliaryTags,
  kParticipleTags,
  kNotPerfectWords,
  kPlanAuxiliaryTags,
  kPlanParticipleTags,
  kPlanWords,
};
inline constexpr Names<13> kPolicyPatternNames = {
    "tokens.leading_clitics",  "tokens.trailing_clitics",   "tense.present_tags",
    "tense.past_tags",         "tense.future_tags",         "tense.future_words",
    "tense.past_words",        "tense.auxiliary_tags",      "tense.participle_tags",
    "tense.not_perfect_words", "tense.plan_auxiliary_tags", "tense.plan_participle_tags",
    "tense.plan_words"};

struct PackSettings {
  StringRef language;
  StringRef name;
  std::array<StringRef, kPolicyPatternNames.size()> patterns{};
  // The bytes of the part-of-speech model, which is one of the sources.
  StringRef model;
  // In `table_lists`: those that give a tag for a label, and a Cue for a tag.
  Slice tag_tables;
  Slice cue_tables;
  // How many warnings the compiler gave.
  uint32_t warnings = 0;
  // Whether any rule needs the TokenLayer.
  uint8_t uses_tokens = 0;
  Boundaries boundaries = Boundaries::kCharacter;
  VerbPosition verb_position = VerbPosition::kAny;
  std::array<uint8_t, 1> padding{};
  // The type that a date becomes when it has a time of day.
  uint32_t time_type = kNoIndex;
  Folding folding = Folding::kTypography;
  Matching matching = Matching::kLongest;
  Overlaps overlaps = Overlaps::kLongest;
  TenseSource tense = TenseSource::kCues;
};

// The tag and tense cue for a label of its model.
struct LabelMeaning {
  StringRef tag;
  Cue cue = Cue::kNone;
  std::array<uint8_t, 3> padding{};
};

struct DomainRecord {
  StringRef name;
  DomainPolicy policy;
  std::array<uint8_t, 2> padding{};
};

// This record and the next three are the flat form of the Schema.
struct LayerRecord {
  StringRef name;
  LayerSet used_layers = 0;
  uint32_t is_on_demand = 0;
  uint32_t last_pass = 1;
  // Some rule of a later pass can match without a placeholder, so composition must scan all text.
  uint32_t composes_anywhere = 0;
};

// An attribute or a role.
struct FieldRecord {
  StringRef name;
  TypeSet target_types = 0;
  ValueType type = ValueType::kText;
  uint8_t is_optional = 1;
  std::array<uint8_t, 2> padding{};
};

struct TypeRecord {
  StringRef name;
  LayerId layer{};
  Slice attributes;  // In `fields`.
  ValueType value_type = ValueType::kText;
  uint8_t is_timex = 0;
  std::array<uint8_t, 2> padding{};
};

inline constexpr size_t kMaxRoleCount = 8;

struct LinkTypeRecord {
  StringRef name;
  LayerId layer{};
  // Both are in `fields`.
  Slice roles;
  Slice attributes;
};

// What a rule gives to an attribute or a role.
struct AttributeRecord {
  StringRef name;
  uint32_t value = 0;  // In `values`.
  ValueType type = ValueType::kText;
  // For a role: its index in the link type.
  uint8_t role = 0;
  std::array<uint8_t, 2> padding{};
};

struct TagConstraint {
  uint32_t slot = 0;
  StringRef pattern;  // RE2 syntax, for the whole tag.
};

enum class RuleKind : uint8_t {
  kPositive,
  kNegative,
  kMark,
  kTenseCue,
  kInterval,  // In no scanner.
  kCheck,     // The FAST_CHECK or a branch of another rule. In no scanner.
  kLink,
  kNegativeLink,
};

// The unit of text that a match must stay in, or that a selector searches.
enum class Scope : uint8_t { kParagraph, kSentence, kClause, kDocument };
inline constexpr Names<4> kScopeNames = {"paragraph", "sentence", "clause", "document"};

// What a kMark rule tells the resolver. It leaves the annotations as they are.
enum class Mark : uint16_t {
  kAside,     // This date does not move the narrative.
  kRangeEnd,  // This annotation ends a range that the one before it starts.
  kNewZero,   // Offsets after this text count from another time point zero.
  kUntilNow,  // A duration that overlaps this text ends at `now`.
  kFromNow,   // One that starts there.
  kFragment,  // This annotation is part of an expression that no rule has matched as a whole.
};
inline constexpr Names<6> kMarkNames = {"aside",     "range_end", "new_zero",
                                        "until_now", "from_now",  "fragment"};

// Whether its rules match annotations, and not plain text.
constexpr bool IsAnnotationMark(Mark mark) {
  return mark < Mark::kNewZero || mark == Mark::kFragment;
}

struct RuleRecord {
  StringRef name;
  uint32_t routine = 0;
  // In `types`; for a link rule, in `link_types`.
  uint32_t type = 0;
  // Only a negative rule can be in several.
  LayerSet layers = GetBit(kTimexLayer);
  uint32_t domains = 0;  // A bit for each record of `domains`.
  int32_t priority = 0;
  uint32_t pass = 1;
  uint32_t condition = kNoIndex;  // In `values`.
  // In `rules`: the next branch if it `has_branches` (see "Note: branches"), and otherwise a rule
  // that must match somewhere in the sentence.
  uint32_t check = kNoIndex;
  uint32_t states_era = 0;
  uint32_t is_implicit = 0;
  // Where it was written, with the file named as a SourceProvider would.
  StringRef file;
  uint32_t line = 0;
  // The slots whose start and end delimit the annotation, or kNoIndex for the whole match.
  // In an interval rule, those of its two expressions.
  uint32_t first_slot = kNoIndex;
  uint32_t last_slot = kNoIndex;
  Slice attributes;
  // In `attributes`, in the order of evaluation: those that the match gives, then the selectors.
  Slice roles;
  Slice constraints;
  // A bit for each Tense in which it applies, or 0 if the tense does not matter.
  uint16_t tenses = 0;
  Mark mark = Mark::kAside;
  RuleKind kind = RuleKind::kPositive;
  Cue cue = Cue::kNone;
  Scope scope = Scope::kParagraph;
  Matching matching = Matching::kLongest;
  // Each of these is 0 or 1.
  uint8_t type_by_granularity = 0;  // Becomes `time_type` if the value is finer than a day.
  uint8_t has_branches = 0;
  uint8_t reads_layers = 0;  // Its pattern has a token or a lookup.
  uint8_t needs_lookup = 0;  // Every match includes a lookup. See "Note: lookups".
};

inline bool IsLinkRule(const RuleRecord& rule) { return rule.kind >= RuleKind::kLink; }

// A rule, a named pattern, a word list or the body of a lookaround. See "Note: matching".
struct RoutineRecord {
  StringRef name;  // Unique in the pack.
  uint32_t source = 0;
  Slice alternatives;
  Slice code;
  uint32_t word_trie = kNoIndex;  // The root in `trie_nodes`, for a word list.
  uint32_t first_bytes = 0;       // In `byte_tables`: those that a match can start with.
  // The bounds on a match, in bytes, for a lookbehind. See GetLookbehindDistance.
  uint32_t min_bytes = 0;
  uint32_t max_bytes = 0;
};

struct AlternativeRecord {
  uint32_t pattern = kNoIndex;  // In `patterns`; none for an entry of a word list.
  uint32_t value = kNoIndex;    // In `values`.
};

struct CodeRange {
  char32_t first = 0;
  char32_t last = 0;

  friend auto operator<=>(const CodeRange&, const CodeRange&) = default;
};

inline constexpr uint32_t kUnbounded = kNoIndex;

// A regular expression as a tree. The matchers and the scanner are made from it, and the
// reference engine reads it directly.
struct PatternNode {
  enum class Kind : uint32_t {
    kCharacter,   // One of `items`, in `ranges`.
    kSequence,    // Of `items`, in `pattern_children`. `flag`: see IsAtomic.
    kChoice,      // Likewise; the first is preferred.
    kRepeat,      // `operand`, from `min_count` to `max_count` times. `flag`: as few as possible.
    kCapture,     // `operand`, recorded in `slot`.
    kCall,        // The routine `operand`, recorded in `slot` unless that is kNoIndex.
    kLookahead,   // The routine `operand`. `flag`: negated.
    kLookbehind,  // Likewise.
    kWordEdge,    // `flag`: negated.
    kBackreference,  // The text in `slot`.
    kToken,          // Any white space, then a token that passes `items`, in `token_tests`.
    kSeparator,      // All the white space that follows, or else a token boundary.
    kLookup,         // The finished annotation of the type `operand` that starts here.
  };

  Kind kind = Kind::kSequence;
  Slice items;
  uint32_t operand = 0;
  uint32_t slot = kNoIndex;
  uint32_t min_count = 0;
  uint32_t max_count = 0;
  uint32_t flag = 0;
};

// An atomic group or a possessive repetition: only the first way to match it is tried.
inline bool IsAtomic(const PatternNode& node) {
  return node.kind == PatternNode::Kind::kSequence && node.flag != 0;
}

// Jump targets count from the start of the routine.
struct Instruction {
  enum class Op : uint32_t {
    kByte,           // Consumes a byte for which (byte | b) == a.
    kByteSet,        // Consumes a byte that is marked in `byte_tables[a]`.
    kCharacter,      // Consumes a character in the `b` ranges from `ranges[a]`.
    kDispatch,       // Jumps to `jump_targets[b + byte_tables[a][next byte]]`.
    kSplit,          // Jumps to a, and to b on backtracking.
    kJump,           // To a.
    kFail,           // Backtracks.
    kMark,           // Records the position under the tag a; if b, with the last call's result.
    kCall,           // Goes on from each result of routine a.
    kLookahead,      // Requires a result of routine a; if b, requires none.
    kLookbehind,     // Likewise, of one that ends here.
    kWordEdge,       // Requires one; if b, requires none.
    kBackreference,  // Consumes the text of slot a.
    kAccept,         // Adds a result for alternative a, and backtracks for more unless b.
    kCut,            // Pops frames up to and including the one that resumes at a.
    kToken,          // As in PatternNode, with the `b` tests from `token_tests[a]`.
    kSeparator,      // As in PatternNode.
    kLookup,         // As in PatternNode, for the type a.
  };

  Op op = Op::kFail;
  uint32_t a = 0;
  uint32_t b = 0;
};

// An entry for each byte, and a last one for the end of the text.
inline constexpr uint32_t kEndOfText = 256;
using ByteTable = std::array<uint8_t, kEndOfText + 1>;

struct TrieNode {
  Slice edges;
  uint32_t entry = kNoIndex;  // Among the routine's alternatives.
};

// A node's edges are sorted by character, and several may have the same one.
// A space stands for any run of white space.
struct TrieEdge {
  char32_t character = 0;
  uint32_t target = 0;

  friend auto operator<=>(const TrieEdge&, const TrieEdge&) = default;
};

// How a value chooses among the finished annotations around the match.
enum class Selector : uint8_t { kNearest, kPrevious, kNext, kAll };
inline constexpr Names<4> kSelectorNames = {"nearest", "previous", "next", "all"};

struct ValueNode {
  enum class Kind : uint32_t {
    kNumber,               // `number`; or `items`, in `strings`, if a double cannot hold it.
    kText,                 // `items`, in `strings`.
    kUnit,                 // `operand`.
    kCall,                 // The builtin `operand` on `items`, in `value_arguments`.
    kMatchedText,          // Of the whole alternative.
    kCapturedText,         // Of the slot `operand`.
    kCapturedValue,        // Of the routine `items.first`, called in the slot `operand`.
    kLookup,               // In the table `operand`, of the value `items.first`.
    kAnnotation,           // The value of the annotation in the slot `operand`.
    kAnnotationAttribute,  // Its attribute named `items`.
    // A field of the first token in the slot `operand`. `items` is the name of the field or
    // feature.
    kCapturedToken,
    // These three give a reference to a finished annotation.
    kCapturedReference,  // Of the type `items.first`, looked up in the slot `operand`.
    kRole,               // That of the link's role `operand`.
    kSelection,          // The Selector `operand`, over the TypeSet `items.first` in the Scope
                         // `items.count`.
    // These take such a reference from the value `operand`.
    kReferencedValue,
    kReferencedText,
    kReferencedAttribute,  // Named `items`.
    kReferencedToken,      // With `items` as for kCapturedToken.
    kPrecedes,             // Whether it ends before the reference `items.first` starts.
  };

  Kind kind = Kind::kNumber;
  uint32_t operand = 0;
  Slice items;
  double number = 0;
};

struct LookupEntry {
  StringRef key;
  StringRef value;
};

// Both are in `lookup_entries`.
struct LookupTable {
  Slice by_key;      // Sorted.
  Slice by_pattern;  // The keys that may be regular expressions, in the order written.
};

// Each layer has a scanner of each kind.
enum class ScannerKind : uint8_t {
  kText,
  kComposition,
  kTense,
  // Reads back from a placeholder, and accepts where a composition over it may start.
  kReverse,
  kLink,
  // For the rules of kText and kLink that need a lookup. They run only near annotations.
  kAnchoredText,
  kAnchoredLink,
};
inline constexpr size_t kScannerKindCount = Index(ScannerKind::kAnchoredLink) + 1;

// An index in `scanners`.
enum class ScannerId : uint32_t {};

constexpr ScannerId GetScannerId(LayerId layer, ScannerKind kind) {
  return static_cast<ScannerId>(Index(layer) * kScannerKindCount + Index(kind));
}

// A node of a decision tree over one token, in preorder. A rule whose matches all start with a
// token test is found through this tree, and is not in the DFA.
struct TokenGate {
  Slice tests;  // In `token_tests`.
  // For a leaf: the rule that may match at a token that passes.
  uint32_t rule = kNoIndex;
  // The nodes to skip if the token fails.
  uint32_t descendant_count = 0;
};

// A DFA over bytes, anchored at the start of a token. State 0 is dead. An accepting state has two
// rows: its own leads back to itself, which is all that a search for a first acceptance needs, and
// its true one comes after those of all states.
struct ScannerRecord {
  uint32_t start = 0;
  uint32_t first_accepting = 0;  // The states from this one on.
  uint32_t class_count = 0;
  Slice transitions;   // For each class, the next state of each row.
  Slice accept_lists;  // One for each accepting state.
  // For kComposition: the maximum number of bytes, except white space, before a match's
  // placeholder.
  uint32_t max_leading_bytes = 0;
  // For the anchored kinds: the types that their rules look up, and the maximum number of runs of
  // white space before a match's first lookup.
  TypeSet anchor_types = 0;
  uint32_t max_leading_spaces = 0;
  Slice token_gates;
  std::array<uint8_t, 256> byte_classes{};
};

struct AcceptedRule {
  uint32_t rule = 0;
  // The scanner stopped following this rule here, so its match may end anywhere.
  uint32_t open_ended = 0;

  friend auto operator<=>(const AcceptedRule&, const AcceptedRule&) = default;
};

inline bool IsOpenEnded(std::span<const AcceptedRule> accepted) {
  return std::ranges::any_of(accepted, &AcceptedRule::open_ended);
}

template <template <class> class Array>
struct Tables {
  // These two come first in every format, so any version can compile the pack again.
  Array<char> strings;
  Array<SourceRecord> sources;

  Array<PackSettings> settings;  // Exactly one.
  Array<TypeRecord> types;
  Array<RuleRecord> rules;  // Of two that tie, the first wins.
  Array<AttributeRecord> attributes;
  Array<TagConstraint> constraints;
  Array<RoutineRecord> routines;
  Array<AlternativeRecord> alternatives;
  Array<PatternNode> patterns;
  Array<uint32_t> pattern_children;
  Array<CodeRange> ranges;
  Array<Instruction> code;
  Array<ByteTable> byte_tables;
  Array<uint32_t> jump_targets;
  Array<TrieNode> trie_nodes;
  Array<TrieEdge> trie_edges;
  Array<ValueNode> values;
  Array<uint32_t> value_arguments;
  Array<LookupTable> lookup_tables;
  Array<LookupEntry> lookup_entries;
  Array<uint32_t> table_lists;    // In `lookup_tables`.
  Array<LabelMeaning> labels;     // As in the model.
  Array<ScannerRecord> scanners;  // By ScannerId.
  Array<uint16_t> transitions;
  Array<Slice> accept_lists;
  Array<AcceptedRule> accepted_rules;
  Array<DomainRecord> domains;
  Array<LayerRecord> layers;
  Array<LinkTypeRecord> link_types;
  Array<FieldRecord> fields;
  Array<TokenGate> token_gates;
  Array<TokenTest> token_tests;
  Array<StringRef> token_values;

  std::string_view String(StringRef ref) const { return {strings.data() + ref.first, ref.count}; }
};

// Calls `visit` on each table, in the order of the file.
template <class AnyTables, class Visitor>
void ForEachTable(AnyTables& t, Visitor visit) {
  [&](auto&... table) {
    (visit(table), ...);
  }(t.strings, t.sources, t.settings, t.types, t.rules, t.attributes, t.constraints, t.routines,
    t.alternatives, t.patterns, t.pattern_children, t.ranges, t.code, t.byte_tables, t.jump_targets,
    t.trie_nodes, t.trie_edges, t.values, t.value_arguments, t.lookup_tables, t.lookup_entries,
    t.table_lists, t.labels, t.scanners, t.transitions, t.accept_lists, t.accepted_rules, t.domains,
    t.layers, t.link_types, t.fields, t.token_gates, t.token_tests, t.token_values);
}

using TableBuilder = Tables<OwnedArray>;
using PackTables = Tables<ViewedArray>;

// Those that an author wrote.
inline size_t CountRules(const PackTables& tables) {
  return tables.rules.size() -
         std::ranges::count(tables.rules, RuleKind::kCheck, &RuleRecord::kind);
}

inline std::optional<ScannerKind> GetScannerKind(const RuleRecord& rule) {
  if (rule.kind == RuleKind::kInterval || rule.kind == RuleKind::kCheck) return std::nullopt;
  if (rule.kind == RuleKind::kTenseCue) return ScannerKind::kTense;
  if (rule.pass > 1) return ScannerKind::kComposition;
  if (IsLinkRule(rule))
    return rule.needs_lookup != 0 ? ScannerKind::kAnchoredLink : ScannerKind::kLink;
  return rule.needs_lookup != 0 ? ScannerKind::kAnchoredText : ScannerKind::kText;
}

inline bool IsInScanner(const RuleRecord& rule, ScannerId scanner) {
  return (rule.layers & GetBit(Index(scanner) / kScannerKindCount)) != 0 &&
         GetScannerKind(rule) == static_cast<ScannerKind>(Index(scanner) % kScannerKindCount);
}

}  // namespace timesmith
