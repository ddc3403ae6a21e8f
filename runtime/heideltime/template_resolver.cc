#include "runtime/heideltime/template_resolver.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/text_cursor.h"
#include "runtime/heideltime/late_functions.h"
#include "runtime/heideltime/undef_forms.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

// 72 hours are 3 days, 120 minutes 2 hours, and 24 months 2 years.
std::string SimplifyDuration(std::string_view value) {
  TextCursor in{value};
  if (!in.Skip("P")) return std::string(value);
  const bool is_time = in.Skip("T");
  const int count = in.CountDigits() > 0 ? in.ReadInteger().value_or(1) : 1;
  if (is_time && in.rest == "H" && count % 24 == 0) return fmt::format("P{}D", count / 24);
  if (is_time && in.rest == "M" && count % 60 == 0) return fmt::format("PT{}H", count / 60);
  if (!is_time && in.rest == "M" && count % 12 == 0) return fmt::format("P{}Y", count / 12);
  return std::string(value);
}

bool Precedes(std::string_view before_christ, std::string_view value) {
  const TextCursor earlier{before_christ};
  const TextCursor later{value};
  if (earlier.CountDigits() < 2 || later.CountDigits() < 2) return false;
  const int centuries = *earlier.PeekNumber(2) - *later.PeekNumber(2);
  if (centuries != 0 || later.PeekNumber(2) > 1) return centuries == 0 || centuries == 1;
  // Near the turn of the era a later year of the same century must also be a smaller one.
  return earlier.CountDigits() >= 3 && later.CountDigits() >= 3 &&
         later.PeekNumber(3) <= earlier.PeekNumber(3);
}

}  // namespace

std::optional<std::string> TemplateResolver::ResolvePrefix(std::string_view value,
                                                           const std::function<Tense()>& tense) {
  if (!value.starts_with("UNDEF")) return SimplifyDuration(value);
  return ResolveUndef(value, {resolver_, domain_, tense, previous_, previous_with_year_});
}

std::optional<std::string> TemplateResolver::Resolve(std::string_view value,
                                                     const std::function<Tense()>& tense) {
  const size_t call_start = FindLateCall(value);
  if (call_start == std::string_view::npos) {
    std::optional<std::string> resolved = ResolvePrefix(value, tense);
    // A template can splice a form into the middle of a value.
    return resolved && resolved->contains("UNDEF") ? std::nullopt : resolved;
  }
  const auto evaluate = [&](std::string_view date) {
    const std::optional<std::string> resolved = ResolvePrefix(date, tense);
    return resolved ? EvaluateLateCall(*resolved, value.substr(call_start)) : resolved;
  };
  constexpr std::string_view kMovable = "UNDEF-year-00";
  if (!value.starts_with(kMovable)) return evaluate(value.substr(0, call_start));

  // Which year's feast is meant depends on its month, so first find that for the year at hand.
  std::optional<std::string> in_this_year = evaluate(value.substr(0, call_start));
  const auto feast = in_this_year ? ParseLeadingPeriod(*in_this_year) : std::nullopt;
  if (!feast || !Determines(feast->period, Unit::kMonth)) return in_this_year;
  return evaluate(
      fmt::format("UNDEF-year-{:02}-00", WithGranularity(feast->period, Unit::kMonth).month));
}

bool TemplateResolver::ContinuesBeforeChrist(std::string_view value) const {
  return value.starts_with('0') && std::ranges::any_of(before_christ_, [&](const auto& earlier) {
           return Precedes(earlier.first, value);
         });
}

void TemplateResolver::Remember(const std::string& value) {
  constexpr size_t kDatesLookedBack = 4;
  previous_ = value;
  if (const std::optional<LeadingPeriod> leading = ParseLeadingPeriod(value)) {
    resolver_.Remember(leading->period);
    if (leading->period.granularity >= Unit::kYear) previous_with_year_ = value;
  }
  if (!infers_era_) return;
  if (value.starts_with("BC")) {
    const std::string start = value.substr(2, 3);
    std::erase_if(before_christ_, [&](const auto& earlier) { return earlier.first == start; });
    before_christ_.emplace_back(start, dated_count_);
  }
  if (TextCursor{value}.CountDigits() > 0) ++dated_count_;
  while (!before_christ_.empty() &&
         dated_count_ - before_christ_.front().second >= kDatesLookedBack)
    before_christ_.pop_front();
}

std::optional<std::string> TemplateResolver::ResolveDate(std::string_view value, bool states_era,
                                                         const std::function<Tense()>& tense) {
  std::optional<std::string> resolved = Resolve(value, tense);
  if (!resolved) return resolved;
  // A computed year has its era from its reference.
  const bool is_written = !value.starts_with("UNDEF") || value.starts_with("UNDEF-century");
  if (is_written && !states_era && ContinuesBeforeChrist(*resolved)) resolved->insert(0, "BC");
  Remember(*resolved);
  return resolved;
}

}  // namespace timesmith
