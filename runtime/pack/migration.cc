// Formats 3 and 4 have the same records. They have one layer, the four built-in domains, and only
// Text attributes.
#include "runtime/pack/migration.h"

#include <type_traits>

#include "runtime/pack/scanner_view.h"
#include "runtime/pack/validation.h"

namespace timesmith {
namespace {

namespace format4 {

// Of the builtins that those formats refer to. The current list starts with the same ones.
constexpr uint64_t kBuiltinsChecksum = 0x53CFD0039535685F;

struct Settings {
  StringRef language;
  StringRef name;
  std::array<DomainPolicy, 4> domains{};
  std::array<StringRef, 13> patterns{};
  StringRef model;
  Slice tag_tables;
  Slice cue_tables;
  uint32_t warnings{};
  uint32_t last_pass{};
  uint32_t time_type{};
  Folding folding{};
  Matching matching{};
  Overlaps overlaps{};
  TenseSource tense{};
};

struct Type {
  StringRef name;
  uint32_t is_timex{};
};

struct Attribute {
  StringRef name;
  uint32_t value{};
};

struct Rule {
  StringRef name;
  uint32_t routine{};
  uint32_t type{};
  int32_t priority{};
  uint32_t pass{};
  uint32_t condition{};
  uint32_t check{};
  uint32_t states_era{};
  uint32_t is_implicit{};
  StringRef file;
  uint32_t line{};
  uint32_t first_slot{};
  uint32_t last_slot{};
  Slice attributes;
  Slice constraints;
  uint16_t tenses{};
  Mark mark{};
  RuleKind kind{};
  Cue cue{};
  uint8_t domains{};
  uint8_t type_by_granularity{};
};

struct Scanner {
  uint32_t start{};
  uint32_t first_accepting{};
  uint32_t class_count{};
  Slice transitions;
  Slice accept_lists;
  uint32_t max_leading_bytes{};
  std::array<uint8_t, 256> byte_classes{};
};

}  // namespace format4

// Each Read takes the next table of the file.
class Migration {
 public:
  explicit Migration(TableReader& reader) : reader_(reader) {}

  TableBuilder Run() {
    bool has_more = true;
    ForEachTable(tables_, [&]<class T>(std::vector<T>& table) {
      if (has_more) Read(table);
      // That is the last table of the old formats.
      if (std::is_same_v<T, AcceptedRule>) has_more = false;
    });
    if (!reader_.is_at_end()) ThrowCorruptPack();
    for (uint32_t type = 0; type < tables_.types.size(); ++type) AddFields(type);
    AddEmptyScanners();
    return std::move(tables_);
  }

 private:
  StringRef AddString(std::string_view text) { return Append(tables_.strings, text); }

  template <class T>
  void Read(std::vector<T>& table) {
    table.append_range(reader_.Read<T>());
  }

  void Read(std::vector<PackSettings>& table) {
    const auto records = reader_.Read<format4::Settings>();
    if (records.size() != 1) ThrowCorruptPack();
    const format4::Settings& old = records[0];
    table.push_back({.language = old.language,
                     .name = old.name,
                     .patterns = old.patterns,
                     .model = old.model,
                     .tag_tables = old.tag_tables,
                     .cue_tables = old.cue_tables,
                     .warnings = old.warnings,
                     .time_type = old.time_type,
                     .folding = old.folding,
                     .matching = old.matching,
                     .overlaps = old.overlaps,
                     .tense = old.tense});
    for (size_t i = 0; i < old.domains.size(); ++i)
      tables_.domains.push_back({AddString(kBuiltInDomainNames[i]), old.domains[i]});
    tables_.layers.push_back(
        {.name = AddString(kTimexLayerName), .is_on_demand = 1, .last_pass = old.last_pass});
  }

  void Read(std::vector<TypeRecord>& table) {
    for (const format4::Type& old : reader_.Read<format4::Type>())
      table.push_back({.name = old.name, .is_timex = static_cast<uint8_t>(old.is_timex != 0)});
    validation::Require(table.size() <= kMaxTypeCount, "types");
  }

  void Read(std::vector<AttributeRecord>& table) {
    for (const format4::Attribute& old : reader_.Read<format4::Attribute>())
      table.push_back({old.name, old.value});
  }

  void Read(std::vector<RuleRecord>& table) {
    for (const format4::Rule& old : reader_.Read<format4::Rule>()) {
      table.push_back(
          {.name = old.name,
           .routine = old.routine,
           .type = old.type,
           .domains = old.domains,
           .priority = old.priority,
           .pass = old.pass,
           .condition = old.condition,
           .check = old.check,
           .states_era = old.states_era,
           .is_implicit = old.is_implicit,
           .file = old.file,
           .line = old.line,
           .first_slot = old.first_slot,
           .last_slot = old.last_slot,
           .attributes = old.attributes,
           .constraints = old.constraints,
           .tenses = old.tenses,
           .mark = old.mark,
           .kind = old.kind,
           .cue = old.cue,
           .matching = tables_.settings[0].matching,
           .type_by_granularity = old.type_by_granularity,
           .has_branches = static_cast<uint8_t>(old.pass > 1 && old.check != kNoIndex)});
    }
  }

  void Read(std::vector<ScannerRecord>& table) {
    for (const format4::Scanner& old : reader_.Read<format4::Scanner>()) {
      table.push_back({.start = old.start,
                       .first_accepting = old.first_accepting,
                       .class_count = old.class_count,
                       .transitions = old.transitions,
                       .accept_lists = old.accept_lists,
                       .max_leading_bytes = old.max_leading_bytes,
                       .byte_classes = old.byte_classes});
    }
  }

  // The old formats do not list the attributes of a type, but its rules name those that they set.
  void AddFields(uint32_t type) {
    std::vector<FieldRecord> fields;
    const auto add_if_new = [&](StringRef name) {
      validation::Require(validation::IsInRange(name, tables_.strings), "attributes");
      const auto get_name = [this](const FieldRecord& field) { return tables_.String(field.name); };
      if (!std::ranges::contains(fields, tables_.String(name), get_name)) fields.push_back({name});
    };
    if (tables_.types[type].is_timex != 0) {
      for (const std::string_view name : {"mod", "quant", "freq"}) add_if_new(AddString(name));
    }
    for (const RuleRecord& rule : tables_.rules) {
      validation::Require(validation::IsInRange(rule.attributes, tables_.attributes), "rules");
      if (rule.type != type) continue;
      for (const AttributeRecord& attribute : Part(tables_.attributes, rule.attributes))
        add_if_new(attribute.name);
    }
    tables_.types[type].attributes = Append(tables_.fields, fields);
  }

  void AddEmptyScanners() {
    const ScannerRecord empty{
        .first_accepting = 1,
        .class_count = 1,
        .transitions = Append(tables_.transitions, std::array<uint16_t, kStripClasses>{})};
    validation::Require(tables_.scanners.size() == Index(ScannerKind::kReverse) + 1, "scanners");
    tables_.scanners.resize(kScannerKindCount, empty);
  }

  TableReader& reader_;
  TableBuilder tables_;
};

}  // namespace

bool CanMigrate(uint32_t format, uint64_t builtins_checksum) {
  return (format == 3 || format == 4) && builtins_checksum == format4::kBuiltinsChecksum;
}

TableBuilder MigrateTables(TableReader& reader) { return Migration(reader).Run(); }

}  // namespace timesmith
