// Semantic tokens, inlay hints for the results of examples, and diagnostics.
#include <fmt/format.h>

#include "compiler/formatter/highlight.h"
#include "tools/authoring/diagnostic_reports.h"
#include "tools/authoring/examples.h"
#include "tools/lsp/requests.h"

namespace timesmith::lsp {

Json HandleSemanticTokens(const Request& request) {
  const std::string_view text = request.text;
  std::vector<size_t> data;
  // Each position is relative to the start of the previous token.
  for (uint32_t previous = 0; const auto& [span, kind] : HighlightRules(request.text)) {
    const std::string_view between = Span{previous, span.begin}.In(text);
    data.insert(data.end(), {static_cast<size_t>(std::ranges::count(between, '\n')),
                             CountUtf16Units(between.substr(between.rfind('\n') + 1)),
                             CountUtf16Units(span.In(text)), Index(kind), 0});
    previous = span.begin;
  }
  return {{"data", data}};
}

Json HandleInlayHint(const Request& request) {
  const Compilation& compilation = request.project.unit().result;
  Json hints = Json::array();
  if (!compilation.pack) return hints;
  Tagger tagger(MakeVmEngine(*compilation.pack));
  for (const Example& example : compilation.examples) {
    if (!request.IsInFile(example.position)) continue;
    const std::optional<Diagnostic> failure = RunExample(tagger, example);
    const Json end = {{"line", example.position.line - 1},
                      {"character", CountUtf16Units(example.position.line_text)}};
    hints.push_back(
        {{"position", end}, {"label", failure ? "✗ fails" : "✓"}, {"paddingLeft", true}});
    if (failure) hints.back()["tooltip"] = failure->hint;
  }
  return hints;
}

Json SerializeDiagnostic(const Workspace& workspace, const Diagnostic& diagnostic) {
  constexpr int kError = 1;
  constexpr int kWarning = 2;
  Json json = {{"range", MakeRange(diagnostic.position)},
               {"severity", diagnostic.is_error() ? kError : kWarning},
               {"code", fmt::format("{} {}", FormatCode(diagnostic.code),
                                    GetDiagnosticInfo(diagnostic.code).name)},
               {"source", "timesmith"},
               {"message", FormatFullMessage(diagnostic)}};
  for (const auto& [position, label] : diagnostic.related) {
    json["relatedInformation"].push_back(
        {{"location",
          {{"uri", workspace.GetUri(Canonical(position.file))}, {"range", MakeRange(position)}}},
         {"message", label}});
  }
  return json;
}

}  // namespace timesmith::lsp
