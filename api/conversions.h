// Converts between the public types and the runtime's. Where both have a name, such as Error or
// Document, the runtime's is qualified with `timesmith::`.
#pragma once

#include <fmt/ranges.h>

#include "runtime/base/error.h"
#include "runtime/pipeline/document.h"
#include "runtime/pipeline/record_fields.h"
#include "timesmith/tagger.h"

namespace timesmith::api {

template <class Enum, size_t N>
Enum ParseChoice(std::string_view option, const Names<N>& names, std::string_view value) {
  if (const std::optional<Enum> choice = FromName<Enum>(names, value)) return *choice;
  throw timesmith::Error(ErrorCode::kInvalidArgument, "unknown {} '{}'", option, value)
      .WithHint(fmt::format("expected one of {}", fmt::join(names, ", ")));
}

inline std::string_view GetCodeName(ErrorCode code) { return kErrorCodeNames[Index(code)]; }

// Call it only in a catch block. Rethrows the current exception as a public Error, unless it is
// std::bad_alloc or not a std::exception.
[[noreturn]] void RethrowAsPublicError();

// Every public function that can fail runs its body through this.
template <class Function>
auto TranslateErrors(Function function) {
  try {
    return function();
  } catch (...) {
    RethrowAsPublicError();
  }
}

// Returns nothing for an empty string, and for a spelling of a missing value such as "NaT".
std::optional<CalendarPeriod> ReadCreationTime(std::string_view text, const TimeParser& parse_time,
                                               const std::string& language = "");

// Overwrites `document`, and reuses its memory. Throws a timesmith::Error if `input` is invalid.
void ReadDocument(const Document& input, const TimeParser& parse_time,
                  timesmith::Document& document);

Result ConvertResult(const timesmith::Document& document, const Schema& schema,
                     TaggingResult tagged);

}  // namespace timesmith::api
