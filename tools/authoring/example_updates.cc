#include "tools/authoring/example_updates.h"

#include <algorithm>

#include "runtime/text/unicode.h"
#include "tools/authoring/example_source.h"

namespace timesmith {
namespace {

// Replacements in one file, by the span that each replaces, from the last to the first.
using Edits = std::map<Span, std::string, std::greater<>>;

void EditExample(std::string_view file, const AttributeSyntax& attribute, const Example& example,
                 const AnnotationStore& actual, Edits& edits) {
  const bool with_types = std::ranges::any_of(
      example.expected, [](const Annotation& expected) { return !expected.type.empty(); });
  auto [text, values] = FormatExampleSource(example.document.text, actual, with_types);
  const Span inside = attribute.text.at.span;
  edits[attribute.name.at.span] = "EXAMPLE";
  edits[{inside.begin - 1, inside.end + 1}] = std::move(text);
  uint32_t end = inside.end + 1;
  if (attribute.creation_time) end = std::max(end, attribute.creation_time->at.span.end);
  if (attribute.domain) end = std::max(end, attribute.domain->at.span.end);
  if (attribute.tags) end = std::max(end, attribute.tags->at.span.end + 1);
  if (attribute.expected) {
    // A comment may lie before the `=`.
    const Span span = attribute.expected->at.span;
    const auto equals = static_cast<uint32_t>(file.rfind('=', span.begin - 1));
    const bool ends_clauses = Trim(Span{end, equals}.In(file)).empty();
    edits[{values.empty() && ends_clauses ? end : equals, span.end}] = Trim(values);
    return;
  }
  Span old{end, end};
  // Values run to the end of their line, so what followed on it needs a new one.
  const auto next =
      static_cast<uint32_t>(std::min(file.find_first_not_of(" \t,", old.end), file.size()));
  if (!values.empty() && next < file.size() && !IsAsciiSpace(file[next]) && file[next] != '/') {
    values += file.contains("\r\n") ? ",\r\n  " : ",\n  ";
    old.end = next;
  }
  edits[old] = std::move(values);
}

// Returns the bytes of the edited file.
std::string ApplyExampleEdits(const SourceSet& sources, uint32_t file, const Edits& edits) {
  std::string bytes = sources.files()[file].bytes;
  const size_t bom_size = bytes.size() - sources.GetFileText(file).size();
  for (const auto& [span, text] : edits) bytes.replace(bom_size + span.begin, span.size(), text);
  return bytes;
}

}  // namespace

ExampleUpdates UpdateExamples(CompilationUnit& unit, const ExampleFilter& filter,
                              std::optional<uint32_t> line) {
  Tagger tagger(MakeVmEngine(unit.result.pack.value()));
  ExampleUpdates updates;
  std::map<uint32_t, Edits> edits;
  std::vector<const RuleSyntax*> rules = unit.declared.rules;
  Append(rules, unit.declared.rule_extensions);
  for (const RuleSyntax* rule : rules) {
    if (!unit.sources.IsOwn(rule->name.at) || !filter.Accepts(rule->name.text)) continue;
    for (const AttributeSyntax& attribute : rule->attributes) {
      const bool is_draft = attribute.name.text == "DRAFT_EXAMPLE";
      if (!is_draft && attribute.name.text != "EXAMPLE") continue;
      std::optional<Example> example =
          ReadExample(attribute, unit.settings.example_time, unit.sources);
      if (!example || (line && example->position.line != line)) continue;
      // The compiler does not check a draft.
      if (!std::ranges::contains(tagger.pack().schema().domains,
                                 example->document.GetDomainOrDefault()))
        continue;
      example->rule = rule->name.text;
      const ExampleRun run = EvaluateExample(tagger, *example);
      const auto& [relevant, difference] = run.comparison;
      if (!run.rule_contributed || (!is_draft && difference.empty())) continue;
      const uint32_t file = attribute.text.at.file;
      EditExample(unit.sources.GetFileText(file), attribute, *example, relevant, edits[file]);
      updates.changes.push_back({example->position, difference});
    }
  }
  for (const auto& [file, changes] : edits) {
    updates.files[unit.sources.DisplayName(unit.sources.files()[file].name)] =
        ApplyExampleEdits(unit.sources, file, changes);
  }
  return updates;
}

}  // namespace timesmith
