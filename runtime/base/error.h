#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/base/names.h"

namespace timesmith {

// What a caller branches on. The public APIs show the names, so add only at the end.
enum class ErrorCode : uint8_t {
  kInvalidArgument,  // An option or parameter has an invalid value.
  kInvalidInput,     // A document, gold file or request is malformed.
  kInvalidRules,     // A pack does not compile.
  kNotFound,         // A file, pack, rule or other named item does not exist.
  kIo,               // The operating system reported a failure.
  kCorruptFile,      // A file that timesmith wrote fails its checksum or validation.
  kUnsupported,      // The format or feature is not available in this build or version.
  kLimitExceeded,    // See docs/limits.md.
  kConflict,         // The operation would overwrite or lose data.
  kCancelled,        // By the caller, or by a timeout.
  kInternal,         // A defect in timesmith or in a library that it uses.
};
inline constexpr Names<11> kErrorCodeNames = {
    "invalid_argument", "invalid_input",  "invalid_rules", "not_found", "io",      "corrupt_file",
    "unsupported",      "limit_exceeded", "conflict",      "cancelled", "internal"};

// An error in the input or the environment. what() is "location: message; hint", for the user.
// A program reads the parts, and never parses that text.
//
//   throw Error(ErrorCode::kNotFound, "no rule is named '{}'", name).At(path).WithHint("...");
class Error : public std::runtime_error {
 public:
  template <class... Args>
  Error(ErrorCode code, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(""),
        code_(code),
        message_(fmt::format(format, std::forward<Args>(args)...)),
        text_(message_) {}

  // Returns a copy with `location`, such as "file" or "file:line", before any that it has.
  Error At(std::string_view location) const;
  Error WithHint(std::string hint) const;

  ErrorCode code() const { return code_; }
  const std::string& message() const { return message_; }
  // Both may be empty.
  const std::string& location() const { return location_; }
  const std::string& hint() const { return hint_; }
  const char* what() const noexcept override { return text_.c_str(); }

 private:
  void UpdateText();

  ErrorCode code_;
  std::string message_;
  std::string location_;
  std::string hint_;
  std::string text_;
};

// Receives the errors that do not stop a job, such as one malformed document.
using FailureHandler = std::function<void(const std::string& message)>;

}  // namespace timesmith
