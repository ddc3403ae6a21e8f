#include "tools/lsp/protocol.h"

#include <fmt/format.h>
#include <poll.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "runtime/base/error.h"
#include "runtime/base/files.h"

namespace timesmith::lsp {
namespace {

constexpr size_t kMaxHeaderBytes = 1 << 16;
constexpr size_t kMaxMessageBytes = size_t{1} << 28;

Json MakePosition(std::string_view text, uint32_t offset) {
  const std::string_view before = text.substr(0, offset);
  return {{"line", std::ranges::count(before, '\n')},
          {"character", CountUtf16Units(before.substr(before.rfind('\n') + 1))}};
}

}  // namespace

std::optional<std::string> Channel::Read() {
  static const RE2 kLength(R"((?i)content-length: *(\d+))");
  constexpr std::string_view kEndOfHeader = "\r\n\r\n";
  const auto read_more = [this] {
    return ReadSome(stdin, "standard input", kMaxHeaderBytes, buffer_) > 0;
  };
  while (!buffer_.contains(kEndOfHeader) && buffer_.size() < kMaxHeaderBytes) {
    if (!read_more()) return std::nullopt;
  }
  const size_t header = buffer_.find(kEndOfHeader);
  size_t length = 0;
  if (header == std::string::npos ||
      !RE2::PartialMatch(buffer_.substr(0, header), kLength, &length) || length > kMaxMessageBytes)
    throw Error(ErrorCode::kInvalidInput,
                "LSP message has no Content-Length header of at most {} bytes", kMaxMessageBytes)
        .WithHint("`timesmith lsp` must be started by an editor");
  buffer_.erase(0, header + kEndOfHeader.size());
  while (buffer_.size() < length) {
    if (!read_more()) return std::nullopt;
  }
  std::string message = buffer_.substr(0, length);
  buffer_.erase(0, length);
  return message;
}

bool Channel::WaitForInput(std::chrono::milliseconds timeout) const {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return !buffer_.empty() || poll(&input, 1, static_cast<int>(timeout.count())) > 0;
}

void Channel::Write(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  WriteAll(stdout, "standard output",
           fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
  if (std::fflush(stdout) != 0)
    throw Error(ErrorCode::kIo, "cannot write to standard output: the client has disconnected");
}

std::optional<std::filesystem::path> ParseFileUri(const std::string& uri) {
  // RFC 8089: the authority is absent, empty or "localhost".
  static const RE2 kLocalFile(
      R"((?is)file:(?://(?:localhost)?(/[^?#]*)|(/[^/?#][^?#]*))(?:[?#].*)?)");
  std::string after_authority;
  std::string without_authority;
  if (!RE2::FullMatch(uri, kLocalFile, &after_authority, &without_authority)) return std::nullopt;
  const std::string encoded = after_authority + without_authority;
  std::string path;
  for (size_t i = 0; i < encoded.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = encoded.data() + i + 1;
    const bool is_escape = encoded[i] == '%' && i + 2 < encoded.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : encoded[i];
    if (is_escape) i += 2;
  }
  return path;
}

uint32_t ComputeOffset(std::string_view text, const Json& position) {
  uint32_t offset = 0;
  for (size_t lines = position.at("line"); lines > 0 && offset < text.size(); ++offset)
    lines -= text[offset] == '\n' ? 1 : 0;
  for (int64_t units = position.at("character");
       units > 0 && offset < text.size() && text[offset] != '\n' && text[offset] != '\r';)
    units -= NextCodePoint(text, offset) > 0xFFFF ? 2 : 1;
  return offset;
}

Json MakeRange(std::string_view text, Span span) {
  return {{"start", MakePosition(text, span.begin)}, {"end", MakePosition(text, span.end)}};
}

Span GetSpanInLine(const SourcePosition& position) {
  const std::string_view line = position.line_text;
  uint32_t offset = 0;
  const auto skip = [&](uint32_t count) {
    for (; count > 0 && offset < line.size(); --count) NextCodePoint(line, offset);
    return offset;
  };
  const uint32_t begin = skip(position.column - 1);
  return {begin, skip(position.width)};
}

Json MakeRange(const SourcePosition& position) {
  Json range = MakeRange(position.line_text, GetSpanInLine(position));
  range["start"]["line"] = range["end"]["line"] = position.line - 1;
  return range;
}

}  // namespace timesmith::lsp
