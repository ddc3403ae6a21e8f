#include "tools/authoring/diagnostic_reports.h"

#include <fmt/format.h>

#include <filesystem>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/code_point_counter.h"
#include "tools/project/json.h"

namespace timesmith {
namespace {

Json SerializeExampleDocument(const Document& document) {
  Json json = {{"text", document.text}, {"domain", document.GetDomainOrDefault()}};
  if (document.creation_time) json["dct"] = ToTimex(*document.creation_time);
  CodePointCounter offsets(document.text);
  for (const Span token : document.tokenization.tokens)
    json["tokens"].push_back({offsets.At(token.begin), offsets.At(token.end)});
  if (!document.tokenization.tags.empty()) json["pos"] = document.tokenization.tags;
  return json;
}

// A single brace would start a placeholder such as {0} (SARIF 2.1.0, section 3.11.5).
Json MakeSarifMessage(std::string_view text) {
  std::string escaped;
  for (const char byte : text) escaped.append(byte == '{' || byte == '}' ? 2 : 1, byte);
  return {{"text", escaped}};
}

Json MakeSarifLocation(const SourcePosition& at, std::string_view label) {
  const Json region = {
      {"startLine", at.line}, {"startColumn", at.column}, {"endColumn", at.column + at.width}};
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", MakeFileUri(at.file)}}}, {"region", region}}},
          {"message", MakeSarifMessage(label)}};
}

Json MakeSarifResult(const Diagnostic& diagnostic) {
  Json result = {
      {"ruleId", FormatCode(diagnostic.code)},
      {"ruleIndex", Index(diagnostic.code)},
      {"level", diagnostic.severity()},
      {"message", MakeSarifMessage(FormatFullMessage(diagnostic))},
      {"locations", Json::array({MakeSarifLocation(diagnostic.position, diagnostic.GetLabel())})}};
  for (size_t id = 0; const auto& [position, label] : diagnostic.related) {
    result["relatedLocations"].push_back(MakeSarifLocation(position, label));
    result["relatedLocations"].back()["id"] = id++;
  }
  return result;
}

}  // namespace

std::string MakeFileUri(const std::string& file) {
  std::string uri = std::filesystem::path(file).is_absolute() ? "file://" : "";
  for (const char c : file) {
    const bool is_plain = IsAsciiWord(c) || std::string_view("/.-~").contains(c);
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return uri;
}

std::string FormatFullMessage(const Diagnostic& diagnostic) {
  std::string text = diagnostic.message;
  if (const std::optional<Witness>& example = diagnostic.example)
    text += fmt::format("\nExample: {} gives {}", QuoteExcerpt(example->document.text),
                        example->outcome);
  return text + "\nHint: " + diagnostic.hint;
}

std::string SerializeDiagnostics(std::span<const Diagnostic> diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    Json& json = list.emplace_back(Json{{"code", FormatCode(diagnostic.code)},
                                        {"name", GetDiagnosticInfo(diagnostic.code).name},
                                        {"severity", diagnostic.severity()}});
    json.update(SerializePosition(diagnostic.position));
    json.update({{"message", diagnostic.message},
                 {"label", diagnostic.GetLabel()},
                 {"hint", diagnostic.hint}});
    if (!diagnostic.rule.empty()) json["rule"] = diagnostic.rule;
    for (const auto& [position, label] : diagnostic.related) {
      json["related"].push_back(SerializePosition(position));
      json["related"].back()["label"] = label;
    }
    if (diagnostic.example)
      json["example"] = {{"document", SerializeExampleDocument(diagnostic.example->document)},
                         {"gives", diagnostic.example->outcome}};
  }
  return SerializeJson(list);
}

std::string SerializeSarif(std::span<const Diagnostic> diagnostics) {
  Json rules = Json::array();
  for (size_t i = 0; i < kDiagnosticCodeCount; ++i) {
    const auto code = static_cast<DiagnosticCode>(i);
    rules.push_back({{"id", FormatCode(code)},
                     {"name", GetDiagnosticInfo(code).name},
                     {"fullDescription", MakeSarifMessage(GetDiagnosticInfo(code).explanation)}});
  }
  Json results = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) results.push_back(MakeSarifResult(diagnostic));
  const Json run = {{"tool", {{"driver", {{"name", "timesmith"}, {"rules", rules}}}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", results}};
  return SerializeJson({{"version", "2.1.0"}, {"runs", Json::array({run})}});
}

}  // namespace timesmith
