#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostic.h"
#include "compiler/source/source_provider.h"
#include "runtime/base/span.h"

namespace timesmith {

struct Location {
  uint32_t file = 0;
  Span span;

  // The `size` bytes at `offset` within this.
  Location Part(size_t offset, size_t size) const {
    const auto begin = static_cast<uint32_t>(span.begin + offset);
    return {file, {begin, static_cast<uint32_t>(begin + size)}};
  }

  friend auto operator<=>(const Location&, const Location&) = default;
};

// With LF, which keeps all offsets.
std::string ReplaceLoneCarriageReturns(std::string text);

struct SourceFile {
  std::string name;
  std::string bytes;
};

// The files that one compilation has read, and the errors found in them.
class SourceSet {
 public:
  explicit SourceSet(const SourceProvider& provider) : provider_(provider) {}

  // Reads a file or directory once, and returns its index; nothing if it does not exist.
  // A file that is not UTF-8 is reported, and its text is empty.
  std::optional<uint32_t> Open(const std::string& name) { return Read(name, true); }
  // For a file that has bytes but no text.
  std::optional<uint32_t> OpenBinary(const std::string& name) { return Read(name, false); }

  const std::deque<SourceFile>& files() const { return files_; }
  std::string_view GetFileText(uint32_t file) const { return texts_[file]; }
  std::string DisplayName(const std::string& name) const { return provider_.DisplayName(name); }

  std::string_view GetText(Location location) const {
    return location.span.In(texts_[location.file]);
  }
  SourcePosition GetPosition(Location location) const;

  // Whether the pack itself has written this, and not a parent or the standard library.
  bool IsOwn(Location location) const;

  // The file, by a name that does not depend on where the pack is kept, and the line.
  std::pair<std::string, uint32_t> GetPortableLocation(Location location) const;

  void Report(DiagnosticCode code, Location location, std::string message, std::string hint,
              std::vector<LabelledPosition> related = {});
  bool has_errors() const { return !diagnostics_.empty(); }
  size_t error_count() const { return diagnostics_.size(); }

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::optional<uint32_t> Read(const std::string& name, bool is_text);

  const SourceProvider& provider_;
  std::deque<SourceFile> files_;
  std::vector<std::string_view> texts_;
  // Owns the texts in which a lone CR has been replaced by LF.
  std::deque<std::string> converted_texts_;
  std::vector<std::vector<uint32_t>> line_starts_;
  mutable std::vector<std::string> display_names_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace timesmith
