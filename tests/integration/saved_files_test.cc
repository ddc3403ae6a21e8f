// Documents, gold and rules as people save and type them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unicode/unistr.h>

#include "runtime/base/error.h"
#include "runtime/text/encoding.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string SavedAs(const std::string& text, const char* encoding) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  std::string bytes(wide.extract(0, wide.length(), nullptr, 0, encoding), ' ');
  wide.extract(0, wide.length(), bytes.data(), bytes.size(), encoding);
  return bytes;
}

Files OneDocumentInEachFormat() {
  return {{"a b/ä.txt", "Café “am 3. März 2020”\r\n"},
          {"a b/ä.tml", "<TimeML><TEXT>Café “am 3. März 2020”</TEXT></TimeML>"},
          {"a b/ä.html", "<p>Café “am 3. März 2020”"},
          {"a b/ä.jsonl", "\r\n{\"text\": \"Café “am 3. März 2020”\"}\r\n"},
          {"a b/ä.csv", "id;text\r\n1;Café “am 3. März 2020”\r\n"},
          {"a b/ä.conllu", "1\tMärz\t_\t_\t_\t_\t_\t_\t_\t_\n2\t2020\t_\t_\t_\t_\t_\t_\t_\t_\n"}};
}

ProcessResult TagSavedAs(const char* encoding, const std::string& mark,
                         const std::string& options) {
  Files files = OneDocumentInEachFormat();
  for (auto& [name, text] : files) text = SavedAs(text.insert(0, mark), encoding);
  return TestDirectory(files).Run("timesmith tag 'a b' --lang de --format csv " + options);
}

TEST(Encodings, EveryFormatGivesTheSameByItsMarkOrTheOption) {
  const std::string plain = TagSavedAs("UTF-8", "", "").out;
  ASSERT_EQ(std::ranges::count(plain, '\n'), 7) << plain;
  ASSERT_THAT(plain, HasSubstr("ä.txt,9,21,3. März 2020"));
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    EXPECT_EQ(TagSavedAs(encoding, "\uFEFF", "").out, plain) << encoding;
  EXPECT_EQ(TagSavedAs("UTF-16LE", "\uFEFF", "--encoding latin1").out, plain);
  EXPECT_EQ(TagSavedAs("UTF-16LE", "", "--encoding utf-16le").out, plain);
  EXPECT_EQ(TagSavedAs("windows-1252", "", "--encoding cp1252").out, plain);
}

TEST(Encodings, NoneIsGuessed) {
  const auto count_hints = [](const ProcessResult& process_result) {
    int count = 0;
    for (size_t at = 0; (at = process_result.err.find("--encoding", at)) != std::string::npos; ++at)
      ++count;
    return process_result.status == 1 ? count : -1;
  };
  EXPECT_EQ(count_hints(TagSavedAs("UTF-16LE", "", "")), 6);
  EXPECT_EQ(count_hints(TagSavedAs("UTF-16LE", "", "--encoding utf-16")), 6);
  const ProcessResult narrow = TagSavedAs("windows-1252", "", "");
  EXPECT_EQ(count_hints(narrow), 6);
  EXPECT_THAT(narrow.err, HasSubstr("ä.txt: line 1: invalid UTF-8 at byte 3 (0xE9)"));
  EXPECT_EQ(TagSavedAs("UTF-8", "", "--encoding nonesuch").status, 2);
  EXPECT_THAT(TestDirectory(Files{{"a.html", "<meta charset=utf-8>M\xE4rz"}})
                  .Run("timesmith tag a.html")
                  .err,
              HasSubstr("a.html: invalid utf-8 at byte 21 (0xE4)"));
}

TEST(Encodings, TheOptionBeatsAPagesDeclarationAndSparesTheManifest) {
  const TestDirectory test_directory(Files{{"a.html", "<meta charset=latin1>M\xE4rz"},
                                           {"ä.txt", "Caf\xE9 today"},
                                           {"m.csv", "file,date\nä.txt,2001-02-03\n"},
                                           {"narrow.csv", "file,date\n\xE4.txt,2001-02-03\n"}});
  EXPECT_THAT(test_directory.Run("timesmith tag a.html --encoding utf-8").err,
              HasSubstr("invalid UTF-8 at byte 22"));
  const std::string tag = "timesmith tag ä.txt --encoding cp1252 --dct-from ";
  EXPECT_THAT(test_directory.Run(tag + "m.csv").out, HasSubstr("2001-02-03\">today"));
  EXPECT_THAT(test_directory.Run(tag + "narrow.csv").err, HasSubstr("save it as UTF-8"));
}

TEST(Encodings, XmlDeclaresItsOwn) {
  const std::string xml = "<?xml version='1.0' encoding='{}'?><TimeML>3 мая 2020</TimeML>";
  for (const auto& [declared, actual] : {std::pair("koi8-r", "koi8-r"), {"utf-16", "utf-8"}}) {
    const TestDirectory test_directory(
        Files{{"a.tml", SavedAs(fmt::format(fmt::runtime(xml), declared), actual)}});
    EXPECT_THAT(test_directory.Run("timesmith tag --lang ru a.tml").out, HasSubstr("2020-05-03"));
  }
}

TEST(Encodings, AStreamGivesWhatCameBeforeAnError) {
  const TestDirectory test_directory(
      Files{{"a.jsonl", "{\"text\": \"in 1999\"}\n{\"text\": \"\xE9\"}\n"},
            {"a.csv", "text\nin 1999\n\xE9\n"}});
  for (const auto& [file, byte] : {std::pair("a.jsonl", 30), {"a.csv", 13}}) {
    const ProcessResult process_result =
        test_directory.Run(fmt::format("timesmith tag --encoding ascii {}", file));
    EXPECT_EQ(process_result.status, 1);
    EXPECT_THAT(process_result.out, HasSubstr("\"1999\""));
    EXPECT_THAT(process_result.err,
                HasSubstr(fmt::format("invalid ascii at byte {} (0xE9)", byte)));
  }
}

TEST(Encodings, AStreamMayBeCutAnywhere) {
  std::string text;
  while (text.size() < 50'000) text += "é🎻月a";
  for (const char* encoding : {"UTF-16BE", "GB18030"}) {
    const std::string bytes = SavedAs(text, encoding);
    for (const size_t step : {1, 7, 100'000}) {
      Decoder decoder(encoding);
      std::string decoded;
      for (size_t at = 0; at < bytes.size(); at += step)
        decoder.Decode(std::string_view(bytes).substr(at, step), false, decoded);
      decoder.Decode({}, true, decoded);
      EXPECT_TRUE(decoded == text) << encoding << " in steps of " << step;
    }
    EXPECT_THROW(DecodeFile(bytes.substr(0, 5), encoding), Error);
  }
}

TEST(SavedFiles, EmptyOnesHaveNoAnnotationsAndNoError) {
  Files files = OneDocumentInEachFormat();
  for (auto& [name, text] : files) text.clear();
  const ProcessResult process_result = TestDirectory(files).Run("timesmith tag 'a b' --format csv");
  EXPECT_EQ(process_result.status, 0) << process_result.err;
  EXPECT_EQ(std::ranges::count(process_result.out, '\n'), 1);
}

TEST(SavedFiles, JsonLinesMayEndInCarriageReturns) {
  const TestDirectory test_directory(
      Files{{"a.jsonl", "{\"text\": \"a\"}\r{\"text\": \"in 1999\"}\r"}});
  EXPECT_THAT(test_directory.Run("timesmith tag a.jsonl --format csv").out,
              HasSubstr("a.jsonl:2,3,7"));
}

TEST(SavedFiles, RulesMayBeUtf16) {
  const std::string rules =
      "\uFEFFRULENAME=\"m\", EXTRACTION=\"märz\", NORM_VALUE=\"year(1999)\"\r\n";
  const TestDirectory test_directory(Files{{"p/a.rules", SavedAs(rules, "UTF-16LE")}});
  const std::string tag = "echo März | timesmith tag --pack p";
  EXPECT_THAT(test_directory.Run(tag).out, HasSubstr("\"1999\""));
  EXPECT_THAT(test_directory.Run("timesmith fmt p && " + tag).out, HasSubstr("\"1999\""));
}

TEST(SavedFiles, ARuleFilesExtensionMayBeUppercase) {
  const TestDirectory test_directory(
      Files{{"p/A.RULES", R"-(RULENAME="m", EXTRACTION="then", NORM_VALUE="year(1999)")-"}});
  EXPECT_THAT(test_directory.Run("echo then | timesmith tag --pack p").out, HasSubstr("\"1999\""));
}

TEST(SavedFiles, ATempEvalValueThatASpreadsheetRewroteIsRejected) {
  const TestDirectory test_directory(
      Files{{"a.tml", R"(<TimeML><TIMEX3 type="DATE" value="2020-05-03">then</TIMEX3></TimeML>)"}});
  ASSERT_EQ(test_directory.Run("timesmith convert a.tml --to tempeval2 --out t && timesmith eval t")
                .status,
            0);
  EXPECT_THAT(test_directory.Run("sed -i s,2020-05-03,03/05/2020, t/*.tab && timesmith eval t").err,
              HasSubstr("a spreadsheet may have"));
}

TEST(SavedFiles, APageKeepsTheLineEndsThatMatter) {
  const TestDirectory test_directory(
      Files{{"a.html",
             "<p>for twenty-\nfive days, in Sep&shy;\ntember 2020<pre>page 12\n\nMay 1999</pre>"}});
  EXPECT_EQ(test_directory.Run("timesmith tag a.html | grep -o 'value=\"[^\"]*'").out,
            "value=\"P25D\nvalue=\"2020-09\nvalue=\"1999-05\n");
}

TEST(SavedFiles, AWordListMayComeFromASpreadsheet) {
  for (const auto& [name, list] : Files{{"w.tsv", "\"Oslo, Norway\"\t\"1999\"\r\n"},
                                        {"w.txt", "Oslo, Norway\t1999 \n"},
                                        {"w.csv", "\"Oslo, Norway\",1999\n"},
                                        {"v.csv", "Oslo, Norway;1999\n"}}) {
    const std::string rules = fmt::format(R"(WORDS W FROM "{}"
TYPE PLACE
RULENAME="w", EXTRACTION="%W", TYPE="PLACE", NORM_VALUE="W")",
                                          name);
    const TestDirectory test_directory(Files{{"p/a.rules", rules}, {"p/" + name, list}});
    EXPECT_THAT(test_directory.Run("echo Oslo, Norway | timesmith tag --pack p").out,
                HasSubstr("\"1999\">Oslo, Norway<"))
        << name;
  }
}

TEST(SavedFiles, GoldMayNameItsValueOtherwise) {
  const auto score = [](const std::string& name, const std::string& content) {
    return TestDirectory(Files{{name, content}}).Run("timesmith eval --lang de " + name).out;
  };
  const std::string plain =
      score("a.tml", R"(<TimeML>im Jahr <TIMEX3 type="DATE" value="2021">2021</TIMEX3></TimeML>)");
  ASSERT_THAT(plain, HasSubstr("100.0"));
  EXPECT_EQ(
      score("a.tml", R"(<TimeML>im Jahr <TIMEX3 TYPE="DATE" VAL="2021">2021</TIMEX3></TimeML>)"),
      plain);
  EXPECT_EQ(
      score(
          "a.jsonl",
          R"({"text": "im Jahr 2021", "dct": "10. März 2021", "timexes": [{"begin": 8, "end": 12, "type": "DATE", "val": 2021}]})"),
      plain);
}

TEST(SavedFiles, ALargeUtf16SourceIsSeenToBeUnchanged) {
  const std::string text = "\uFEFF" + std::string(200'000, 'a');
  const TestDirectory test_directory(Files{{"words.txt", SavedAs(text, "UTF-16LE")}});
  const DiskSources sources(test_directory.path(), GetTestInstallation().data_directory());
  EXPECT_TRUE(sources.IsUnchanged("pack/words.txt", text));
  EXPECT_FALSE(sources.IsUnchanged("pack/words.txt", text + 'a'));
}

TEST(SavedFiles, ABaselineMayBeUtf16) {
  const TestDirectory test_directory(
      Files{{"a.tml", R"(<TimeML><TIMEX3 value="1999">1999</TIMEX3></TimeML>)"}});
  test_directory.Run("timesmith eval a.tml --save b");
  test_directory.Write("b", SavedAs("\uFEFF" + test_directory.Read("b"), "UTF-16LE"));
  EXPECT_EQ(test_directory.Run("timesmith eval a.tml --baseline b").status, 0);
  EXPECT_EQ(test_directory.Run("timesmith eval a.tml --baseline b --accept").status, 0);
}

TEST(SavedFiles, GoldAndSavedOutputMayBeUtf16OrGzipped) {
  const std::string line =
      R"({"id": 1, "text": "é 1999", "timexes": [{"begin": 2.0, "end": 6, "type": "DATE", "value": "1999"}]})";
  const TestDirectory test_directory(
      {{"g/a.jsonl", line}, {"wide.jsonl", SavedAs("\uFEFF" + line, "UTF-16LE")}});
  const ProcessResult plain = test_directory.Run("timesmith eval g");
  ASSERT_THAT(plain.out, HasSubstr("100.0"));
  EXPECT_EQ(test_directory.Run("timesmith eval wide.jsonl").out, plain.out);
  EXPECT_EQ(test_directory.Run("gzip g/a.jsonl && timesmith eval g --system wide.jsonl").out,
            plain.out);
}

TEST(SavedFiles, GoldTakesTheCreationTimesThatDocumentsDo) {
  const auto score = [](const char* time, const std::string& options) {
    const std::string line = fmt::format(
        R"({{"text": "today", "dct": {}, "timexes": [{{"begin": 0, "end": 5, "type": "DATE", "value": "2021-03-10"}}]}})",
        time);
    const ProcessResult process_result =
        TestDirectory(Files{{"a.jsonl", line}}).Run("timesmith eval a.jsonl" + options);
    return process_result.out + process_result.err;
  };
  const std::string plain = score(R"("2021-03-10")", "");
  ASSERT_THAT(plain, HasSubstr("100.0"));
  for (const char* time : {"1615334400000", "44265", R"("March 10, 2021")"})
    EXPECT_EQ(score(time, ""), plain) << time;
  EXPECT_THAT(score(R"("10/03/2021")", ""), HasSubstr("--dct-order"));
  EXPECT_EQ(score(R"("10/03/2021")", " --dct-order dmy"), plain);
}

TEST(SavedFiles, ResultsDependOnNeitherLocaleNorTimeZone) {
  const TestDirectory test_directory(
      {{"a.csv",
        "text,dct,lang\nFRIDAY IN APRIL and 1.5 hours,1615419000,en\n"
        "MITTE MAI um 3 Uhr,\"Wed, 10 Mar 2021 23:30:00 -0500\",de\n"
        "3 NİSAN 2020 ve dün,44265,tr\nmaanantaina 3. toukokuuta,2021-03-10,fi\n"},
       {"a.html", "<meta property=article:published_time content=2021-03-10T23:30:00Z>Hi"}});
  const auto run = [&](std::string_view environment) {
    const ProcessResult process_result = test_directory.Run(fmt::format(
        "export {}; rm -rf .cache new; timesmith tag a.csv a.html --format csv && timesmith "
        "timeline a.csv && timesmith suggest a.csv && timesmith new --lang th new && cat "
        "new/*.rules",
        environment));
    EXPECT_EQ(process_result.status, 0) << process_result.err;
    return process_result.out;
  };
  const std::string plain = run("LC_ALL=C TZ=UTC0");
  EXPECT_THAT(plain, HasSubstr("2020-04-03"));
  EXPECT_EQ(run("LC_ALL=tr_TR.UTF-8 TZ=Pacific/Kiritimati"), plain);
}

}  // namespace
}  // namespace timesmith
