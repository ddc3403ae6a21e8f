// A match beside text that no rule explains is not resolved from the reference time.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support.h"

namespace timesmith {
namespace {

// A pack with no rule for a weekday beside a date.
constexpr std::string_view kMinimalPack = R"x(IMPORT "stdlib/fragments"
PATTERN BeforeClockFragment "quarter to "
RULENAME="weekday", EXTRACTION="thu", NORM_VALUE="weekday(4)"
RULENAME="month", EXTRACTION="oct( %DayDigits)?", NORM_VALUE="month(10) & DayDigits"
RULENAME="year", EXTRACTION="%YearDigits", NORM_VALUE="YearDigits"
RULENAME="noon", EXTRACTION="noon", NORM_VALUE="clock(12, 0)"
RULENAME="days", EXTRACTION="days", NORM_VALUE="several * day"
RULENAME="later", EXTRACTION="that year", NORM_VALUE="this(year).from_then()"
)x";

TEST(Fragments, KeepOnlyTheFieldsThatTheyState) {
  const Pack pack = CompileTestPack(std::string(kMinimalPack));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Thu", "[Thu] DATE 2022-05-12"},
      {"Thu 3/28", ""},
      {"Thu (28/3/5)", ""},
      {"Thu 6-3", "[Thu] DATE 2022-05-12"},
      {"Thu 3/8 higher", "[Thu] DATE 2022-05-12"},
      {"Oct-14", ""},
      {"Oct 14/2019", "[Oct 14] DATE XXXX-10-14; [2019] DATE 2019"},
      {"3/28 14:05", "[14:05] TIME XXXX-XX-XXT14:05"},
      {"thirty (30) days", ""},
      {"a quarter to noon", ""},
      // A fragment does not become an antecedent.
      {"2001, then Oct 14 98. That year",
       "[2001] DATE 2001; [Oct 14] DATE XXXX-10-14; "
       "[That year] DATE 2001"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument(text)), expected) << text;
}

TEST(Fragments, AreRankedBySuggestAndExplained) {
  const TestDirectory directory(
      {{"pack/a.rules", std::string(kMinimalPack)},
       {"mail.txt",
        "Come on Thu 3/28 please.\nOr on Thu 4/11 then.\nIt ends Oct-14 too.\nThu is fine."}});
  const ProcessResult suggested = directory.Run("timesmith suggest mail.txt --pack pack --json");
  const nlohmann::json fragments = nlohmann::json::parse(suggested.out).at("fragments");
  ASSERT_EQ(fragments.size(), 2) << suggested.out;
  EXPECT_EQ(fragments[0].at("text"), "thu 9/99");
  EXPECT_EQ(fragments[0].at("count"), 2);
  EXPECT_EQ(fragments[1].at("text"), "oct-99");
  const ProcessResult explained = directory.Run("timesmith explain --pack pack 'Thu 3/28'");
  EXPECT_TRUE(explained.out.contains("marked as a fragment")) << explained.out << explained.err;
}

}  // namespace
}  // namespace timesmith
