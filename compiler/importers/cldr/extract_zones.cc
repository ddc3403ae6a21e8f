// The names of UTC, and how an offset from it is written.
#include <fmt/format.h>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {

void ExtractZones(CldrExtractor& extractor) {
  const LocaleData& data = extractor.data;
  Vocabulary& words = extractor.words;
  const auto [before, after] = SplitAtNumber(data.GetText("zoneStrings/gmtFormat"));
  for (const std::string& name : {data.GetText("zoneStrings/Etc:UTC/ls"),
                                  data.GetText("zoneStrings/gmtZeroFormat"), before}) {
    const std::string word = data.ToLower(Trim(name));
    if (HasLetter(word) && word != "utc" && word != "gmt") words.AddWord("UtcName", word);
  }
  if (HasLetter(after)) {
    const std::string pattern = "%{ZoneOffset}" + MakePattern(data.ToLower(after));
    words.Add("Zone", {pattern, "ZoneOffset"});
    words.Add("NotATime", {pattern});
  }
  if (data.GetText("zoneStrings/hourFormat").contains('.'))
    words.Add("OffsetHours",
              {R"((?<hours>0?\d|1[0-4])\.%Sixtieths)", "number(hours) + Sixtieths / 60"});
  const std::vector<FormatField> fields =
      ParseFormat(data.GetText(kGregorian + "DateTimePatterns/0"));
  if (fields.size() > 1 && fields[1].letter == 'z')
    extractor.AddJoiner("ZoneToTime", fields[1].after);
}

}  // namespace timesmith
