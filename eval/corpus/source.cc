#include "eval/corpus/source.h"

#include <algorithm>
#include <charconv>

#include "runtime/io/gzip.h"
#include "runtime/io/xml.h"
#include "runtime/text/encoding.h"

namespace timesmith {

std::string ReadSource(const std::filesystem::path& file, const std::string& encoding) {
  std::string text = ReadDecompressed(file);
  InFile(file, [&] {
    const std::string name = encoding.empty() ? FindXmlEncoding(text) : encoding;
    text = DecodeFile(std::move(text), name);
    if (const std::optional<Error> error = FindUtf8ErrorInFile(text)) throw Error(*error);
  });
  text.erase(0, text.size() - StripByteOrderMark(text).size());
  return text;
}

std::string ReadSourceText(const std::filesystem::path& file,
                           const std::filesystem::path& text_file, const std::string& encoding) {
  std::error_code ignored;
  if (!std::filesystem::exists(text_file, ignored))
    throw Error(ErrorCode::kNotFound, "source text {} is missing", text_file.native())
        .At(file.native());
  return ReadSource(text_file, encoding);
}

std::string FormatLineLocation(std::string_view content, size_t offset) {
  return fmt::format("line {}", 1 + std::ranges::count(content.substr(0, offset), '\n'));
}

std::vector<std::string_view> SplitColumns(std::string_view line, char separator) {
  std::vector<std::string_view> columns;
  for (size_t end = line.find(separator); end != std::string_view::npos;
       end = line.find(separator)) {
    columns.push_back(line.substr(0, end));
    line.remove_prefix(end + 1);
  }
  columns.push_back(line);
  return columns;
}

uint32_t ParseCount(std::string_view digits, std::string_view description) {
  uint32_t count = 0;
  const std::from_chars_result parsed = std::from_chars(digits.begin(), digits.end(), count);
  if (parsed.ec != std::errc() || parsed.ptr != digits.end())
    throw Error(ErrorCode::kInvalidInput, R"({} must be a number, not "{}")", description, digits);
  return count;
}

}  // namespace timesmith
