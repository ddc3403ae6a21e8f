// Which dated sentences a timeline keeps.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/temporal/bounds/bounds.h"

namespace re2 {
class RE2;
}

namespace timesmith {

// Reads one TIMEX3 value, or two around a slash, of which either may be empty or "..". Throws an
// Error for anything else.
Bounds ParsePeriodOption(std::string_view text);

// May be shared by threads.
class WordFilter {
 public:
  explicit WordFilter(std::span<const std::string> phrases);

  // Whether the text has every phrase, as whole words in any letter case.
  bool Accepts(std::string_view text) const;

 private:
  std::vector<std::shared_ptr<const re2::RE2>> phrases_;
};

}  // namespace timesmith
