#include "runtime/io/json_string.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::array<bool, 256> kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte)
    table[byte] = byte < ' ' || byte == '"' || byte == '\\';
  return table;
}();

bool NeedsEscape(uint8_t byte) { return kNeedsEscape[byte]; }

[[gnu::noinline]] void AppendWithEscapes(Appender& out, std::string_view text) {
  while (true) {
    const size_t plain_length = std::ranges::find_if(text, NeedsEscape) - text.begin();
    out += text.substr(0, plain_length);
    if (plain_length == text.size()) break;
    const auto byte = static_cast<uint8_t>(text[plain_length]);
    if (byte == '\n') {
      out += "\\n";
    } else {
      out += byte < ' ' ? fmt::format("\\u{:04x}", byte) : std::string{'\\', text[plain_length]};
    }
    text.remove_prefix(plain_length + 1);
  }
}

// Tests 8-byte blocks. The last block may overlap the previous one.
bool IsFreeOfEscapes(std::string_view text) {
  if (text.size() < sizeof(uint64_t)) return std::ranges::none_of(text, NeedsEscape);
  using Bytes [[gnu::vector_size(sizeof(uint64_t))]] = uint8_t;
  const size_t last = text.size() - sizeof(Bytes);
  uint64_t escape_mask = 0;
  for (size_t i = 0; i < text.size(); i += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, &text[std::min(i, last)], sizeof bytes);
    escape_mask |= std::bit_cast<uint64_t>((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
  }
  return escape_mask == 0;
}

}  // namespace

void AppendValidJsonString(Appender& out, std::string_view text) {
  out += '"';
  if (IsFreeOfEscapes(text)) {
    out += text;
  } else {
    AppendWithEscapes(out, text);
  }
  out += '"';
}

void AppendJsonString(Appender& out, std::string_view text) {
  if (ValidUtf8Length(text) == text.size()) return AppendValidJsonString(out, text);
  AppendValidJsonString(out, ReplaceInvalidUtf8(text));
}

void AppendJsonString(std::string& out, std::string_view text) {
  Appender appender(out);
  AppendJsonString(appender, text);
  appender.Flush();
}

}  // namespace timesmith
