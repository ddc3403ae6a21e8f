#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/temporal/calendar/timex_string.h"
#include "tests/support.h"
#include "tools/batch/creation_time_resolver.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using TimeCases = std::initializer_list<std::pair<const char*, const char*>>;

// The value or the error message.
std::string ParseTimeField(const char* value) {
  static const TimeParser kParser = MakeFieldTimeParser(GetTestInstallation(), {});
  try {
    return ToTimex(kParser(value, ""));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(CreationTime, FormsThatProgramsWriteGiveTheDateMeant) {
  for (const auto& [value, expected] :
       TimeCases{{"2018-7-4", "2018-07-04"},
                 {"2018-07-04T9:05", "2018-07-04T09:05"},
                 {"2018-12-31T24:00", "2019-01-01T00:00"},
                 {"2018-07-04-05:00", "2018-07-04"},
                 {"2018-07-04Z", "2018-07-04"},
                 {"2018-W27", "2018-W27"},
                 {"2018W273", "2018-07-04"},
                 {"2020-366", "2020-12-31"},
                 {"2018-Q3", "2018-Q3"},
                 {"2018-07-XX", "2018-07"},
                 {"2018-07-04T09,5", "2018-07-04T09:30"},
                 {"2018-07-04T09:05:00\u221203:30[America/St_Johns]", "2018-07-04T09:05:00-03:30"},
                 {"D:20180704090500+05'30'", "2018-07-04T09:05:00+05:30"},
                 {"2029070409", "2029-07-04T09"},
                 {"199807040905", "1998-07-04T09:05"},
                 {"20180704090500250", "2018-07-04T09:05:00"},
                 {"20180704090500.25", "2018-07-04T09:05:00"},
                 {"1530695100", "2018-07-04T09:05:00Z"},
                 {"930695100000", "1999-06-29T22:25:00Z"},
                 {"1530695100000000", "2018-07-04T09:05:00Z"},
                 {"43285", "2018-07-04"},
                 {"04.07.48", "1948-07-04"},
                 {"04.07.18", "2018-07-04"},
                 {"2018-07-04 9:05 PM", "2018-07-04T21:05"}})
    EXPECT_EQ(ParseTimeField(value), expected) << value;
}

TEST(CreationTime, AnImpossibleOrAmbiguousValueNamesItsCause) {
  for (const auto& [value, expected] :
       TimeCases{{"2019-02-29", "its day must be from 1 to 28"},
                 {"2019-W53-1", "its week must be from 1 to 52"},
                 {"2018-07-04T24:30", "the time must not exceed 24:00"},
                 {"2029133109", "its month must be from 1 to 12"},
                 {"131751687000000000", "ticks"},
                 {"1.5307E+12", "scientific notation"},
                 {"1180704", "not an existing date"},
                 {"15306951000", "not an ISO date"},
                 {"31/06/2018", "not an existing date"}})
    EXPECT_THAT(ParseTimeField(value), HasSubstr(expected)) << value;
}

TEST(CreationTime, TheOptionTakesTheSameSpellingsAsAField) {
  EXPECT_THAT(TestDirectory().Run("echo yesterday | timesmith tag --dct '4 July 2018'").out,
              HasSubstr("2018-07-03"));
}

TEST(Dateline, IsTheDateOfWritingOrAnError) {
  for (const auto& [header, expected] : TimeCases{
           {"Date of birth: 2 June 1961\nDate: 4 July 2018", R"("dct": "2018-07-04")"},
           {"Born 2 June 1961\nBERGEN, 4 July 2018", R"("dct": "2018-07-04")"},
           {"DOB: 2 June 1961    Date: 4 July 2018", R"("dct": "2018-07-04")"},
           {"Admitted: 2 June 2018\nDate: 4 July 2018", R"("dct": "2018-07-04")"},
           {"Sent: 4 July 2018", R"("dct": "2018-07-04")"},
           {"It opened on 4 July 2018 at last.\u00A0", "found no date for 1 document"},
           {"Date of birth:\n2 June 1961\nDate:\n4 July 2018", R"("dct": "2018-07-04")"},
           {"Effective 2 June 2019\nDate: 4 July 2018", R"("dct": "2018-07-04")"},
           {"Subject: Fair, 2 June 2019\nSent: Wednesday, July 4, 2018", R"("dct": "2018-07-04")"},
           {"Fair moves to 2 June 2019\nBERGEN, 4 July 2018 (Wire) - The fair is late",
            R"("dct": "2018-07-04")"},
           {"A. Berg (b. 2 June 1961)\n4 July 2018", "the dateline is ambiguous"},
           {"Due date: 4 July 2018", "found no date for 1 document"},
           {"Admitted: 2 June 2018\nDischarged: 4 July 2018", "the dateline is ambiguous"},
           {"BERGEN, 04/07/2018", "--dct-order"}}) {
    const ProcessResult result =
        TestDirectory(Files{{"a.txt", std::string(header) + "\n\nIt rained.\n"}})
            .Run("timesmith tag a.txt --dct-from dateline --format jsonl 2>&1");
    EXPECT_THAT(result.out, HasSubstr(expected)) << header;
  }
}

}  // namespace
}  // namespace timesmith
