#include "tools/batch/document_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/io/conllu.h"
#include "runtime/io/timeml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Sets `page` if the file is one.
std::vector<AnnotatedDocument> ParseWholeFile(const Input& input, std::string& bytes,
                                              std::optional<Page>& page) {
  if (input.format == InputFormat::kConllu) return ReadConllu(bytes);
  std::vector<AnnotatedDocument> documents(1);
  Document& document = documents[0].document;
  if (input.format == InputFormat::kTimeMl) {
    if (!Trim(StripByteOrderMark(bytes)).empty()) documents = ReadXmlInput(bytes);
  } else if (input.format == InputFormat::kHtml) {
    page = ReadPage(std::exchange(bytes, {}));
    if (page->encoding_error && page->is_encoding_unknown) throw Error(*page->encoding_error);
    if (page->encoding_error)
      input.time_resolver->notes().AddEncodingError(page->encoding_error->At(input.name()).what());
    page->language = input.time_resolver->ChoosePageLanguage(page->language);
    document = {.text = page->text, .language = page->language};
  } else {
    RequireUtf8(bytes);
    document.text = std::move(bytes.erase(0, bytes.size() - StripByteOrderMark(bytes).size()));
  }
  return documents;
}

}  // namespace

void DocumentReader::ReadWholeFile(const Input& input, const Visitor& visit) {
  std::optional<Page> page;
  std::string location;
  const DocumentLocator locate = [&] { return location; };
  std::vector<AnnotatedDocument> documents;
  std::string bytes;
  try {
    bytes = input.ReadWhole();
    location = input.name();
    documents = ParseWholeFile(input, bytes, page);
  } catch (const Error& error) {
    // Invalid UTF-8 is the more likely cause of any other error.
    return visit(document_ = {.id = input.name()}, locate,
                 std::unexpected(FindUtf8ErrorInFile(bytes).value_or(error)));
  }
  // Frees the memory before the documents are tagged.
  std::exchange(bytes, {});
  for (AnnotatedDocument& parsed : documents) {
    if (parsed.document.id.empty()) parsed.document.id = input.name();
    ReadStatus status;
    try {
      if (!parsed.error.empty()) throw Error(ErrorCode::kInvalidInput, "{}", parsed.error);
      dater_->Complete(input, page ? &*page : nullptr, parsed.document);
    } catch (const Error& error) {
      status = std::unexpected(error);
    }
    visit(parsed.document, locate, status);
  }
}

template <class Function>
void DocumentReader::ReadRecord(const Input& input, std::string_view record,
                                const DocumentLocator& locate, const Visitor& visit,
                                Function read) {
  ReadStatus status;
  try {
    read();
    dater_->Complete(input, nullptr, document_);
  } catch (const Error& error) {
    status = std::unexpected(FindUtf8Error(record).value_or(error));
  }
  if (document_.id.empty()) document_.id = locate();
  visit(document_, locate, status);
}

void DocumentReader::ReadRows(const Batch& batch, const Visitor& visit) {
  uint64_t number = batch.first_line;
  const DocumentLocator locate = [&, name = batch.input->name() + ':'] {
    return name + fmt::format_int(number).c_str();
  };
  CsvRecord row;
  for (std::string_view rest = batch.lines; !rest.empty(); number += row.lines) {
    const std::string_view before = rest;
    TakeCsvRecord(rest, batch.header->dialect(), true, row);
    if (row.lines > 1 && batch.header->is_quoting_ambiguous())
      batch.input->time_resolver->notes().AddAmbiguity(TableAmbiguity::kJoinedLines,
                                                       batch.input->name(), number);
    if (batch.header->HasDocument(row))
      ReadRecord(*batch.input, before.substr(0, before.size() - rest.size()), locate, visit,
                 [&] { batch.header->Read(row, parse_time_, document_); });
  }
}

void DocumentReader::ReadLines(const Batch& batch, const Visitor& visit) {
  uint64_t number = batch.first_line;
  const DocumentLocator locate = [&] { return fmt::format("{}:{}", batch.input->name(), number); };
  const bool is_whole = batch.is_last && number == 1;
  const char end = is_whole && !batch.lines.contains('\n') ? '\r' : '\n';
  for (std::string_view rest = batch.lines; !rest.empty(); ++number) {
    const size_t size = std::min(rest.find(end), rest.size());
    const std::string_view line = Trim(StripByteOrderMark(rest.substr(0, size)));
    rest.remove_prefix(std::min(size + 1, rest.size()));
    if (line.empty()) continue;
    ReadRecord(*batch.input, line, locate, visit, [&] {
      json_.Read(line, batch.input->time_resolver->options().fields, parse_time_, document_);
    });
  }
}

void DocumentReader::Read(const Batch& batch, const Visitor& visit) {
  if (!dater_) {
    dater_ = std::make_unique<CreationTimeResolver::Dater>(batch.input->time_resolver);
    parse_time_ = std::bind_front(&CreationTimeResolver::Dater::ParseField, dater_.get());
  }
  if (!batch.input->has_records()) return ReadWholeFile(*batch.input, visit);
  if (batch.input->is_table()) {
    ReadRows(batch, visit);
  } else {
    ReadLines(batch, visit);
  }
  if (batch.error)
    visit(
        document_ = {.id = batch.input->name()}, [] { return ""; }, std::unexpected(*batch.error));
}

}  // namespace timesmith
