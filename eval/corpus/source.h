// The content of a gold file as UTF-8, and the location of errors in it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// An empty `encoding` means what an XML declaration says, or else UTF-8. Errors name the file.
std::string ReadSource(const std::filesystem::path& file, const std::string& encoding);

// Reads the text that the stand-off annotations in `file` refer to. Throws an Error that names both
// files if it is missing.
std::string ReadSourceText(const std::filesystem::path& file,
                           const std::filesystem::path& text_file, const std::string& encoding);

// Runs `read`, and adds the file to the location of an Error.
template <class Read>
auto InFile(const std::filesystem::path& file, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw error.At(file.native());
  }
}

// Such as "line 3".
std::string FormatLineLocation(std::string_view content, size_t offset);

// Runs `read`, and adds the line of `offset` to the location of an Error.
template <class Read>
auto AtOffset(std::string_view content, size_t offset, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw error.At(FormatLineLocation(content, offset));
  }
}

template <class Visit>
void ForEachLine(std::string_view content, const Visit& visit) {
  for (std::string_view rest = content; !rest.empty();)
    AtOffset(content, content.size() - rest.size(), [&] { visit(TakeLine(rest)); });
}

// Like ForEachLine, but an Error goes to `on_error` with its line, and the other lines are read.
template <class Visit>
void ForEachLine(std::string_view content, const Visit& visit, const FailureHandler& on_error) {
  for (size_t number = 1; !content.empty(); ++number) {
    try {
      visit(TakeLine(content));
    } catch (const Error& error) {
      on_error(fmt::format("line {}: {}", number, error.what()));
    }
  }
}

// Each separator ends a column, so columns may be empty.
std::vector<std::string_view> SplitColumns(std::string_view line, char separator);

// `description` names the number in the Error for one that is malformed.
uint32_t ParseCount(std::string_view digits, std::string_view description);

}  // namespace timesmith
