#include "runtime/text/unicode.h"

#include <simdjson.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/text/byte_masks.h"

namespace timesmith {
namespace {

// Asking ICU about these, or about Cyrillic, would be much of the work on such a text.
bool IsCommonHan(char32_t c) { return c >= 0x4E00 && c <= 0x9FFF; }

}  // namespace

void AppendUtf8(std::string& out, char32_t c) {
  const uint32_t length = Utf8Length(c);
  const uint32_t lead_bits = length == 1 ? 0 : 0xFF00U >> length;
  out.push_back(static_cast<char>(lead_bits | c >> 6 * (length - 1)));
  for (uint32_t i = length - 1; i > 0; --i) {
    out.push_back(static_cast<char>(0x80 | (c >> 6 * (i - 1) & 0x3F)));
  }
}

namespace {

// A function cannot get its clones after its first use, which may be in an earlier file of the
// unit.
TIMESMITH_FOR_EACH_PROCESSOR
size_t CountLeadBytes(std::string_view text) {
  size_t count = text.size();
  if (count < kVectorBytes) return count - std::ranges::count_if(text, IsContinuationByte);
  const char* last = &text[text.size() - kVectorBytes];
  const char* at = text.data();
  for (; at < last; at += kVectorBytes) count -= std::popcount(ToBitMask(kContinuation(at)));
  return count - std::popcount(ToBitMask(kContinuation(last)) >> (at - last));
}

}  // namespace

size_t CountCodePoints(std::string_view text) { return CountLeadBytes(text); }

size_t CountUtf16Units(std::string_view text) {
  const auto starts_pair = [](char byte) { return static_cast<uint8_t>(byte) >= 0xF0; };
  return CountCodePoints(text) + std::ranges::count_if(text, starts_pair);
}

std::string CollapseWhitespace(std::string_view text) {
  std::string result;
  for (uint32_t position = 0; position < text.size();) {
    const uint32_t begin = position;
    if (!IsSpace(NextCodePoint(text, position))) {
      for (const char byte : text.substr(begin, position - begin)) result.push_back(byte);
    } else if (!result.ends_with(' ')) {
      result += ' ';
    }
  }
  return result;
}

std::string_view TakeLine(std::string_view& bytes) {
  const std::string_view line(
      bytes.begin(), std::ranges::find_if(bytes, [](char c) { return c == '\r' || c == '\n'; }));
  bytes.remove_prefix(line.size());
  bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : std::min<size_t>(bytes.size(), 1));
  return line;
}

std::string ToLowercase(std::string_view bytes) {
  std::string lowercase(bytes);
  for (char& c : lowercase) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowercase;
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsAsciiSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsAsciiSpace(text.back())) text.remove_suffix(1);
  return text;
}

size_t SkipAscii(std::string_view text, size_t from) {
  const auto is_plain = [](const char* at) {
    return ToBitMask((LoadBytes(at) | LoadBytes(at + 16) | LoadBytes(at + 32) |
                      LoadBytes(at + 48)) >= 0x80) == 0;
  };
  while (from + kMaskBytes <= text.size() && is_plain(&text[from])) from += kMaskBytes;
  return FindByte(text, from, text.size(), kOutsideAscii);
}

bool IsWordCharacter(char32_t c) {
  if (c < 0x80) return IsAsciiWord(c);
  if (IsCommonHan(c) || (c >= 0x400 && c < 0x480)) return true;
  return (U_GET_GC_MASK(static_cast<UChar32>(c)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0;
}

bool IsWrittenWithoutSpaces(char32_t c) {
  constexpr char32_t kFirstThai = 0x0E00;
  if (c < kFirstThai) return false;
  if (IsCommonHan(c)) return true;
  const int32_t kind = u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_LINE_BREAK);
  return kind == U_LB_IDEOGRAPHIC || kind == U_LB_COMPLEX_CONTEXT ||
         kind == U_LB_CONDITIONAL_JAPANESE_STARTER || kind == U_LB_NONSTARTER;
}

size_t ValidUtf8Length(std::string_view bytes) {
  if (simdjson::validate_utf8(bytes)) return bytes.size();
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  size_t valid = 0;
  for (size_t next = 0; next < bytes.size(); valid = next) {
    UChar32 c = 0;
    U8_NEXT(data, next, bytes.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): in the macro.
    if (c < 0) break;
  }
  return valid;
}

void RequireUtf8(std::string_view bytes) {
  const size_t valid = ValidUtf8Length(bytes);
  if (valid == bytes.size()) return;
  throw Error(ErrorCode::kInvalidInput, "invalid UTF-8 at byte {} (0x{:02X})", valid,
              static_cast<uint8_t>(bytes[valid]))
      .WithHint("convert the input to UTF-8");
}

std::string ReplaceInvalidUtf8(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
}

std::string_view StripByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

}  // namespace timesmith
