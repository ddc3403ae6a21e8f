#include "eval/scorers/shapes.h"

#include <unicode/dtfmtsym.h>
#include <unicode/measfmt.h>
#include <unicode/measure.h>
#include <unicode/rbnf.h>

#include <algorithm>
#include <map>

#include "eval/scorers/report_entry.h"
#include "runtime/text/boundaries.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

class WordClasses {
 public:
  explicit WordClasses(const std::string& language) : locale_(language.c_str()) {
    AddNames();
    AddUnits();
    AddNumbers();
  }

  std::string ComputeShape(std::string_view phrase) const {
    const std::string text =
        ConvertToLowercase(icu::UnicodeString::fromUTF8(CollapseWhitespace(phrase)));
    std::string shape;
    for (uint32_t begin = 0, end = 1; begin < text.size(); begin = end++) {
      const bool is_digits = IsAsciiDigit(text[begin]);
      const auto starts_suffix = [&](char c) {
        return is_digits && IsWordCharacter(c) && !IsAsciiDigit(c);
      };
      while (!IsTokenBoundary(text, end) && !starts_suffix(text[end])) ++end;
      const std::string word = text.substr(begin, end - begin);
      const auto entry = classes_.find(word);
      if (is_digits) {
        shape += 'N';
      } else {
        shape += entry == classes_.end() ? std::string_view(word) : entry->second;
      }
    }
    return shape;
  }

 private:
  std::string ConvertToLowercase(icu::UnicodeString text) const {
    std::string bytes;
    return text.toLower(locale_).toUTF8String(bytes);
  }

  void Add(const icu::UnicodeString& text, std::string_view name) {
    std::string word = CollapseWhitespace(ConvertToLowercase(text));
    std::erase_if(word, [](char c) { return IsAsciiDigit(c) || c == '.'; });
    classes_.emplace(Trim(word), name);
  }

  void AddNames() {
    using Symbols = icu::DateFormatSymbols;
    UErrorCode status = U_ZERO_ERROR;
    const Symbols symbols(locale_, status);
    for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
      for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
        int32_t count = 0;
        const icu::UnicodeString* months = symbols.getMonths(count, context, width);
        for (const auto& month : std::span(months, count)) Add(month, "MONTH");
        const icu::UnicodeString* weekdays = symbols.getWeekdays(count, context, width);
        for (const auto& weekday : std::span(weekdays, count)) Add(weekday, "WEEKDAY");
      }
    }
  }

  void AddUnits() {
    using icu::MeasureUnit;
    UErrorCode status = U_ZERO_ERROR;
    const icu::MeasureFormat format(locale_, UMEASFMT_WIDTH_WIDE, status);
    for (const MeasureUnit& unit :
         {MeasureUnit::getSecond(), MeasureUnit::getMinute(), MeasureUnit::getHour(),
          MeasureUnit::getDay(), MeasureUnit::getWeek(), MeasureUnit::getMonth(),
          MeasureUnit::getYear(), MeasureUnit::getDecade(), MeasureUnit::getCentury()}) {
      // These counts show the plural forms of most languages.
      for (const int32_t count : {1, 2, 5}) {
        const icu::Measure measure(count, unit.clone(), status);
        icu::UnicodeString text;
        icu::FieldPosition position;
        Add(format.formatMeasures(&measure, 1, text, position, status), "UNIT");
      }
    }
  }

  void AddNumbers() {
    constexpr int32_t kMaxNumber = 100;
    UErrorCode status = U_ZERO_ERROR;
    const icu::RuleBasedNumberFormat format(icu::URBNF_SPELLOUT, locale_, status);
    for (int32_t number = 1; U_SUCCESS(status) != 0 && number <= kMaxNumber; ++number) {
      icu::UnicodeString text;
      Add(format.format(number, text), "N");
    }
  }

  icu::Locale locale_;
  std::map<std::string, std::string_view, std::less<>> classes_;
};

std::string ComputeLinkShape(const Link& link, const GoldDocument& gold,
                             const WordClasses& classes) {
  constexpr uint32_t kMaxGapBytes = 40;
  std::multimap<Span, std::string_view> arguments;
  for (const LinkArgument& argument : link.arguments) {
    const Annotation& annotation = gold.GetAnnotation(argument.annotation);
    arguments.emplace(annotation.span, annotation.type);
  }
  std::string shape;
  uint32_t end = arguments.begin()->first.begin;
  for (const auto& [span, type] : arguments) {
    const Span gap{end, std::max(end, span.begin)};
    shape += gap.size() > kMaxGapBytes ? " … " : classes.ComputeShape(gap.In(gold.document.text));
    shape.append("@").append(type);
    end = std::max(end, span.end);
  }
  return shape;
}

}  // namespace

std::vector<MissedShape> ClusterMisses(const Run& run) {
  std::map<std::string, WordClasses> languages;
  std::map<std::string, MissedShape> by_shape;
  for (const ScoredDocument& document : run.documents) {
    for (const AlignedPair& pair : document.aligned_pairs) {
      if (pair.has_system() || document.gold->held_out) continue;
      const std::string& language = document.gold->document.language;
      const WordClasses& classes = languages.try_emplace(language, language).first->second;
      std::string shape =
          pair.is_link() ? ComputeLinkShape(*pair.gold_link, *document.gold, classes)
                         : classes.ComputeShape(Trim(AbbreviateSpan(pair.span, document.text())));
      if (!pair.type->is_timex()) shape = fmt::format("{}: {}", pair.type->name, shape);
      MissedShape& cluster = by_shape[shape];
      if (cluster.count++ == 0) cluster = {shape, 1, FormatInContext(pair.span, document.text())};
    }
  }
  std::vector<MissedShape> shapes;
  shapes.reserve(by_shape.size());
  for (auto& [shape, cluster] : by_shape) shapes.push_back(std::move(cluster));
  std::ranges::stable_sort(shapes, std::greater(), &MissedShape::count);
  return shapes;
}

}  // namespace timesmith
