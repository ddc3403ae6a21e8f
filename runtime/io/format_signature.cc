#include "runtime/io/format_signature.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "runtime/text/unicode.h"

namespace timesmith {

std::optional<InputFormat> RecognizeStructuredFormat(std::string_view text,
                                                     std::string_view text_field) {
  constexpr size_t kSampleBytes = 4096;
  const std::string_view whole = Trim(StripByteOrderMark(text));
  text = whole.substr(0, kSampleBytes);
  const auto matches = [&](const std::string& pattern) {
    return RE2::PartialMatch({text.data(), text.size()}, RE2(pattern, RE2::Latin1));
  };
  // Prose starts with none of these characters, and so compiles no pattern.
  if (text.starts_with('{') || text.starts_with('[')) {
    if (matches(R"(^\[?\s*\{\s*"[^"\n]*"\s*:)")) return InputFormat::kJsonLines;
  } else if (text.starts_with('<')) {
    const std::string prolog = R"((?is)^(<\?.*?\?>\s*|<!--.*?-->\s*)*)";
    if (matches(prolog + R"(<(!doctype html|(html|head|body|meta|title|div|p|h1|article)[\s>]))"))
      return InputFormat::kHtml;
    const std::string_view root = text.substr(1, text.find_first_of("> \t\r\n") - 1);
    if (text.starts_with("<?xml") || whole.ends_with(fmt::format("</{}>", root)) ||
        matches(prolog + "<(!doctype )?TimeML"))
      return InputFormat::kTimeMl;
  } else if (text.starts_with('#') || text.starts_with("1\t") || text.starts_with("1-2\t")) {
    if (matches(R"(^(#.*\s+)*1(-\d)?(\t[^\t\n]+){9}(\n|$))")) return InputFormat::kConllu;
  }
  const std::string header = ToLowercase(TakeLine(text));
  const std::string column = ToLowercase(text_field);
  if (text.empty() || !header.contains(column)) return std::nullopt;
  // A space after the delimiter marks a sentence.
  const RE2 row(
      fmt::format(R"re((?:^|[,;\t|])"?{0}"?[,;\t|]\S|\S[,;\t|]"?{0}"?$)re", RE2::QuoteMeta(column)),
      RE2::Latin1);
  if (!RE2::PartialMatch(header, row)) return std::nullopt;
  return header.contains('\t') ? InputFormat::kTsv : InputFormat::kCsv;
}

}  // namespace timesmith
