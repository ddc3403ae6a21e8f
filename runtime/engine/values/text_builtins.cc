// The text functions of the value language.
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>

#include "runtime/engine/values/builtin_definition.h"
#include "runtime/engine/values/value_limits.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Text = std::string;

// Reads the digits of any script. `point` starts the fraction; other characters are skipped.
Number::Result ReadNumber(const Text& text, char32_t point) {
  constexpr size_t kMaxInt64Digits = 18;
  if (!text.empty() && text.size() <= kMaxInt64Digits && std::ranges::all_of(text, IsAsciiDigit)) {
    int64_t integer = 0;
    std::from_chars(text.data(), text.data() + text.size(), integer);
    return Number(integer);
  }
  std::string digits;
  std::optional<size_t> integer_size;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    const int digit = u_charDigitValue(static_cast<UChar32>(c));
    if (digit >= 0) digits += static_cast<char>('0' + digit);
    if (digit < 0 && c == point && !integer_size) integer_size = digits.size();
  }
  if (digits.empty()) return std::nullopt;
  if (integer_size && *integer_size < digits.size())
    digits.insert(*integer_size, *integer_size == 0 ? "0." : ".");
  const Number::Result number = Number::Parse(digits);
  return number ? number : FailOnValueLimit();
}

Number::Result ReadInteger(const Text& text) { return ReadNumber(text, kLastCodePoint + 1); }

Number::Result ReadDecimal(const Text& text, const Text& point) {
  return point.empty() ? std::nullopt : ReadNumber(text, CodePointAt(point, 0));
}

Text FormatDigits(Number number) { return number.ToString(); }

template <bool kUpper>
Text ChangeCase(const Text& text) {
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  Text result;
  const icu::Locale& root = icu::Locale::getRoot();
  return (kUpper ? wide.toUpper(root) : wide.toLower(root)).toUTF8String(result);
}

Value GetColumn(const Text& row, double number) {
  size_t begin = 0;
  for (int column = 1; column < number; ++column) {
    begin = row.find('\t', begin);
    if (begin++ == Text::npos) return Absent{};
  }
  return row.substr(begin, row.find('\t', begin) - begin);
}

std::optional<Text> Concatenate(std::string_view a, std::string_view b) {
  // Otherwise each pass could multiply the length of a text.
  constexpr size_t kMaxJoinedBytes = 1 << 16;
  if (a.size() + b.size() > kMaxJoinedBytes) return FailOnValueLimit();
  return Text(a).append(b);
}

std::optional<Text> AppendText(const Text& a, const Text& b) { return Concatenate(a, b); }

// The next four follow HeidelTime's templates, where a group that took no part is empty text.
std::optional<std::string_view> GetTextOrEmpty(const Value& value) {
  if (IsAbsent(value)) return "";
  const Text* text = std::get_if<Text>(&value);
  return text == nullptr ? std::nullopt : std::optional<std::string_view>(*text);
}

std::optional<Text> Join(const Value& a, const Value& b) {
  if (!GetTextOrEmpty(a) || !GetTextOrEmpty(b)) return std::nullopt;
  return Concatenate(*GetTextOrEmpty(a), *GetTextOrEmpty(b));
}

std::optional<TemplateValue> MakeTemplate(const Value& value) {
  const std::optional<std::string_view> text = GetTextOrEmpty(value);
  return text ? std::optional(TemplateValue{Text(*text)}) : std::nullopt;
}

std::optional<Text> Substring(const Value& value, double from, double to) {
  const std::optional<std::string_view> text = GetTextOrEmpty(value);
  const bool fits =
      text && 0 <= from && from <= to && to <= static_cast<double>(CountCodePoints(*text));
  if (!fits) return std::nullopt;
  const auto offset = [&](double count) {
    uint32_t position = 0;
    for (auto left = static_cast<uint32_t>(count); left > 0; --left) NextCodePoint(*text, position);
    return position;
  };
  return Text(text->substr(offset(from), offset(to) - offset(from)));
}

std::optional<Text> Sum(const Value& a, const Value& b) {
  int64_t sum = 0;
  for (const Value* value : {&a, &b}) {
    std::string_view text = GetTextOrEmpty(*value).value_or("");
    if (text.starts_with('+')) text.remove_prefix(1);
    int32_t term = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), term);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    sum += term;
  }
  return std::to_string(sum);
}

std::optional<Text> Translate(const Text& text, const Text& from, const Text& to) {
  if (CountCodePoints(from) != CountCodePoints(to)) return std::nullopt;
  Text result;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    char32_t replacement = c;
    for (uint32_t i = 0, j = 0; i < from.size();) {
      const char32_t counterpart = NextCodePoint(to, j);
      if (NextCodePoint(from, i) == c) replacement = counterpart;
    }
    AppendUtf8(result, replacement);
  }
  return result;
}

}  // namespace

std::vector<Builtin> ListTextBuiltins() {
  return {
      Define<ReadInteger>("number"),
      Define<ReadDecimal>("decimal"),
      Define<FormatDigits>("digits"),
      Define<AppendText>("+"),
      Define<ChangeCase<true>>("upper"),
      Define<ChangeCase<false>>("lower"),
      Define<Translate>("translate"),
      WithAnyAs(ValueType::kText, Define<GetColumn>("column")),
      WithAnyAs(ValueType::kText, Define<Join>("~")),
      WithAnyAs(ValueType::kText, Define<Substring>("substring")),
      WithAnyAs(ValueType::kText, Define<Sum>("sum")),
      WithAnyAs(ValueType::kText, Define<MakeTemplate>("timex")),
  };
}

}  // namespace timesmith
