#include "runtime/text/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// ICU also knows the marks of UTF-7 and the like, which a plain text may start with.
std::string DetectByteOrderMark(std::string_view start) {
  constexpr size_t kMaxMarkLength = 4;
  UErrorCode status = U_ZERO_ERROR;
  start = start.substr(0, kMaxMarkLength);
  const char* detected = ucnv_detectUnicodeSignature(
      start.data(), static_cast<int32_t>(start.size()), nullptr, &status);
  const std::string name = detected == nullptr ? "" : detected;
  return name == "UTF-8" || name.ends_with("LE") || name.ends_with("BE") ? name : "";
}

// UTF-16 is often valid UTF-8, with a zero beside each space and digit.
bool HasManyZeroBytes(std::string_view start) {
  constexpr size_t kMaxDistance = 1024;
  constexpr size_t kMinRunCount = 4;
  constexpr size_t kMaxRunSpacing = 32;
  start = start.substr(0, kMaxDistance);
  size_t runs = 0;
  for (size_t at = start.find('\0'); at != std::string_view::npos; ++runs)
    at = start.find('\0', start.find_first_not_of('\0', at));
  return runs >= kMinRunCount && runs * kMaxRunSpacing >= start.size();
}

bool IsSameEncoding(const std::string& name, const char* other) {
  return ucnv_compareNames(name.c_str(), other) == 0;
}

std::string FormatInvalidByte(std::string_view encoding, uint64_t position, char byte) {
  return fmt::format("invalid {} at byte {} (0x{:02X})", encoding, position,
                     static_cast<uint8_t>(byte));
}

std::string FormatLastLine(std::string_view text) {
  return fmt::format("line {}", 1 + std::ranges::count(text, '\n'));
}

void RejectBinaryFormat(std::string_view start) {
  const auto reject = [](std::string_view format, std::string hint) {
    throw Error(ErrorCode::kUnsupported, "the input is {}, which is not supported", format)
        .WithHint(std::move(hint));
  };
  if (start.starts_with("%PDF-")) reject("a PDF file", "extract its text first");
  if (start.starts_with("PK\3\4"))
    reject("a ZIP archive, such as an .xlsx or .docx file", "save it as CSV or text");
  const bool is_parquet =
      start.starts_with("PAR1") && start.size() > 4 && start[4] < ' ' && !IsAsciiSpace(start[4]);
  if (is_parquet || start.starts_with(std::string_view("ARROW1\0", 7))) {
    reject("a Parquet or Arrow file",
           "read it with pandas or Spark and tag it with the Python package, or export it as JSON "
           "Lines");
  }
  if (start.starts_with("{\\rtf")) reject("an RTF file", "save it as plain text");
  for (const std::string_view magic :
       {"BZh91AY&SY", "\3757zXZ", "\x28\xB5\x2F\xFD", "7z\xBC\xAF"}) {
    if (start.starts_with(magic))
      reject("compressed in a format other than gzip", "decompress it first");
  }
}

}  // namespace

void Decoder::Closer::operator()(UConverter* converter) const { ucnv_close(converter); }

Decoder::Decoder(std::string encoding) : encoding_(std::move(encoding)) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(encoding_.c_str(), &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status) != 0)
    throw Error(ErrorCode::kInvalidArgument, "unknown encoding '{}'", encoding_);
}

void Decoder::Decode(std::string_view bytes, bool is_last, std::string& text) {
  constexpr size_t kStepUnits = 1 << 13;
  const char* source = bytes.empty() ? "" : bytes.data();
  const char* const end = source + bytes.size();
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    status = U_ZERO_ERROR;
    const size_t kept = pending_units_.size();
    pending_units_.resize(kStepUnits);
    char16_t* target = pending_units_.data() + kept;
    ucnv_toUnicode(converter_.get(), &target, pending_units_.data() + pending_units_.size(),
                   &source, end, nullptr, static_cast<UBool>(is_last), &status);
    pending_units_.resize(target - pending_units_.data());
    const size_t whole = pending_units_.size() -
                         (!pending_units_.empty() && U16_IS_LEAD(pending_units_.back()) ? 1 : 0);
    icu::UnicodeString(0, pending_units_.data(), static_cast<int32_t>(whole)).toUTF8String(text);
    pending_units_.erase(0, whole);
  }
  position_ += bytes.size() - (end - source);
  if (U_SUCCESS(status) != 0) return;
  std::array<char, 32> invalid_bytes{};
  auto size = static_cast<int8_t>(invalid_bytes.size());
  status = U_ZERO_ERROR;
  ucnv_getInvalidChars(converter_.get(), invalid_bytes.data(), &size, &status);
  throw Error(ErrorCode::kInvalidInput, "{}",
              FormatInvalidByte(encoding_, position_ - size, invalid_bytes[0]));
}

std::string DecodeText(std::string_view bytes, const std::string& encoding) {
  std::string text;
  Decoder(encoding).Decode(bytes, true, text);
  return text;
}

std::string DecodeLeniently(std::string_view bytes, const std::string& encoding) {
  std::string text;
  icu::UnicodeString(bytes.data(), static_cast<int32_t>(bytes.size()), encoding.c_str())
      .toUTF8String(text);
  return text;
}

std::optional<Decoder> MakeDecoder(std::string_view start, const std::string& encoding) {
  RejectBinaryFormat(start);
  std::string name = DetectByteOrderMark(start);
  if (name.empty()) name = encoding;
  if (name.empty() && HasManyZeroBytes(start)) {
    throw Error(
        ErrorCode::kInvalidInput,
        "the input has many zero bytes from byte {} on, like UTF-16 without a byte-order mark",
        start.find('\0'))
        .WithHint(fmt::format("{}, such as UTF-16LE", kEncodingHint));
  }
  if (name.empty() || start.empty() || IsSameEncoding(name, "UTF-8")) return std::nullopt;
  if (IsSameEncoding(name, "UTF-16") || IsSameEncoding(name, "UTF-32"))
    throw Error(ErrorCode::kInvalidArgument,
                "the input has no byte-order mark, so the byte order of {} is unknown", name)
        .WithHint(fmt::format("pass --encoding {0}LE or {0}BE", name));
  return Decoder(name);
}

std::string DecodeFile(std::string bytes, const std::string& encoding) {
  std::optional<Decoder> decoder = MakeDecoder(bytes, encoding);
  if (!decoder) return bytes;
  std::string text;
  try {
    decoder->Decode(bytes, true, text);
  } catch (const Error& error) {
    throw error.At(FormatLastLine(text)).WithHint(std::string(kEncodingHint));
  }
  return text;
}

std::string DecodeIfMarked(std::string bytes, std::string_view name) {
  const std::string encoding = DetectByteOrderMark(bytes);
  try {
    return encoding.empty() || encoding == "UTF-8" ? std::move(bytes) : DecodeText(bytes, encoding);
  } catch (const Error& error) {
    throw error.At(name);
  }
}

std::optional<Error> FindUtf8Error(std::string_view bytes) {
  const size_t valid_length = ValidUtf8Length(bytes);
  if (valid_length == bytes.size()) return std::nullopt;
  return Error(ErrorCode::kInvalidInput, "{}",
               FormatInvalidByte("UTF-8", valid_length, bytes[valid_length]))
      .WithHint(std::string(kEncodingHint));
}

std::optional<Error> FindUtf8ErrorInFile(std::string_view bytes) {
  return FindUtf8Error(bytes).transform([bytes](const Error& error) {
    return error.At(FormatLastLine(bytes.substr(0, ValidUtf8Length(bytes))));
  });
}

}  // namespace timesmith
