// Hover text for a name: its comment, and sample matches with their values.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "compiler/explain/token_details.h"
#include "compiler/explain/tracer.h"
#include "compiler/explain/value_text.h"
#include "compiler/lint/sampler.h"
#include "runtime/engine/evaluator.h"
#include "runtime/engine/values/builtins.h"
#include "runtime/temporal/values/temporal_values.h"
#include "tools/authoring/coverage.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/schema_text.h"

namespace timesmith::lsp {
namespace {

constexpr size_t kMaxSamples = 8;

std::vector<std::string> SamplePattern(const CompilationUnit& unit, const std::string& name) {
  const PackTables& tables = unit.result.pack.value().tables();
  const auto definition =
      std::ranges::find(tables.routines, "pattern." + name,
                        [&](const RoutineRecord& record) { return tables.String(record.name); });
  const auto routine = static_cast<uint32_t>(definition - tables.routines.begin());
  // The value of an annotation is not known without a text around it.
  if (definition == tables.routines.end() ||
      unit.program.GetRoutineFacts(routine).max_bytes_before_annotation ||
      unit.program.GetRoutineFacts(routine).lookup_types != 0)
    return {};
  const std::vector<Sample> samples = Sampler(unit).ListRoutineCovering(routine);
  RoutineRunner runner(tables);
  PackRegexes regexes(tables);
  std::vector<std::string> lines;
  for (size_t i = 0; i < samples.size(); i += (samples.size() - 1) / kMaxSamples + 1) {
    const std::string text = samples[i].before + samples[i].text + samples[i].after;
    RewrittenText folded;
    folded.Start(text);
    folded.Finish();
    const Tokenization none;
    MatchInput input(folded, none, unit.settings.matching);
    input.set_boundaries(unit.settings.boundaries);
    const auto begin = static_cast<uint32_t>(samples[i].before.size());
    const Span span{begin, begin + static_cast<uint32_t>(samples[i].text.size())};
    if (unit.program.GetRoutineFacts(routine).has_token) {
      lines.push_back(QuoteExcerpt(samples[i].text));
      continue;
    }
    const uint32_t result = runner.RunOver(input.text(), routine, span);
    if (result == 0) continue;
    TemporalValues values;
    const Value value = Evaluator(runner.state(), regexes, values, input, {})
                            .EvaluateRoutine(routine, {span, result});
    if (HasValue(value))
      lines.push_back(QuoteExcerpt(samples[i].text) +
                      (value == Value(samples[i].text) ? "" : " = " + DescribeValue(value)));
  }
  return lines;
}

std::vector<std::string> SampleRule(const CompilationUnit& unit, const std::string& name) {
  std::vector<std::string> lines;
  for (const Phrase& phrase : GeneratePhrases(unit, {{name}}, kMaxSamples, 1)) {
    if (phrase.rule == name && !phrase.witness.document.text.empty())
      lines.push_back(QuoteExcerpt(phrase.witness.document.text) + " gives " +
                      phrase.witness.outcome);
  }
  return lines;
}

std::vector<std::string> ListTableEntries(const Declarations& declared, const std::string& name) {
  std::vector<std::string> lines;
  if (!declared.tables.contains(name)) return lines;
  for (const auto& [key, value] : declared.tables.at(name)->entries) {
    if (lines.size() < kMaxSamples)
      lines.push_back(QuoteExcerpt(key.text) + " = " + QuoteExcerpt(value.text));
  }
  return lines;
}

std::vector<std::string> ListSignatures(const std::string& name) {
  std::vector<std::string> lines;
  for (const Builtin& builtin : GetBuiltins()) {
    if (builtin.name != name) continue;
    std::vector<std::string_view> parameters;
    for (const ValueType type : std::span(builtin.parameters).first(builtin.parameter_count))
      parameters.push_back(kValueTypeNames[Index(type)]);
    lines.push_back(
        fmt::format("{}{} -> {}", name,
                    parameters.empty() ? "" : fmt::format("({})", fmt::join(parameters, ", ")),
                    kValueTypeNames[Index(builtin.result)]));
  }
  for (const auto& [special_name, signature] : kSpecialFormSignatures) {
    if (special_name == name) lines.emplace_back(signature);
  }
  return lines;
}

// For a type, link type, layer or field.
std::vector<std::string> DescribeSchemaItem(const CompilationUnit& unit, const NameUse& name) {
  const Schema& schema = unit.schema.schema();
  const std::string_view type_name =
      name.kind == NameKind::kField ? unit.sources.GetText(name.scope) : name.name;
  const TypeSchema* type = schema.FindType(type_name);
  const LinkTypeSchema* link_type = schema.FindLinkType(type_name);
  const std::optional<LayerId> layer = schema.FindLayer(name.name);
  if (name.kind == NameKind::kType && type != nullptr) return {FormatType(schema, *type)};
  if (name.kind == NameKind::kLinkType && link_type != nullptr)
    return {FormatLinkType(schema, *link_type)};
  if (name.kind == NameKind::kLayer && layer) return {FormatLayer(schema, *layer)};
  std::vector<std::string> lines;
  const auto add_field = [&](const std::vector<AttributeSchema>& fields, bool is_role) {
    const auto field = std::ranges::find(fields, name.name, &AttributeSchema::name);
    if (name.kind == NameKind::kField && field != fields.end())
      lines.push_back(FormatField(schema, *field, is_role));
  };
  if (type != nullptr) add_field(type->attributes, false);
  if (link_type != nullptr) {
    add_field(link_type->roles, true);
    add_field(link_type->attributes, false);
  }
  return lines;
}

std::string DescribeTokenField(const Project& project, const std::string& name) {
  // By TokenField.
  constexpr Names<5> kDescriptions = {
      "the token's exact text", "the token's text, in any letter case",
      "the token's lemma, in any letter case", "the token's universal part of speech",
      "the token's tag in the pack's tag set"};
  if (const auto field = FromName<size_t>(kTokenFieldNames, name))
    return std::string(kDescriptions[*field]);
  ModelVocabulary vocabulary;
  if (project.last_valid)
    vocabulary = ReadModelVocabulary(project.last_valid->unit().result.pack.value().tables());
  const std::set<std::string>& values = vocabulary.features[name];
  return values.empty()
             ? "a morphological feature"
             : fmt::format("a morphological feature; the model gives {}", fmt::join(values, ", "));
}

}  // namespace

std::string ReadCommentAbove(const SourceSet& sources, Location name) {
  std::string_view before = sources.GetFileText(name.file).substr(0, name.span.begin);
  std::string comment;
  for (size_t end = 0; (end = before.rfind('\n')) != std::string_view::npos;) {
    before = before.substr(0, end);
    const std::string_view line = Trim(before.substr(before.rfind('\n') + 1));
    if (!line.starts_with("//")) break;
    comment = fmt::format("{}\n{}", Trim(line.substr(2)), comment);
  }
  return comment;
}

Json HandleHover(const Request& request) {
  const NameUse* name = request.FindNameAtCursor();
  if (name == nullptr) return nullptr;
  const Project& project = request.project;
  std::string text;
  for (const NameUse& use : project.names) {
    if (use.is_definition && use.kind < NameKind::kCapture && use.IsSameName(*name))
      text += ReadCommentAbove(project.unit().sources, use.at);
  }
  std::vector<std::string> lines = DescribeSchemaItem(project.unit(), *name);
  if (name->kind == NameKind::kTokenField) lines = {DescribeTokenField(project, name->name)};
  if (name->kind == NameKind::kFunction) lines = ListSignatures(name->name);
  if (name->kind == NameKind::kTable) lines = ListTableEntries(project.unit().declared, name->name);
  if (name->kind == NameKind::kPattern && project.last_valid)
    lines = SamplePattern(project.last_valid->unit(), name->name);
  if (name->kind == NameKind::kRule && project.last_valid)
    lines = SampleRule(project.last_valid->unit(), name->name);
  for (const std::string& line : lines) text += line + '\n';
  // Plain text, since comments and samples may look like markup.
  return text.empty() ? Json() : Json{{"contents", {{"kind", "plaintext"}, {"value", Trim(text)}}}};
}

}  // namespace timesmith::lsp
