#include "tools/page_date/dateline.h"

#include <re2/re2.h>

#include <algorithm>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr size_t kMaxSearchBytes = 600;

// From the most to the least likely to be the dateline.
enum class DatelineRank : uint8_t { kLabelled, kOpensParagraph, kOther, kExcluded };

// Returns the text that introduces the date which follows `before`.
std::string FindLabel(std::string_view before) {
  std::string label(before);
  RE2::GlobalReplace(&label, "：", ":");
  // A label may have a line of its own, and a line may hold several fields.
  static const RE2 kField(R"(([^\d\t\r\n|;]*:\s*[^\d\r\n:]*)$)");
  std::string field;
  if (!RE2::PartialMatch(label, kField, &field))
    field = label.substr(label.find_last_of("\r\n") + 1);
  return std::string(Trim(field));
}

DatelineRank RankDate(std::string_view text, Span date, DateReader& reader) {
  constexpr size_t kMinParagraphBytes = 20;
  const std::string label = FindLabel(text.substr(0, date.begin));
  Hints hints;
  size_t hint_bytes = 0;
  for (const auto& [span, hint] : reader.FindHints(label)) {
    hints.Add(hint);
    hint_bytes += span.size();
  }
  if (hints.Has(Hint::kOther)) return DatelineRank::kExcluded;
  const bool is_only_hints =
      hint_bytes >= Trim(std::string_view(label).substr(0, label.find(':'))).size();
  if (hints.Has(Hint::kPublished) || (hints.Has(Hint::kDate) && is_only_hints))
    return DatelineRank::kLabelled;
  static const RE2 kDash(R"(^[^\d\t]{0,30}(\s-|--|[–—]))");
  std::string_view rest = text.substr(date.end, kMaxSearchBytes);
  const std::string_view after = TakeLine(rest);
  return after.size() >= kMinParagraphBytes &&
                 RE2::PartialMatch({after.data(), after.size()}, kDash)
             ? DatelineRank::kOpensParagraph
             : DatelineRank::kOther;
}

}  // namespace

std::optional<WrittenDate> FindDateline(std::string_view text, const std::string& language,
                                        DateReader& reader) {
  const std::string_view start = text.substr(0, RoundDownToCodePoint(text, kMaxSearchBytes));
  std::vector<std::pair<DatelineRank, WrittenDate>> dates;
  for (const WrittenDate& date : reader.FindTextDates(start, language)) {
    const DatelineRank rank = RankDate(text, date.span, reader);
    if (rank != DatelineRank::kExcluded && IsOutsideSentence(text, date.span))
      dates.emplace_back(rank, date);
  }
  if (dates.empty()) return std::nullopt;
  const auto& [best_rank, best] =
      *std::ranges::min_element(dates, {}, [](const auto& entry) { return entry.first; });
  if (best_rank != DatelineRank::kOther) return best;
  for (const auto& [rank, date] : dates) {
    if (GetDayRange(date.period)->first != GetDayRange(best.period)->first) {
      throw Error(ErrorCode::kInvalidInput, "the dateline is ambiguous: it may be '{}' or '{}'",
                  best.span.In(text), date.span.In(text))
          .WithHint("pass --dct without --dct-from, or use a manifest");
    }
  }
  return best;
}

}  // namespace timesmith
