// The adapter from HeidelTime's UNDEF forms to time expressions, which the shared Resolver then
// resolves. A form is a prefix of a value, and whatever follows it is kept as text.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/pipeline/document.h"
#include "runtime/temporal/resolver/resolver.h"

namespace timesmith {

struct UndefContext {
  Resolver& resolver;
  std::string_view domain;
  // Called only where the tense matters.
  const std::function<Tense()>& tense;
  // The value of the last date or time, and of the last that has a year; or empty.
  std::string_view previous;
  std::string_view previous_with_year;
};

// `value` starts with UNDEF. An unknown form gives an unknown day. Fails for a malformed one.
std::optional<std::string> ResolveUndef(std::string_view value, const UndefContext& context);

}  // namespace timesmith
