// Finds the earlier mention that "Friday" or "6 December" repeats, in a text that counts from its
// creation time.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "runtime/temporal/resolver/occurrence.h"

namespace timesmith {

// The last few mentions of a day.
class RecentDays {
 public:
  struct Mention {
    DayNumber day = 0;
    // A source offset.
    uint32_t position = 0;
    // Whether the text gives the day of the month, and the year.
    bool states_day = false;
    bool states_year = false;
  };

  // `text` must outlive this object. It may be empty.
  explicit RecentDays(std::string_view text = {}) : text_(text) {}

  void Add(Mention mention) { mentions_[count_++ % mentions_.size()] = mention; }

  // The latest mention that the open `expression` repeats, if it is better evidence than the
  // distance from `today`. `position` and `tense` are those of the expression.
  std::optional<Mention> FindRepeated(const TimeExpression& expression, uint32_t position,
                                      DayNumber today, Tense tense) const;

 private:
  std::string_view text_;
  std::array<Mention, 16> mentions_;
  size_t count_ = 0;
};

}  // namespace timesmith
