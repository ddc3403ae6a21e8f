#include "tools/page_date/weak_evidence.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tools/page_date/url.h"

namespace timesmith {

std::vector<DateCandidate> ListUnmarkedDates(const Page& page, DateReader& reader) {
  constexpr size_t kMaxValues = 500;
  static const RE2 kScriptValue(
      R"((?:(\w+)\\?["']?\s*[:=(]\s*)?(?:\\?["'])?\b(20\d\d[-/]\d\d[-/]\d\d|1\d{9}(?:\d{3})?\b))",
      RE2::Latin1);
  std::vector<DateCandidate> candidates;
  size_t value_count = 0;
  const auto add = [&](const std::string& name, const std::string& value, EvidenceKind kind,
                       int points) {
    if (++value_count > kMaxValues) return;
    const std::optional<WrittenDate> date = reader.FindFieldDate(ReplaceInvalidUtf8(value), "");
    if (!date || reader.FindNameHints(name).Has(Hint::kOther)) return;
    // Most such numbers are identifiers.
    if (std::ranges::all_of(value, IsAsciiDigit)) points = kWeakPointsOfUnixTime;
    candidates.emplace_back(*date, kind, DateCandidate::Role::kUnstated, points,
                            name.empty() ? value : name + '=' + value);
  };
  // A picture is mostly uploaded on the day on which it is used.
  const std::string image = ParseUrl(page.image_url).path;
  if (const auto date = reader.FindUrlDate(image); date && date->period.granularity >= Unit::kDay) {
    candidates.emplace_back(*date, EvidenceKind::kMeta, DateCandidate::Role::kUnstated,
                            kWeakPointsOfImagePath, "og:image=" + image);
  }
  for (const Page::Field& field : page.fields)
    add(field.name, field.value, EvidenceKind::kAttribute, kWeakPointsOfAttribute);
  for (const std::vector<std::string>* scripts : {&page.json_ld, &page.scripts}) {
    for (const std::string& script : *scripts) {
      re2::StringPiece rest(script);
      for (std::string key, value;
           value_count < kMaxValues && RE2::FindAndConsume(&rest, kScriptValue, &key, &value);)
        add(key, value, EvidenceKind::kScript, kWeakPointsOfScriptDate);
    }
  }
  return candidates;
}

std::optional<Evidence> ChooseWeakEvidence(const std::vector<DateCandidate>& candidates,
                                           const std::optional<CalendarPeriod>& month_of_url) {
  constexpr int kMaxRepeats = 2;
  constexpr int kPointsPerKind = 2;
  struct Support {
    const DateCandidate* best = nullptr;
    std::set<EvidenceKind> kinds;
    int count = 0;
  };
  const DayNumber today = GetDayRange(Today())->first;
  std::map<DayNumber, Support> days;
  for (const DateCandidate& candidate : candidates) {
    if (candidate.day() > today ||
        (month_of_url && WithGranularity(candidate.date.period, Unit::kMonth) != month_of_url))
      continue;
    Support& support = days[candidate.day()];
    if (support.best == nullptr || candidate.points > support.best->points)
      support.best = &candidate;
    support.kinds.insert(candidate.kind);
    ++support.count;
  }
  if (days.empty()) return std::nullopt;
  const DateCandidate& best =
      *std::ranges::max_element(days, {}, [&](const auto& entry) {
         const auto& [day, support] = entry;
         return std::pair(support.best->points + kPointsPerKind * std::ssize(support.kinds) +
                              std::min(support.count, kMaxRepeats),
                          day);
       })->second.best;
  return Evidence{best.date.period, best.kind, CollapseWhitespace(ReplaceInvalidUtf8(best.quote)),
                  Evidence::Strength::kWeak};
}

}  // namespace timesmith
