#include "tools/batch/batches.h"

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/io/format_signature.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/xml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Small enough to stay in the processor's cache from reading to tagging.
constexpr size_t kBatchBytes = 1 << 16;

uint64_t CountLines(std::string_view text) {
  uint64_t count = 0;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1))
    ++count;
  return count;
}

CsvDialect GetInitialDialect(const Input& input) {
  const ReadingOptions& options = input.time_resolver->options();
  return {options.delimiter.value_or(input.format == InputFormat::kTsv ? '\t' : ','),
          options.are_quotes_text};
}

// Markup, keys and metadata would be tagged as if they were the document's text.
void RejectStructuredText(const Input& input, std::string_view text) {
  const std::string extension = ToLowercase(StripGzipExtension(input.path).extension().native());
  // Stand-off annotations of SGML count offsets in the file as it is.
  constexpr Names<7> kTextExtensions = {".txt", ".text", ".md",  ".markdown",
                                        ".rst", ".sgm",  ".sgml"};
  if (std::ranges::contains(kTextExtensions, extension) || !input.time_resolver) return;
  const std::optional<InputFormat> format =
      extension == ".json"
          ? InputFormat::kJsonLines
          : RecognizeStructuredFormat(text, input.time_resolver->options().fields.text);
  if (!format) return;
  throw Error(ErrorCode::kInvalidInput, "the content looks like {}",
              kInputFormatNames[Index(*format)])
      .WithHint(fmt::format("pass --input {}{}, or --input text to tag it as plain text",
                            kInputFormatNames[Index(*format)],
                            format == InputFormat::kJsonLines
                                ? " (one record on each line; `jq -c '.[]'` converts an array)"
                                : ""));
}

}  // namespace

std::string Input::ReadWhole() const {
  std::string bytes =
      is_standard() ? DecompressingReader(stdin, name()).ReadAll() : ReadDecompressed(path);
  std::string encoding = time_resolver ? time_resolver->options().encoding : "";
  if (encoding.empty() && format == InputFormat::kTimeMl) encoding = FindXmlEncoding(bytes);
  try {
    bytes = DecodeFile(std::move(bytes), encoding);
    if (format == InputFormat::kText && !has_explicit_format) RejectStructuredText(*this, bytes);
    // A page's reader would fall back on the declaration.
    if (format == InputFormat::kHtml && !encoding.empty()) {
      if (const std::optional<Error> error = FindUtf8ErrorInFile(bytes)) throw Error(*error);
    }
    return bytes;
  } catch (const Error& error) {
    throw error.At(name());
  }
}

std::optional<uint64_t> Input::size() const {
  std::error_code error;
  const uint64_t bytes = std::filesystem::file_size(is_standard() ? "/dev/stdin" : path, error);
  return error ? std::nullopt : std::optional(bytes);
}

void BatchReader::Open(const Input& input) {
  if (!file_ && !input.is_standard()) file_ = OpenForReading(input.path);
  if (reader_) return;
  reader_ = std::make_unique<TextStream>(file_ ? file_.get() : stdin, input.name(),
                                         input.time_resolver->options().encoding);
}

void BatchReader::ReadHeader(const Input& input, std::string& start) {
  std::string_view rest = start;
  try {
    const ReadingOptions& options = input.time_resolver->options();
    header_ = std::make_shared<CsvHeader>(
        rest, options.fields, GetInitialDialect(input),
        CsvOverrides{options.delimiter.has_value(), options.skipped_row_count.has_value()});
  } catch (const Error& error) {
    std::string_view lines = start;
    throw FindUtf8ErrorInFile(TakeLine(lines)).value_or(error).At(input.name());
  }
  if (header_->may_have_skipped_rows())
    input.time_resolver->notes().AddAmbiguity(TableAmbiguity::kTitle, input.name(),
                                              header_->lines());
  next_line_ += header_->lines();
  start.erase(0, start.size() - rest.size());
}

void BatchReader::SkipLeadingRows(const Batch& batch, std::string& rows) {
  const uint64_t row_count = batch.input->time_resolver->options().skipped_row_count.value_or(0);
  if (row_count == 0) return;
  std::string_view rest = StripByteOrderMark(rows);
  for (CsvRecord row;
       skipped_row_count_ < row_count && !rest.empty() &&
       TakeCsvRecord(rest, GetInitialDialect(*batch.input), batch.is_last, row, false);
       ++skipped_row_count_)
    next_line_ += row.lines;
  if (batch.is_last && Trim(rest).empty())
    throw Error(ErrorCode::kInvalidArgument, "--skip-rows {} leaves no header", row_count)
        .At(batch.input->name());
  rows.erase(0, rows.size() - rest.size());
  // The next batch appends to an incomplete row or header.
  if (!batch.is_last && (skipped_row_count_ < row_count ||
                         Trim(rows).find_first_of("\r\n") == std::string_view::npos))
    partial_line_ = std::exchange(rows, {});
}

void BatchReader::ReadRows(Batch& batch) {
  Open(*batch.input);
  const uint64_t start = reader_->stored().position();
  std::string rows = std::exchange(partial_line_, {});
  reader_->stored().RequireSizeWithinLimit(rows.size(),
                                           fmt::format("the row at line {} of ", next_line_));
  // Doubling the size keeps the cost of rescanning a long row linear.
  const size_t target_size = 2 * rows.size() + kBatchBytes;
  do {
    batch.is_last = reader_->ReadSome(kBatchBytes, rows) == 0;
  } while (!batch.is_last && rows.size() < std::min(target_size, kMaxFileBytes + 1) &&
           !reader_->is_about_to_fail());
  if (!header_) SkipLeadingRows(batch, rows);
  if (!header_ && Trim(StripByteOrderMark(rows)).empty()) return;
  if (!header_) ReadHeader(*batch.input, rows);
  batch.header = header_;
  batch.first_line = next_line_;
  std::string_view rest = rows;
  for (CsvRecord row; !batch.is_last && TakeCsvRecord(rest, header_->dialect(), false, row, false);)
    next_line_ += row.lines;
  if (!batch.is_last) partial_line_ = rest;
  rows.resize(rows.size() - partial_line_.size());
  batch.lines = std::move(rows);
  batch.stored_bytes = reader_->stored().position() - start;
}

void BatchReader::ReadLines(Batch& batch) {
  const Input& input = *batch.input;
  Open(input);
  const uint64_t start = reader_->stored().position();
  std::string lines = std::exchange(partial_line_, {});
  while (const size_t count = reader_->ReadSome(kBatchBytes, lines)) {
    const size_t old_size = lines.size() - count;
    const size_t last_break = std::string_view(lines).substr(old_size).rfind('\n');
    if (last_break != std::string_view::npos) {
      partial_line_ = lines.substr(old_size + last_break + 1);
      lines.resize(old_size + last_break + 1);
      batch.is_last = false;
      break;
    }
    reader_->stored().RequireSizeWithinLimit(lines.size(), fmt::format("line {} of ", next_line_));
  }
  batch.first_line = std::exchange(next_line_, next_line_ + CountLines(lines));
  batch.lines = std::move(lines);
  batch.stored_bytes = reader_->stored().position() - start;
}

// One record may omit a key, but a key that no record has is mistyped.
void BatchReader::RequireNamedKeys(Batch& batch) {
  if (unseen_keys_ && unseen_keys_->empty()) return;
  JsonLineReader json;
  for (std::string_view rest = batch.lines; !rest.empty();) {
    const std::string_view line = Trim(StripByteOrderMark(TakeLine(rest)));
    if (line.empty()) continue;
    if (!unseen_keys_) unseen_keys_ = batch.input->time_resolver->options().ListRequiredFields();
    std::erase_if(*unseen_keys_, [&](const std::string& key) { return json.HasKey(line, key); });
    if (unseen_keys_->empty()) return;
  }
  if (batch.is_last && unseen_keys_)
    batch.error =
        Error(ErrorCode::kInvalidInput, "no record has the key '{}'", unseen_keys_->front())
            .At(batch.input->name());
}

std::optional<Batch> BatchReader::Next() {
  if (inputs_.empty()) return std::nullopt;
  Batch batch{.input = inputs_.data()};
  try {
    if (batch.input->format == InputFormat::kJsonLines) {
      ReadLines(batch);
      RequireNamedKeys(batch);
    } else if (batch.input->is_table()) {
      ReadRows(batch);
    } else {
      batch.stored_bytes = batch.input->size().value_or(0);
    }
  } catch (const Error& error) {
    batch.error = error;
    batch.is_last = true;
  }
  if (batch.is_last) *this = BatchReader(inputs_.subspan(1));
  return batch;
}

}  // namespace timesmith
