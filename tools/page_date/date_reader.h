// Reads the dates that say when something was written: in a field of a record, a file's name, an
// attribute or a byline. All but ISO dates and epoch seconds are read by rule packs: stdlib/web for
// what programs write, and a language's own for the rest.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/tagger.h"

namespace timesmith {

enum class DateOrder : uint8_t { kDayFirst, kMonthFirst };
inline constexpr Names<2> kDateOrderNames = {"dmy", "mdy"};

struct WrittenDate {
  // A day or finer, except in a URL, where it may be a month.
  CalendarPeriod period;
  Span span;
  // How it was read, if it is digits with the year last.
  std::optional<DateOrder> order;
  // It could as well be read the other way, as 03/04/2021 could.
  bool is_ambiguous = false;
  // It is counted from the reference time, as "yesterday" and "3 May" are.
  bool is_relative = false;
  // If it is digits that do not start with a full year: the first two numbers, and whether the
  // first could as well be the year, as in 21/03/10.
  std::optional<std::pair<int, int>> numbers;
  bool may_start_with_year = false;

  // ApplyOrderIfAmbiguous changes only an ambiguous date. ApplyOrder changes any, and returns
  // nullopt if the date is invalid in that order.
  CalendarPeriod ApplyOrderIfAmbiguous(DateOrder expected) const;
  std::optional<CalendarPeriod> ApplyOrder(DateOrder expected) const;
};

// What a word says of a date near it. These are the values of HINT in stdlib/web.
enum class Hint : uint8_t {
  kPublished,
  kModified,
  kDate,
  kByline,
  kArticle,
  kAside,
  kComment,
  kOther
};
inline constexpr Names<8> kHintNames = {"published", "modified", "date",    "byline",
                                        "article",   "aside",    "comment", "other"};

class Hints {
 public:
  bool Has(Hint hint) const { return (bits_ >> Index(hint) & 1U) != 0; }
  bool IsAsideOrComment() const { return Has(Hint::kAside) || Has(Hint::kComment); }
  void Add(Hint hint) { bits_ |= 1U << Index(hint); }
  void Add(Hints hints) { bits_ |= hints.bits_; }

 private:
  unsigned bits_ = 0;
};

// Not thread-safe.
class DateReader {
 public:
  // Gives a tagger for any BCP 47 code, and the default one for an empty or unknown code.
  using Languages = std::function<Tagger&(const std::string& code)>;

  DateReader(Tagger web, Languages languages)
      : web_(std::move(web)), languages_(std::move(languages)) {}

  // Each with the time of day beside it, if any. Relative dates need a reference.
  std::vector<WrittenDate> FindTextDates(std::string_view text, const std::string& language,
                                         const std::optional<CalendarPeriod>& reference = {});
  // Those of a text that need no language.
  std::vector<WrittenDate> FindTimestamps(std::string_view text);
  // The first date of a short value. The default language is tried after the given one.
  std::optional<WrittenDate> FindFieldDate(std::string_view value, const std::string& language);
  // The first date in a path, or else the first month.
  std::optional<WrittenDate> FindUrlDate(std::string_view path);

  // In text order.
  std::vector<std::pair<Span, Hint>> FindHints(std::string_view text);
  // Of names in markup, such as "entry-date" and "datePublished".
  Hints FindNameHints(std::string_view names);

 private:
  std::vector<WrittenDate> Read(Tagger& tagger, std::string_view text,
                                const std::optional<CalendarPeriod>& reference, Unit coarsest);

  void AddZone(std::string_view text, WrittenDate& date);

  Tagger web_;
  Languages languages_;
  Document document_;
};

// Whether a date is no part of a sentence: it is in a short line without a full stop, or leads a
// paragraph, as in "Oslo, 3 May 2020 - The…".
bool IsOutsideSentence(std::string_view text, Span date);

}  // namespace timesmith
