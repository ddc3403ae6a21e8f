#include "tools/server/rule_calls.h"

#include <algorithm>
#include <set>

#include "compiler/explain/explanation.h"
#include "compiler/formatter/formatter.h"
#include "compiler/lint/check_pack.h"
#include "compiler/lint/probe.h"
#include "runtime/base/hash.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "tools/authoring/diagnostic_reports.h"
#include "tools/authoring/example_context.h"
#include "tools/authoring/example_source.h"
#include "tools/authoring/examples.h"
#include "tools/authoring/explanation_reports.h"
#include "tools/project/cancellation.h"
#include "tools/project/count_format.h"
#include "tools/server/guards.h"
#include "tools/server/store_json.h"

namespace timesmith {
namespace {

// Each rule is traced over the selection.
constexpr size_t kMaxSelectionBytes = 400;

// Examples of rules from all over the pack, as a first text to try.
std::string MakeSampleText(const CompilationUnit& unit) {
  constexpr size_t kMaxLineCount = 12;
  std::vector<const Example*> examples;
  std::set<std::string> rules;
  for (const Example& example : unit.result.examples) {
    const Document& document = example.document;
    const bool is_plain = document.GetDomainOrDefault() == kDefaultDomain &&
                          document.creation_time == unit.settings.example_time &&
                          document.tokenization.tags.empty();
    if (is_plain && !example.expected.empty() && rules.insert(example.rule).second)
      examples.push_back(&example);
  }
  std::string sample;
  const size_t count = std::min(examples.size(), kMaxLineCount);
  for (size_t i = 0; i < count; ++i)
    sample += examples[i * examples.size() / count]->document.text + '\n';
  return sample;
}

const AttributeSyntax* FindRuleAttribute(const RuleSyntax& rule, std::string_view name) {
  const auto match = std::ranges::find_if(rule.attributes, [&](const AttributeSyntax& attribute) {
    return attribute.name.text == name;
  });
  return match == rule.attributes.end() ? nullptr : &*match;
}

Json ListDeclarations(const CompilationUnit& unit) {
  Json rules = Json::array();
  Json patterns = Json::array();
  const auto serialize_name = [&](const Lexeme& name) {
    return Json{{"name", name.text},
                {"source", SerializePosition(unit.sources.GetPosition(name.at))}};
  };
  for (const RuleSyntax* rule : unit.declared.rules) {
    Json& json = rules.emplace_back(serialize_name(rule->name));
    json["is_link"] = FindRuleAttribute(*rule, "LINK") != nullptr;
    if (const AttributeSyntax* type = FindRuleAttribute(*rule, "TYPE"))
      json["type"] = type->text.text;
  }
  for (const auto& [name, pattern] : unit.declared.patterns)
    patterns.push_back(serialize_name(pattern.parts.back()->name));
  return {{"rules", std::move(rules)}, {"patterns", std::move(patterns)}};
}

// An undeclared domain gives an empty result, so that the page still gets the schema.
Json TagForPage(const Build& build, const Document& document, const Call& call) {
  const Schema& schema = build.pack().schema();
  TaggingResult result;
  std::string message;
  if (std::ranges::contains(schema.domains, document.GetDomainOrDefault())) {
    result = call.MakeTagger(build).Tag(document);
    if (!result.exhausted_rule.empty()) message = FormatIncompleteMessage(result.exhausted_rule);
  } else {
    message = fmt::format("the pack does not declare the domain '{}'", document.domain);
  }
  return {{"schema", SerializeSchema(schema)},
          {"layers", SerializeLayerNames(schema, call.GetLayers(schema))},
          {"store", SerializeStore(document, result)},
          {"incomplete", message}};
}

Annotation ReadExpectedAnnotation(const Call& call, std::string_view text) {
  const Json& json = call.GetObject("expected");
  Annotation expected{call.ReadSpan(text, "expected"), GetJsonString(json, "type"),
                      GetJsonString(json, "value")};
  const Json& attributes = GetJsonMember(json, "attributes", Json::value_t::object);
  for (const auto& field : attributes.items())
    expected.attributes.push_back({field.key(), GetJsonString(attributes, field.key().c_str())});
  return expected;
}

std::shared_ptr<const Build> CompileValid(EditSession& pack, const Call& call) {
  std::shared_ptr<const Build> build = pack.Compile(call.edits());
  build->pack();
  return build;
}

Document ReadExplainedDocument(const Call& call) {
  Document document = call.ReadDocument();
  if (document.text.size() > kMaxExplainedBytes)
    throw Error(ErrorCode::kLimitExceeded,
                "the text has {} bytes, and the maximum for an explanation is {}",
                document.text.size(), kMaxExplainedBytes);
  return document;
}

std::string FormatExample(const ExampleExcerpt& excerpt, const Settings& settings) {
  const Document& document = excerpt.document;
  const auto [text, values] = FormatExampleSource(document.text, excerpt.expected, false);
  std::string example = "EXAMPLE=" + text;
  if (document.creation_time != settings.example_time)
    example += " AT " + (document.creation_time ? ToTimex(*document.creation_time) : "unknown");
  if (const std::string_view domain = document.GetDomainOrDefault(); domain != kDefaultDomain)
    example += fmt::format(" IN {}", domain);
  return example + values;
}

}  // namespace

Json HandleOpenCall(EditSession& pack, const Call& /*call*/) {
  const std::shared_ptr<const Build> saved = pack.Compile({});
  const Settings& settings = saved->unit.settings;
  Json files = Json::array();
  for (const PackFile& file : pack.ListSavedFiles()) {
    const bool is_outside = !pack.directory().empty() && !IsInside(pack.directory(), file.path);
    files.push_back({{"path", file.path},
                     {"text", file.bytes},
                     {"version", ContentKey(file.bytes)},
                     {"own", file.is_own && !is_outside}});
  }
  return {{"files", std::move(files)},
          {"directory", pack.directory().native()},
          {"saves", !pack.directory().empty()},
          {"native", !saved->unit.is_translated},
          {"language", settings.language},
          {"sample", MakeSampleText(saved->unit)},
          {"dct", settings.example_time ? ToTimex(*settings.example_time) : ""}};
}

Json HandleTagCall(EditSession& pack, const Call& call) {
  std::shared_ptr<const Build> build = pack.Compile(call.edits());
  const bool is_valid = build->unit.result.pack.has_value();
  Json response = {
      {"diagnostics", Json::parse(SerializeDiagnostics(build->unit.result.diagnostics))},
      {"valid", is_valid}};
  const Document document = call.ReadDocument();
  if (!is_valid) build = pack.CompileOrFallBack(call.valid_edits(), {});
  if (build) response["result"] = TagForPage(*build, document, call);
  return response;
}

Json HandleCheckCall(EditSession& pack, const Call& call) {
  // The analyses read the scanner, so they need the whole of it.
  const Build build(pack.OpenSources(call.edits()), {}, {});
  const std::stop_token stop = call.state().stop.get_token();
  const ScopedProbeEngine engine(
      build.unit.result.pack ? MakeCancellable(MakeVmEngine(build.pack()), stop) : nullptr);
  std::vector<Diagnostic> diagnostics = CheckPack(build.unit);
  const TestResult test = build.unit.result.pack ? RunExamples(build.unit, {}, stop) : TestResult();
  diagnostics.append_range(test.failures);
  Json response = ListDeclarations(build.unit);
  response.update({{"diagnostics", Json::parse(SerializeDiagnostics(diagnostics))},
                   {"examples", test.examples},
                   {"failures", test.failures.size()}});
  return response;
}

Json HandleExplainCall(EditSession& pack, const Call& call) {
  const std::shared_ptr<const Build> build = CompileValid(pack, call);
  const Document document = ReadExplainedDocument(call);
  const Span span = call.ReadSpan(document.text);
  Tagger tagger = call.MakeTagger(*build);
  Explanation explanation = Explain(build->unit, tagger, document);
  std::erase_if(explanation.matches, [span](const ExplainedMatch& match) {
    return !match.derivation.span.Overlaps(span);
  });
  return Json::parse(SerializeExplanation(explanation, document.text));
}

Json HandleWhyNotCall(EditSession& pack, const Call& call) {
  const std::shared_ptr<const Build> build = CompileValid(pack, call);
  const Document document = ReadExplainedDocument(call);
  const Span selection = call.ReadSpan(document.text);
  if (selection.size() > kMaxSelectionBytes)
    throw Error(ErrorCode::kLimitExceeded, "the selection has {} bytes, and the maximum is {}",
                selection.size(), kMaxSelectionBytes);
  Tagger tagger = call.MakeTagger(*build);
  return Json::parse(
      SerializeVerdicts(ExplainSelection(build->unit, tagger, document, selection), document.text));
}

Json HandleExampleCall(EditSession& pack, const Call& call) {
  const std::shared_ptr<const Build> build = CompileValid(pack, call);
  const CompilationUnit& unit = build->unit;
  const RuleSyntax* declaration = build->FindRule(call.GetString("rule"));
  if (declaration == nullptr)
    throw Error(ErrorCode::kNotFound, "no rule is named '{}'", call.GetString("rule"));
  const RuleSyntax& rule = *declaration;
  const Document document = call.ReadDocument();
  const Annotation expected = ReadExpectedAnnotation(call, document.text);
  Tagger tagger = call.MakeTagger(*build);
  const std::string example = FormatExample(
      ExtractExample(tagger, rule.name.text, document, expected, unit.settings.example_time),
      unit.settings);

  if (!unit.sources.IsOwn(rule.name.at))
    return {{"insert", fmt::format("\nEXTEND RULENAME=\"{}\",\n  {}\n", rule.name.text, example)}};
  const auto first = std::ranges::find_if(rule.attributes, [](const AttributeSyntax& attribute) {
    return attribute.name.text.ends_with("EXAMPLE");
  });
  if (first != rule.attributes.end())
    return {{"insert", example + ",\n  "},
            {"at", SerializePosition(unit.sources.GetPosition(first->name.at))}};
  const Location last = rule.attributes.back().text.at;
  return {{"insert", ",\n  " + example},
          {"at", SerializePosition(unit.sources.GetPosition(last.Part(last.span.size() + 1, 0)))}};
}

Json HandleFormatCall(EditSession& /*pack*/, const Call& call) {
  const FormatResult formatted = FormatRules(call.GetString("path"), call.GetString("text"));
  if (!formatted.text)
    throw Error(ErrorCode::kInvalidRules, "cannot format '{}': it has syntax errors",
                call.GetString("path"));
  return {{"text", *formatted.text}};
}

}  // namespace timesmith
