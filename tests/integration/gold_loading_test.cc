// Which files and documents the commands take as gold, and what they say about the rest.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kAnnotatedYear =
    R"(<TimeML>in <TIMEX3 type="DATE" value="1999">1999</TIMEX3></TimeML>)";

json EvalAsJson(const TestDirectory& test_directory, const std::string& arguments) {
  const ProcessResult process_result = test_directory.Run("timesmith eval --json " + arguments);
  EXPECT_EQ(process_result.status, 0) << process_result.err;
  return json::parse(process_result.out);
}

TEST(GoldLoading, AnUnannotatedCopyIsSkippedButANegativeDocumentIsNot) {
  const TestDirectory test_directory(
      {{"g/key/a.sgml", "<DOC><TEXT>in <TIMEX2 val='1999'>1999</TIMEX2></TEXT></DOC>"},
       {"g/source/a.sgm", "<DOC><TEXT>\r\nin 1999\r\n</TEXT></DOC>"},
       {"g/source/b.sgm", "<DOC><TEXT>no time here</TEXT></DOC>"}});
  const json report = EvalAsJson(test_directory, "g");
  EXPECT_EQ(report["total"]["documents"], 2);
  EXPECT_EQ(report["total"]["value"]["f1"], 100);
  EXPECT_EQ(report["omissions"], json::parse(R"({"unannotated_copies": {"g/source/a.sgm": 1}})"));
}

TEST(GoldLoading, SkippedFilesAreCountedAndNamed) {
  const TestDirectory test_directory(
      {{"g/a.tml", kAnnotatedYear}, {"g/b.json", "{}"}, {"g/sub/c.php", ""}});
  for (const std::string command : {"eval g", "convert g --out o", "suggest g"}) {
    const ProcessResult process_result = test_directory.Run("timesmith " + command);
    EXPECT_EQ(process_result.status, 0) << command;
    EXPECT_THAT(process_result.err, HasSubstr("not in a gold format (2): g/b.json, g/sub/c.php"))
        << command;
  }
  EXPECT_THAT(test_directory.Run("timesmith eval g/sub").err, HasSubstr("g/sub/c.php"));
}

TEST(GoldLoading, ConvertKeepsNestedAnnotationsAndNamesWhatItDrops) {
  const TestDirectory test_directory(
      {{"g/a.sgm",
        "<DOC><TEXT><TIMEX2 val='P1W' anchor_dir='AFTER'>a week from <TIMEX2 "
        "val='2001'>then</TIMEX2></TIMEX2></TEXT></DOC>"},
       {"g/b.tml",
        "<TimeML><TITLE><TIMEX3>now</TIMEX3></TITLE><TEXT><EVENT eid='e1'>go</"
        "EVENT><TIMEX3 value='P1D'/></TEXT></TimeML>"},
       {"g/c.txt", "May 4 2020"},
       {"g/c.ann", "T1\tDATE 0 5\tMay 4\nT2\tDATE 4 10\t4 2020\n"}});
  const ProcessResult process_result = test_directory.Run("timesmith convert g --out o");
  EXPECT_THAT(process_result.err,
              AllOf(HasSubstr("other types (1): EVENT"), HasSubstr("attributes (1): anchor_dir"),
                    HasSubstr("no text (1): g/b.tml"), HasSubstr("header (1): g/b.tml")));
  EXPECT_EQ(EvalAsJson(test_directory, "o/c.tml")["total"]["gold"], 2);
  EXPECT_THAT(test_directory.Run("timesmith convert g --to timex2 --out x").err,
              HasSubstr("cannot express (1): c"));
  EXPECT_THAT(test_directory.Read("o/a.tml"), HasSubstr(R"(value="2001">then</TIMEX3></TIMEX3>)"));
  test_directory.Run("timesmith convert g --to tempeval2 --out t");
  EXPECT_EQ(EvalAsJson(test_directory, "t")["total"]["gold"], 4);
}

TEST(GoldLoading, AnInvalidValueDropsOnlyThatValue) {
  const TestDirectory test_directory(
      Files{{"a.tsv", "in\tO\t-\n1990\tB-DATE\t19900\n\nin\tO\t-\n1985\tB-DATE\t1985\n"}});
  const json report = EvalAsJson(test_directory, "a.tsv");
  EXPECT_EQ(report["total"]["gold"], 2);
  EXPECT_EQ(report["total"]["value"]["f1"], 100);
  EXPECT_EQ(report["omissions"]["invalid_values"], json::parse(R"({"a.tsv: 19900": 1})"));
}

TEST(GoldLoading, CreationTimesMayBeUnpaddedOrCoarse) {
  for (const auto& [creation_time, text, value] :
       std::vector<std::array<std::string, 3>>{{"2019-7-5", "yesterday", "2019-07-04"},
                                               {"2019-07-05T8:15", "yesterday", "2019-07-04"},
                                               {"2019-W20", "last week", "2019-W19"},
                                               {"2019-07", "last month", "2019-06"},
                                               {"2019", "last year", "2018"}}) {
    const TestDirectory test_directory(Files{
        {"a.tml",
         fmt::format(
             R"(<TimeML><DCT><TIMEX3 value="{}"/></DCT><TEXT>It shut <TIMEX3 type="DATE" value="{}">{}</TIMEX3>.</TEXT></TimeML>)",
             creation_time, value, text)}});
    EXPECT_EQ(EvalAsJson(test_directory, "a.tml")["total"]["value"]["f1"], 100) << creation_time;
  }
}

TEST(GoldLoading, DctFromDatesGoldThatHasNoCreationTime) {
  const TestDirectory test_directory(
      {{"g/memo-20190705.txt", "5 July 2019\n\nIt shut yesterday."},
       {"g/memo-20190705.ann", "T1\tDATE 21 30\tyesterday\n#1\tAnnotatorNotes T1\t2019-07-04\n"},
       {"g/dates.tsv", "file\tdate\nmemo-20190705.txt\t2019-07-05\n"}});
  for (const std::string arguments :
       {"g/memo-20190705.ann --dct-from name", "g/memo-20190705.txt --dct-from dateline",
        "g --dct-from g/dates.tsv"})
    EXPECT_EQ(EvalAsJson(test_directory, "--dct 2000-01-01 " + arguments)["total"]["value"]["r"],
              100)
        << arguments;
  test_directory.Run("timesmith convert g/*.ann --dct-from name --to jsonl --out o");
  EXPECT_THAT(test_directory.Read("o/gold.jsonl"), HasSubstr(R"("dct": "2019-07-05")"));
  test_directory.Write("a.tml", kAnnotatedYear);
  EXPECT_THAT(test_directory.Run("timesmith eval a.tml --dct-from name").err,
              HasSubstr("no date for documents (1): a.tml"));
}

TEST(GoldLoading, TaggedTextsAreScoredAgainstStandOffGold) {
  const TestDirectory test_directory(
      {{"g/a.txt", "in 1999"}, {"g/a.ann", "T1\tDATE 3 7\t1999\n"}, {"extra.tml", kAnnotatedYear}});
  test_directory.Run("timesmith tag g/a.txt extra.tml --out s");
  const json report = EvalAsJson(test_directory, "g --system s");
  EXPECT_EQ(report["total"]["strict"]["f1"], 100);
  EXPECT_EQ(report["omissions"], json::parse(R"({"extra_system_documents": {"s/extra.tml": 1}})"));
}

TEST(GoldLoading, JunitFailsForAFileThatCannotBeRead) {
  const TestDirectory test_directory({{"g/a.tml", kAnnotatedYear}, {"g/<b>.tml", "<TimeML>"}});
  const ProcessResult process_result = test_directory.Run("timesmith eval g --format junit");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.out, AllOf(HasSubstr(R"(tests="2" failures="1" errors="0")"),
                                        HasSubstr(R"(name="g/&lt;b&gt;.tml"><failure)")));
}

TEST(GoldLoading, SuggestReadsAnnotatedJsonLinesAsGoldAndOthersAsText) {
  const std::string text = R"("text": "3 tides and 4 goats")";
  const TestDirectory test_directory(
      {{"gold.jsonl", "{" + text + R"(, "timexes": [{"begin": 0, "end": 7}]})"},
       {"raw.jsonl", "{" + text + "}"}});
  const auto list_neighbours = [&](const std::string& file) {
    const ProcessResult process_result = test_directory.Run("timesmith suggest --json " + file);
    EXPECT_EQ(process_result.status, 0) << process_result.err;
    const json suggestions = json::parse(process_result.out);
    std::vector<std::string> texts;
    for (const json& entry : suggestions["neighbours"]) texts.push_back(entry["text"]);
    return texts;
  };
  EXPECT_THAT(list_neighbours("gold.jsonl"),
              AllOf(testing::Contains("9 tides"), Not(testing::Contains("9 goats"))));
  EXPECT_THAT(list_neighbours("raw.jsonl"), testing::Contains("9 goats"));
}

}  // namespace
}  // namespace timesmith
