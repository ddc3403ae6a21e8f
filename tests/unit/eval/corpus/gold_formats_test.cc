#include "eval/corpus/gold_formats.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/base/error.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<AnnotatedDocument> ReadDirectory(const fs::path& directory,
                                             const GoldOptions& options = {}) {
  std::vector<AnnotatedDocument> documents;
  for (const InputFile& file : FindGoldFiles(directory, options)) {
    for (AnnotatedDocument& gold : ReadGoldFile(file.path, options))
      documents.push_back(std::move(gold));
  }
  return documents;
}

std::string FormatCreationTime(const Document& document) {
  return document.creation_time ? ToTimex(*document.creation_time) : "none";
}

// A line for each document, or the error.
std::string Read(const Files& files, const GoldOptions& options = {}) {
  const TestDirectory test_directory(files);
  std::string out;
  try {
    for (const AnnotatedDocument& gold : ReadDirectory(test_directory.path(), options)) {
      out += fmt::format("{}|{}|{}|{}{}\n", gold.document.id, FormatCreationTime(gold.document),
                         gold.document.text, Describe(gold.document, {{gold.annotations}}),
                         gold.error);
    }
  } catch (const Error& error) {
    return std::string(error.what()).substr(test_directory.path().native().size() + 1);
  }
  return out;
}

std::string FormatApf(std::string_view offsets) {
  return fmt::format(R"(<source_file><document DOCID="a"><timex2 VAL="2001">
<timex2_mention><extent><charseq {}>2001</charseq></extent></timex2_mention></timex2></document></source_file>)",
                     offsets);
}

TEST(GoldFormats, ReadsTimeMlAndSkipsOtherFiles) {
  EXPECT_EQ(
      Read(
          {{"a.tml",
            R"(<TimeML><TEXT><EVENT eid="e1">Go</EVENT> <TIMEX3 type="DATE" value="2001">then</TIMEX3></TEXT><TLINK/></TimeML>)"},
           {"README.md", "<TimeML>"},
           {"timeml.dtd", "<!ELEMENT a ANY>"},
           {"build.xml", "<project/>"}}),
      "a|none|Go then|[then] DATE 2001\n");
}

TEST(GoldFormats, ReadsTimex2WithBareAmpersandsAndNesting) {
  EXPECT_EQ(
      Read(
          {{"a.xml",
            R"(<DOC><DOCNO> d </DOCNO><DATETIME><TIMEX2 val="2001-02-03">x</TIMEX2></DATETIME><TEXT>A & B &lt; <TIMEX2 VAL="P1D" MOD="APPROX">a day of <timex2 val="XXXX-05" set="YES">Mays</timex2></TIMEX2></TEXT></DOC>)"}}),
      "d|2001-02-03|A & B < a day of Mays|[a day of Mays] DURATION P1D mod=APPROX; [Mays] SET "
      "XXXX-05\n");
}

TEST(GoldFormats, ApfCountsCharactersOutsideTags) {
  EXPECT_EQ(Read({{"a.sgm", "<DOC>h<TEXT>é&amp; 2001</TEXT></DOC>"},
                  {"a.apf.xml", FormatApf(R"(START="8" END="11")")}}),
            "a|none|é& 2001|[2001] DATE 2001\n");
}

TEST(GoldFormats, ApfMayCountBytes) {
  EXPECT_EQ(Read({{"a.sgm", "<TEXT>é 2001.</TEXT>"},
                  {"a.key.apf.xml", FormatApf(R"(START="3" END="6")")}}),
            "a|none|é 2001.|[2001] DATE 2001\n");
}

TEST(GoldFormats, ApfAcceptsWindowsLineEnds) {
  EXPECT_EQ(Read({{"a.sgm", "<TEXT>a\r\n2001.</TEXT>"},
                  {"a.apf.xml", FormatApf(R"(START="2" END="5")")}}),
            "a|none|a\n2001.|[2001] DATE 2001\n");
}

TEST(GoldFormats, ReadsCat) {
  EXPECT_EQ(
      Read(
          {{"a.xml",
            R"(<Document doc_name="c"><token t_id="1" sentence="0">Go</token><token t_id="2" sentence="0">now</token>
<token t_id="3" sentence="0">!</token><token t_id="4" sentence="1">More</token><Markables><EVENT><token_anchor t_id="1"/></EVENT>
<TIMEX3 type="DATE" value="PRESENT_REF"><token_anchor t_id="2"/></TIMEX3>
<TIMEX3 value="2001-02-03" functionInDocument="CREATION_TIME"/></Markables></Document>)"}}),
      "c|2001-02-03|Go now!\nMore|[now] DATE PRESENT_REF\n");
}

TEST(GoldFormats, CatCutsMeantimeToItsAnnotatedSentences) {
  std::string tokens;
  for (int i = 0; i < 8; ++i)
    tokens += fmt::format(R"(<token t_id="{0}" sentence="{0}">{0}</token>)", i);
  EXPECT_EQ(
      Read({{"a.xml", R"(<Document url="http://en.wikinews.org/a">)" + tokens + "</Document>"}}),
      "a|none|0\n1\n2\n3\n4\n5|\n");
}

TEST(GoldFormats, XmiCountsUtf16Units) {
  EXPECT_EQ(
      Read({{"a.xmi", R"(<xmi:XMI><c:TIMEX3 begin="3" end="4" timex3Class="DATE" value="NO_VALUE"/>
<c:TIMEX3 begin="5" end="6" timex3Class="PREPOSTEXP"/><h:Timex3 begin="7" end="8" timexType="SET" timexValue="P1D" timexQuant="EACH"/>
<c:METADATA docTime="2001-02-03"/><cas:Sofa sofaString="😀 a b c"/></xmi:XMI>)"}}),
      "a|2001-02-03|😀 a b c|[a] DATE ; [c] SET P1D quant=EACH\n");
}

TEST(GoldFormats, ReadsBio) {
  EXPECT_EQ(
      Read({{"a.tsv",
             "*!-DCTVALUE=\"2001-02-03\"-!*\tO\t-\n\nMay\tB-DATE\t2001-05-04\n4\tI-"
             "DATE\t2001-05-04\n.\tO\t-\n\nAda\tB-PER\n-DOCSTART-\nnow B-TIME\n"}}),
      "a-1|2001-02-03|May 4.\nAda|[May 4] DATE 2001-05-04; [Ada] PER \na-2|none|now|[now] TIME \n");
  EXPECT_EQ(Read({{"a.txt", "x\tO\n"}, {"README", "y"}}, {.format = GoldFormat::kBio}),
            "a|none|x|\n");
}

TEST(GoldFormats, BioColumnsMayComeInAnyOrder) {
  for (const char* table :
       {"token,label,value\nIn,O,\nMay,B-DATE,2001-05\n", "In;O;\nMay;B-DATE;2001-05\n",
        "In\t-\tO\nMay\t2001-05\tB-DATE\n", "O\tIn\t_\nB-DATE\tMay\t2001-05\n",
        "-\tO\tIn\n2001-05\tB-DATE\tMay\n",
        "# text = In May\n1  In  IN  O  _\n2  May NNP B-DATE 2001-05\n",
        "Token\tLabel\tValue\n\"In\"\t\"O\"\t\"\"\n\"May\"\t\"B-DATE\"\t\"2001-05\"\n"})
    EXPECT_EQ(Read({{"a.tsv", table}}), "a|none|In May|[May] DATE 2001-05\n") << table;
}

TEST(GoldFormats, BioHasCommentsAndWhatASpreadsheetAdds) {
  EXPECT_EQ(Read({{"a.tsv", "# text = The B-52 left\n# O say\n1 In O _\n2 May B-DATE 2001-05\n"}}),
            "a|none|In May|[May] DATE 2001-05\n");
  EXPECT_EQ(Read({{"a.tsv", "# The B-52\nIn O\n#May B-DATE\n"}}), "a|none|In #May|[#May] DATE \n");
  EXPECT_EQ(Read({{"a.tsv",
                   "\"*!-DCTVALUE=\"\"2001-02-03\"\"-!*\",O,-\nGo,O,\n,,\nMay,B-DATE,2001-05\n"}}),
            "a|2001-02-03|Go\nMay|[May] DATE 2001-05\n");
  EXPECT_EQ(Read({{"a.tsv", "O\t*!-DCTVALUE=\"2001-02-03\"-!*\nO\tIn\nB-DATE\tMay\n"}}),
            "a|2001-02-03|In May|[May] DATE \n");
}

TEST(GoldFormats, JsonLinesMayBeTypedLoosely) {
  EXPECT_EQ(
      Read(
          {{"a.jsonl",
            R"({"text": "May", "timexes": [{"begin": 0, "end": 3, "type": " date", "value": "2021-05 "}]})"}}),
      "a|none|May|[May] DATE 2021-05\n");
}

TEST(GoldFormats, TempEval2TakesTheOpeningDateWithoutAList) {
  EXPECT_EQ(
      Read({{"base-segmentation.tab", "d\t0\t0\t3/2/01\nd\t1\t0\tcitt\xE0\n"},
            {"timex3-extents.tab", "d\t0\t0\ttimex3\tt1\t1\n"},
            {"timex3-attributes.tab",
             "d\t0\t0\ttimex3\tt1\t1\ttype\tDATE\nd\t0\t0\ttimex3\tt1\t1\tval\t2001-02-03\n"}},
           {.encoding = "latin1"}),
      "d|2001-02-03|3/2/01\ncittà|[3/2/01] DATE 2001-02-03\n");
}

TEST(GoldFormats, JsonLinesCountCodePoints) {
  const Files files = {
      {"a.jsonl",
       R"({"id": 7, "text": "😀 now", "dct": "2001", "timexes": [{"begin": 2, "end": 5, "type": "DATE", "value": "V"}]})"}};
  EXPECT_EQ(Read(files), "7|2001|😀 now|[now] DATE V\n");
  std::set<std::string> rules;
  std::vector<Annotation> saved =
      ReadSavedJsonLines(TestDirectory(files).path() / "a.jsonl", rules).at("7").annotations;
  EXPECT_THROW(ConvertSpansToBytes("abcd", saved), Error);
  ConvertSpansToBytes("😀 now", saved);
  EXPECT_EQ(saved.at(0).span, (Span{5, 8}));
}

TEST(GoldFormats, MalformedGoldNamesFileAndLine) {
  const std::vector<std::pair<Files, std::string>> cases = {
      {{{"a.tml", "<TimeML>\n<TEXT></TimeML>"}}, "a.tml: malformed XML at line 2"},
      {{{"a.sgm", "<DOC>\n<TIMEX2>x\n</DOC>"}}, "a.sgm: line 2: <timex2> is not closed"},
      {{{"a.sgm", "1999 2001"}, {"a.apf.xml", FormatApf(R"(START="0" END="3")")}},
       R"(a.apf.xml: line 2: the source has "1999")"},
      {{{"a.apf.xml", FormatApf("")}}, "a.apf.xml: source text"},
      {{{"a.xml",
         "<Document><Markables>\n<TIMEX3><token_anchor "
         "t_id='9'/></TIMEX3></Markables></Document>"}},
       "a.xml: line 2: unknown token id"},
      {{{"a.xmi", "<XMI><Sofa sofaString='a'/>\n<TIMEX3 end='2'/></XMI>"}},
       "a.xmi: line 2: the extent from 0 to 2"},
      {{{"a.xmi", "<XMI>\n<Sofa sofaString='&#xD800;'/></XMI>"}}, "a.xmi: line 2: XML cannot hold"},
      {{{"a.jsonl", R"({"text": "a now", "timexes": [{"begin": 1, "end": 4, "text": "now"}]})"}},
       R"(a.jsonl: line 1: the text from 1 to 4 is " no", not "now")"},
      {{{"a.jsonl", "\n{\"text\": \"a\"}"}}, R"(a.jsonl: line 2: "timexes" must be a list)"},
      {{{"base-segmentation.tab", "d\t0\t0\ta\n"},
        {"timex-extents.tab", "\ne\t0\t1\ttimex3\tt1\t1\n"}},
       "timex-extents.tab: line 2: base-segmentation.tab has no document e"}};
  for (const auto& [files, message] : cases) EXPECT_THAT(Read(files), testing::StartsWith(message));
}

TEST(GoldFormats, AMalformedRowFailsOnlyItsDocument) {
  EXPECT_EQ(Read({{"a.tsv", "a\tO\nb\n-DOCSTART-\nnow\tB-DATE\n"}}),
            "a-1|none|a|line 2: expected a token and a label: O, B-TYPE or I-TYPE\n"
            "a-2|none|now|[now] DATE \n");
  EXPECT_EQ(Read({{"base-segmentation.tab", "d\t0\t0\ta\ne\t0\t0\tnow\n"},
                  {"timex-extents.tab", "\nd\t0\t1\ttimex3\tt1\t1\ne\t0\t0\ttimex3\tt1\t1\n"}}),
            "d|none|a|timex-extents.tab: line 2: d has no token 1 in sentence 0\n"
            "e|none|now|[now]  \n");
  EXPECT_EQ(Read({{"a.jsonl", R"({"id": "x", "text": "a", "timexes": [{"begin": 0, "end": 9}]}
{"id": "y", "text": "now", "timexes": [{"begin": 0, "end": 3, "type": "DATE"}]})"}}),
            "x|none|a|line 1: the extent from 0 to 9 is not in a text of 1 characters\n"
            "y|none|now|[now] DATE \n");
}

TEST(GoldFormats, EncodingsAreNamedOrDeclaredButNeverGuessed) {
  const Files bare = {{"a.tml", "<TimeML>\n\xE9</TimeML>"}};
  EXPECT_EQ(Read(bare),
            "a.tml: line 2: invalid UTF-8 at byte 9 (0xE9); name the encoding with --encoding");
  EXPECT_EQ(Read(bare, {.encoding = "latin1"}), "a|none|\né|\n");
  EXPECT_THAT(Read(bare, {.encoding = "ascii"}), HasSubstr("line 2: invalid ascii at byte 9"));
  EXPECT_THAT(Read(bare, {.encoding = "nonesuch"}), HasSubstr("unknown encoding 'nonesuch'"));
  EXPECT_EQ(Read({{"a.tml", "<?xml version='1.0' encoding='ISO-8859-1'?><TimeML>\xE9</TimeML>"}}),
            "a|none|é|\n");
}

TEST(GoldFormats, WhatIsWrittenReadsBack) {
  const std::vector<AnnotatedDocument> documents =
      ReadTimeMl(R"(<all><TimeML><DOCID>../a b</DOCID><DCT><TIMEX3 value="2001-02-03T04:05"/></DCT>
<TEXT>é &lt;TIMEX2> &amp;amp; (<TIMEX3 type="SET" value="P1D" quant="&quot;>" freq="2X">each, <TIMEX3 type="DURATION" value="P1D">day</TIMEX3></TIMEX3>).
<TIMEX3 type="TIME" value="PAST_REF" mod="END">昨天</TIMEX3>了</TEXT></TimeML><TimeML><DOCID>z</DOCID><TEXT/></TimeML></all>)");
  for (size_t format = 0; format <= Index(kLastWritableFormat); ++format) {
    EXPECT_EQ(Read(WriteGoldFiles(documents, static_cast<GoldFormat>(format))),
              "../a b|2001-02-03T04:05|é <TIMEX2> &amp; (each, day).\n昨天了|"
              "[each, day] SET P1D quant=\"> freq=2X; [day] DURATION P1D; [昨天] TIME PAST_REF "
              "mod=END\nz|none||\n")
        << kGoldFormatNames[format];
  }
  EXPECT_THROW(WriteGoldFiles(documents, GoldFormat::kBio), Error);
}

TEST(GoldFormats, FileNamesAreSafeAndDistinct) {
  std::vector<AnnotatedDocument> documents;
  for (const char* id : {"a/b", "A_b", "a_b-2", "..", ""})
    documents.push_back({.document = {.id = id}});
  EXPECT_THAT(ListKeys(WriteGoldFiles(documents, GoldFormat::kTimeMl)),
              ElementsAre("A_b-2.tml", "_...tml", "_.tml", "a_b-2-2.tml", "a_b.tml"));
}

std::string RemoveSpaces(std::string_view text) {
  std::string out = CollapseWhitespace(text);
  std::erase(out, ' ');
  return out;
}

// What a converted corpus keeps of a document, but for white space.
std::vector<std::string> ListComparedFields(const AnnotatedDocument& gold) {
  std::vector<std::string> lines = {FormatCreationTime(gold.document)};
  // The converted corpora keep only the outermost of nested annotations.
  std::vector<Annotation> annotations = gold.annotations;
  std::ranges::stable_sort(annotations, InDocumentOrder, &Annotation::span);
  uint32_t end = 0;
  for (const Annotation& annotation : annotations) {
    if (annotation.span.empty() || annotation.span.begin < end) continue;
    end = annotation.span.end;
    lines.push_back(RemoveSpaces(Describe(gold.document, {{.annotations = {annotation}}})));
  }
  return lines;
}

// Converted documents are matched by their text, since some were renamed.
size_t CompareWithConverted(const std::vector<AnnotatedDocument>& samples,
                            const std::vector<AnnotatedDocument>& corpus) {
  size_t compared = 0;
  for (const AnnotatedDocument& sample : samples) {
    const std::string text = RemoveSpaces(sample.document.text);
    const auto converted = std::ranges::find_if(corpus, [&](const AnnotatedDocument& candidate) {
      return RemoveSpaces(candidate.document.text) == text;
    });
    if (converted == corpus.end()) continue;
    EXPECT_THAT(ListComparedFields(sample), testing::ContainerEq(ListComparedFields(*converted)))
        << sample.document.id;
    ++compared;
  }
  return compared;
}

TEST(GoldFormats, RawSamplesEqualTheirConvertedCopies) {
  const auto raw = GetDirectoryFromEnvironment("TIMESMITH_RAW_SAMPLES");
  const auto corpora = GetDirectoryFromEnvironment("TIMESMITH_CORPORA");
  if (!raw || !corpora) GTEST_SKIP() << "set TIMESMITH_RAW_SAMPLES and TIMESMITH_CORPORA";
  const std::vector<AnnotatedDocument> corpus = ReadDirectory(*corpora);
  const std::map<std::string, std::string> encodings = {{"timeml-events", ""},
                                                        {"timex2-inline", ""},
                                                        {"ace-apf", ""},
                                                        {"cat-xml", ""},
                                                        {"uima-xmi", ""},
                                                        {"bio-tsv", ""},
                                                        {"tempeval2-tab/it", "latin1"},
                                                        {"tempeval2-tab/zh", "GB18030"}};
  for (const auto& [directory, encoding] : encodings) {
    const std::vector<AnnotatedDocument> samples =
        ReadDirectory(*raw / directory, {.encoding = encoding});
    EXPECT_GE(samples.size(), 2U) << directory;
    EXPECT_EQ(CompareWithConverted(samples, corpus), samples.size()) << directory;
  }
}

}  // namespace
}  // namespace timesmith
