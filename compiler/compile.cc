#include "compiler/compile.h"

#include <algorithm>

#include "compiler/check/model_settings.h"
#include "compiler/check/rule_checker.h"
#include "compiler/lower/bytecode.h"
#include "compiler/unit.h"
#include "runtime/pack/table_bytes.h"

namespace timesmith {
namespace {

bool UsesTokens(const TableBuilder& tables) {
  using enum ValueNode::Kind;
  const auto reads_tokens = [](const ValueNode& node) {
    return node.kind == kCapturedToken || node.kind == kReferencedToken || node.kind == kSelection;
  };
  return std::ranges::contains(tables.patterns, PatternNode::Kind::kToken, &PatternNode::kind) ||
         std::ranges::any_of(tables.values, reads_tokens) ||
         std::ranges::any_of(
             tables.rules, [](const RuleRecord& rule) { return rule.scope != Scope::kParagraph; });
}

void RecordSettings(const Settings& settings, const Schema& schema, size_t warnings,
                    Program& program) {
  TableBuilder& tables = program.tables();
  const TypeSchema* time_type = schema.FindType("TIME");
  PackSettings record{.language = program.Intern(settings.language),
                      .name = program.Intern(settings.name),
                      .warnings = static_cast<uint32_t>(warnings),
                      .uses_tokens = static_cast<uint8_t>(UsesTokens(tables)),
                      .boundaries = settings.boundaries,
                      .verb_position = settings.verb_position,
                      .time_type = time_type == nullptr
                                       ? 0
                                       : static_cast<uint32_t>(time_type - schema.types.data()),
                      .folding = settings.folding,
                      .matching = settings.matching,
                      .overlaps = settings.overlaps,
                      .tense = settings.tense};
  for (size_t i = 0; i < settings.patterns.size(); ++i)
    record.patterns[i] = program.Intern(settings.patterns[i]);
  tables.settings.push_back(record);
  for (size_t i = 0; i < settings.domains.size(); ++i)
    tables.domains.push_back({program.Intern(settings.domain_names[i]), settings.domains[i]});
}

void RecordSources(const SourceSet& sources, Program& program) {
  TableBuilder& tables = program.tables();
  for (const SourceFile& file : sources.files()) {
    const StringRef name = program.Intern(file.name);
    // A model is used where it lies.
    tables.strings.resize(PaddedSize(tables.strings.size()));
    tables.sources.push_back({name, Append(tables.strings, file.bytes)});
  }
}

}  // namespace

CompilationUnit::CompilationUnit(const SourceProvider& provider, const CompileOptions& options)
    : sources(provider),
      declared(LoadDeclarations(sources)),
      settings(ReadSettings(declared, sources)),
      schema(declared, settings, sources) {
  PatternTable patterns(declared, sources, settings, schema, program);
  for (const auto* rules : {&declared.rules, &declared.rule_extensions}) {
    for (const RuleSyntax* rule : *rules) CheckRule(patterns.context(), *rule, result.examples);
  }
  const ModelSettings model = CheckModelSettings(declared, patterns.context());
  patterns.CheckUnused();
  schema.CheckLayerOrder();
  for (const auto& [name, table] : patterns.lookups()) lookup_names[table] = name;
  is_translated = provider.IsTranslated();
  result.diagnostics = provider.Warnings();
  Append(result.diagnostics, sources.diagnostics());
  SortDiagnostics(result.diagnostics);
  if (sources.has_errors()) return;

  schema.Record(program);
  GenerateBytecode(program);
  BuildScanners(program, options.max_scanner_states);
  RecordSettings(settings, schema.schema(), result.diagnostics.size(), program);
  RecordSources(sources, program);
  RecordModel(model, program);
  result.pack = Pack::FromTables(program.tables());
}

Compilation Compile(const SourceProvider& provider, const CompileOptions& options) {
  CompilationUnit unit(provider, options);
  return std::move(unit.result);
}

}  // namespace timesmith
