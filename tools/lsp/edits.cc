// Formatting and quick fixes.
#include <fmt/format.h>
#include <re2/re2.h>

#include "compiler/formatter/formatter.h"
#include "tools/authoring/example_updates.h"
#include "tools/lsp/requests.h"

namespace timesmith::lsp {
namespace {

Json MakeEdits(const Request& request, Json range, std::string_view new_text) {
  return Json::array(
      {{{"range", std::move(range)},
        {"newText", request.workspace.RestoreLineEnds(request.file, std::string(new_text))}}});
}

// One edit that excludes the common prefix and suffix, so that the cursor stays where it is.
Json ComputeEdits(const Request& request, std::string_view replacement) {
  const std::string_view old = request.text;
  if (old == replacement) return Json::array();
  const size_t same = std::ranges::mismatch(old, replacement).in1 - old.begin();
  const auto begin = static_cast<uint32_t>(old.substr(0, same).rfind('\n') + 1);
  const size_t max_tail = std::min(old.size(), replacement.size()) - begin;
  size_t tail = std::mismatch(old.rbegin(), old.rbegin() + static_cast<ptrdiff_t>(max_tail),
                              replacement.rbegin())
                    .first -
                old.rbegin();
  tail -= std::min(old.substr(old.size() - tail).find('\n'), tail - 1) + 1;
  return MakeEdits(request, MakeRange(old, {begin, static_cast<uint32_t>(old.size() - tail)}),
                   replacement.substr(begin, replacement.size() - tail - begin));
}

class QuickFixBuilder {
 public:
  QuickFixBuilder(const Request& request, const Diagnostic& diagnostic, Json& actions)
      : request_(request), diagnostic_(diagnostic), actions_(actions) {}

  void Offer() {
    OfferSuggestion();
    if (diagnostic_.code == DiagnosticCode::kUnescapedDot)
      Replace("Escape the dot", diagnostic_.position, "\\.");
    if (diagnostic_.code == DiagnosticCode::kFailedExample &&
        !request_.project.unit().is_translated)
      OfferUpdate();
    if (diagnostic_.is_error()) return;
    const std::string& line = diagnostic_.position.line_text;
    SourcePosition start = diagnostic_.position;
    start.column = 1;
    start.width = 0;
    const std::string_view name = GetDiagnosticInfo(diagnostic_.code).name;
    // A comment cannot be inserted in a string that continues from the previous line.
    const uint32_t offset = ComputeOffset(request_.text, MakeRange(start)["start"]);
    if (Trim(std::string_view(request_.text).substr(0, offset)).ends_with('\\')) return;
    Replace(fmt::format("Allow {} here", name), start,
            fmt::format("{}// allow: {}{}", line.substr(0, line.find_first_not_of(" \t")), name,
                        request_.text.contains("\r\n") ? "\r\n" : "\n"));
  }

 private:
  void Add(std::string title, Json edits) {
    actions_.push_back(
        {{"title", std::move(title)},
         {"kind", "quickfix"},
         {"diagnostics", Json::array({SerializeDiagnostic(request_.workspace, diagnostic_)})},
         {"edit", {{"changes", {{request_.workspace.GetUri(request_.file), std::move(edits)}}}}}});
  }

  void Replace(std::string title, const SourcePosition& at, std::string_view text) {
    Add(std::move(title), MakeEdits(request_, MakeRange(at), text));
  }

  void OfferSuggestion() {
    static const RE2 kSuggestion("did you mean `([^`]+)`");
    static const RE2 kWord(R"(([A-Za-z_][\w.-]*))");
    std::string replacement;
    if (!RE2::PartialMatch(diagnostic_.hint, kSuggestion, &replacement)) return;
    // The marked text may be a whole call, so look for the word that the suggestion replaces.
    SourcePosition at = diagnostic_.position;
    const std::string_view line = diagnostic_.position.line_text;
    const std::string_view marked = GetSpanInLine(at).In(line);
    static const RE2 kName(R"(([A-Za-z_]\w*))");
    for (const RE2* form : {&kWord, &kName}) {
      for (re2::StringPiece rest(marked.data(), marked.size()), word;
           RE2::FindAndConsume(&rest, *form, &word);) {
        if (word == replacement || Suggest(std::string(word), {&replacement, 1}, "").empty())
          continue;
        at.column =
            static_cast<uint32_t>(CountCodePoints(line.substr(0, word.data() - line.data())) + 1);
        at.width = static_cast<uint32_t>(word.size());
        return Replace(fmt::format("Change to {}", replacement), at, replacement);
      }
    }
  }

  void OfferUpdate() {
    if (!request_.project.unit().result.pack) return;
    for (const auto& [path, text] : UpdateExamples(request_.project.current->unit(),
                                                   {{diagnostic_.rule}}, diagnostic_.position.line)
                                        .files) {
      if (Canonical(path) == request_.file)
        Add("Update the expected result", ComputeEdits(request_, text));
    }
  }

  const Request& request_;
  const Diagnostic& diagnostic_;
  Json& actions_;
};

}  // namespace

Json HandleFormatting(const Request& request) {
  const std::optional<std::string> text = FormatFile(request.file, request.text).text;
  return text ? ComputeEdits(request, *text) : Json();
}

Json HandleCodeAction(const Request& request) {
  const Json& range = request.params.at("range");
  Json actions = Json::array();
  for (const Diagnostic& diagnostic : request.project.diagnostics) {
    const uint32_t line = diagnostic.position.line - 1;
    if (line >= range.at("start").at("line") && line <= range.at("end").at("line") &&
        request.IsInFile(diagnostic.position))
      QuickFixBuilder(request, diagnostic, actions).Offer();
  }
  return actions;
}

}  // namespace timesmith::lsp
