// Gold as brat, Anafora, WebAnno, the i2b2 tools and TEI editors write it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "eval/corpus/gold_formats.h"
#include "runtime/base/error.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

struct ToolGold {
  std::vector<AnnotatedDocument> documents;
  // Of all documents, as Describe formats them; or the error message.
  std::string annotations;
  std::vector<std::string> warnings;

  const Document& document() const { return documents.at(0).document; }
  std::string FormatCreationTime() const { return ToTimex(document().creation_time.value()); }
};

ToolGold ReadToolGold(const Files& files, const GoldOptions& options = {}) {
  const TestDirectory test_directory(files);
  GoldListing listing = ListGoldFiles(test_directory.path(), options);
  ToolGold gold;
  try {
    for (const InputFile& file : listing.files)
      gold.documents.append_range(ReadGoldFile(file.path, options, &listing.skipped));
  } catch (const Error& error) {
    gold.annotations = error.what();
  }
  for (const AnnotatedDocument& read : gold.documents)
    gold.annotations += Describe(read.document, {{.annotations = read.annotations}}) + read.error;
  gold.warnings = listing.skipped.FormatWarnings();
  return gold;
}

TEST(Brat, ValuesComeFromNotesAndAttributes) {
  const ToolGold gold = ReadToolGold(
      {{"a.txt", "Ada left late in May, for 2 days, each week, at noon."},
       {"a.ann",
        "A1\tMod T2 END\nT1\tPerson 0 3\tAda\nT2\tDate 9 20\tlate in May\n"
        "#1\tAnnotatorNotes T2\t2019-05\nT3\tTIMEX3 26 32\t2 days\nA2\tvalue T3 P2D\n"
        "T4\tTimex 34 43\teach week\nA3\tType T4 Set\n#2\tAnnotatorNotes T4\tval=P1W, quant=EACH\n"
        "T5\tTIME 48 52\tnoon\n#3\tAnnotatorNotes T5\task Ada\nR1\tDuring Arg1:T1 Arg2:T2\t\n"},
       {"annotation.conf", "[entities]"}});
  EXPECT_EQ(gold.annotations,
            "[Ada] Person ; [late in May] DATE 2019-05 mod=END; [2 days] DURATION P2D; "
            "[each week] SET P1W quant=EACH; [noon] TIME ");
  EXPECT_THAT(gold.warnings, ElementsAre(HasSubstr("notes that hold no value (1)")));
  EXPECT_THAT(gold.documents.at(0).links,
              ElementsAre(Link{"During", {{"Arg1", AnnotationId{0}}, {"Arg2", AnnotationId{1}}}}));
}

TEST(Brat, NotesAreReadAsTypedAndProseIsNoValue) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"2003-07-08 16:45", "2003-07-08T16:45"},
      {"2003-07-08 6:45:10", "2003-07-08T06:45:10"},
      {"Value: 2003-07, Mod: END", "2003-07 mod=END"},
      {"mod: END; val: 2003-07.", "2003-07 mod=END"},
      {"val=P1W,quant=EACH", "P1W quant=EACH"},
      {"P1.5D.", "P1.5D"},
      {"2003-07-08 (from the header)", "2003-07-08"},
      {"2003-07-09 was a typo, ask again", ""},
      {"value: unclear", ""},
      {"maybe value=2003 here", ""}};
  for (const auto& [note, expected] : cases) {
    const ToolGold gold = ReadToolGold(
        {{"a.txt", "then"}, {"a.ann", "T1\tDATE 0 4\tthen\n#1\tAnnotatorNotes T1\t" + note}});
    EXPECT_EQ(gold.annotations, "[then] DATE " + expected) << note;
    EXPECT_EQ(gold.warnings.size(), expected.empty() ? 1 : 0) << note;
  }
}

TEST(Brat, ASubtypeDoesNotReplaceTheTypeOfTheLabel) {
  const ToolGold gold =
      ReadToolGold({{"a.txt", "noon"}, {"a.ann", "T1\tTime 0 4\tnoon\nA1\tType T1 Relative\n"}});
  EXPECT_EQ(gold.annotations, "[noon] TIME ");
  EXPECT_THAT(gold.warnings, ElementsAre("dropped attributes (1): type"));
}

TEST(Brat, OffsetsFitHoweverTheTextWasSaved) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"😀é\nx\nin May.", "8 11"},       {"😀é\r\nx\r\nin May.", "10 13"},
      {"😀é\r\nx\r\nin May.", "8 11"},   {"😀é\nx\nin May.", "10 13"},
      {"\uFEFF😀é\nx\nin May.", "9 12"}, {"😀é\nx\nin May.", "12 15"}};
  for (const auto& [text, offsets] : cases) {
    const ToolGold gold =
        ReadToolGold({{"a.txt", text}, {"a.ann", "T1\tDATE " + offsets + "\tMay\r\n"}});
    EXPECT_EQ(gold.annotations, "[May] DATE ") << text << offsets;
    EXPECT_THAT(gold.warnings, IsEmpty());
  }
}

TEST(Brat, DiscontinuousSpansAreJoinedAndOnlyRealGapsAreCounted) {
  const ToolGold gold =
      ReadToolGold({{"a.txt", "4\nMay; June or July 2020"},
                    {"a.ann", "T1\tDATE 0 1;2 5\t4 May\nT2\tDATE 7 11;20 24\tJune 2020\n"}});
  EXPECT_EQ(gold.annotations, "[4\nMay] DATE ; [June or July 2020] DATE ");
  EXPECT_THAT(gold.warnings, ElementsAre(HasSubstr("gaps included (1)")));
}

TEST(Brat, ErrorsNameTheCause) {
  EXPECT_THAT(ReadToolGold({{"a.ann", ""}}).annotations, EndsWith("a.txt is missing"));
  EXPECT_THAT(ReadToolGold({{"a.txt", "in June"}, {"a.ann", "\nT1\tDATE 3 6\tMay"}}).annotations,
              EndsWith(R"(a.ann: line 2: the text from 3 to 6 is "Jun", not "May")"));
  EXPECT_THAT(ReadToolGold({{"a.txt", ""}, {"a.ann", "T1\tDATE x"}}).annotations,
              HasSubstr("line 1: expected a span"));
}

TEST(Brat, AProjectMayHaveItsOwnLabels) {
  EXPECT_EQ(
      ReadToolGold({{"a.txt", "Mai"}, {"a.ann", "T1\tDatum 0 3\tMai"}}, {.time_labels = {"datum"}})
          .annotations,
      "[Mai] DATE ");
}

std::string FormatEntity(std::string_view span, std::string_view type,
                         std::string_view properties) {
  return fmt::format(
      "<entity><id>1@e@n@x</id><span>{}</span><type>{}</type><properties>{}</properties></entity>",
      span, type, properties);
}

std::string FormatAnafora(const std::string& entities) {
  return "<data><info/><annotations>" + entities + "</annotations></data>";
}

TEST(Anafora, ReadsTheThymeSchemaWithUtf16Offsets) {
  const ToolGold gold = ReadToolGold(
      {{"n.1/n.1", "2012-03-04 😀 pain for 3 days, postop"},
       {"n.1/n.1.Temporal-Entity.gold.completed.xml",
        FormatAnafora(FormatEntity("0,10", "DOCTIME", "") + FormatEntity("14,18", "EVENT", "") +
                      FormatEntity("23,24;25,29", "TIMEX3", "<Class>DURATION</Class>") +
                      FormatEntity("31,37", "TIMEX3", "<Class>PREPOSTEXP</Class>") +
                      "<relation><type>TLINK</type></relation>")}});
  EXPECT_EQ(gold.annotations, "[2012-03-04] DATE ; [pain] EVENT ; [3 days] DURATION ");
  EXPECT_EQ(gold.document().id, "n.1");
  EXPECT_EQ(gold.FormatCreationTime(), "2012-03-04");
  EXPECT_THAT(gold.warnings, ElementsAre(EndsWith("(2): PREPOSTEXP, TLINK")));
}

TEST(Anafora, APropertyThatHoldsAnIdIsARole) {
  const ToolGold gold = ReadToolGold(
      {{"n", "pain today"},
       {"n.xml",
        FormatAnafora(FormatEntity("0,4", "EVENT", "") +
                      "<entity><id>2@e@n@x</id><span>5,10</span><type>TIMEX3</type></entity>"
                      "<relation><type>TLINK</type><properties><Source>2@e@n@x</Source>"
                      "<Type>CONTAINS</Type><Target>1@e@n@x</Target></properties></relation>")}});
  EXPECT_THAT(gold.documents.at(0).links,
              ElementsAre(Link{"TLINK",
                               {{"source", AnnotationId{1}}, {"target", AnnotationId{0}}},
                               {{"type", "CONTAINS"}}}));
}

TEST(Anafora, OffsetsThatSplitAWordAreReported) {
  EXPECT_THAT(ReadToolGold({{"n", "Back on Monday"},
                            {"n.xml", FormatAnafora(FormatEntity("6,12", "TIMEX3", ""))}})
                  .warnings,
              ElementsAre(HasSubstr("inside a word")));
}

TEST(Anafora, EachDocumentIsReadFromOneAnnotatorsFile) {
  const auto version = [](const std::string& value) {
    return FormatAnafora(
        FormatEntity("3,6", "TIMEX3", "<type>DATE</type><value>" + value + "</value><mod/>"));
  };
  Files files = {
      {"n/n", "in May"},
      {"n/n.Coreference.gold.completed.xml", FormatAnafora(FormatEntity("0,2", "Markable", ""))},
      {"n/n.TimeML.al.inprogress.xml", version("2001")},
      {"n/n.TimeML.bo.completed.xml", version("2002")}};
  EXPECT_EQ(ReadToolGold(files).annotations, "[May] DATE 2002");
  files["n/n.TimeML.gold.completed.xml"] = version("2003");
  const ToolGold gold = ReadToolGold(files);
  EXPECT_EQ(gold.annotations, "[May] DATE 2003");
  EXPECT_THAT(gold.warnings,
              ElementsAre(testing::ContainsRegex("other annotators.*\\(3\\).*TimeML.bo")));
  const ToolGold chosen = ReadToolGold(files, {.annotator = "al"});
  EXPECT_EQ(chosen.annotations, "[May] DATE 2001");
  EXPECT_THAT(chosen.warnings, Contains(HasSubstr("still in progress (1)")));
}

TEST(WebAnno, ReadsStackedMultiTokenAndSubTokenSpans) {
  const ToolGold gold =
      ReadToolGold({{"a.tsv",
                     "#FORMAT=WebAnno TSV 3.3\n"
                     "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma|value\n"
                     "#T_SP=webanno.custom.Event|ROLE_webanno.custom.Event:args_webanno.custom."
                     "Link|uima.tcas.Annotation\n"
                     "#T_SP=webanno.custom.Timex|kind|value\n"
                     "#T_RL=webanno.custom.Tlink|rel|BT_webanno.custom.Timex\n\n\n"
                     "#Text=😀 date\\\\ each May\n"
                     "1-1\t0-2\t😀\t_\t_\t_\t_\t_\t_\t_\t\n"
                     "1-2\t3-8\tdate\\\\\tdate\t_\t_\t_\t_\t_\t_\t\n"
                     "1-3\t9-13\teach\t_\t_\t_\tSET[1]\tP1Y[1]\t_\t_\t\n"
                     "1-4\t14-17\tMay\t_\t_\t_\tSET[1]|DATE[2]\tP1Y[1]|XXXX-05[2]\t_\t_\t\n\n"
                     "#Sentence.id=s2\n#Text=😀FY2020\n#Text=[now]\n"
                     "2-1\t18-26\t😀FY2020\t_\t_\t_\t_\t_\t_\t_\t\n"
                     "2-1.1\t22-26\t2020\t_\t_\t_\t*\t2020\t_\t_\t\n"
                     "2-2\t27-32\t\\[now\\]\t_\t_\t_\tDATE\tPRESENT\\_REF\tBEFORE\t1-4[2_0]\t\n"}});
  EXPECT_EQ(gold.annotations,
            "[each May] SET P1Y; [May] DATE XXXX-05; [2020] DATE 2020; [[now]] DATE PRESENT_REF");
  EXPECT_EQ(gold.document().text, "😀 date\\ each May\n😀FY2020\n[now]");
  EXPECT_THAT(gold.warnings, ElementsAre(EndsWith("(2): Lemma, Tlink")));
}

TEST(WebAnno, OnlyLabelFeaturesMakeATimeExpression) {
  const auto read = [](std::string_view layer, std::string_view value, const GoldOptions& options) {
    return ReadToolGold(
               {{"a.tsv", fmt::format("#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.{}\n\n"
                                      "#Text=daily\n1-1\t0-5\tdaily\t{}\n",
                                      layer, value)}},
               options)
        .annotations;
  };
  EXPECT_EQ(read("Connective|type", "temporal", {}), "[daily] Connective  type=temporal");
  EXPECT_EQ(read("Event|aspect", "frequency", {}), "[daily] Event  aspect=frequency");
  EXPECT_EQ(read("Span|role", "duration", {}), "[daily] Span  role=duration");
  EXPECT_EQ(read("Drug|label", "frequency", {}), "[daily] SET ");
  EXPECT_EQ(read("ClinicalEntity|type", "frequency", {}), "[daily] SET ");
  EXPECT_EQ(read("Angabe|art", "Datum", {.time_labels = {"Datum"}}), "[daily] DATE ");
}

TEST(WebAnno, ASpreadsheetMayHaveQuotedItsCells) {
  const ToolGold gold =
      ReadToolGold({{"a.tsv",
                     "#FORMAT=WebAnno TSV 3.3\t\t\r\n#T_SP=custom.Time|\t\t\r\n\t\t\r\n"
                     "\"#Text=\"\"now\"\t\t\r\n1-1\t0-1\t\"\"\"\"\t_\r\n1-2\t1-4\tnow\t*\r\n"}});
  EXPECT_EQ(gold.document().text + ' ' + gold.annotations, "\"now [now] DATE ");
}

TEST(WebAnno, AProjectExportIsReadFromItsCuratedNamedEntities) {
  const auto version = [](const std::string& label) {
    return "#FORMAT=WebAnno TSV "
           "3.2\n#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value\n\n"
           "#Text=Ada, May\n1-1\t0-3\tAda\t*\tPER\n1-2\t3-4\t,\t_\t_\n1-3\t5-8\tMay\t*\t" +
           label + "\n";
  };
  const ToolGold gold = ReadToolGold({{"annotation/memo.txt/al.tsv", version("PER")},
                                      {"curation/memo.txt/CURATION_USER.tsv", version("DATE")}});
  EXPECT_EQ(gold.annotations, "[Ada] PER ; [May] DATE ");
  EXPECT_EQ(gold.document().id, "memo");
  EXPECT_THAT(gold.warnings, ElementsAre(EndsWith("al.tsv")));
}

TEST(I2b2, ReadsMalformedXmlWithSectionTimes) {
  for (const int shift : {0, 1, -1}) {
    const auto format_offsets = [&](int begin, int end) {
      return fmt::format(R"(start="{}" end="{}")", begin + shift, end + shift);
    };
    const ToolGold gold = ReadToolGold(
        {{"1.xml",
          fmt::format("<ClinicalNarrativeTemporalAnnotation>\r\n<TEXT><![CDATA[\r\n5/1/12\r\n5/4/"
                      "12\r\nD & C <2\" q.d. > 2 days]]></TEXT>\r\n<TAGS>\r\n"
                      R"(<EVENT id="E0" {} text="D & C <2"" type="TREATMENT" />
<TIMEX3 id="T0" {} text="5/1/12" type="DATE" val="2012-05-01" mod="NA" />
<!-- <TIMEX3 id="T9" start="0" end="1" /> -->
<TIMEX3 id="T1" {} text="q.d." type="FREQUENCY" val="RP1D" mod="NA" />
<TIMEX3 id="T2" {} text="> 2 days" type="DURATION" val="p2d" mod="MORE" />
<TLINK id="TL0" fromID="E0" fromText="D & C" toID="T0" type="AFTER" />
<SECTIME id="S0" {} text="5/1/12" type="ADMISSION" dvalue="2012-05-01" />
<SECTIME id="S1" {} text="5/4/12" type="DISCHARGE" dvalue="2012-05-04" />
</TAGS></ClinicalNarrativeTemporalAnnotation>)",
                      format_offsets(15, 24), format_offsets(1, 7), format_offsets(25, 29),
                      format_offsets(30, 38), format_offsets(1, 7), format_offsets(8, 14))}});
    EXPECT_EQ(gold.annotations,
              "[5/1/12] DATE 2012-05-01; [5/4/12] DATE 2012-05-04; [D & C <2\"] EVENT  "
              "type=TREATMENT; [q.d.] SET P1D; [> 2 days] "
              "DURATION P2D mod=MORE_THAN");
    EXPECT_EQ(gold.FormatCreationTime(), "2012-05-04");
    EXPECT_THAT(
        gold.documents.at(0).links,
        ElementsAre(Link{
            "TLINK", {{"from", AnnotationId{2}}, {"to", AnnotationId{0}}}, {{"type", "AFTER"}}}));
    EXPECT_THAT(gold.warnings, IsEmpty());
  }
}

TEST(I2b2, OneDriftedOffsetIsMovedToItsQuoteAndCounted) {
  const ToolGold gold =
      ReadToolGold({{"1.xml", R"(<Task><TEXT><![CDATA[May &amp; June]]></TEXT><TAGS>
<TIMEX3 spans="0~3" text="May"/><TIMEX3 spans="6~10" text="June"/><TIMEX3 spans="-1~-1" text=""/></TAGS></Task>)"}});
  EXPECT_EQ(gold.annotations, "[May] DATE ; [] DATE ; [June] DATE ");
  EXPECT_THAT(gold.warnings,
              ElementsAre(HasSubstr("cover no text (1)"), HasSubstr("that they quote (1)")));
}

TEST(Tei, DatingAttributesBecomeValues) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<date when='--05-04'>4 <hi>May</hi></date>", "[4 May] DATE XXXX-05-04"},
      {"<date when='-0044'> 44 BC </date>", "[44 BC] DATE BC0044"},
      {"<time when='14:30:00'>2:30 pm</time>", "[2:30 pm] TIME XXXX-XX-XXT14:30"},
      {"<date when-iso='1999-W04'>that week</date>", "[that week] DATE 1999-W04"},
      {"<date dur='P3D'>three days</date>", "[three days] DURATION P3D"},
      {"<date from='1914' to='1918'>from 1914 to 1918</date>",
       "[1914] DATE 1914; [1918] DATE 1918"},
      {"<date from='1998-05-04' to='1998-05-06'>4–6 May</date>",
       "[4] DATE 1998-05-04; [6 May] DATE 1998-05-06"},
      {"<date from='1' to='2'><date when='1901'>then</date> on</date>", "[then] DATE 1901"},
      {"<date notBefore='1860' notAfter='1869'>the 1860s</date>", "[the 1860s] DATE 186"},
      {"<date notBefore='1920-01-01' notAfter='1929-12-31'>the twenties</date>",
       "[the twenties] DATE 192"},
      {"<date notBefore='1700-01' notAfter='1799-12'>the 1700s</date>", "[the 1700s] DATE 17"},
      {"<origDate when='1402'>1402</origDate>", "[1402] DATE 1402"},
      {"<date from='1801-05-22' to='1801-06-03'>twenty-second May until 3 June</date>",
       "[twenty-second May until 3 June] DATE "},
      {"<date from='1801-06' to='1802'>mid-1801 onwards</date>", "[mid-1801 onwards] DATE "},
      {"<date from='1801-05-22' to='1801-06-03'>twenty-second May – 3 June</date>",
       "[twenty-second May] DATE 1801-05-22; [3 June] DATE 1801-06-03"},
      {"<date from='1801-05-22' to='1801-06-03'>22 May-3 June</date>",
       "[22 May] DATE 1801-05-22; [3 June] DATE 1801-06-03"},
      {"<date from='1801-05' to='1801-06'>May - June</date>",
       "[May] DATE 1801-05; [June] DATE 1801-06"},
      {"<date from='1914' to='1918'>1914-18</date>", "[1914] DATE 1914; [18] DATE 1918"},
      {"<date notBefore='1860'>after 1860</date>", "[after 1860] DATE 1860 mod=ON_OR_AFTER"},
      {"<date notBefore='1801' notAfter='1804'>in his youth</date>", "[in his youth] DATE "},
      {"<date when='1801'><choice><sic>1081</sic><corr>1801</corr></choice><del>x</del></date>",
       "[1801] DATE 1801"}};
  for (const auto& [markup, expected] : cases)
    EXPECT_EQ(ReadToolGold({{"a.xml", "<text><p>So " + markup + ".</p></text>"}}).annotations,
              expected);
}

TEST(Tei, TheHeaderGivesTheCreationTimeAndNoText) {
  const ToolGold gold =
      ReadToolGold({{"a.xml", R"(<teiCorpus xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/>
<TEI xml:id="one"><teiHeader><fileDesc><publicationStmt><date when="2020">2020</date></publicationStmt></fileDesc>
<profileDesc><correspDesc><correspAction type="received"><date when="1850-03-09"/></correspAction>
<correspAction type="sent"><date when="1850-03-02"/></correspAction></correspDesc></profileDesc></teiHeader>
<text xml:lang="de"><body><head>An <persName>Ada</persName></head><p><date when="1850-03-01">gestern</date></p></body></text></TEI>
<TEI><text><p>nichts</p></text></TEI></teiCorpus>)"}});
  ASSERT_EQ(gold.documents.size(), 2);
  EXPECT_EQ(gold.annotations, "[gestern] DATE 1850-03-01");
  EXPECT_EQ(gold.document().text, "An Ada\n\ngestern");
  EXPECT_EQ(gold.document().id + ' ' + gold.document().language, "one de");
  EXPECT_EQ(gold.FormatCreationTime(), "1850-03-02");
  EXPECT_THAT(gold.warnings, ElementsAre(EndsWith("(1): persName"), HasSubstr("in a header (2)")));
}

TEST(Tei, OnlyADateOfTheSourceIsTheCreationTime) {
  const auto read = [](std::string_view header, std::string_view body) {
    const ToolGold gold = ReadToolGold(
        {{"a.xml",
          fmt::format("<TEI><teiHeader><publicationStmt><date when='2020'/></publicationStmt>"
                      "{}</teiHeader><text>{}</text></TEI>",
                      header, body)}});
    return gold.document().creation_time ? gold.FormatCreationTime() : "none";
  };
  const std::string printing = "<sourceDesc><bibl><date when='1930'/></bibl></sourceDesc>";
  const std::string dateline = "<dateline><date when='1871-09-02'>2 Sept.</date></dateline>";
  EXPECT_EQ(read("", ""), "none");
  EXPECT_EQ(read(printing, ""), "1930");
  EXPECT_EQ(read(printing + "<creation><date notBefore='1850'/></creation>", ""), "none");
  EXPECT_EQ(read(printing, dateline), "1871-09-02");
  EXPECT_EQ(read(printing, "<floatingText>" + dateline + "</floatingText>"), "1930");
  EXPECT_EQ(read(printing + "<msDesc><origDate when='1402'/></msDesc>", ""), "1402");
  EXPECT_EQ(read("<sourceDesc><listPerson><person><birth><date when='1799'/></birth></person>"
                 "</listPerson></sourceDesc>",
                 ""),
            "none");
}

// Words with nested annotations, each on a different span.
AnnotatedDocument MakeRandomGold(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  AnnotatedDocument gold{.document = {.id = pick({"d", "a b/c"}),
                                      .creation_time = ParseCreationTime("2001-02-03"),
                                      .language = "de"}};
  std::string& text = gold.document.text;
  std::vector<uint32_t> starts;
  for (int word = 0; word < 12; ++word) {
    if (random() % 2 == 0) starts.push_back(static_cast<uint32_t>(text.size()));
    text += pick({"May", "😀", "é&amp;", "<b>", "昨天", "\"4\""});
    for (; !starts.empty() && random() % 2 == 0; starts.pop_back()) {
      Annotation annotation{{starts.back(), static_cast<uint32_t>(text.size())},
                            pick({"DATE", "TIME", "DURATION", "SET"}),
                            pick({"", "2001-05", "P1D", "odd \"x\", y"})};
      if (random() % 3 == 0) annotation.attributes = {{"mod", "END"}, {"quant", "at least"}};
      gold.annotations.push_back(std::move(annotation));
    }
    text += pick({" ", "\n", "\r\n", "\t", ""});
  }
  SortAnnotations(gold);
  return gold;
}

TEST(GoldRoundTrip, KeepsTextAndNestedAnnotations) {
  std::mt19937 random(18);
  for (int round = 0; round < 40; ++round) {
    const AnnotatedDocument expected = MakeRandomGold(random);
    for (const GoldFormat format :
         {GoldFormat::kBrat, GoldFormat::kJsonLines, GoldFormat::kTimeMl, GoldFormat::kTimex2}) {
      SCOPED_TRACE(fmt::format("{}: {}", kGoldFormatNames[Index(format)], expected.document.text));
      const ToolGold actual = ReadToolGold(WriteGoldFiles({&expected, 1}, format));
      ASSERT_EQ(actual.annotations,
                Describe(expected.document, {{.annotations = expected.annotations}}));
      EXPECT_EQ(actual.documents.at(0).annotations, expected.annotations);
      EXPECT_EQ(actual.document().text, expected.document.text);
      EXPECT_EQ(actual.document().id, expected.document.id);
      EXPECT_EQ(actual.document().language + actual.FormatCreationTime(), "de2001-02-03");
      EXPECT_THAT(actual.warnings, IsEmpty());
    }
  }
}

}  // namespace
}  // namespace timesmith
