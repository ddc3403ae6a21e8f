// The tables of TempEval-2. Each row starts with a document, a sentence and a token number.
#include <re2/re2.h>

#include <optional>
#include <utility>

#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "eval/corpus/token_text.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

using Row = std::vector<std::string_view>;
using TokenPosition = std::pair<uint32_t, uint32_t>;

struct Timex {
  Span span;
  std::map<std::string, std::string> attributes;
};

struct TableDocument {
  AnnotatedDocument gold;
  std::map<TokenPosition, Span> tokens;
  uint32_t sentence = 0;
  std::map<std::string, Timex> timexes;
};

TokenPosition ParseTokenPosition(const Row& row) {
  return {ParseCount(row[1], "the sentence"), ParseCount(row[2], "the token")};
}

std::optional<fs::path> FindSiblingFile(const fs::path& file,
                                        std::initializer_list<const char*> names) {
  for (const char* name : names) {
    std::error_code ignored;
    if (fs::exists(file.parent_path() / name, ignored)) return file.parent_path() / name;
  }
  return std::nullopt;
}

// The Italian tables have no list of creation times, but each article opens with its date.
void UseOpeningDate(AnnotatedDocument& gold) {
  static const RE2 kDay(R"(\d{4}-\d\d-\d\d)");
  for (const Annotation& annotation : gold.annotations) {
    if (annotation.span.begin == 0 && RE2::FullMatch(annotation.value, kDay))
      SetCreationTime(annotation.value, gold);
  }
}

class Tables {
 public:
  Tables(std::string encoding, Omissions& omissions)
      : encoding_(std::move(encoding)), omissions_(omissions) {}

  void ReadTable(const fs::path& file, size_t columns, void (Tables::*read)(const Row&)) {
    ReadLines(file, [&](std::string_view line) {
      const Row row = SplitColumns(line, '\t');
      const auto document = index_.find(std::string(row[0]));
      current_ = document == index_.end() ? std::nullopt : std::optional(document->second);
      if (row.size() < columns)
        throw Error(ErrorCode::kInvalidInput, "expected {} columns between tabs, found {}", columns,
                    row.size());
      (this->*read)(row);
    });
    current_.reset();
  }

  void ReadToken(const Row& row) {
    const auto [entry, is_new] = index_.try_emplace(std::string(row[0]), documents_.size());
    if (is_new) documents_.emplace_back().gold.document.id = row[0];
    TableDocument& document = documents_[entry->second];
    const TokenPosition position = ParseTokenPosition(row);
    const bool starts_sentence = std::exchange(document.sentence, position.first) != position.first;
    document.tokens[position] =
        AppendToken(document.gold.document.text, Trim(row[3]), starts_sentence);
  }

  void ReadExtent(const Row& row) {
    TableDocument& document = FindDocument(row);
    const auto token = document.tokens.find(ParseTokenPosition(row));
    if (token == document.tokens.end())
      throw Error(ErrorCode::kInvalidInput, "{} has no token {} in sentence {}", row[0], row[2],
                  row[1]);
    Span& span =
        document.timexes.try_emplace(std::string(row[4]), Timex{token->second}).first->second.span;
    span = {std::min(span.begin, token->second.begin), std::max(span.end, token->second.end)};
  }

  void ReadAttribute(const Row& row) {
    TableDocument& document = FindDocument(row);
    const auto timex = document.timexes.find(std::string(row[4]));
    if (timex == document.timexes.end()) {
      if (row[6] == "type")
        omissions_.Add(Omission::kEmptyAnnotation, fmt::format("{} {}", row[0], row[4]));
      return;
    }
    const std::string name(row[6] == "val" ? "value" : row[6]);
    const std::string_view value = row.size() > 7 && Trim(row[7]) != "undef" ? Trim(row[7]) : "";
    if (name != "value") CountTimex2Attribute(name, value, omissions_);
    timex->second.attributes[name] =
        name == "value" ? ValidateTableValue(value, omissions_) : value;
  }

  void ReadCreationTimes(const fs::path& file) {
    static const RE2 kTagged(R"((.*?)(?:\.fid)?:\s*<DATE>(.*)</DATE>\s*)");
    static const RE2 kColumns(R"((.*?)\s+(\S+)\s*)");
    ReadLines(file, [&](std::string_view line) {
      const re2::StringPiece input(line.data(), line.size());
      std::string id;
      std::string date;
      if (!RE2::FullMatch(input, kTagged, &id, &date) &&
          !RE2::FullMatch(input, kColumns, &id, &date))
        throw Error(ErrorCode::kInvalidInput, "expected a document and its date");
      // One list may serve both the training and the test tables.
      if (index_.contains(id)) SetCreationTime(date, documents_[index_.at(id)].gold);
    });
  }

  std::vector<AnnotatedDocument> TakeDocuments() {
    std::vector<AnnotatedDocument> result;
    for (TableDocument& document : documents_) {
      for (auto& entry : document.timexes) {
        document.gold.annotations.push_back(MakeAnnotation(
            entry.second.span, [&](const char* name) { return entry.second.attributes[name]; }));
      }
      result.push_back(std::move(document.gold));
    }
    return result;
  }

 private:
  // An error in a row of a known document fails only that document.
  void ReadLines(const fs::path& file, const std::function<void(std::string_view)>& read) {
    const auto read_line = [&](std::string_view line) {
      if (!Trim(line).empty()) read(line);
    };
    ForEachLine(ReadSource(file, encoding_), read_line, [&](const std::string& message) {
      if (!current_) throw Error(ErrorCode::kInvalidInput, "{}: {}", file.native(), message);
      std::string& error = documents_[*current_].gold.error;
      if (error.empty()) error = fmt::format("{}: {}", file.filename().native(), message);
    });
  }

  TableDocument& FindDocument(const Row& row) {
    const auto entry = index_.find(std::string(row[0]));
    if (entry == index_.end())
      throw Error(ErrorCode::kInvalidInput, "{} has no document {}", kSegmentationTable, row[0]);
    return documents_[entry->second];
  }

  std::string encoding_;
  Omissions& omissions_;
  // The index of the document that the current row names.
  std::optional<size_t> current_;
  std::vector<TableDocument> documents_;
  std::map<std::string, size_t> index_;
};

}  // namespace

std::vector<AnnotatedDocument> ReadTempEval2(const fs::path& file, const GoldOptions& options,
                                             Omissions& omissions) {
  Tables tables(options.encoding, omissions);
  tables.ReadTable(file, 4, &Tables::ReadToken);
  const auto extents = FindSiblingFile(file, {"timex-extents.tab", "timex3-extents.tab"});
  if (!extents)
    throw Error(ErrorCode::kNotFound, "timex-extents.tab is missing from its directory")
        .At(file.native());
  tables.ReadTable(*extents, 5, &Tables::ReadExtent);
  if (const auto attributes =
          FindSiblingFile(file, {"timex-attributes.tab", "timex3-attributes.tab"}))
    tables.ReadTable(*attributes, 7, &Tables::ReadAttribute);
  const auto dates = FindSiblingFile(file, {"dct.txt", "dct.tab"});
  if (dates) tables.ReadCreationTimes(*dates);
  std::vector<AnnotatedDocument> documents = tables.TakeDocuments();
  if (!dates) std::ranges::for_each(documents, UseOpeningDate);
  return documents;
}

}  // namespace timesmith
