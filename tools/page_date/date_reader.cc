#include "tools/page_date/date_reader.h"

#include <re2/re2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>

#include "runtime/temporal/bounds/bounds.h"
#include "runtime/temporal/bounds/value_parser.h"
#include "runtime/text/unicode.h"
#include "tools/page_date/numeric_time.h"

namespace timesmith {
namespace {

// Without a reference time, a two-digit year is resolved from this date: to between 1950 and 2049.
constexpr CalendarPeriod kPivot{.year = 2030, .month = 1, .day = 1};

// Returns whether `text` has a numeric day, month and year, and records their order in `date`.
bool DetectDigitOrder(std::string_view text, WrittenDate& date) {
  static const RE2 kDigits(R"((?:^|[^\d./-])(\d\d?)([./-]) ?(\d\d?)[./-] ?(\d\d+))");
  std::string lead;
  char separator = 0;
  int second = 0;
  std::string last;
  if (!RE2::PartialMatch({text.data(), text.size()}, kDigits, &lead, &separator, &second, &last))
    return false;
  const int first = std::stoi(lead);
  date.numbers = {first, second};
  const CalendarPeriod& period = date.period;
  if (first != period.day && first != period.month) return true;
  date.may_start_with_year = separator != '.' && lead.size() == 2 && last.size() == 2 &&
                             lead != last && second <= 12 && last >= "01" && last <= "31";
  if (period.day == period.month) return true;
  // Where the month comes first, periods are not used.
  if (separator == '.' && period.day <= 12) {
    date.period.day = first;
    date.period.month = second;
  } else {
    date.order = first == period.day ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
    date.is_ambiguous = period.day <= 12;
  }
  return true;
}

// As in "10-Mar-21", of which only the century depends on the reference.
bool HasShortYear(std::string_view text, const CalendarPeriod& period) {
  static const RE2 kDayAndYear(R"((?:^|\D)(\d\d?)[^\d:]{3,12}(\d\d)(?:[^\d:.]|$))");
  int day = 0;
  int year = 0;
  return RE2::PartialMatch({text.data(), text.size()}, kDayAndYear, &day, &year) &&
         day == period.day && year == period.year % 100;
}

// Packs leave a time apart from its day if something like "|" stands between them.
void AddAdjacentClockTime(std::string_view text, const Annotation& other, WrittenDate& date) {
  constexpr uint32_t kMaxGapLength = 10;
  const Span gap = other.span.begin < date.span.begin ? Span{other.span.end, date.span.begin}
                                                      : Span{date.span.end, other.span.begin};
  if (date.period.granularity > Unit::kDay ||
      GetTimexDetails(other).reference_time.kind == ReferenceTime::Kind::kNothing ||
      gap.size() > kMaxGapLength || gap.In(text).contains('\n'))
    return;
  const std::optional<CalendarPeriod> clock = ParsePeriod(other.value);
  if (clock && clock->granularity >= Unit::kMinute && clock->minute != kUnknown &&
      clock->hour < 24 && GetTimexDetails(other).explicitness == Explicitness::kUnderspecified) {
    date.period = MoveToDay(*clock, GetDayRange(date.period)->first);
    date.span = {std::min(date.span.begin, other.span.begin),
                 std::max(date.span.end, other.span.end)};
  }
}

}  // namespace

CalendarPeriod WrittenDate::ApplyOrderIfAmbiguous(DateOrder expected) const {
  CalendarPeriod result = period;
  if (is_ambiguous && order != expected) std::swap(result.day, result.month);
  return result;
}

std::optional<CalendarPeriod> WrittenDate::ApplyOrder(DateOrder expected) const {
  if (!numbers) return period;
  auto [day, month] = *numbers;
  if (expected == DateOrder::kMonthFirst) std::swap(day, month);
  CalendarPeriod result = period;
  if (day != period.day && period.day <= 12) std::swap(result.day, result.month);
  return result.day == day && result.month == month ? std::optional(result) : std::nullopt;
}

bool IsOutsideSentence(std::string_view text, Span date) {
  constexpr size_t kMaxLeadLength = 60;
  constexpr size_t kMaxLabelLength = 120;
  const size_t from = date.begin - std::min<size_t>(date.begin, kMaxLabelLength);
  const std::string_view before = text.substr(from, date.begin - from);
  const size_t lead = before.size() - (before.rfind('\n') + 1);
  std::string_view rest =
      Span{date.end, RoundDownToCodePoint(text, date.end + 2 * kMaxLabelLength)}.In(text);
  const std::string rest_of_line = CollapseWhitespace(TakeLine(rest));
  const std::string_view after = Trim(rest_of_line);
  if (lead + after.size() < kMaxLabelLength && !after.ends_with('.') && !after.ends_with("\u3002"))
    return true;
  if (after.empty() || lead > kMaxLeadLength) return false;
  if (after.starts_with('.'))
    return lead <= kMaxLeadLength / 3 && (lead == 0 || before.ends_with(", "));
  const char32_t next = CodePointAt(after, 0);
  return !IsWordCharacter(next) &&
         (next == ':' ||
          u_hasBinaryProperty(static_cast<UChar32>(next), UCHAR_TERMINAL_PUNCTUATION) == 0);
}

std::vector<WrittenDate> DateReader::Read(Tagger& tagger, std::string_view text,
                                          const std::optional<CalendarPeriod>& reference,
                                          Unit coarsest) {
  document_.text = text;
  document_.creation_time = reference.value_or(kPivot);
  std::vector<Annotation> annotations = tagger.Tag(document_).annotations;
  // An annotation of another layer must not separate a date from its clock time.
  std::erase_if(annotations, std::not_fn(&Annotation::is_timex));
  std::vector<WrittenDate> dates;
  for (size_t i = 0; i < annotations.size(); ++i) {
    const Annotation& annotation = annotations[i];
    if (!IsDateOrTime(annotation.type)) continue;
    const std::optional<CalendarPeriod> period = ParsePeriod(annotation.value);
    if (!period || period->month == kUnknown || !Determines(*period, coarsest)) continue;
    const bool has_clock = GetKnownGranularity(*period) >= Unit::kHour && period->hour < 24;
    WrittenDate date{has_clock || period->granularity <= Unit::kDay
                         ? *period
                         : WithGranularity(*period, Unit::kDay),
                     annotation.span};
    const bool is_digits = DetectDigitOrder(annotation.span.In(text), date);
    date.is_relative =
        GetTimexDetails(annotation).reference_time.kind != ReferenceTime::Kind::kNothing &&
        !is_digits && !HasShortYear(annotation.span.In(text), *period);
    const bool counts_from_reference =
        GetTimexDetails(annotation).reference_time.kind == ReferenceTime::Kind::kCreationTime;
    if (date.is_relative && !(reference && counts_from_reference)) continue;
    if (period->granularity == Unit::kDay && i + 1 < annotations.size())
      AddAdjacentClockTime(text, annotations[i + 1], date);
    if (period->granularity == Unit::kDay && i > 0)
      AddAdjacentClockTime(text, annotations[i - 1], date);
    dates.push_back(date);
  }
  return dates;
}

std::vector<WrittenDate> DateReader::FindTextDates(std::string_view text,
                                                   const std::string& language,
                                                   const std::optional<CalendarPeriod>& reference) {
  std::vector<WrittenDate> dates = Read(languages_(language), text, reference, Unit::kDay);
  for (WrittenDate& date : dates) {
    if (date.period.granularity >= Unit::kHour && date.period.zone_minutes == kUnknown)
      AddZone(text, date);
  }
  return dates;
}

// TimeML's convention keeps a zone's name out of the value, so the languages do.
void DateReader::AddZone(std::string_view text, WrittenDate& date) {
  constexpr uint32_t kMaxDistance = 6;
  document_.text =
      Span{date.span.begin, RoundDownToCodePoint(text, date.span.end + kMaxDistance)}.In(text);
  for (const Annotation& annotation : web_.Tag(document_).annotations) {
    if (annotation.type == "ZONE")
      date.period.zone_minutes = static_cast<int>(std::lround(std::stod(annotation.value) * 60));
  }
}

std::vector<WrittenDate> DateReader::FindTimestamps(std::string_view text) {
  std::vector<WrittenDate> dates = Read(web_, text, {}, Unit::kDay);
  // Among words, eight digits are more likely the number of something.
  std::erase_if(dates, [&](const WrittenDate& date) {
    return std::ranges::all_of(date.span.In(text), IsAsciiDigit);
  });
  return dates;
}

std::optional<WrittenDate> DateReader::FindFieldDate(std::string_view value,
                                                     const std::string& language) {
  value = Trim(value);
  const Span all{0, static_cast<uint32_t>(value.size())};
  if (const std::optional<CalendarPeriod> period = ParseEpoch(value))
    return WrittenDate{*period, all};
  std::vector<WrittenDate> dates = Read(web_, value, {}, Unit::kDay);
  // A language may know more, such as a word for the afternoon.
  const bool has_words = !std::ranges::all_of(value, [](char c) { return IsAscii(c) && c < 'A'; });
  for (const std::string& code : {language, std::string()}) {
    if (!dates.empty() && (dates[0].span == all || !has_words)) break;
    std::vector<WrittenDate> others = FindTextDates(value, code);
    if (!others.empty() && (dates.empty() || others[0].span.size() > dates[0].span.size()))
      dates = std::move(others);
    if (code.empty()) break;
  }
  return dates.empty() ? std::nullopt : std::optional(dates[0]);
}

std::optional<WrittenDate> DateReader::FindUrlDate(std::string_view path) {
  std::string text = ReplaceInvalidUtf8(path);
  std::ranges::replace(text, '_', '-');
  const std::vector<WrittenDate> dates = Read(web_, text, {}, Unit::kMonth);
  const auto is_month = [](const WrittenDate& date) {
    return date.period.granularity == Unit::kMonth;
  };
  const auto best = std::ranges::min_element(dates, {}, is_month);
  return best == dates.end() ? std::nullopt : std::optional(*best);
}

std::vector<std::pair<Span, Hint>> DateReader::FindHints(std::string_view text) {
  document_.text = text;
  std::vector<std::pair<Span, Hint>> hints;
  for (const Annotation& annotation : web_.Tag(document_).annotations) {
    if (const std::optional<Hint> hint = FromName<Hint>(kHintNames, annotation.value))
      hints.emplace_back(annotation.span, *hint);
  }
  return hints;
}

Hints DateReader::FindNameHints(std::string_view names) {
  std::string words;
  for (size_t i = 0; i < names.size(); ++i) {
    const char c = names[i];
    const bool is_uppercase = c >= 'A' && c <= 'Z';
    if (is_uppercase && i > 0 && names[i - 1] >= 'a') words += ' ';
    words += is_uppercase || (c >= 'a' && c <= 'z') ? c : ' ';
  }
  Hints hints;
  for (const auto& [span, hint] : FindHints(words)) hints.Add(hint);
  return hints;
}

}  // namespace timesmith
