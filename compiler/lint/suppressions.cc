#include "compiler/lint/suppressions.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Where the line of each declaration's name starts, and whether it is a rule.
std::map<size_t, bool> ListDeclarationStarts(const FileSyntax& file, std::string_view text) {
  std::map<size_t, bool> starts = {{0, false}, {text.size(), false}};
  const auto add = [&](const auto& declarations, bool is_rule) {
    for (const auto& declaration : declarations)
      starts[text.rfind('\n', declaration.name.at.span.begin) + 1] = is_rule;
  };
  add(file.settings, false);
  add(file.layers, false);
  add(file.types, false);
  add(file.link_types, false);
  add(file.patterns, false);
  add(file.tables, false);
  add(file.rules, true);
  return starts;
}

// By their positions in the files that the author wrote, which a translation may have made from
// one.
std::vector<SourcePosition> ListCoveredLines(const SourceSet& sources, const FileSyntax& file,
                                             Location comment) {
  const std::string_view text = sources.GetFileText(comment.file);
  const auto next_line = [&](size_t at) {
    return std::min(text.find('\n', at), text.size() - 1) + 1;
  };
  const auto line_at = [&](size_t at) { return Trim(text.substr(at, next_line(at) - at)); };
  size_t begin = text.rfind('\n', comment.span.begin) + 1;
  while (begin < text.size() && (line_at(begin).empty() || line_at(begin).starts_with("//")))
    begin = next_line(begin);
  if (begin == text.size()) return {};
  const std::map<size_t, bool> declarations = ListDeclarationStarts(file, text);
  const auto next = declarations.upper_bound(begin);
  const auto [start, is_rule] = *std::prev(next);
  const bool covers_all = is_rule || start == begin;
  std::vector<SourcePosition> lines;
  for (size_t at = covers_all ? start : begin; at < next->first; at = next_line(at)) {
    if (!line_at(at).starts_with("//"))
      lines.push_back(sources.GetPosition(Location{comment.file, {}}.Part(at, 0)));
    if (!covers_all && !line_at(at).ends_with('\\')) break;
  }
  return lines;
}

}  // namespace

WarningSuppressions::WarningSuppressions(const CompilationUnit& unit) {
  for (const FileSyntax& file : unit.declared.files) {
    for (const Location comment : file.comments) Read(unit.sources, file, comment);
  }
}

void WarningSuppressions::Read(const SourceSet& sources, const FileSyntax& file, Location comment) {
  static const RE2 kOpening(R"(//\s*allow(-file)?:)");
  // What follows the list is the author's reason.
  static const RE2 kName(R"(\s*([\w-]+)\s*(,?))");
  const std::string_view text = sources.GetText(comment);
  re2::StringPiece rest(text.data(), text.size());
  std::string scope;
  if (!RE2::Consume(&rest, kOpening, &scope)) return;
  std::vector<SourcePosition> lines = ListCoveredLines(sources, file, comment);
  if (!scope.empty()) lines = {{sources.GetPosition(comment).file, kWholeFile}};
  re2::StringPiece name;
  for (std::string comma = ","; !comma.empty() && RE2::Consume(&rest, kName, &name, &comma);) {
    const std::optional<DiagnosticCode> code = FindDiagnosticCode(std::string(name));
    if (code && *code >= kFirstWarning) {
      for (const SourcePosition& line : lines) allowed_lines_.emplace(*code, line.file, line.line);
    } else {
      errors_.push_back(
          {DiagnosticCode::kUnknownWarning,
           sources.GetPosition(comment.Part(name.data() - text.data(), name.size())),
           fmt::format("unknown warning `{}`", std::string(name)),
           code ? "an error cannot be suppressed" : FormatUnknownCodeHint(std::string(name))});
    }
  }
}

bool WarningSuppressions::Suppresses(const Diagnostic& diagnostic) const {
  const auto covers = [&](const SourcePosition& at) {
    return allowed_lines_.contains({diagnostic.code, at.file, at.line}) ||
           allowed_lines_.contains({diagnostic.code, at.file, kWholeFile});
  };
  return covers(diagnostic.position) ||
         std::ranges::any_of(diagnostic.related, covers, &LabelledPosition::position);
}

}  // namespace timesmith
