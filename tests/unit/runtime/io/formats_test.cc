#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "runtime/base/error.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/timeml.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string AwkwardText(std::mt19937& random) {
  const std::vector<std::string> pieces = {"today", "3 May", " ",       " ",  "<",
                                           "&",     "]]>",   "\"",      "\\", "\r\n",
                                           "\t",    "é",     "e\u0301", "🎻", "\u00AD"};
  std::string text;
  for (size_t i = random() % 20; i > 0; --i) text += pieces[random() % pieces.size()];
  return text;
}

TEST(Formats, OutputGivesBackTheTextAndTheSpans) {
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en")));
  std::mt19937 random(3);
  size_t checked = 0;
  for (int i = 0; i < 2000; ++i) {
    const Document document = MakeNewsDocument(AwkwardText(random));
    const std::vector<Annotation> annotations = tagger.Tag(document).annotations;
    std::string xml;
    WriteTimeMl(document, {annotations}, xml);
    const AnnotatedDocument read = ReadTimeMl(xml).at(0);
    ASSERT_EQ(read.document.text, document.text);
    ASSERT_EQ(read.document.creation_time, document.creation_time);
    ASSERT_EQ(read.annotations.size(), annotations.size());

    std::string line;
    WriteJsonLine(document, {{annotations}}, line);
    const nlohmann::json timexes = nlohmann::json::parse(line)["timexes"];
    for (size_t j = 0; j < annotations.size(); ++j, ++checked) {
      const Span span = annotations[j].span;
      ASSERT_EQ(read.annotations[j].span, span);
      ASSERT_EQ(timexes[j]["text"], span.In(document.text));
      ASSERT_EQ(timexes[j]["end"], CountCodePoints(document.text.substr(0, span.end)));
    }
  }
  EXPECT_GT(checked, 200);
}

TEST(TimeMl, CharactersThatXmlCannotHoldAreReplaced) {
  std::string xml;
  WriteTimeMl({.id = "a\xFF<", .text = "\x01\uFFFF"}, {}, xml);
  EXPECT_EQ(xml, "<TimeML>\n<DOCID>a\uFFFD&lt;</DOCID>\n<TEXT>\uFFFD\uFFFD</TEXT>\n</TimeML>\n");
}

TEST(TimeMl, ReadsTheTextThroughOtherMarkup) {
  const AnnotatedDocument read = ReadTimeMl(R"(<TimeML><DOCID> d </DOCID><TITLE>x</TITLE>
    <DCT><TIMEX3 value="1998-01-08T10:30:00">then</TIMEX3></DCT>
    <TEXT>It <EVENT eid="e1">ran</EVENT> <TIMEX3 type="DATE" value="V" mod="END">late <b>May</b></TIMEX3><![CDATA[ & ]]><x/></TEXT></TimeML>)")
                                     .at(0);
  EXPECT_EQ(read.document.id, "d");
  EXPECT_EQ(read.document.text, "It ran late May & ");
  EXPECT_EQ(ToTimex(read.document.creation_time.value()), "1998-01-08T10:30:00");
  EXPECT_EQ(Describe(read.document, {{.annotations = read.annotations}}),
            "[late May] DATE V mod=END");
}

TEST(TimeMl, EveryDocumentIsReadAndABadOneStandsAlone) {
  const auto read =
      ReadTimeMl(R"(<a><TimeML><TEXT>1</TEXT></TimeML><TimeML><TEXT/><TEXT/></TimeML></a>
    <b><c><TimeML xml:lang="de"><TEXT>3</TEXT></TimeML></c></b>)");
  ASSERT_EQ(read.size(), 3);
  EXPECT_EQ(read[0].error, "");
  EXPECT_THAT(read[1].error, HasSubstr("document 2: the document has 2 TEXT elements"));
  std::string xml;
  WriteTimeMl(read[2].document, {}, xml);
  EXPECT_THAT(xml, HasSubstr("xml:lang=\"de\""));
}

TEST(TimeMl, AnErrorIsGivenWithItsLine) {
  EXPECT_THAT([] { ReadTimeMl("<TEXT>\na&#0;b</TEXT>"); },
              ThrowsMessage<Error>(HasSubstr("line 2")));
  EXPECT_THAT([] { ReadTimeMl("<TimeML>\n<TEXT>\n</TimeML>"); },
              ThrowsMessage<Error>(HasSubstr("line 3")));
}

TEST(JsonLines, OffsetsCountCodePoints) {
  Document document;
  JsonLineReader().Read(
      R"({"id": 7, "text": "🎻 é a", "dct": null, "tokens": [[0, 1], [2, 3]], "pos": ["S", "X"]})",
      {}, ParseIsoField, document);
  EXPECT_EQ(document.tokenization.tokens, (std::vector<Span>{{0, 4}, {5, 7}}));
  std::string line;
  WriteJsonLine(document, {}, line);
  EXPECT_EQ(line, "{\"id\": 7, \"timexes\": []}\n");
}

TEST(JsonLines, NumbersAreLeftAsWritten) {
  Document document;
  JsonLineReader().Read(R"({"hash": 18446744073709551616, "text": "a", "id": 1.10 })", {},
                        ParseIsoField, document);
  EXPECT_EQ(document.id, "1.10");
}

TEST(JsonLines, AnErrorKeepsTheIdThatFollowsIt) {
  Document document;
  EXPECT_THROW(JsonLineReader().Read(R"({"text": "\x", "id": "a"})", {}, ParseIsoField, document),
               Error);
  EXPECT_EQ(document.id, "a");
}

TEST(JsonLines, AnErrorNamesItsKey) {
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"body": "a"})", R"("text" is missing)"},
           {R"({"text": 5})", R"("text" must be a string)"},
           {R"({"text": "a", "dct": "2021-02-30"})", "its day must be from 1 to 28"},
           {R"({"text": "a", "tokens": [[0, 2]]})", "exceeds the text length of 1"},
           {R"({"text": "ab", "tokens": [[1, 2], [0, 1]]})", "out of order"},
           {R"({"text": "a", "tokens": [[0, 1]], "pos": ["X", "Y"]})", "2 tags for 1"},
           {"{\"text\": \"\xE9\"}", "invalid UTF-8 at byte 10"},
           {R"({"text": "a"} {"text": "b"})", "trailing content"},
           {R"({"text" "a"})", "not valid JSON"},
           {"[1]", "one complete JSON object"}}) {
    Document document;
    EXPECT_THAT([&] { JsonLineReader().Read(line, {}, ParseIsoField, document); },
                ThrowsMessage<Error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace timesmith
