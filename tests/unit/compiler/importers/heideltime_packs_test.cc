// Whole HeidelTime directories through the real program: our own small one always, and HeidelTime's
// when HEIDELTIME_RESOURCES is set.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/jit/jit_engine.h"
#include "runtime/io/timeml.h"
#include "runtime/text/unicode.h"
#include "tests/heideltime_directories.h"
#include "tests/support.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

fs::path GetFixtureDirectory() { return GetSourceDirectory() / "tests/heideltime"; }

class HeidelTimeCommand : public testing::Test {
 protected:
  HeidelTimeCommand() {
    fs::copy(GetFixtureDirectory(), test_directory_.path(), fs::copy_options::recursive);
  }

  ProcessResult Run(const std::string& arguments) const {
    return test_directory_.Run("unset HEIDELTIME_RESOURCES; timesmith heideltime " + arguments);
  }

  TestDirectory test_directory_;
};

TEST_F(HeidelTimeCommand, WritesTimeMlAndXmi) {
  for (const auto& [arguments, golden] : std::vector<std::pair<std::string, std::string>>{
           {"-t NEWS -dct 2021-03-10T09:00 -it", "news.tml"},
           {"", "narrative.tml"},
           {"-t news -dct 2021-03-10 -it -o XMI", "news.xmi"}}) {
    const ProcessResult process_result = Run("log.txt -l tidal -pos no " + arguments);
    EXPECT_EQ(process_result.out,
              ReadGoldenFile(GetFixtureDirectory() / golden, process_result.out));
    EXPECT_EQ(process_result.err,
              "timesmith: warning: 1 rule cannot match without part-of-speech tags\n");
    EXPECT_EQ(process_result.status, 0);
  }
}

TEST_F(HeidelTimeCommand, OutputIsWellFormedUtf8WhateverTheInput) {
  test_directory_.Write("a.txt", "<a> & caf\xE9 1999");
  const ProcessResult process_result = Run("a.txt -l tidal -e ISO-8859-1");
  EXPECT_EQ(ReadTimeMl(process_result.out).at(0).document.text, "\n<a> & café 1999\n");
  test_directory_.Write("b.txt", "🎻 1999");
  EXPECT_THAT(Run("b.txt -l tidal -o xmi").out, HasSubstr(R"(begin="3" end="7" sentId)"));
}

TEST_F(HeidelTimeCommand, LineEndsAreKeptAndADateNeedsNoPadding) {
  test_directory_.Write("a.txt", "a\r\nNetday");
  const ProcessResult process_result = Run("a.txt -l tidal -t news -dct 2021-5-3");
  EXPECT_THAT(process_result.out, HasSubstr("a\r\n<TIMEX3"));
  EXPECT_EQ(process_result.out, Run("a.txt -l tidal -t news -dct 2021-05-03").out);
}

TEST_F(HeidelTimeCommand, TheLocaleChangesNothing) {
  const std::string arguments = "log.txt -l tidal -t news -dct 2021-01-01";
  EXPECT_EQ(Run(arguments + " -locale tr_TR").out, Run(arguments).out);
  EXPECT_THAT(Run(arguments).out, HasSubstr("2020-12-28T17:00"));
}

TEST_F(HeidelTimeCommand, ATypeThatIsSwitchedOffHidesNothing) {
  test_directory_.Write("dates.props", "considerDate=true\n");
  const ProcessResult process_result = Run("log.txt -l tidal -c dates.props");
  EXPECT_THAT(process_result.out, HasSubstr(">Netday</TIMEX3> at 5"));
  EXPECT_THAT(process_result.out, Not(HasSubstr("DURATION")));
}

TEST_F(HeidelTimeCommand, ALoneIntervalKeepsItsQuant) {
  test_directory_.Write(
      "tidal/rules/resources_rules_daterules.txt",
      R"(RULENAME="r",EXTRACTION="quay",NORM_VALUE="1999",NORM_MOD="END",NORM_QUANT="EACH")");
  EXPECT_THAT(Run("log.txt -l tidal -it -o xmi").out,
              testing::ContainsRegex(
                  R"(Timex3Interval[^/]*timexQuant="EACH" timexFreq="" timexMod="END")"));
}

TEST_F(HeidelTimeCommand, FindsALanguageElsewhereOrUsesOurOwnPack) {
  test_directory_.Write("other/a.txt", "Thaw Moon 1999, or May 2001");
  EXPECT_THAT(
      test_directory_.Run("cd other && HEIDELTIME_RESOURCES=.. timesmith heideltime a.txt -l TIDAL")
          .out,
      HasSubstr("1999-03"));
  const ProcessResult own = Run("other/a.txt -l english");
  EXPECT_THAT(own.out, HasSubstr(R"(<TIMEX3 tid="t2" type="DATE" value="2001-05">May 2001<)"));
  EXPECT_THAT(own.err, HasSubstr("the built-in pack 'en' is used"));
}

TEST_F(HeidelTimeCommand, AFailureHasAMessageAndAStatus) {
  test_directory_.Write("latin.txt", "caf\xE9");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"missing.txt", "No such file"},
           {"latin.txt", "set the encoding with -e"},
           {"log.txt -dct 2021-13-01", "month must be from 1 to 12"},
           {"log.txt -c missing.props", "missing.props"},
           {"log.txt -l englishx", "unknown language"},
           {"log.txt -t law", "-t must be"},
           {"log.txt -l -it", "-l needs a value"},
           {"", "missing input file"}}) {
    const ProcessResult process_result = Run(arguments);
    EXPECT_EQ(process_result.status, 255) << arguments;
    EXPECT_THAT(process_result.err, HasSubstr(message));
  }
  EXPECT_EQ(Run("log.txt -o pdf").status, 1);
}

TEST_F(HeidelTimeCommand, TagTakesTheDirectoryAndFollowsItsEdits) {
  const std::string tag = "echo 'Sow Moon 2001' | timesmith tag --pack tidal";
  EXPECT_THAT(test_directory_.Run(tag).out, HasSubstr("2001-04"));
  const std::string table = "tidal/normalization/resources_normalization_normMoon.txt";
  test_directory_.Write(table, test_directory_.Read(table) + "\"Sow Moon\",\"05\"\rstray\r\n");
  const ProcessResult process_result = test_directory_.Run(tag);
  EXPECT_THAT(process_result.out, HasSubstr("2001-05"));
  EXPECT_THAT(process_result.err,
              HasSubstr("the pack has 1 warning; `timesmith check tidal` lists them\n"));
}

TEST_F(HeidelTimeCommand, ImportKeepsResultsCommentsAndExamples) {
  test_directory_.Write("tidal/repattern/resources_repattern_reUnused.txt", "(unclosed");
  ASSERT_EQ(test_directory_.Run("timesmith import --temponyms tidal ours").status, 0);
  EXPECT_EQ(Run("log.txt -l ours").out, Run("log.txt -l tidal").out);
  const std::string tag =
      "timesmith tag log.txt --dct 2021-03-10 --format jsonl --temponyms --pack ";
  EXPECT_THAT(test_directory_.Run(tag + "tidal").out, HasSubstr("TEMPONYM"));
  EXPECT_EQ(test_directory_.Run(tag + "ours").out, test_directory_.Run(tag + "tidal").out);
  EXPECT_THAT(test_directory_.Read("ours/daterules.rules"),
              HasSubstr("// Dates in an invented calendar"));
  EXPECT_THAT(test_directory_.Read("ours/daterules.rules"),
              HasSubstr("PRIORITY=\"6\",\n  DRAFT_EXAMPLE=\"Thaw Moon 1999\""));
  EXPECT_EQ(test_directory_.Run("timesmith import tidal ours").status, 2);
}

TEST(HeidelTimePacks, ALongListOfTemponymsBecomesATrie) {
  std::string names = "Gale \\(II\\)\nGale (?:I|V)+\n";
  for (int i = 0; i < 100; ++i) names += fmt::format("Gale {}\n", i);
  const TestDirectory test_directory(Files{
      {"repattern/resources_repattern_reTemponymGale.txt", names},
      {"normalization/resources_normalization_normTemponymGale.txt",
       R"("Gale .*[I7]\)?","[1, 2, 3, 4]")"},
      {"rules/resources_rules_temponymrules.txt",
       R"-(RULENAME="r",EXTRACTION="%reTemponymGale",NORM_VALUE="%normTemponymGale(group(1))")-"}});
  const Pack pack = GetTestInstallation().LoadPack(test_directory.path(),
                                                   {.runs = {true, true, true, true, true}});
  EXPECT_GT(pack.tables().trie_nodes.size(), 100);
  EXPECT_THAT(
      TagWithAllEngines(pack, MakeNewsDocument("a Gale 77, Gale 78, Gale VI and Gale (II) too")),
      testing::MatchesRegex(
          R"(.Gale 77. TEMPONYM[^;]*; .Gale VI. TEMPONYM[^;]*; .Gale .II.. TEMPONYM[^;]*)"));
}

class HeidelTimeResources : public testing::Test {
 protected:
  void SetUp() override {
    const auto directory = GetDirectoryFromEnvironment("HEIDELTIME_RESOURCES");
    if (!directory) GTEST_SKIP() << "HEIDELTIME_RESOURCES is not set";
    resources_ = fs::absolute(*directory);
  }

  fs::path resources_;
};

TEST_F(HeidelTimeResources, AllLoad) {
  size_t count = 0;
  for (const fs::directory_entry& directory : fs::directory_iterator(resources_)) {
    if (!directory.is_directory()) continue;
    EXPECT_TRUE(Compile(*GetTestInstallation().OpenSources(
                            directory.path(), {.runs = {true, true, true, true, true}}))
                    .pack)
        << directory;
    ++count;
  }
  EXPECT_GE(count, 252);
}

class HandWrittenPack : public HeidelTimeResources,
                        public testing::WithParamInterface<HeidelTimeDirectory> {};

// The directory's own example phrases and words, each line a sentence, and gold text where there is
// any.
std::vector<Document> CollectTexts(const fs::path& directory, const std::string& code) {
  std::vector<Document> documents;
  const Resources resources = ReadResources(directory, {});
  for (const auto* part : {&resources.rules, &resources.tables}) {
    for (const auto& [name, file] : *part) {
      documents.push_back(MakeNewsDocument(""));
      for (const ResourceLine& line : file.SplitLines()) {
        if (part == &resources.tables || line.is_comment())
          documents.back().text += CollapseWhitespace(line.text) + " ! ";
      }
      std::ranges::replace(documents.back().text, '"', ' ');
    }
  }
  const auto corpora = GetDirectoryFromEnvironment("TIMESMITH_CORPORA");
  if (corpora && exists(*corpora / code)) Append(documents, ReadCorpus(*corpora / code));
  return documents;
}

TEST_P(HandWrittenPack, AllEnginesAndItsImportAgree) {
  const fs::path directory = resources_ / GetParam().name;
  const TestDirectory test_directory;
  ASSERT_EQ(
      test_directory.Run(fmt::format("timesmith import '{}' ours", directory.native())).status, 0);
  const Pack pack = GetTestInstallation().LoadPack(directory);
  Tagger reference(MakeReferenceEngine(pack));
  std::array others = {
      Tagger(MakeVmEngine(pack)), Tagger(MakeJitEngine(pack, {})),
      Tagger(MakeVmEngine(GetTestInstallation().LoadPack(test_directory.path() / "ours")))};
  size_t annotations = 0;
  size_t count = 0;
  for (Document& document : CollectTexts(directory, GetParam().corpus)) {
    document.domain = std::string(kBuiltInDomainNames[count++ % kBuiltInDomainNames.size()]);
    const TaggingResult expected = reference.Tag(document);
    for (Tagger& other : others) {
      const TaggingResult actual = other.Tag(document);
      ASSERT_EQ(Describe(document, actual), Describe(document, expected));
      ASSERT_EQ(actual, expected);
    }
    annotations += expected.annotations.size();
  }
  EXPECT_GT(annotations, 50);
}

INSTANTIATE_TEST_SUITE_P(HeidelTime, HandWrittenPack, testing::ValuesIn(kHeidelTimeDirectories),
                         [](const auto& param_info) { return param_info.param.name; });

}  // namespace
}  // namespace timesmith
