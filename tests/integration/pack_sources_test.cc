// Source files that an author may write in good faith: they work, or a message says why not.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/formatter/formatter.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

Compilation CompileWordList(const std::string& file_name, const std::string& entries) {
  return CompileFiles({{"main.rules", "TYPE T WORDS W FROM \"" + file_name + R"-("
                          RULENAME="w", EXTRACTION="%W", TYPE="T", NORM_VALUE="W")-"},
                       {file_name, entries}});
}

TEST(PackSources, LinesMayEndInCarriageReturns) {
  const std::string rules =
      "// A comment\rRULENAME=\"r\",\r  EXTRACTION=\"new \\\r    moon\",\r  "
      "NORM_VALUE=\"year(\\\r7)\"\r";
  EXPECT_EQ(TagWithAllEngines(CompileTestPack(rules), MakeNewsDocument("new moon")),
            "[new moon] DATE 0007");
  EXPECT_EQ(CompileFiles({{"a.rules", "\r\rnonsense"}}).diagnostics.at(0).position.line, 3);
  EXPECT_EQ(FormatRules("a.rules", "// a\rTYPE   T\r").text, "// a\rTYPE T\r");
}

TEST(PackSources, AWholeNumberNeedsNoQuotes) {
  const std::string rules = R"-(RULENAME="a", EXTRACTION="x", NORM_VALUE="year(1)", PRIORITY=-1
                                RULENAME="b", EXTRACTION="x", PRIORITY=2, NORM_VALUE="year(2)"
                                RULENAME="c", EXTRACTION="x", NORM_VALUE="year(3)", PRIORITY = 1)-";
  EXPECT_EQ(TagWithAllEngines(CompileTestPack(rules), MakeNewsDocument("x")), "[x] DATE 0002");
  EXPECT_THAT(FormatRules("a.rules", rules).text.value(), HasSubstr("  PRIORITY=2,\n"));
}

TEST(PackSources, AnExampleMayHaveNoCreationTime) {
  const Compilation compilation = CompileFiles({{"a.rules", R"-(
    RULENAME="r", EXTRACTION="x", NORM_VALUE="now", EXAMPLE="[x]" AT unknown IN news = XXXX-XX-XX)-"}});
  EXPECT_EQ(compilation.examples.at(0).document.creation_time, std::nullopt);
}

TEST(PackSources, PossessiveRepetitionAndAtomicGroupsGiveNothingBack) {
  const auto tag = [](const std::string& extraction, const std::string& text) {
    return TagWithAllEngines(
        CompileTestPack(R"-(TYPE T RULENAME="r", TYPE="T", NORM_VALUE="g", EXTRACTION=")-" +
                        extraction + '"'),
        MakeNewsDocument(text));
  };
  EXPECT_EQ(tag(R"((?<g>\d++)x)", "123x"), "[123x] T 123");
  EXPECT_EQ(tag(R"((?<g>\d++)3)", "123"), "");
  EXPECT_EQ(tag(R"((?<g>\d{1,2}+)3)", "123 13"), "[123] T 12");
  EXPECT_EQ(tag("(?>(?<g>a|ab))c", "abc ac"), "[ac] T a");
}

TEST(PackSources, AWordListWithOtherColumnSeparatorsIsAnError) {
  for (const char* entries : {"Graz;AT\nBern;CH\nRiga\n", "// a\tb\nGraz,AT\nBern,CH", "Graz|AT",
                              "Graz    AT\n", "\"Graz\",\"AT\"\n"}) {
    const Compilation compilation = CompileWordList("towns.txt", entries);
    EXPECT_THAT(Render(compilation.diagnostics), HasSubstr("not separated by tabs")) << entries;
  }
  for (const char* entries : {"Paris, Texas\n", "1,000\n2,000\n", "\"a;b\"\n", "a;b\tc\n", ";)\n"})
    EXPECT_TRUE(CompileWordList("towns.txt", entries).pack) << entries;
  const Pack pack = CompileWordList("towns.csv", "// Towns\nRiga\nGraz;AT\nBern;CH\n").pack.value();
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("Graz")), "[Graz] T AT");
}

TEST(PackSources, AnUnknownPatternGetsARelatedName) {
  const Compilation compilation = CompileFiles({{"a.rules", R"-(PATTERN Moon "moon"
    RULENAME="r", EXTRACTION="%MoonPhases", NORM_VALUE="now")-"}});
  EXPECT_THAT(Render(compilation.diagnostics), HasSubstr("did you mean `Moon`?"));
}

TEST(PackSources, SkippedFilesAreCountedAndNamed) {
  const TestDirectory test_directory(
      Files{{"p/main.rules", R"-(RULENAME="r", EXTRACTION="x", NORM_VALUE="year(1)"
                                                   IMPORT "parts/used")-"},
            {"p/more.rules.txt", ""},
            {"p/README.md", ""},
            {"p/.hidden", ""},
            {"p/parts/used.rules", ""},
            {"p/parts/unused.rules", ""},
            {"q/only.rules.txt", ""}});
  EXPECT_THAT(test_directory.Run("timesmith check p").err,
              HasSubstr("skipped 3 files in 'p': README.md, more.rules.txt, parts/unused.rules;"));
  for (const char* command : {"echo x | timesmith tag --pack p", "timesmith compile p"}) {
    EXPECT_THAT(test_directory.Run(command).err,
                HasSubstr("skipped 2 files in 'p': more.rules.txt, parts/unused.rules;"));
  }
  EXPECT_THAT(test_directory.Run("timesmith check q").err,
              HasSubstr("1 file in 'q': only.rules.txt"));
}

class HeidelTimeDirectory : public testing::Test {
 protected:
  void WriteRule(const std::string& extraction) const {
    test_directory_.Write(
        "rules/resources_rules_daterules.txt",
        R"(RULENAME="r",EXTRACTION=")" + extraction + R"-(",NORM_VALUE="group(2)")-");
  }
  std::string Tag(const std::string& extraction, const std::string& text) const {
    WriteRule(extraction);
    return TagWithAllEngines(GetTestInstallation().LoadPack(test_directory_.path()),
                             MakeNewsDocument(text));
  }
  std::string Check(const std::string& extraction) const {
    WriteRule(extraction);
    return test_directory_.Run("timesmith check . 2>&1").out;
  }

  const TestDirectory test_directory_{
      Files{{"normalization/.keep", ""},
            {"repattern/resources_repattern_reSpring.txt", "spring"},
            {"repattern/resources_repattern_reFall.txt", "fall\nautumn"},
            {"repattern/resources_repattern_reAny.txt", "%(reFall|reSpring)"}}};
};

TEST_F(HeidelTimeDirectory, AChoiceOfPatternsIsOneGroup) {
  for (const std::string reference : {"%(reSpring|reFall)", "%reAny"}) {
    EXPECT_EQ(Tag(reference + R"( (\d{4}))", "spring 1990 and autumn 1991"),
              "[spring 1990] DATE 1990; [autumn 1991] DATE 1991");
  }
}

TEST_F(HeidelTimeDirectory, PossessiveQuantifiersWork) {
  EXPECT_EQ(Tag(R"(%reFall '?+(\d++))", "fall '1990"), "[fall '1990] DATE 1990");
  EXPECT_EQ(Tag(R"(%reFall (\d++)0)", "fall 1990"), "");
}

TEST_F(HeidelTimeDirectory, CharacterClassesCanBeIntersected) {
  EXPECT_EQ(Tag(R"(([a-z&&[^aeiou]]) (\d{4}))", "a 1990 b 1991 & 1992"), "[b 1991] DATE 1991");
  EXPECT_EQ(Tag(R"(([^a-f&&d-z]) (\d{4}))", "e 1990 b 1991"), "[b 1991] DATE 1991");
}

TEST_F(HeidelTimeDirectory, AMistypedReferenceGetsASuggestion) {
  for (const std::string reference : {"%reSprng", "%(reFall|reSprng)", "%Spring"})
    EXPECT_THAT(Check(reference + R"(() (\d+))"), HasSubstr("did you mean `reSpring`?"));
}

TEST_F(HeidelTimeDirectory, AMisnamedResourceIsNamed) {
  test_directory_.Write("rules/timerules.txt", "");
  EXPECT_THAT(Check(R"(%reAny (\d+))"), HasSubstr("skipped 1 file in '.': rules/timerules.txt"));
}

}  // namespace
}  // namespace timesmith
