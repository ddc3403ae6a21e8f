// Correcting gold in place, and drafts.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <utility>

#include "eval/corpus/gold_formats.h"
#include "eval/corpus/gold_reviser.h"
#include "runtime/base/error.h"
#include "runtime/io/revision_edits.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Its text is "It fell in May & rose in late June."
constexpr std::string_view kLinked =
    "<?xml version=\"1.0\"?>\r\n<!-- kept -->\r\n<TimeML><TEXT>It <EVENT eid=\"e1\">fell</EVENT> "
    "in "
    "<TIMEX3 tid=\"t1\" type=\"DATE\" value=\"2020-05\" anchorTimeID=\"t0\">May</TIMEX3> &amp; "
    "<SIGNAL sid=\"s1\">rose in</SIGNAL> late <TIMEX3 tid=\"t2\" type=\"DATE\" "
    "value=\"2020-06\">June</TIMEX3>."
    "</TEXT>\r\n<TLINK eventID=\"e1\" relatedToTime=\"t2\"/></TimeML>\r\n";

std::vector<Annotation> ReadLinkedAnnotations() { return ReadTimeMl(kLinked)[0].annotations; }

TEST(GoldRevision, ChangesNothingElse) {
  EXPECT_EQ(ReviseTimeMl(kLinked, 0, {ReadLinkedAnnotations()}, false), kLinked);
}

TEST(GoldRevision, ANewExtentKeepsItsId) {
  std::vector<Annotation> annotations = ReadLinkedAnnotations();
  annotations[0] = {{3, 7}, "DATE", "<\"now\">"};
  annotations[1].span.begin -= 5;
  annotations[1].attributes = {{"mod", "END"}};
  EXPECT_THAT(
      ReviseTimeMl(kLinked, 0, {annotations}, false),
      HasSubstr(R"(<TIMEX3 tid="t3" type="DATE" value="&lt;&quot;now&quot;&gt;">fell</TIMEX3>)"
                R"(</EVENT> in May &amp; <SIGNAL sid="s1">rose in</SIGNAL> )"
                R"(<TIMEX3 tid="t2" type="DATE" value="2020-06" mod="END">late June<)"));
}

TEST(GoldRevision, RejectsBreakingALinkOrAnElement) {
  std::vector<Annotation> annotations = {ReadLinkedAnnotations()[0]};
  const auto revise = [&] { ReviseTimeMl(kLinked, 0, {annotations}, false); };
  EXPECT_THAT(revise, ThrowsMessage<Error>(HasSubstr("refers to t2")));
  annotations.push_back({{22, 34}, "DATE", "2020-06"});
  EXPECT_THAT(revise, ThrowsMessage<Error>(HasSubstr("crosses another element")));
}

TEST(GoldRevision, AnyAnnotationsAreReadBack) {
  const std::string text = "one\r\ntwo & <three>\tfour five six seven";
  std::string xml;
  WriteTimeMl({.text = text}, {}, xml);
  std::string line = R"({"text": "one\r\ntwo & <three>\tfour five six seven", "timexes": []})";
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  const TestDirectory test_directory;
  for (int round = 0; round < 200; ++round) {
    std::vector<Annotation> annotations;
    for (uint32_t at = random() % 9; at + 6 <= text.size(); at += random() % 9) {
      const uint32_t begin = std::exchange(at, at + 1 + (random() % 6));
      annotations.push_back({{begin, at}, "DATE", std::to_string(random() % 9)});
    }
    for (auto [name, content] : {std::pair("a.tml", &xml), std::pair("a.jsonl", &line)}) {
      *content = ReviseGoldFile(name, *content, {0, {annotations}, round % 2 == 0});
      test_directory.Write(name, *content);
      const AnnotatedDocument read = ReadGoldFile(test_directory.path() / name, {}).at(0);
      ASSERT_EQ(read.document.text, text);
      ASSERT_EQ(read.annotations, annotations) << *content;
      ASSERT_EQ(read.is_draft, round % 2 == 0);
    }
  }
}

TEST(GoldRevision, KeepsTheSpellingOfEverythingElse) {
  const std::string head =
      "\xEF\xBB\xBF<TimeML  a='>' ><!-- <TIMEX3> -->\n<TEXT>&#xE9;&nbsp;&amp;\r\n";
  const std::string tail = "<br /></TEXT >\r\n</TimeML>";
  const std::string xml = head + "on <TIMEX3 TYPE='DATE'\n VAL = '2020' MOD='END'>May</TIMEX3 >" +
                          "<![CDATA[ & June ]]>" + tail;
  // The text is "é&nbsp;&\non May & June ".
  const std::vector<Annotation> annotations = {{{10, 16}, "DATE", "it's"},
                                               {{19, 23}, "SET", "P1Y"}};
  EXPECT_EQ(
      ReviseGoldFile("a.tml", xml, {0, {annotations}}),
      head + "<TIMEX3 TYPE='DATE'\n VAL = 'it&apos;s'>on May</TIMEX3 ><![CDATA[ & ]]>" +
          R"(<TIMEX3 tid="t1" type="SET" value="P1Y"><![CDATA[June]]></TIMEX3><![CDATA[ ]]>)" +
          tail);
}

TEST(GoldRevision, NestedAnnotationsKeepTheirIds) {
  const auto line_break = [](const std::string& body) { return "<TimeML>" + body + "</TimeML>"; };
  const std::string xml =
      line_break(R"(a <TIMEX3 tid="out">b <TIMEX3 tid="in">c</TIMEX3></TIMEX3> d)");
  const std::vector<Annotation> widened = {{{0, 7}}, {{4, 7}}};
  EXPECT_EQ(ReviseTimeMl(xml, 0, {widened}, false),
            line_break(R"(<TIMEX3 tid="out">a b <TIMEX3 tid="in">c d</TIMEX3></TIMEX3>)"));
  const std::vector<Annotation> inner = {{{4, 5}}};
  EXPECT_EQ(ReviseTimeMl(xml, 0, {inner}, false),
            line_break(R"(a b <TIMEX3 tid="in">c</TIMEX3> d)"));
}

TEST(GoldRevision, SetsAndClearsTheCreationTime) {
  const TestDirectory test_directory;
  for (const auto& [name, original] : std::vector<std::pair<std::string, std::string>>{
           {"a.tml", "<TimeML><TEXT>a</TEXT></TimeML>"},
           {"b.tml", "<TimeML>a</TimeML>"},
           {"c.tml", "<TimeML><DCT/><TEXT>a</TEXT></TimeML>"},
           {"d.tml", "<TimeML><DCT><TIMEX3 VAL='1999'/></DCT><TEXT>a</TEXT></TimeML>"},
           {"e.jsonl", R"({"text": "a", "timexes": []})"}}) {
    std::string content = original;
    for (const std::optional<CalendarPeriod>& time :
         {std::optional(ParseCreationTime("2021-03-10T09:30")), std::optional<CalendarPeriod>()}) {
      content = ReviseGoldFile(name, content, {.sets_creation_time = true, .creation_time = time});
      test_directory.Write(name, content);
      const Document document = ReadGoldFile(test_directory.path() / name, {}).at(0).document;
      EXPECT_EQ(document.creation_time, time) << content;
      EXPECT_EQ(document.text, "a") << content;
    }
  }
}

TEST(GoldRevision, JsonLinesKeepOtherLinesKeysAndOrder) {
  const std::string head = "{\"text\":  \"a\", \"timexes\": []}\r\n\n" +
                           std::string(R"({"text":"\u00e9 in May, or June","by":{"timexes":"]"},)");
  const std::string line = head + R"("timexes":[{"begin":13.0,"end":17,"val":"X","n":1.50},)" +
                           R"({"id":"t1","begin":5,"end":8,"text":"May","type":"DATE"}]})";
  const std::vector<Annotation> annotations = {
      {{0, 2}, "SET", "P1D"}, {{3, 9}, "DATE", ""}, {{14, 18}, "DATE", "2020-06"}};
  EXPECT_THAT(
      ReviseGoldFile("a.jsonl", line, {1, {annotations}, true}),
      testing::AllOf(testing::StartsWith(
                         head + R"("timexes":[{"begin":0,"end":1,"type":"SET","value":"P1D"},)" +
                         R"({"begin":13.0,"end":17,"val":"2020-06","n":1.50)"),
                     testing::EndsWith(R"({"id":"t1","begin":2,"end":8,"text":"in May",)"
                                       R"("type":"DATE"}],"reviewed":false})")));
}

TEST(GoldRevision, JsonLinesKeepNumbersThatTheParserCannotHold) {
  const std::string line =
      R"({"text":"NaN","a":NaN,"b":[-Infinity,12345678901234567890123],"timexes":[]})";
  EXPECT_EQ(ReviseGoldFile("a.jsonl", line, {}), line);
}

constexpr std::string_view kCommentedXml =
    R"(<TimeML><TEXT>In <TIMEX3 tid="t8" type="DATE" value="2020-05" note="" )"
    R"(comment="a &amp; b">May</TIMEX3> or June</TEXT></TimeML>)";
constexpr std::string_view kCommentedJson =
    R"({"text":"In May or June","timexes":[{"id":"t8","begin":3,"end":6,"text":"M\u0061y",)"
    R"("type":"DATE","value":"2020-05","mod":null,"p":NaN,"by":{"a":["}"]}}]})";

std::string ReviseAnnotations(std::string_view content,
                              const std::vector<Annotation>& annotations) {
  return ReviseGoldFile(content.starts_with('{') ? "a.jsonl" : "a.tml", content,
                        {0, {annotations}});
}

TEST(GoldRevision, MarkupRestoresARemovedAnnotation) {
  for (const std::string_view content : {kCommentedXml, kCommentedJson}) {
    std::vector<Annotation> annotations = ReadGoldMarkup(content, 0);
    const std::string removed = ReviseAnnotations(content, {});
    ASSERT_FALSE(removed.contains("t8"));
    EXPECT_EQ(ReviseAnnotations(removed, annotations), content);

    annotations[0].span.begin = 0;
    annotations[0].value = "2021";
    const Annotation restored = ReadGoldMarkup(ReviseAnnotations(removed, annotations), 0).at(0);
    EXPECT_EQ(restored.span, annotations[0].span);
    EXPECT_EQ(restored.value, "2021");
    EXPECT_THAT(restored.attribute(kMarkupAttribute), HasSubstr("t8"));
  }
}

TEST(GoldRevision, ARestoredAnnotationGetsANewIdIfItsIdIsInUse) {
  const std::string_view xml =
      R"(<TimeML><TEXT>In May or <TIMEX3 tid="t8" type="DATE" value="X">June</TIMEX3></TEXT></TimeML>)";
  const std::vector annotations = {ReadGoldMarkup(kCommentedXml, 0)[0], ReadGoldMarkup(xml, 0)[0]};
  EXPECT_THAT(ReviseAnnotations(xml, annotations),
              HasSubstr(R"(<TIMEX3 tid="t1" type="DATE" value="2020-05" note="")"));
}

TEST(GoldRevision, MarkupCannotChangeTheRestOfTheFile) {
  const auto restore = [](std::string_view content, const char* markup) {
    const std::vector<Annotation> annotations = {
        {{3, 6}, "DATE", "X", {{kMarkupAttribute, markup}}}};
    return ReviseAnnotations(ReviseAnnotations(content, {}), annotations);
  };
  EXPECT_EQ(restore(kCommentedXml, R"(<TIMEX3 a='"&gt;&lt;b' a="2"><EVENT/>text)"),
            R"(<TimeML><TEXT>In <TIMEX3 a="&quot;&gt;&lt;b" type="DATE" value="X">May</TIMEX3>)"
            " or June</TEXT></TimeML>");
  EXPECT_THROW(restore(kCommentedXml, "<EVENT>"), Error);
  for (const char* markup : {"{},{}", R"({}],"text":"b","a":[{})", "{\n}", "{", "{a}", "[]"})
    EXPECT_THROW(restore(kCommentedJson, markup), Error) << markup;
}

TEST(GoldRevision, EvalSkipsDraftsWithAWarning) {
  const std::string body =
      R"(><TEXT><TIMEX3 type="DATE" value="2020-05">May 2020</TIMEX3></TEXT></TimeML>)";
  const TestDirectory test_directory(
      {{"gold/a.tml", "<TimeML" + body},
       {"gold/b.tml", R"(<TimeML reviewed="false")" + body},
       {"gold/c.jsonl", R"({"text": "1999", "timexes": [], "reviewed": false})"},
       {"gold/d.jsonl", R"({"text": "1999", "timexes": [], "reviewed": "False"})"}});
  const ProcessResult scored = test_directory.Run("timesmith eval gold --json");
  EXPECT_THAT(scored.out, HasSubstr(R"("documents": 1,)"));
  EXPECT_THAT(scored.err, HasSubstr("skipped 3 documents not yet reviewed"));
  EXPECT_THAT(test_directory.Run("timesmith eval gold/b.tml").err, HasSubstr("only drafts"));
}

}  // namespace
}  // namespace timesmith
