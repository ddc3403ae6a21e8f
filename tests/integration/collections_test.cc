// Tables, fields and sources of creation times, and the outputs that carry bounds.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "runtime/io/csv.h"
#include "runtime/io/csv_writer.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// For each document, "id=value" of its first expression, or "id!error".
std::string FirstValues(const Files& files, std::string_view arguments) {
  const ProcessResult process_result =
      TestDirectory(files).Run(fmt::format("timesmith tag --format jsonl {}", arguments));
  std::vector<std::string> values;
  for (std::string_view rest = process_result.out; !rest.empty();) {
    const json line = json::parse(TakeLine(rest));
    const std::string id = line["id"];
    values.push_back(line.contains("error")
                         ? id + "!" + line["error"].get<std::string>()
                         : id + "=" + line["timexes"].at(0)["value"].get<std::string>());
  }
  return fmt::format("{}", fmt::join(values, " "));
}

TEST(Tables, HoweverOneIsSavedItGivesTheSame) {
  for (const char* table :
       {"key,body,sent\na,\"He said \"\"no\"\",\nyesterday\",2021-03-10\nb,today,2020-01-02\n",
        "\xEF\xBB\xBFKey;Body;Sent\r\na;no, yesterday;2021-03-10\r\nb;today;2020-01-02",
        "key\tbody\tsent\ra\t\"No\" he said yesterday\t2021-03-10\rb\ttoday\t2020-01-02\r",
        "Post,,\n\n sent ,key,body\n2021-03-10, a, \"yesterday\"\n,,\n2020-01-02,b,today,,\n",
        "key,body,sent\na,yesterday,2021-03-10\nkey,body,sent\nb,today,2020-01-02\n",
        "sep=|\nkey|body|sent\na|a 5\" nail, yesterday|2021-03-10\nb|today|2020-01-02\n"}) {
    EXPECT_EQ(
        FirstValues({{"t.csv", table}}, "t.csv --text-field body --id-field key --dct-field sent"),
        "a=2021-03-09 b=2020-01-02")
        << table;
  }
}

TEST(Tables, AnErrorNamesItsCauseAndCostsOnlyItsRow) {
  const Files files = {
      {"t.csv", "text,n\n\"1990\n\",\n1991, or so,1\n\"1992\" or so,\nM\xE4rz,\n1993,\nIt was\n"}};
  EXPECT_THAT(FirstValues(files, "t.csv"),
              testing::MatchesRegex(
                  "t.csv:2=1990 t.csv:4!the row has 3 cells.* t.csv:5!a quote is not closed.* "
                  "t.csv:6!invalid UTF-8.* t.csv:7=1993 t.csv:8!the row has 1 cell, .*"));
  EXPECT_THAT(FirstValues(files, "t.csv --text-field body"),
              HasSubstr("no header row has a column 'body'"));
  EXPECT_THAT(FirstValues(files, "t.csv --dct-field day"),
              HasSubstr("missing column 'day'; the columns are text"));
}

TEST(Tables, NeitherDataNorATitleIsTheHeader) {
  for (const char* table : {"id,body,kind\n1,May 2020,text\n2,June 2020,image\n",
                            ",body,kind\n0,May 2020,text\n", "body\nMay 2020\ntext\n"})
    EXPECT_THAT(FirstValues({{"t.csv", table}}, "t.csv"), HasSubstr("no header row")) << table;
  for (const char* table : {"Text\nid,text,dct\na,today,2021-03-10\n",
                            "Export of id, text, and date\ntext,dct,id\ntoday,2021-03-10,a\n",
                            "Text;;\nid;text;dct\na;today;2021-03-10\n",
                            "Saved,2021-04-01,by,Ann\nid, text, dct\na, today, 2021-03-10\n",
                            "id,text,dct,kind\na,today,2021-03-10,text\n"})
    EXPECT_EQ(FirstValues({{"t.csv", table}}, "t.csv"), "a=2021-03-10") << table;
}

TEST(Tables, InASingleColumnACommaIsText) {
  EXPECT_EQ(FirstValues({{"t.csv", "text\nOn May 5, 1991, or so\n\"1992, too\"\n"}}, "t.csv"),
            "t.csv:2=1991-05-05 t.csv:3=1992");
}

TEST(Tables, BetweenTabsStrayQuotesJoinNoRows) {
  EXPECT_EQ(FirstValues(
                {{"t.tsv",
                  "id\ttext\na\t\"Go in 1990\nb\t1991\nc\tor 1992.\"\nd\t\"It\twas\nin 1993\"\n"}},
                "t.tsv"),
            "a=1990 b=1991 c=1992 d=1993");
}

TEST(Tables, BetweenCommasABareQuoteLeavesQuotingOnButAmbiguous) {
  const Files files = {{"t.csv", "\ntext\na 5\" nail in 1999\n\"in May\n2020\"\n"}};
  EXPECT_EQ(FirstValues(files, "t.csv"), "t.csv:3=1999 t.csv:4=2020-05");
  EXPECT_THAT(TestDirectory(files).Run("timesmith tag t.csv").err,
              testing::MatchesRegex("[^\n]*t.csv:4; [^\n]*--no-quoting\n"));
}

TEST(Tables, RowNumbersNeedNoNameInTheHeader) {
  EXPECT_EQ(FirstValues({{"t.tsv", "\"id\"\t\"text\"\n\"1\"\t\"a\"\t\"in 1999\"\n"}}, "t.tsv"),
            "a=1999");
}

TEST(Tables, ASpareSeparatorHidesNoCutText) {
  EXPECT_THAT(FirstValues({{"t.csv", "id,text,\na,On May 5, 2020\nb,in 1999,note\n"}}, "t.csv"),
              testing::MatchesRegex("a!the row has 3 cells, but the header has 2.* b=1999"));
}

TEST(Tables, BetweenTabsAMiddleCellMayHaveLines) {
  EXPECT_EQ(FirstValues({{"t.tsv", "id\ttext\tn\na\t\"It was\nin 1993\"\t1\n"}}, "t.tsv"),
            "a=1993");
}

TEST(Tables, NamesMatchHoweverTheirAccentsAndSlashesAreWritten) {
  EXPECT_EQ(FirstValues({{"t.csv", "id,ko\u0308rper\na,in 1993\n"}}, "t.csv --text-field körper"),
            "a=1993");
  const Files files = {{"d/e\u0301.txt", "today"},
                       {"d/sub/b.txt", "today"},
                       {"m.csv", "file,date\né.txt,2001-02-03\nsub\\b.txt,2002-03-04\n"}};
  EXPECT_EQ(FirstValues(files, "d --dct-from m.csv"),
            "d/e\u0301.txt=2001-02-03 d/sub/b.txt=2002-03-04");
}

TEST(Tables, ASingleColumnMayHaveATitle) {
  for (const char* title : {"Posts of the week\n", "Posts, by day\n", "Posts\n\n", "sep=,\n"}) {
    EXPECT_THAT(FirstValues({{"t.csv", title + std::string("text\nin 1991, or so\n")}}, "t.csv"),
                testing::MatchesRegex("t.csv:[34]=1991"))
        << title;
  }
}

TEST(Tables, InASingleColumnOfTabsTheOtherQuotesShowWhatAPairIs) {
  const std::string pair = "text\n\"Go in 1990.\nOr in 1991.\"\n";
  const Files files = {{"bare.tsv", pair + "He said \"1992\".\n"},
                       {"quoted.tsv", pair + "\"He said \"\"1992\"\".\"\n"},
                       {"t.tsv", pair}};
  EXPECT_EQ(FirstValues(files, "bare.tsv quoted.tsv"),
            "bare.tsv:2=1990 bare.tsv:3=1991 bare.tsv:4=1992 quoted.tsv:2=1990 quoted.tsv:4=1992");
  EXPECT_EQ(FirstValues(files, "t.tsv --no-quoting"), "t.tsv:2=1990 t.tsv:3=1991");
  const TestDirectory test_directory(files);
  EXPECT_EQ(test_directory.Run("timesmith tag bare.tsv quoted.tsv").err, "");
  for (const std::string command : {"tag", "suggest", "profile", "diff --before-pack de"}) {
    EXPECT_THAT(test_directory.Run("timesmith " + command + " t.tsv").err,
                testing::ContainsRegex("t.tsv:2; .*--no-quoting"));
  }
}

TEST(JsonRecords, ANamedKeyMustBeInSomeRecord) {
  const Files files = {{"a.jsonl", R"({"text": "in 1999", "meta": {"at": "2021-03-10"}}
{"text": "today", "d\u00e4t": "2021-03-10"})"}};
  EXPECT_EQ(FirstValues(files, "a.jsonl --dct-field dät"), "a.jsonl:1=1999 a.jsonl:2=2021-03-10");
  for (const std::string option : {"--dct-field", "--id-field", "--lang-field"}) {
    const ProcessResult process_result =
        TestDirectory(files).Run("timesmith tag a.jsonl " + option + " at");
    EXPECT_EQ(process_result.status, 1);
    EXPECT_THAT(process_result.err, HasSubstr("no record has the key 'at'"));
  }
}

TEST(JsonRecords, NanIsAGap) {
  const TestDirectory test_directory(Files{
      {"a.jsonl",
       R"({"dct": NaN, "x": NaN , "text": "\"NaN\" in 1999", "timexes": [{"begin": 9, "end": 13, "type": "DATE", "value": "1999", "mod": NaN}]})"}});
  EXPECT_THAT(test_directory.Run("timesmith tag a.jsonl").out, HasSubstr(R"("value": "1999")"));
  EXPECT_THAT(test_directory.Run("timesmith eval a.jsonl").out, HasSubstr("100.0"));
}

TEST(JsonRecords, OtherKindsOfFileAreNamedForWhatTheyAre) {
  const Files files = {{"a.json", R"([{"text": "in 1999"}])"},
                       {"a.pdf", "%PDF-1.7\n\xE2"},
                       {"a.xlsx", "PK\3\4\xE2"}};
  EXPECT_THAT(FirstValues(files, "a.json a.pdf a.xlsx"),
              testing::MatchesRegex("a.json!.*--input jsonl.* a.pdf!.*a PDF.* a.xlsx!.*ZIP.*"));
  EXPECT_EQ(FirstValues(files, "a.json --input text"), "a.json=1999");
}

TEST(Tables, RowsSurviveWritingAndAnyCut) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): to repeat.
  for (int i = 0; i < 500; ++i) {
    std::vector<std::string> cells(3);
    for (std::string& cell : cells) {
      for (size_t n = random() % 5; n > 0; --n) cell += "a ,\";\n"[random() % 6];
    }
    std::string row;
    AppendCsvRow(row, {cells[0], cells[1], cells[2]});
    CsvRecord record;
    for (size_t size = 0; size <= row.size(); ++size) {
      std::string_view start = std::string_view(row).substr(0, size);
      ASSERT_EQ(TakeCsvRecord(start, {}, false, record), size == row.size()) << row;
    }
    ASSERT_EQ(record.cells, cells) << row;
  }
}

TEST(Tables, ALargeOneKeepsItsOrderAndLineNumbers) {
  std::string table = "text\r\n";
  std::vector<std::string> expected;
  for (int i = 0; i < 4000; ++i) {
    table += fmt::format("\"It was built, they say,\r\nin the \"\"good\"\" times, in {}.\"\r\n",
                         1900 + i % 99);
    expected.push_back(fmt::format("t.csv:{}={}", 2 + 2 * i, 1900 + i % 99));
  }
  EXPECT_TRUE(FirstValues({{"t.csv", table}}, "t.csv --threads 3") ==
              fmt::format("{}", fmt::join(expected, " ")));
}

TEST(CreationTimes, FieldsTakeTheUsualSpellings) {
  std::string lines;
  std::vector<std::string> expected;
  for (const auto& [spelling, time] : std::vector<std::pair<std::string, std::string>>{
           {"1615386600", "2021-03-10T14:30:00Z"},
           {"1615386600123", "2021-03-10T14:30:00Z"},
           {R"("1615386600.5")", "2021-03-10T14:30:00Z"},
           {"20210310", "2021-03-10"},
           {"44265", "2021-03-10"},
           {R"("44265,5")", "2021-03-10T12:00:00"},
           {"20210310.0", "2021-03-10"},
           {R"("2021-03-10 14:30:00.123456+00")", "2021-03-10T14:30:00Z"},
           {R"("2021-03-10 14:30:00 UTC")", "2021-03-10T14:30:00Z"},
           {R"("Wed Mar 10 14:30:00 +0000 2021")", "2021-03-10T14:30:00Z"},
           {R"("Wed, 10 Mar 2021 14:30:00 -0500")", "2021-03-10T14:30:00-05:00"},
           {R"("3/27/2021 2:30 PM")", "2021-03-27T14:30"},
           {R"("10.03.2021")", "2021-03-10"},
           {R"("10-Mar-21")", "2021-03-10"},
           {R"("March 10th, 2021")", "2021-03-10"},
           {R"("10 marca 2021", "lang": "pl")", "2021-03-10"}}) {
    lines += fmt::format("{{\"body\": \"x\", \"at\": {}}}\n", spelling);
    expected.push_back(time);
  }
  const ProcessResult process_result =
      TestDirectory(Files{{"a.jsonl", lines}})
          .Run(
              "timesmith tag a.jsonl --text-field body --dct-field at --format "
              "timeml | sed -n 's/.*CREATION_TIME\">\\([^<]*\\).*/\\1/p'");
  EXPECT_EQ(process_result.out, fmt::format("{}\n", fmt::join(expected, "\n")))
      << process_result.err;
}

TEST(CreationTimes, AnAmbiguousFieldIsRejectedUntilTheOrderIsGiven) {
  const Files files = {
      {"t.csv", "id,text,dct\na,today,03/04/2021\nb,today,yesterday\nc,today,2021-03-10 25:00\n"}};
  EXPECT_THAT(FirstValues(files, "t.csv"), testing::MatchesRegex("a!.*--dct-order.* b!.* c!.*"));
  EXPECT_THAT(FirstValues(files, "t.csv --dct-order dmy"), HasSubstr("a=2021-04-03"));
  EXPECT_THAT(FirstValues(files, "t.csv --dct-order mdy"), HasSubstr("a=2021-03-04"));
}

TEST(CreationTimes, AnExplicitOrderHoldsForEveryDateInDigits) {
  const Files files = {
      {"t.csv", "id,text,dct\na,today,21/03/10\nb,today,03.04.2021\nc,today,04/13/2021\n"}};
  EXPECT_THAT(FirstValues(files, "t.csv"),
              testing::MatchesRegex("a!.*year may be first or last.* b=2021-04-03 c=2021-04-13"));
  EXPECT_THAT(FirstValues(files, "t.csv --dct-order dmy"),
              testing::MatchesRegex("a=2010-03-21 b=2021-04-03 c!.*does not match.*"));
  EXPECT_THAT(FirstValues(files, "t.csv --dct-order mdy"),
              testing::MatchesRegex("a!.*does not match.* b=2021-03-04 c=2021-04-13"));
}

TEST(CreationTimes, TheUsualWordsForAGapAreEmpty) {
  for (const std::string gap : {"NA", "NaN", "NULL", "N/A", "NaT"}) {
    EXPECT_EQ(FirstValues({{"t.csv", "id,text,dct\na,today," + gap},
                           {"t.jsonl", R"({"id": "b", "text": "today", "dct": ")" + gap + "\"}"}},
                          "t.csv t.jsonl --dct 2000-01-02"),
              "a=2000-01-02 b=2000-01-02");
  }
}

TEST(CreationTimes, ComeFromNamesDatelinesOrAManifest) {
  const Files files = {{"in/a_1969-07-21.txt", "Yesterday."},
                       {"in/2001/02/03/b.txt", "Yesterday."},
                       {"in/c 5 May 1980.txt", "Yesterday."},
                       {"in/d.txt", "Yesterday."}};
  EXPECT_EQ(FirstValues(files, "in --dct-from name --dct 2000-01-02"),
            "in/2001/02/03/b.txt=2001-02-02 in/a_1969-07-21.txt=1969-07-20 in/c 5 May "
            "1980.txt=1980-05-04 in/d.txt=2000-01-01");
  EXPECT_THAT(TestDirectory(files).Run("timesmith tag in --dct-from name").err,
              HasSubstr("found no date for 1 document"));
  EXPECT_EQ(
      FirstValues(
          {{"a.txt",
            "Pier shut yesterday\nOSLO, May 5, 1980 (Wire) - The old pier has been closed to all."},
           {"b.txt", "Yesterday, as on 5 May 1980, the old pier was closed to all."}},
          "a.txt b.txt --dct-from dateline"),
      "a.txt=1980-05-04 b.txt=XXXX-XX-XX");
  EXPECT_EQ(
      FirstValues({{"in/a.txt", "Yesterday."}, {"in/dates.csv", "File;Date\na.txt;21.07.1969\n"}},
                  "in --dct-from in/dates.csv"),
      "in/a.txt=1969-07-20");
}

TEST(BoundsOutput, JsonCsvAndTimeMlCarryThem) {
  const TestDirectory test_directory(
      Files{{"=a.txt", "It ran from 1965 to 1974, for nine years."}});
  const json timexes = json::parse(
      test_directory.Run("timesmith tag =a.txt --format jsonl --bounds").out)["timexes"];
  EXPECT_EQ(timexes[0]["latest"], "1965-12-31T23:59:59");
  EXPECT_EQ(timexes[0]["range_latest"], "1974-12-31T23:59:59");
  EXPECT_EQ(timexes[2]["unplaced"], "length");
  EXPECT_THAT(test_directory.Run("timesmith tag =a.txt --lang en --domain news --format csv").out,
              testing::StartsWith(
                  "id,begin,end,text,type,value,mod,quant,freq,granularity,earliest,latest,"
                  "unplaced,range_earliest,range_latest,rule\n"
                  "'=a.txt,12,16,1965,DATE,1965,,,,year,1965-01-01T00:00:00,1965-12-31T23:59:59,,"
                  "1965-01-01T00:00:00,1974-12-31T23:59:59,"));
  EXPECT_THAT(
      test_directory.Run("timesmith tag =a.txt --intervals").out,
      HasSubstr(
          R"(<TIMEX3INTERVAL earliestBegin="1965-01-01T00:00:00" latestBegin="1965-12-31T23:59:59" )"
          R"(earliestEnd="1974-01-01T00:00:00" latestEnd="1974-12-31T23:59:59">)"
          R"(<TIMEX3 tid="t1" type="DATE" value="1965">1965</TIMEX3> to )"
          R"(<TIMEX3 tid="t2" type="DATE" value="1974">1974</TIMEX3></TIMEX3INTERVAL>, for)"));
}

TEST(BoundsOutput, NoCellIsAFormula) {
  std::string row;
  AppendCsvRow(row, {"=1+1", " +1", "-2,3", "@x", "\t=1", "a=1"});
  EXPECT_EQ(row, "'=1+1,' +1,\"'-2,3\",'@x,\"'\t=1\",a=1\n");
}

}  // namespace
}  // namespace timesmith
