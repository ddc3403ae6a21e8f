// `test`, `explain` and `fmt`, as an author calls them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "compiler/formatter/formatter.h"
#include "runtime/io/inputs.h"
#include "tests/support.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kRules = R"-(PATTERN Day
  "netday" = weekday(1)
  "saltday" = weekday(5)

RULENAME="day",
  EXTRACTION="%Day",
  NORM_VALUE="Day",
  EXAMPLE="on [Netday]" = 2022-05-16

RULENAME="length",
  EXTRACTION="(?<n>\d) suns",
  NORM_VALUE="number(n) * day",
  EXAMPLE="[3 suns]" = P3D

RULENAME="after",
  EXTRACTION="@DURATION after @DATE",
  NORM_VALUE="DATE + DURATION"

RULENAME="ship",
  EXTRACTION="the ship %Day",
  NORM_VALUE="REMOVE"

RULENAME="tagged",
  EXTRACTION="(?<word>tide)",
  POS_CONSTRAINT="word:NOUN:",
  NORM_VALUE="now"
)-";

class Authoring : public testing::Test {
 protected:
  ProcessResult Run(const std::string& arguments) const {
    return test_directory_.Run("timesmith " + arguments);
  }

  TestDirectory test_directory_{Files{{"pack/main.rules", std::string(kRules)}}};
};

TEST_F(Authoring, TestShowsADifferenceAndFilters) {
  test_directory_.Write("pack/more.rules",
                        R"(EXTEND RULENAME="length", EXAMPLE="[2 suns] on Saltday" = P3D)");
  const ProcessResult process_result = Run("test pack");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.out, AllOf(HasSubstr("- expected [2 suns] P3D"),
                                        HasSubstr("+ actual   [2 suns] DURATION P2D by length"),
                                        HasSubstr("+ actual   [Saltday] DATE 2022-05-13 by day"),
                                        HasSubstr("3 examples, 1 failed")));
  EXPECT_EQ(Run("test pack --filter day").out, "pack: 1 example, 0 failed\n");
  EXPECT_EQ(Run("test pack --filter night").status, 2);
}

TEST_F(Authoring, UpdateRewritesOnlyWhatItsRuleStillGives) {
  test_directory_.Write("pack/more.rules",
                        "\xEF\xBB\xBF"
                        R"(EXTEND RULENAME="length",
  EXAMPLE="[2 suns] \"on\" Saltday" AT 2022-06-01 = DURATION P3D, // kept
  DRAFT_EXAMPLE="4 suns \[sic\]", COUNTEREXAMPLE="suns",
  EXAMPLE="[three suns]" = P3D
)");
  const ProcessResult process_result = Run("test pack --update");
  EXPECT_EQ(test_directory_.Read("pack/more.rules"),
            "\xEF\xBB\xBF"
            R"(EXTEND RULENAME="length",
  EXAMPLE="[2 suns] \"on\" [Saltday]" AT 2022-06-01 = DURATION P2D; DATE 2022-05-27, // kept
  EXAMPLE="[4 suns] \[sic\]" = P4D,
  COUNTEREXAMPLE="suns",
  EXAMPLE="[three suns]" = P3D
)");
  EXPECT_THAT(process_result.out, HasSubstr("6 examples, 1 failed"));
  EXPECT_EQ(test_directory_.Read("pack/main.rules"), kRules);
}

TEST_F(Authoring, UpdateKeepsCommentsBackslashesAndQuotes) {
  test_directory_.Write("pack/more.rules", R"(TYPE PLACE
RULENAME="place", EXTRACTION="O'Hare Field", TYPE="PLACE", NORM_VALUE="text",
  EXAMPLE="C:\dir [O'Hare Field]" // kept
  = old
)");
  const ProcessResult process_result = Run("test pack --update");
  EXPECT_EQ(process_result.status, 0) << process_result.out;
  EXPECT_THAT(process_result.out,
              HasSubstr("more.rules:3: updated\n- expected [O'Hare Field] old"));
  EXPECT_THAT(test_directory_.Read("pack/more.rules"), HasSubstr(R"("C:\\dir [O'Hare Field]" // kept
  = PLACE 'O''Hare Field')"));
}

TEST_F(Authoring, CoverageAndGeneratedPhrasesShowWhatExamplesLeaveOut) {
  EXPECT_THAT(Run("test pack --coverage").out,
              AllOf(HasSubstr("main.rules:15: no example for the rule after"),
                    HasSubstr("main.rules:3: no example for this alternative of Day"),
                    HasSubstr("examples cover 2 of 5 rules, and 1 of 2 alternatives")));
  EXPECT_THAT(Run("test pack --generate 40 --filter length,after").out,
              AllOf(HasSubstr(R"("0 suns" gives [0 suns] DURATION P0D by length)"),
                    HasSubstr("by after"), Not(HasSubstr("ship"))));
}

TEST_F(Authoring, WatchRunsAgainAtASave) {
  const ProcessResult process_result = test_directory_.Run(R"(
      timeout 60 timesmith test pack --watch > log &
      wait_until() { timeout 60 sh -c "until grep -q '$1' log; do sleep 0.02; done"; }
      wait_until '0 failed' && sed -i s/P3D/P4D/ pack/main.rules && wait_until '1 failed'
      status=$?; kill $!; exit $status)");
  EXPECT_EQ(process_result.status, 0) << test_directory_.Read("log");
}

TEST_F(Authoring, ExplainShowsTreesLosersAndSteps) {
  const ProcessResult process_result =
      Run("explain --pack pack --dct 2022-05-18 'The ship Netday “sails” 2 suns after Saltday, "
          "with the tide.'");
  EXPECT_EQ(
      process_result.out,
      ReadGoldenFile(GetSourceDirectory() / "tests/diagnostics/explain.out", process_result.out));
  const auto match =
      nlohmann::json::parse(Run("explain --pack pack --json '“é” 2 suns'").out)["matches"][0];
  EXPECT_EQ(match["timex"]["value"], "P2D");
  EXPECT_EQ(match["derivation"]["parts"][0]["name"], "n");
  EXPECT_EQ(match["derivation"]["parts"][0]["begin"], 4);
  EXPECT_EQ(match["derivation"]["source"]["line"], 10);
}

TEST_F(Authoring, WhyNotSaysHowFarARuleGot) {
  for (const auto& [arguments, verdict] : std::vector<std::pair<std::string, std::string>>{
           {"ship 'on the ship today'", "it stops after \"the ship \"; it expects `%Day`"},
           {"after '2 suns before Netday'", "it stops after \"2 suns \"; it expects `after`"},
           {"length '2 sunsets'", "not up to a token boundary"},
           {"length 'no suns'", "its first element matches nowhere in the text"},
           {"day 'the ship Netday'", "it lies inside a match of the negative rule ship"},
           {"tagged tide", "its POS_CONSTRAINT fails"}}) {
    EXPECT_THAT(Run("explain --pack pack --why-not " + arguments).out, HasSubstr(verdict));
  }
  test_directory_.Write("pack/more.rules",
                        R"(RULENAME="ebb", EXTRACTION="(?<!low )ebb", NORM_VALUE="now")");
  EXPECT_THAT(Run("explain --pack pack --why-not ebb 'a low ebb'").out,
              HasSubstr("forbids \"ebb\"; it expects `(?<!low )`"));
  const std::string with_both = "explain --why-not end_of_weekday_times ";
  EXPECT_THAT(Run(with_both + "'It was shut from Monday evening to Friday morning.'").out,
              HasSubstr("its IF_TENSE does not hold"));
  EXPECT_THAT(Run(with_both + "'The gym is open Monday to Friday, 9am-5pm.'").out,
              AllOf(HasSubstr("its WHERE is false"), testing::Not(HasSubstr("IF_TENSE"))));
  EXPECT_THAT(Run("explain --pack pack --why-not lenght x").err,
              HasSubstr("did you mean `length`?"));
  EXPECT_THAT(Run("explain --pack pack --ir '2 suns'").out,
              AllOf(HasSubstr("number : Number"), HasSubstr("DFA states"), HasSubstr("open slot 0"),
                    HasSubstr("@rule.length(")));
}

TEST(Formatter, HasOneLayoutAndKeepsComments) {
  constexpr std::string_view kFormatted = R"-(// Top.

IMPORT "stdlib/digits"
TYPE TOLL -> Number (coin, mint)
PATTERN Gap " "  // one

PATTERN Count
  // Words.
  "two" = -1 * (2 + x.y(3, 'a  b'))
  "a|\
   b[\
 ]"
  // Left out: "c"

// of the whole line
RULENAME="a",
  EXTRACTION="x",
  NORM_VALUE="not (a ?? b) - 1",
  EXAMPLE="[x]" IN news = a  b
)-";
  EXPECT_EQ(FormatRules("a", R"-(

// Top.  


  IMPORT   "stdlib/digits"
TYPE TOLL->Number(coin ,mint) PATTERN Gap
" " // one
PATTERN Count
// Words.
        "two"=-1*( 2+x . y (3,'a  b') ) ,
"a|\
b[\
 ]"
     // Left out: "c"
RULENAME = "a" EXTRACTION ="x", NORM_VALUE= "not(a??b)-1" // of the whole line
  EXAMPLE="[x]"IN news=a  b,)-")
                .text,
            kFormatted);
  EXPECT_EQ(FormatRules("a", kFormatted).text, kFormatted);
}

// The compiled tables but for the sources and the lines of the rules.
std::string SerializeMeaning(const Files& files) {
  const Compilation compilation = CompileFiles(files, {.max_scanner_states = 300});
  const PackTables& tables = compilation.pack.value().tables();
  std::string meaning;
  const auto add = [&](auto table) {
    meaning.append(reinterpret_cast<const char*>(table.data()), table.size_bytes());
  };
  add(tables.code);
  add(tables.patterns);
  add(tables.ranges);
  add(tables.values);
  add(tables.value_arguments);
  for (const Example& example : compilation.examples)
    meaning += example.document.text + DescribeAnnotations(example.expected, example.document.text);
  return meaning;
}

TEST(Formatter, UndoesAnyIndentationAndKeepsTheMeaning) {
  std::mt19937 random(2);
  Files unformatted;
  Files formatted;
  for (const InputFile& file : ListFiles(GetSourceDirectory() / "languages/en")) {
    std::string& text = unformatted[file.relative];
    for (const char c : ReadFile(file.path))
      text += c == '\n' ? "\r\n" + std::string(random() % 3, '\t') : std::string(1, c);
    if (file.path.extension() != kRuleFileExtension) text = ReadFile(file.path);
    formatted[file.relative] =
        file.path.extension() == kRuleFileExtension ? FormatRules("a", text).text.value() : text;
    if (file.path.extension() == kRuleFileExtension) {
      EXPECT_EQ(FormatRules("a", formatted[file.relative]).text, formatted[file.relative]);
    }
  }
  EXPECT_TRUE(SerializeMeaning(formatted) == SerializeMeaning(unformatted));
}

TEST_F(Authoring, FmtChecksRewritesAndLeavesBrokenFilesAlone) {
  test_directory_.Write("real.txt", "PATTERN   A \"a\"\r\n");
  test_directory_.Write("pack/broken.rules", "PATTERN   \"a\"");
  fs::permissions(test_directory_.path() / "real.txt",
                  fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("../real.txt", test_directory_.path() / "pack/link.rules");
  EXPECT_EQ(Run("fmt --check pack/main.rules").status, 0);
  EXPECT_EQ(Run("fmt --check pack/link.rules").status, 1);
  const ProcessResult process_result = Run("fmt pack");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.err, HasSubstr("broken.rules:1:11"));
  EXPECT_EQ(test_directory_.Read("pack/broken.rules"), "PATTERN   \"a\"");
  EXPECT_EQ(test_directory_.Read("real.txt"), "PATTERN A \"a\"\r\n");
  EXPECT_EQ(fs::status(test_directory_.path() / "real.txt").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(test_directory_.Run("printf 'TYPE  A' | timesmith fmt -").out, "TYPE A\n");
  EXPECT_EQ(FormatResource("// a \n\n\nb \n \n", true), "// a\n\nb \n \n");
  EXPECT_EQ(FormatResource("\"a\",\"b\" \n \n", false), "\"a\",\"b\"\n");
}

}  // namespace
}  // namespace timesmith
