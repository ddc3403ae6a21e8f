// Every date that the page gives becomes a candidate, with points for the kind of evidence and for
// its surroundings. Text cannot outvote metadata that names the publication, so it is read only
// where it could add something.
#include "tools/page_date/page_date.h"

#include <re2/re2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "runtime/temporal/bounds/bounds.h"
#include "runtime/text/unicode.h"
#include "tools/page_date/candidates.h"
#include "tools/page_date/outline.h"
#include "tools/page_date/script_fields.h"
#include "tools/page_date/url.h"
#include "tools/page_date/weak_evidence.h"

namespace timesmith {
namespace {

constexpr int kFirstYearOfTheWeb = 1995;
// How far a word such as "Updated" may stand from its date.
constexpr uint32_t kCueBytes = 40;

// Points.
constexpr int kBareDateInMetadata = 7;
constexpr int kStatedInScript = 8;
constexpr int kDayInUrl = 9;
// By Outline::Part.
constexpr std::array kPenalties = {0, 7, 12};

using Role = DateCandidate::Role;
using Candidate = DateCandidate;

Role GetRole(Hints hints) {
  // Templates mark a date "published updated" until it is first changed.
  if (hints.Has(Hint::kPublished)) return Role::kPublished;
  return hints.Has(Hint::kModified) ? Role::kModified : Role::kUnstated;
}

// In one name, as in "last_published_update", the rarer word decides.
Role GetKeyRole(Hints hints) {
  return hints.Has(Hint::kModified) ? Role::kModified : GetRole(hints);
}

// Only blocks with some digits can hold a date, unless it may be a relative one. Long blocks are
// mostly prose.
std::vector<Span> ListCandidateBlocks(std::string_view text, bool takes_long, bool takes_relative) {
  constexpr size_t kShortBytes = 300;
  constexpr int kMinDigitCount = 3;
  std::vector<Span> blocks;
  for (uint32_t begin = 0; begin < text.size();) {
    const Span block{begin, static_cast<uint32_t>(std::min(text.find("\n\n", begin), text.size()))};
    const bool is_short = block.size() <= kShortBytes;
    int digits = is_short && takes_relative ? kMinDigitCount : 0;
    for (uint32_t offset = begin;
         (is_short || takes_long) && offset < block.end && digits < kMinDigitCount;) {
      const char32_t c = NextCodePoint(text, offset);
      if (c < 0x80 ? IsAsciiDigit(c) : u_isdigit(static_cast<UChar32>(c)) != 0) ++digits;
    }
    if (digits >= kMinDigitCount) blocks.push_back(block);
    begin = block.end + 2;
  }
  return blocks;
}

// Avoids loading all languages for a page without any date.
bool HasNumberBeforeYear(std::string_view text) {
  static const RE2 kShape(R"(\b\d\d?[^\d\n]{1,30}(19|20)\d\d\b)");
  return RE2::PartialMatch({text.data(), text.size()}, kShape);
}

class PageDater {
 public:
  PageDater(const Page& page, const PageContext& context, DateReader& reader)
      : page_(page),
        context_(context),
        reader_(reader),
        outline_(page, reader),
        url_(ParseUrl(context.url.empty() ? page.canonical_url : context.url)),
        language_(page.language.empty() ? GetRegionLanguage(url_.region) : page.language) {}

  PageDates Find() {
    for (const std::string& json : page_.json_ld) AddLinkedData(json);
    for (const Page::Field& field : page_.fields) AddField(field);
    AddUrl(url_.path, kDayInUrl);
    if (!context_.url.empty()) AddUrl(ParseUrl(page_.canonical_url).path, kDayInUrl - 1);
    const bool is_stated = IsStated(Role::kPublished);
    blocks_ = ListCandidateBlocks(page_.text, !is_stated, context_.fetched.has_value());
    const bool is_ambiguous = std::ranges::any_of(candidates_, [](const Candidate& candidate) {
      return candidate.date.is_ambiguous ||
             (candidate.role == Role::kPublished && FindAdjacentLocalDay(candidate.date.period));
    });
    if (!is_stated || is_ambiguous || MayBeRepublished(candidates_) ||
        (!IsStated(Role::kModified) && MentionsChange()))
      AddText(std::array{language_, DetectScriptLanguage(page_.text),
                         GetRegionLanguage(url_.region), context_.language});
    if (!is_stated) AddScripts();
    if (PageDates dates = ChooseBestDates(); dates.published) return dates;
    if (HasNumberBeforeYear(page_.text)) AddText(context_.other_languages);
    if (PageDates dates = ChooseBestDates(); dates.published) return dates;
    return {.published = FindWeakEvidence()};
  }

 private:
  std::vector<Candidate> KeepPossible(std::vector<Candidate> candidates) const {
    ResolveDigitOrder(candidates, [&] {
      return GetDefaultDateOrder(language_.empty() ? context_.language : language_, url_.region);
    });
    std::erase_if(candidates, [&](const Candidate& candidate) { return !IsPossible(candidate); });
    return candidates;
  }

  PageDates ChooseBestDates() const {
    return ChoosePageDates(KeepPossible(candidates_), month_of_url_,
                           [&] { return FindSiteZone(page_); });
  }

  // The candidates so far were all in lists, comments or sidebars.
  std::optional<Evidence> FindWeakEvidence() {
    std::vector<Candidate> candidates = ListUnmarkedDates(page_, reader_);
    candidates.append_range(sentence_dates_);
    for (Candidate candidate : candidates_) {
      if (candidate.role == Role::kModified) continue;
      candidate.points = kWeakPointsOfRejectedCandidate + candidate.points / 2;
      candidates.push_back(std::move(candidate));
    }
    return ChooseWeakEvidence(KeepPossible(std::move(candidates)), month_of_url_);
  }

  // Archives declare dates from before the web. The zero dates of Unix and of databases are none.
  bool IsPossible(const Candidate& candidate) const {
    constexpr int kFirstArchiveYear = 1600;
    static const std::array kZeroDays = {ToDayNumber({1601, 1, 1}), ToDayNumber({1753, 1, 1}),
                                         ToDayNumber({1899, 12, 31}), ToDayNumber({1970, 1, 1})};
    const CalendarPeriod& date = candidate.date.period;
    if (!candidate.is_declared()) return IsPossible(date, kFirstYearOfTheWeb);
    return IsPossible(date, kFirstArchiveYear) &&
           std::ranges::none_of(
               kZeroDays, [&](DayNumber day) { return std::abs(candidate.day() - day) <= 1; });
  }

  bool IsPossible(const CalendarPeriod& date, int min_year) const {
    return date.year >= min_year &&
           (!context_.fetched ||
            Compare(*ComputeBounds(date), *ComputeBounds(*context_.fetched)) != Relation::kAfter);
  }

  bool IsStated(Role role) const {
    return std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
      return candidate.role == role && candidate.points >= kStatedInMetadata &&
             IsPossible(candidate);
    });
  }

  // Avoids loading the language of most pages.
  bool MentionsChange() {
    return std::ranges::any_of(blocks_, [&](Span block) {
      block.begin =
          RoundDownToCodePoint(page_.text, block.begin - std::min(block.begin, kCueBytes));
      return ContainsHint(block.In(page_.text), Hint::kModified);
    });
  }

  bool ContainsHint(std::string_view text, Hint hint) {
    return std::ranges::any_of(reader_.FindHints(text),
                               [&](const auto& entry) { return entry.second == hint; });
  }

  Candidate* AddValue(const std::string& name, const std::string& value, EvidenceKind kind,
                      Role role, int points) {
    const std::optional<WrittenDate> date =
        reader_.FindFieldDate(ReplaceInvalidUtf8(value), language_);
    if (!date) return nullptr;
    return &candidates_.emplace_back(*date, kind, role, points, name + '=' + value);
  }

  void AddLinkedData(const std::string& json) {
    for (const ScriptField& field : ListLinkedDataFields(json)) {
      const Hints key = reader_.FindNameHints(field.key);
      if (GetKeyRole(key) == Role::kUnstated) continue;
      const Hints type = reader_.FindNameHints(field.type);
      const bool is_part = reader_.FindNameHints(field.path).IsAsideOrComment();
      int points = kStatedInMetadata + (type.Has(Hint::kArticle) ? 2 : 0);
      if (field.key != "datePublished" && field.key != "dateModified") points -= 2;
      if (is_part || type.IsAsideOrComment())
        points = is_part ? kMinPoints + 1 : kBareDateInMetadata;
      Candidate* added =
          AddValue(field.key, field.value, EvidenceKind::kJsonLd, GetKeyRole(key), points);
      if (added != nullptr && is_part)
        added->shape = std::hash<std::string>()(field.path + field.key);
    }
  }

  void AddField(const Page::Field& field) {
    const bool is_meta = page_.GetTag(field.element) == "meta";
    // These hold the value of an element, whose names say what it is.
    const bool is_value =
        field.name == "datetime" || field.name == "content" || field.name == "title";
    Hints hints = is_value ? outline_.GetHints(field.element) : reader_.FindNameHints(field.name);
    const Role role = is_value ? GetRole(hints) : GetKeyRole(hints);
    if (hints.Has(Hint::kOther) ||
        (role == Role::kUnstated && !hints.Has(Hint::kDate) && field.name != "datetime"))
      return;
    const Span content = page_.elements[field.element].content;
    const bool is_in_body = !is_meta || outline_.GetHints(field.element).Has(Hint::kDate);
    Candidate* added = AddValue(field.name, field.value,
                                is_meta ? EvidenceKind::kMeta : EvidenceKind::kAttribute, role, 0);
    if (added == nullptr) return;
    if (!is_meta || (is_in_body && content.begin > 0)) {
      // The gap before an element's text counts as its content.
      const size_t start = page_.text.find_first_not_of(" \n", content.begin);
      const auto begin = static_cast<uint32_t>(std::min<size_t>(start, content.end));
      ScoreContext(*added, field.element, {begin, content.end}, 0);
      added->points += role == Role::kUnstated ? 3 : 6;
    } else {
      added->points = role == Role::kUnstated ? kBareDateInMetadata : kStatedInMetadata;
      if (role != Role::kUnstated && hints.Has(Hint::kArticle)) ++added->points;
    }
  }

  void AddUrl(const std::string& path, int points) {
    const std::optional<WrittenDate> date = reader_.FindUrlDate(path);
    if (!date || !IsPossible(date->period, kFirstYearOfTheWeb)) return;
    if (date->period.granularity >= Unit::kDay) {
      candidates_.emplace_back(*date, EvidenceKind::kUrl, Role::kPublished, points, path);
    } else if (!month_of_url_) {
      month_of_url_ = date->period;
    }
  }

  void AddScripts() {
    for (const std::string& script : page_.scripts) {
      for (const ScriptField& field : ListScriptFields(script)) {
        const Hints hints = reader_.FindNameHints(field.key);
        const Role role = GetKeyRole(hints);
        if (role == Role::kUnstated || hints.Has(Hint::kOther) || hints.IsAsideOrComment())
          continue;
        if (Candidate* added =
                AddValue(field.key, field.value, EvidenceKind::kScript, role, kStatedInScript))
          added->shape = std::hash<std::string>()(field.key);
      }
    }
  }

  // Many pages keep the language that their template declares, so others are tried too.
  void AddText(std::span<const std::string> languages) {
    std::map<uint32_t, WrittenDate> by_end;
    const auto add = [&](Span block, WrittenDate date) {
      date.span = {block.begin + date.span.begin, block.begin + date.span.end};
      const auto existing = by_end.upper_bound(date.span.begin);
      if (existing != by_end.end() && existing->second.span.Overlaps(date.span)) {
        if (date.is_relative || !existing->second.is_relative) return;
        by_end.erase(existing);
      }
      by_end.emplace(date.span.end, date);
    };
    const bool is_first = tried_languages_.empty();
    const std::optional<CalendarPeriod> reference = is_first ? context_.fetched : std::nullopt;
    for (const std::string& code : languages) {
      const std::string language = ToLowercase(code.substr(0, code.find_first_of("-_")));
      if (code.empty() || !tried_languages_.insert(language).second) continue;
      for (const Span block : blocks_) {
        for (const WrittenDate& date : reader_.FindTextDates(block.In(page_.text), code, reference))
          add(block, date);
      }
    }
    for (const Span block : is_first ? std::span(blocks_) : std::span<Span>()) {
      for (const WrittenDate& date : reader_.FindTimestamps(block.In(page_.text))) add(block, date);
    }
    uint32_t previous_end = 0;
    for (const auto& [end, date] : by_end) AddTextDate(date, std::exchange(previous_end, end));
  }

  void AddTextDate(const WrittenDate& date, uint32_t previous_end) {
    constexpr uint32_t kShortLineBytes = 120;
    constexpr uint32_t kFullDigitsBytes = 8;
    const Span line = page_.FindLine(date.span.begin);
    const uint32_t other_bytes = line.size() - std::min(line.size(), date.span.size());
    const bool is_short = other_bytes <= kShortLineBytes;
    const uint32_t element = page_.FindElement(date.span.begin);
    Candidate candidate{date, EvidenceKind::kText, Role::kUnstated, 0,
                        std::string((is_short ? line : date.span).In(page_.text))};
    ScoreContext(candidate, element, date.span, previous_end);
    const Hints hints = outline_.GetSurroundingHints(element);
    const bool is_marked =
        candidate.role != Role::kUnstated || hints.Has(Hint::kDate) || hints.Has(Hint::kByline);
    const bool is_outside_sentence = IsOutsideSentence(page_.text, date.span);
    // Sentences are full of dates, and "Monday" is anywhere.
    if (date.is_relative && !(is_marked && is_short)) return;
    if (!is_marked && !is_outside_sentence) {
      candidate.points = kWeakPointsOfSentence + candidate.points / 2;
      return sentence_dates_.push_back(std::move(candidate));
    }
    // "8.5.12" could be a version.
    if (date.is_relative || date.span.size() < kFullDigitsBytes) candidate.points -= 3;
    if (other_bytes <= kShortLineBytes / 3) candidate.points += 2;
    if (!is_short) candidate.points -= is_outside_sentence ? 1 : 3;
    candidates_.push_back(std::move(candidate));
  }

  // The last of the words just before a date, which may be a label in a block of its own.
  std::optional<Hint> FindPrecedingCue(uint32_t position, uint32_t previous_end) {
    const uint32_t begin =
        std::max(position - std::min(position, kCueBytes), std::min(previous_end, position));
    const Span before{RoundDownToCodePoint(page_.text, begin), position};
    std::optional<Hint> cue;
    for (const auto& [span, hint] : reader_.FindHints(before.In(page_.text))) {
      const bool states_role = hint == Hint::kPublished || hint == Hint::kModified;
      if (states_role || (!cue && (hint == Hint::kDate || hint == Hint::kByline))) cue = hint;
    }
    return cue;
  }

  // Some languages put the verb last.
  bool HasPublishedCueAfter(Span date) {
    std::string_view rest =
        Span{date.end, RoundDownToCodePoint(page_.text, date.end + kCueBytes)}.In(page_.text);
    return ContainsHint(TakeLine(rest), Hint::kPublished);
  }

  bool IsThisPage(std::string_view link) const {
    return url_.path.size() > 1 && link.ends_with(url_.path) && ParseUrl(link).path == url_.path;
  }

  void ScoreDistance(Candidate& candidate, uint32_t position) const {
    constexpr int64_t kBesideBytes = 400;
    constexpr int64_t kNearBytes = 1500;
    const std::optional<int64_t> distance = outline_.ComputeHeadlineDistance(position);
    if (!distance) return;
    candidate.is_by_headline = -kBesideBytes / 3 <= *distance && *distance <= kBesideBytes;
    if (candidate.is_by_headline) candidate.points += 3;
    if (0 <= *distance && *distance <= kNearBytes) ++candidate.points;
    // A summary may stand between the two.
    if (kBesideBytes < *distance && *distance <= 2 * kBesideBytes) candidate.points += 2;
    if (*distance < -kBesideBytes) --candidate.points;
  }

  void ScoreContext(Candidate& candidate, uint32_t element, Span span, uint32_t previous_end) {
    const Hints hints = outline_.GetSurroundingHints(element);
    const std::optional<Hint> cue =
        span.empty() ? std::nullopt : FindPrecedingCue(span.begin, previous_end);
    Role& role = candidate.role;
    if (cue == Hint::kPublished) role = Role::kPublished;
    if (cue == Hint::kModified) role = Role::kModified;
    if (role == Role::kUnstated) role = GetRole(outline_.GetHints(element));
    if (role == Role::kUnstated) role = GetRole(hints);
    if (role == Role::kUnstated && !span.empty() && HasPublishedCueAfter(span))
      role = Role::kPublished;
    int& points = candidate.points;
    if (role != Role::kUnstated) points += 3;
    if (cue) ++points;
    if (hints.Has(Hint::kDate) || hints.Has(Hint::kByline)) points += 2;
    if (hints.Has(Hint::kOther)) points -= 4;
    ScoreDistance(candidate, span.begin);
    // Blogs link a post's date to the post, and so do lists of recent ones.
    if (IsThisPage(outline_.FindEnclosingLink(element))) {
      points += 2;
      return;
    }
    // A byline may be called a caption, or hold the link to the comments.
    points -= kPenalties[Index(outline_.GetPart(element))] / (candidate.is_by_headline ? 2 : 1);
    candidate.shape =
        outline_.ComputeShape(element) + Index(candidate.kind) + 8 * Index(candidate.role);
  }

  const Page& page_;
  const PageContext& context_;
  DateReader& reader_;
  Outline outline_;
  const Url url_;
  const std::string language_;
  std::optional<CalendarPeriod> month_of_url_;
  std::vector<Span> blocks_;
  std::set<std::string> tried_languages_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate> sentence_dates_;
};

}  // namespace

PageDates FindPageDates(const Page& page, const PageContext& context, DateReader& reader) {
  return PageDater(page, context, reader).Find();
}

}  // namespace timesmith
