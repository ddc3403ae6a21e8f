#include "runtime/domain_detection.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/sample.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kNarrativeDomain = kBuiltInDomainNames[1];
constexpr std::string_view kColloquialDomain = kBuiltInDomainNames[2];

// A short text with a handle, a hashtag, an emoji or an emoticon, or with a question and no
// quotation mark.
bool IsMessage(std::string_view text) {
  constexpr size_t kMaxMessageBytes = 600;
  // Most news has none of the bytes that the patterns need.
  if (text.size() > kMaxMessageBytes ||
      text.find_first_of("@#:;?\xF0\xE2\xD8\xEF") == std::string_view::npos)
    return false;
  static const RE2 kChatSymbol(R"((^|\s)[@#]\pL\pL|[\x{1F300}-\x{1FAFF}☹☺❤]|[:;]-?[()DP](\s|$))");
  static const RE2 kQuestion(R"(\S[?؟](\s|$)|[?؟]\s*$|？)");
  static const RE2 kQuotationMark(R"(["“”„«»「『])");
  const re2::StringPiece input(text.data(), text.size());
  return RE2::PartialMatch(input, kChatSymbol) ||
         (RE2::PartialMatch(input, kQuestion) && !RE2::PartialMatch(input, kQuotationMark));
}

enum class DateEvidence : uint8_t {
  kNone,
  kHistorical,  // The text gives it a year long ago, or a month of a past year.
  kPastYear,    // A bare year of the last decades, as the background of news has.
  kOther,       // A stated year near the creation time, or a date without a year.
  kNearDay,     // A day or week that counts from the creation time: "yesterday", "Friday".
  kNearPeriod,  // Weaker evidence for news: "this year", or a date that is recent or still to come.
};

// Classifies the annotations of a run as news. TIMEX3 values compare as text: "1998-03" < "2020",
// and "196" < "2020".
class DateClassifier {
 public:
  explicit DateClassifier(const Document& document) : text_(document.text) {
    constexpr int kHistoricalYearCount = 40;
    constexpr int kRecentMonthCount = 2;
    const std::optional<CalendarPeriod>& creation_time = document.creation_time;
    const int year = creation_time ? creation_time->year : kDefaultPresentYear;
    historical_limit_ = fmt::format("{:04}", year - kHistoricalYearCount);
    past_limit_ = fmt::format("{:04}", year - 1);
    future_limit_ = fmt::format("{:04}", year + 1);
    if (!creation_time) return;
    recent_limit_ = ToTimex(
        Shift(WithGranularity(*creation_time, Unit::kMonth), Unit::kMonth, -kRecentMonthCount));
  }

  DateEvidence Classify(const Annotation& annotation) const {
    const std::string_view value = annotation.value;
    if (!annotation.is_timex || !IsDateOrTime(annotation.type) || value.ends_with("_REF"))
      return DateEvidence::kNone;
    const TimexDetails& details = GetTimexDetails(annotation);
    if (details.explicitness == Explicitness::kExplicit ||
        details.reference_time.kind == ReferenceTime::Kind::kMention)
      return ClassifyStatedYear(value);
    if (annotation.type != "DATE") return DateEvidence::kNone;
    const bool is_day = value.size() == std::string_view("YYYY-MM-DD").size();
    if (details.explicitness == Explicitness::kRelative)
      return is_day || value.contains("-W") ? DateEvidence::kNearDay : DateEvidence::kNearPeriod;
    // A day without digits is a weekday.
    if (is_day && std::ranges::none_of(annotation.span.In(text_), IsAsciiDigit))
      return DateEvidence::kNearDay;
    return recent_limit_ && value >= *recent_limit_ ? DateEvidence::kNearPeriod
                                                    : DateEvidence::kOther;
  }

 private:
  DateEvidence ClassifyStatedYear(std::string_view value) const {
    if (value.starts_with("BC") || value < historical_limit_) return DateEvidence::kHistorical;
    if (value < past_limit_)
      return value.contains('-') ? DateEvidence::kHistorical : DateEvidence::kPastYear;
    return value >= future_limit_ && IsAsciiDigit(value[0]) ? DateEvidence::kNearPeriod
                                                            : DateEvidence::kOther;
  }

  std::string_view text_;
  std::string historical_limit_;
  std::string past_limit_;
  std::string future_limit_;
  std::optional<std::string> recent_limit_;
};

// Reading news as a narrative breaks each date that counts from the creation time, so each needs
// several historical dates against it. `as_news` is the result for `document` in the domain news.
bool IsNarrative(const Document& document, const TaggingResult& as_news) {
  constexpr size_t kMinScore = 4;
  // A text with only old dates gains little, and may be the background of a news item.
  constexpr size_t kMinScoreWithoutOtherDates = 12;
  constexpr size_t kNearDayCost = 8;
  constexpr size_t kNearPeriodCost = 6;
  // A long history has many phrases such as "the end of the year", and quotes speech.
  constexpr size_t kMaxCappedCost = 12;
  constexpr size_t kUncappedNearDayCost = 2;
  // From this many historical dates on, the dates without a year probably belong to them.
  constexpr size_t kMinCountToClaimOtherDates = 4;
  // News opens with its dateline or with the day of its event.
  constexpr size_t kFactorForOtherOpening = 5;
  if (as_news.annotations.size() < kMinScore / 2) return false;

  using enum DateEvidence;
  const DateClassifier classifier(document);
  std::array<size_t, Index(kNearPeriod) + 1> counts{};
  DateEvidence opening = kNone;
  for (const Annotation& annotation : as_news.annotations) {
    const DateEvidence evidence = classifier.Classify(annotation);
    ++counts[Index(evidence)];
    if (opening == kNone) opening = evidence;
  }
  const auto get_count = [&](DateEvidence evidence) { return counts[Index(evidence)]; };
  const size_t cost =
      std::min((kNearDayCost * get_count(kNearDay)) + (kNearPeriodCost * get_count(kNearPeriod)),
               kMaxCappedCost) +
      (kUncappedNearDayCost * get_count(kNearDay));
  const size_t min_score =
      cost + get_count(kOther) > 0 ? kMinScore + cost : kMinScoreWithoutOtherDates;
  const size_t score = (2 * get_count(kHistorical)) + get_count(kPastYear);
  if (opening != kHistorical && opening != kPastYear)
    return score >= min_score * kFactorForOtherOpening;
  return score + (get_count(kHistorical) >= kMinCountToClaimOtherDates ? get_count(kOther) : 0) >=
         min_score;
}

// For a long narrative, this saves a run as news.
bool HasNarrativeSample(Tagger& tagger, const Document& document) {
  constexpr size_t kMaxUnsampledBytes = 24 << 10;
  constexpr size_t kPartCount = 4;
  constexpr size_t kPartBytes = 1536;
  if (document.text.size() <= kMaxUnsampledBytes) return false;
  const Document sample{.text = SampleText(document.text, kPartCount, kPartBytes),
                        .creation_time = document.creation_time};
  return IsNarrative(sample, tagger.TagWithDefaultLayers(sample));
}

}  // namespace

TaggingResult TagInDetectedDomain(Tagger& tagger, Document& document, Observer* observer) {
  document.domain = kDefaultDomain;
  if (tagger.pack().settings().matching == Matching::kFirst) return tagger.Tag(document, observer);
  if (IsMessage(document.text)) {
    document.domain = kColloquialDomain;
  } else if (HasNarrativeSample(tagger, document)) {
    document.domain = kNarrativeDomain;
  } else {
    const bool is_reusable = observer == nullptr && (tagger.layers() & GetBit(kTimexLayer)) != 0;
    TaggingResult as_news =
        is_reusable ? tagger.Tag(document) : tagger.TagWithDefaultLayers(document);
    if (IsNarrative(document, as_news)) {
      document.domain = kNarrativeDomain;
    } else if (is_reusable) {
      return as_news;
    }
  }
  return tagger.Tag(document, observer);
}

}  // namespace timesmith
