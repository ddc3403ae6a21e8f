// JSON Lines with annotations: gold, which has the text, and a tagger's output, which has none.
#include <utility>

#include "eval/corpus/annotations.h"
#include "eval/corpus/json_annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "runtime/io/json_lines.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool IsDraftRecord(const JsonRecord& record) {
  const auto flag = record.find("reviewed");
  if (flag == record.end()) return false;
  return *flag == false || *flag == 0 ||
         (flag->is_string() && ToLowercase(flag->get<std::string>()) == "false");
}

void CountUnreadKeys(const JsonRecord& record, Omissions& omissions) {
  constexpr Names<9> kReadKeys = {"id",        "text",          "dct",     "lang",    "domain",
                                  kTimexesKey, kAnnotationsKey, kLinksKey, "reviewed"};
  for (const auto& member : record.items()) {
    if (!std::ranges::contains(kReadKeys, member.key()))
      omissions.Add(Omission::kOtherAttribute, member.key());
  }
}

std::string GetRecordId(const JsonRecord& record) {
  const auto id = record.find("id");
  if (id == record.end())
    throw Error(ErrorCode::kInvalidInput, R"(missing key "id", which names the gold document)");
  return id->is_number() ? id->dump() : GetJsonText(record, "id");
}

}  // namespace

std::vector<AnnotatedDocument> ReadJsonGold(std::string_view content, const GoldOptions& options,
                                            Omissions& omissions) {
  std::vector<AnnotatedDocument> documents;
  JsonLineReader reader;
  const auto read_line = [&](std::string_view line) {
    if (Trim(line).empty()) return;
    AnnotatedDocument& gold = documents.emplace_back();
    reader.Read(line, {}, options.parse_time, gold.document);
    const JsonRecord record = ParseJsonRecord(line);
    static_cast<AnnotationStore&>(gold) = ReadJsonAnnotations(record, omissions);
    ValidateJsonQuotes(record, gold.document.text);
    gold.is_draft = IsDraftRecord(record);
    ConvertSpansToBytes(gold.document.text, gold.annotations);
    if (const auto domain = record.find("domain"); domain != record.end() && domain->is_string())
      SetGoldDomain(GetJsonText(record, "domain"), options, gold, omissions);
    CountUnreadKeys(record, omissions);
  };
  ForEachLine(content, read_line,
              [&](const std::string& message) { documents.back().error = message; });
  // A file with no valid line is not gold, and gets one message.
  const auto is_valid = [](const AnnotatedDocument& gold) { return gold.error.empty(); };
  if (!documents.empty() && std::ranges::none_of(documents, is_valid))
    throw Error(ErrorCode::kInvalidInput, "{}", documents[0].error);
  return documents;
}

std::map<std::string, AnnotationStore> ReadSavedJsonLines(const std::filesystem::path& file,
                                                          std::set<std::string>& rule_names) {
  std::map<std::string, AnnotationStore> outputs;
  const std::string content = ReadSource(file, "");
  Omissions ignored;
  InFile(file, [&] {
    ForEachLine(content, [&](std::string_view line) {
      if (Trim(line).empty()) return;
      const JsonRecord record = ParseJsonRecord(line);
      // The tagger rejected this document, so it has no output.
      if (record.contains("error")) return;
      const std::string id = GetRecordId(record);
      if (!outputs.emplace(id, ReadJsonAnnotations(record, ignored, &rule_names)).second)
        throw Error(ErrorCode::kInvalidInput, R"(duplicate document id "{}")", id);
    });
  });
  return outputs;
}

}  // namespace timesmith
