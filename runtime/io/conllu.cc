#include "runtime/io/conllu.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

enum Column : uint8_t { kId, kForm, kLemma, kUpos, kXpos, kFeats, kMisc = 9 };
using Row = std::array<std::string_view, kMisc + 1>;

Row ReadRow(std::string_view line) {
  Row row;
  const auto columns = static_cast<size_t>(std::ranges::count(line, '\t')) + 1;
  if (columns != row.size())
    throw Error(ErrorCode::kInvalidInput, "expected {} tab-separated columns, but the line has {}",
                row.size(), columns);
  for (std::string_view& column : row) {
    column = line.substr(0, line.find('\t'));
    line.remove_prefix(std::min(line.size(), column.size() + 1));
  }
  if (row[kForm].empty()) throw Error(ErrorCode::kInvalidInput, "the FORM column is empty");
  return row;
}

// How many words a row stands for: one for "3", two for "3-4", and none for the empty node "3.1".
size_t CountWords(std::string_view id) {
  size_t first = 0;
  size_t last = 0;
  const auto [mark, error] = std::from_chars(id.begin(), id.end(), first);
  if (error == std::errc() && mark == id.end()) return 1;
  if (error == std::errc() && std::from_chars(mark + 1, id.end(), last).ptr == id.end()) {
    if (*mark == '.') return 0;
    if (*mark == '-' && last > first) return last - first + 1;
  }
  throw Error(ErrorCode::kInvalidInput, "invalid ID '{}'", id)
      .WithHint("expected a word index (3), a range (3-4) or an empty node (3.1)");
}

std::string FormatLabel(const Row& row) {
  std::string label(row[kUpos] == "_" ? "" : row[kUpos]);
  if (row[kFeats] != "_") label.append(" ").append(row[kFeats]);
  std::ranges::replace(label, '|', ' ');
  if (row[kLemma] != "_") label.append(" Lemma=").append(row[kLemma]);
  if (row[kXpos] != "_") label.append(" XPOS=").append(row[kXpos]);
  return label;
}

class ConlluReader {
 public:
  std::vector<AnnotatedDocument> Read(std::string_view bytes) && {
    for (size_t line_number = 1; !bytes.empty(); ++line_number) {
      try {
        ReadLine(TakeLine(bytes));
        if (bytes.empty()) ApplyCreationTime();
      } catch (const Error& error) {
        std::string& first_error = documents_.back().error;
        if (first_error.empty())
          first_error = fmt::format("line {}: {}", line_number, error.what());
      }
    }
    EndSentence();
    for (AnnotatedDocument& annotated : documents_) {
      Tokenization& tokenization = annotated.document.tokenization;
      for (std::vector<std::string>* column : {&tokenization.tags, &tokenization.lemmas}) {
        if (std::ranges::all_of(*column, &std::string::empty)) column->clear();
      }
      tokenization.has_universal_tags = true;
    }
    return std::move(documents_);
  }

 private:
  Document& document() { return documents_.back().document; }

  void ReadLine(std::string_view line) {
    if (Trim(line).empty()) {
      if (!document().creation_time) ApplyCreationTime();
      return EndSentence();
    }
    if (line[0] == '#') return ReadComment(line.substr(1));
    ApplyCreationTime();
    const Row row = ReadRow(line);
    if (CountWords(row[kId]) > 0) rows_.push_back(row);
  }

  // A `# dct` may precede the `# newdoc` that it belongs to, so it applies when its comments end.
  void ApplyCreationTime() {
    const std::string_view value = std::exchange(pending_creation_time_, {});
    if (!value.empty()) document().creation_time = ParseCreationTime(value);
  }

  void ReadComment(std::string_view comment) {
    const size_t equals = std::min(comment.find('='), comment.size());
    const std::string_view key = Trim(comment.substr(0, equals));
    const std::string_view value = Trim(comment.substr(std::min(equals + 1, comment.size())));
    if (key == "newdoc" || key == "newdoc id") {
      EndSentence();
      if (!document().text.empty() || !documents_.back().error.empty()) documents_.emplace_back();
      document().id = value;
    } else if (key == "dct") {
      pending_creation_time_ = value;
    } else if (key == "text") {
      stated_text_ = value;
    }
  }

  // The `# text` comment gives the spacing while it matches the forms; after that, SpaceAfter does.
  std::string_view TakeSpaceAfter(const Row& token) {
    if (stated_text_.starts_with(token[kForm])) {
      stated_text_.remove_prefix(token[kForm].size());
      uint32_t size = 0;
      for (uint32_t next = 0;
           next < stated_text_.size() && IsSpace(NextCodePoint(stated_text_, next));) {
        size = next;
      }
      const std::string_view space = stated_text_.substr(0, size);
      stated_text_.remove_prefix(size);
      return space;
    }
    stated_text_ = {};
    return token[kMisc].contains("SpaceAfter=No") ? "" : " ";
  }

  void AddWord(std::string_view form, const Row& row) {
    const auto begin = static_cast<uint32_t>(document().text.size());
    document().text += form;
    document().tokenization.tokens.push_back(
        {begin, static_cast<uint32_t>(document().text.size())});
    document().tokenization.tags.push_back(FormatLabel(row));
    document().tokenization.lemmas.emplace_back(row[kLemma] == "_" ? "" : row[kLemma]);
  }

  void AddToken(const Row& token, std::span<const Row> words) {
    std::string concatenated;
    for (const Row& word : words) concatenated += word[kForm];
    if (concatenated != token[kForm])
      return AddWord(token[kForm], words.empty() ? token : words[0]);
    for (const Row& word : words) AddWord(word[kForm], word);
  }

  void EndSentence() {
    const auto begin = static_cast<uint32_t>(document().text.size());
    for (std::span<const Row> rest = rows_; !rest.empty();) {
      const Row& token = rest[0];
      const size_t count = CountWords(token[kId]);
      const std::span<const Row> words =
          rest.subspan(1, count > 1 ? std::min(count, rest.size() - 1) : 0);
      AddToken(token, words);
      rest = rest.subspan(1 + words.size());
      document().text += rest.empty() ? "\n" : TakeSpaceAfter(token);
    }
    Tokenization& tokenization = document().tokenization;
    if (!rows_.empty()) tokenization.sentences.push_back({begin, tokenization.tokens.back().end});
    rows_.clear();
    stated_text_ = {};
  }

  std::vector<AnnotatedDocument> documents_{1};
  std::vector<Row> rows_;
  std::string_view stated_text_;
  std::string_view pending_creation_time_;
};

}  // namespace

std::vector<AnnotatedDocument> ReadConllu(std::string_view bytes) {
  RequireUtf8(bytes);
  return ConlluReader().Read(StripByteOrderMark(bytes));
}

}  // namespace timesmith
