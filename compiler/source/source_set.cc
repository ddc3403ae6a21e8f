#include "compiler/source/source_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// A translation keeps much as it was written, and then a message can point at it.
SourcePosition NarrowPosition(SourcePosition origin, std::string_view part) {
  const std::string_view line = origin.line_text;
  const size_t offset = line.find(part);
  if (part.empty() || offset == std::string_view::npos || line.rfind(part) != offset) return origin;
  origin.column = static_cast<uint32_t>(CountCodePoints(line.substr(0, offset)) + 1);
  origin.width = static_cast<uint32_t>(CountCodePoints(part));
  return origin;
}

size_t FindLoneCarriageReturn(std::string_view text, size_t from) {
  size_t position = text.find('\r', from);
  while (position != std::string_view::npos && text.substr(position).starts_with("\r\n"))
    position = text.find('\r', position + 1);
  return position;
}

}  // namespace

std::string ReplaceLoneCarriageReturns(std::string text) {
  for (size_t i = 0; (i = FindLoneCarriageReturn(text, i)) != std::string::npos;) text[i] = '\n';
  return text;
}

std::optional<uint32_t> SourceSet::Read(const std::string& name, bool is_text) {
  const auto file =
      static_cast<uint32_t>(std::ranges::find(files_, name, &SourceFile::name) - files_.begin());
  if (file < files_.size()) return file;
  std::optional<std::string> bytes = provider_.Read(name);
  if (!bytes) return std::nullopt;

  files_.push_back({name, *std::move(bytes)});
  display_names_.emplace_back();
  std::string_view text = is_text ? StripByteOrderMark(files_.back().bytes) : "";
  if (FindLoneCarriageReturn(text, 0) != std::string_view::npos)
    text = converted_texts_.emplace_back(ReplaceLoneCarriageReturns(std::string(text)));
  const auto valid = static_cast<uint32_t>(ValidUtf8Length(text));
  texts_.push_back(text.substr(0, valid));
  std::vector<uint32_t>& starts = line_starts_.emplace_back(1, 0);
  for (uint32_t position = 0; position < valid; ++position) {
    if (text[position] == '\n') starts.push_back(position + 1);
  }
  if (valid < text.size()) {
    Report(DiagnosticCode::kUnreadableFile, {file, {valid, valid}},
           fmt::format("invalid UTF-8 (byte 0x{:02X})", static_cast<uint8_t>(text[valid])),
           "save the file as UTF-8");
    texts_.back() = {};
  }
  return file;
}

SourcePosition SourceSet::GetPosition(Location location) const {
  const std::string_view text = texts_[location.file];
  const std::vector<uint32_t>& starts = line_starts_[location.file];
  const uint32_t begin = std::min(location.span.begin, static_cast<uint32_t>(text.size()));
  const auto line = std::ranges::upper_bound(starts, begin) - 1;
  const auto number = static_cast<uint32_t>(line - starts.begin() + 1);
  if (auto origin = provider_.FindOrigin(files_[location.file].name, number))
    return NarrowPosition(*std::move(origin), text.substr(begin, location.span.size()));
  const std::string_view line_text = text.substr(*line, text.find_first_of("\r\n", begin) - *line);
  const size_t width = CountCodePoints(line_text.substr(begin - *line, location.span.size()));
  std::string& display_name = display_names_[location.file];
  if (display_name.empty()) display_name = DisplayName(files_[location.file].name);
  return {.file = display_name,
          .line = number,
          .column = static_cast<uint32_t>(CountCodePoints(line_text.substr(0, begin - *line)) + 1),
          .line_text = std::string(line_text),
          .width = static_cast<uint32_t>(std::max<size_t>(width, 1))};
}

bool SourceSet::IsOwn(Location location) const {
  const std::string& name = files_[location.file].name;
  return name.starts_with(kRootDirectory) && !name.contains("/../");
}

std::pair<std::string, uint32_t> SourceSet::GetPortableLocation(Location location) const {
  const SourcePosition position = GetPosition(location);
  if (position.file == display_names_[location.file])
    return {files_[location.file].name, position.line};
  // It was translated from a file in a subdirectory of the pack.
  const std::filesystem::path origin = position.file;
  return {kRootDirectory / origin.parent_path().filename() / origin.filename(), position.line};
}

void SourceSet::Report(DiagnosticCode code, Location location, std::string message,
                       std::string hint, std::vector<LabelledPosition> related) {
  // A file that is not a rule file at all would otherwise yield an error for every word.
  constexpr size_t kMaxDiagnostics = 1000;
  if (diagnostics_.size() >= kMaxDiagnostics) return;
  diagnostics_.push_back(
      {code, GetPosition(location), std::move(message), std::move(hint), "", std::move(related)});
}

}  // namespace timesmith
