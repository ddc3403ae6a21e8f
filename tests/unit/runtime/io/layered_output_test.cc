// The writers on overlapping layers, typed attributes and links, and TimeML's way back.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <libxml/parser.h>

#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "runtime/base/error.h"
#include "runtime/io/annotation_json.h"
#include "runtime/io/csv_writer.h"
#include "runtime/io/highlight.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/timeml.h"
#include "runtime/io/type_filter.h"

namespace timesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// "é" makes byte offsets differ from code point offsets.
const Document kPaymentDocument{.id = "d", .text = "Café paid $5 on 3 May."};

Annotation MakeCustom(Span span, std::string type, std::string value,
                      std::vector<Attribute> attributes = {}) {
  return {span, std::move(type), std::move(value), std::move(attributes), "r", false};
}

// ZONE contains MONEY and crosses the DATE.
AnnotationStore MakePaymentStore() {
  return {{MakeCustom({0, 18}, "ZONE", "x"),
           MakeCustom({11, 13}, "MONEY", "5",
                      {{"rate", "-0.1", ValueType::kNumber},
                       {"due", "3 May", ValueType::kAnnotation, AnnotationId{2}}}),
           {{17, 22}, "DATE", "2021-05-03", {}, "day"}},
          {{"PAYMENT",
            {{"amount", AnnotationId{1}}, {"time", AnnotationId{2}}},
            {{"verb", "<pay>"}},
            "pay"}}};
}

std::string FormatTimeMl(const Document& document, const AnnotationStore& store,
                         std::span<const Interval> intervals = {}) {
  std::string xml;
  WriteTimeMl(document, store, xml, intervals);
  return xml;
}

bool IsWellFormedXml(const std::string& xml) {
  xmlDoc* tree = xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, 0);
  xmlFreeDoc(tree);
  return tree != nullptr;
}

// Everything that TimeML holds, independent of the order of annotations with equal spans.
std::multiset<std::string> ListStoreItems(const AnnotationStore& store) {
  const auto format_key = [&](AnnotationId id) {
    const Annotation& annotation = store.GetAnnotation(id);
    return fmt::format("{}-{} {} {} {}", annotation.span.begin, annotation.span.end,
                       annotation.is_timex, annotation.type, annotation.value);
  };
  const auto format_attributes = [&](const std::vector<Attribute>& attributes) {
    std::string text;
    for (const Attribute& attribute : attributes) {
      text += fmt::format(" {}={}", attribute.name,
                          attribute.type == ValueType::kAnnotation ? format_key(attribute.target)
                                                                   : attribute.value);
    }
    return text;
  };
  std::multiset<std::string> items;
  for (size_t i = 0; i < store.annotations.size(); ++i) {
    items.insert(format_key(static_cast<AnnotationId>(i)) +
                 format_attributes(store.annotations[i].attributes));
  }
  for (const Link& link : store.links) {
    std::string text = link.type + format_attributes(link.attributes);
    for (const LinkArgument& argument : link.arguments)
      text += fmt::format(" {}=({})", argument.role, format_key(argument.annotation));
    items.insert(text);
  }
  return items;
}

// For an ASCII text of `length` bytes. Timexes do not overlap each other; all else is arbitrary.
AnnotationStore MakeRandomStore(std::mt19937& random, uint32_t length) {
  constexpr Names<6> kTypes = {"MONEY", "place", "TEXT", "P", "LINK", "two words"};
  const auto pick = [&](size_t count) { return static_cast<uint32_t>(random() % count); };
  AnnotationStore store;
  for (uint32_t begin = pick(8); begin + 4 <= length; begin += 4 + pick(8))
    store.annotations.push_back({{begin, begin + 1 + pick(4)}, "DATE", std::to_string(pick(3))});
  const size_t timex_count = store.annotations.size();
  for (uint32_t count = pick(7); count > 0; --count) {
    const uint32_t begin = pick(length);
    Annotation annotation =
        MakeCustom({begin, begin + 1 + pick(length - begin)},
                   std::string(kTypes[pick(kTypes.size())]), pick(3) == 0 ? "" : "<\"v\">");
    if (pick(3) == 0) annotation.attributes.push_back({"id", "t1"});
    if (pick(3) == 0)
      annotation.attributes.push_back(
          {"start", "", ValueType::kAnnotation, AnnotationId{pick(timex_count)}});
    store.annotations.push_back(std::move(annotation));
  }
  for (uint32_t count = pick(3); count > 0; --count) {
    store.links.push_back({"PAIR",
                           {{"from", AnnotationId{pick(store.annotations.size())}},
                            {"to", AnnotationId{pick(store.annotations.size())}}},
                           {{"note", "a1"}}});
  }
  SortAnnotations(store);
  return store;
}

TEST(AnnotationJson, WritesIdsLinksAndCodePointOffsets) {
  std::string line;
  WriteJsonLine(kPaymentDocument, {MakePaymentStore()}, line);
  EXPECT_EQ(nlohmann::json::parse(line), nlohmann::json::parse(R"({"id": "d",
    "timexes": [{"id": "t1", "begin": 16, "end": 21, "text": "3 May", "type": "DATE",
                 "value": "2021-05-03", "rule": "day"}],
    "annotations": [
      {"id": "a1", "begin": 0, "end": 17, "text": "Café paid $5 on 3", "type": "ZONE", "value": "x",
       "rule": "r"},
      {"id": "a2", "begin": 10, "end": 12, "text": "$5", "type": "MONEY", "value": "5",
       "rate": -0.1, "due": "t1", "rule": "r"}],
    "links": [{"type": "PAYMENT", "arguments": {"amount": "a2", "time": "t1"}, "verb": "<pay>",
               "rule": "pay"}]})"));
}

TEST(AnnotationJson, WritesTypedAttributesExactlyAndNoIdsWithoutReferences) {
  const AnnotationStore store{
      {MakeCustom({0, 1}, "T", "1",
                  {{"id", "7"},
                   {"big", "123456789012345678901234567890.5", ValueType::kNumber},
                   {"vague", "X", ValueType::kNumber},
                   {"flag", "true", ValueType::kBoolean},
                   {"at", "37.98,X", ValueType::kCoordinate}})}};
  std::string json;
  AppendAnnotationJson(json, {.text = "x"}, store,
                       {.includes_text = false, .includes_provenance = false});
  EXPECT_EQ(json,
            R"("timexes": [], "annotations": [{"begin": 0, "end": 1, "type": "T", "value": "1", )"
            R"("id": "7", "big": 123456789012345678901234567890.5, "vague": "X", "flag": true, )"
            R"("at": {"lat": 37.98, "lon": "X"}}])");
  AppendAnnotationJson(json.erase(), {.text = "x"}, store, {.includes_optional_keys = true});
  const nlohmann::json annotation = nlohmann::json::parse('{' + json + '}')["annotations"][0];
  EXPECT_EQ(annotation["id"], "a1");
  EXPECT_EQ(annotation["id_attribute"], "7");
}

TEST(LayeredTimeMl, KeepsTimexesInlineAndMovesCrossingSpansAfterTheText) {
  EXPECT_EQ(FormatTimeMl(kPaymentDocument, MakePaymentStore()), R"(<TimeML>
<DOCID>d</DOCID>
<TEXT>Café paid <MONEY ID="a2" value="5" rate="-0.1" dueID="t1">$5</MONEY> on <TIMEX3 tid="t1" type="DATE" value="2021-05-03">3 May</TIMEX3>.</TEXT>
<STANDOFF ID="a1" type="ZONE" begin="0" end="17" value="x"/>
<LINK type="PAYMENT" amountID="a2" timeID="t1" verb="&lt;pay&gt;"/>
</TimeML>
)");
}

TEST(LayeredTimeMl, RandomStoresAreWellFormedAndReadBack) {
  const Document document{.text = "a <b> & \"c\"\r\nd e f g h i j"};
  std::mt19937 random(1);  // NOLINT(*-msc*): the test must be reproducible.
  for (int i = 0; i < 500; ++i) {
    const AnnotationStore store = MakeRandomStore(random, document.text.size());
    std::vector<Interval> intervals;
    for (const Annotation& annotation : store.annotations) {
      if (annotation.is_timex && intervals.empty())
        intervals.push_back({annotation.span, "1", "2", "3", "4"});
      if (annotation.is_timex && annotation.span.end < 20)
        intervals[0].span.end = annotation.span.end;
    }
    const std::string xml = FormatTimeMl(document, store, intervals);
    ASSERT_TRUE(IsWellFormedXml(xml)) << xml;
    ASSERT_THAT(xml, testing::Not(HasSubstr("<STANDOFF tid")));
    const AnnotatedDocument actual = ReadTimeMl(xml).at(0);
    ASSERT_EQ(actual.error, "") << xml;
    ASSERT_EQ(actual.document.text, document.text) << xml;
    ASSERT_EQ(ListStoreItems(actual), ListStoreItems(store)) << xml;
    ASSERT_EQ(ReviseTimeMl(xml, 0, actual, false), xml);
  }
}

TEST(LayeredTimeMl, RevisingToAnotherRandomStoreGivesThatStore) {
  const Document document{.text = "a <b> & \"c\"\r\nd e f g h i j"};
  std::mt19937 random(2);  // NOLINT(*-msc*): the test must be reproducible.
  std::string xml = FormatTimeMl(document, {});
  for (int i = 0; i < 300; ++i) {
    const AnnotationStore store = MakeRandomStore(random, document.text.size());
    const std::string previous = std::exchange(xml, ReviseTimeMl(xml, 0, store, false));
    ASSERT_TRUE(IsWellFormedXml(xml)) << previous << xml;
    ASSERT_EQ(ListStoreItems(ReadTimeMl(xml).at(0)), ListStoreItems(store)) << previous << xml;
  }
}

TEST(LayeredTimeMl, OtherMarkupIsNoAnnotationAndSurvivesARevision) {
  const std::string xml =
      R"(<TimeML><TEXT><s><ENAMEX TYPE="ORG">A</ENAMEX> <EVENT eid="e1">b</EVENT></s><P>c <PLACE>d</PLACE></P></TEXT>
<TLINK lid="l1" eventID="e1"/>
</TimeML>)";
  AnnotatedDocument gold = ReadTimeMl(xml).at(0);
  EXPECT_THAT(ListStoreItems(gold), ElementsAre("5-6 false PLACE "));
  // It crosses </s>.
  gold.annotations.push_back(MakeCustom({2, 4}, "ZONE", "z"));
  std::string expected = xml;
  expected.insert(xml.find("</TimeML>"),
                  "<STANDOFF ID=\"a1\" type=\"ZONE\" begin=\"2\" end=\"4\" value=\"z\"/>\n");
  EXPECT_EQ(ReviseTimeMl(xml, 0, gold, false), expected);
}

TEST(LayeredTimeMl, InvalidReferencesAndOffsetsAreErrorsOfGoldAlone) {
  for (const auto& [element, message] : {
           std::pair(R"(<LINK type="L" toID="a9"/>)", "'toID' of a L link refers to 'a9'"),
           std::pair(R"(<LINK type="L" toID="a1"/>)", "several annotations have"),
           std::pair(R"(<STANDOFF type="Z" begin="0" end="3"/>)", "from 0 to 2, not '3'"),
           std::pair(R"(<STANDOFF type="Z" begin="-1" end="1"/>)", "not '-1'"),
           std::pair(R"(<STANDOFF type="Z" begin="1" end="1"/>)", "an 'end' after its 'begin'"),
       }) {
    const std::string xml = fmt::format(
        R"(<TimeML><TEXT><A ID="a1" value="">é</A><A ID="a1" value="">b</A></TEXT>{}</TimeML>)",
        element);
    EXPECT_THAT(ReadTimeMl(xml).at(0).error, HasSubstr(message));
    EXPECT_EQ(ReadXmlInput(xml).at(0).error, "");
  }
  EXPECT_THAT([] { FormatTimeMl({.text = "x"}, {{MakeCustom({0, 1}, "T", "", {{"a b", "c"}})}}); },
              ThrowsMessage<Error>(HasSubstr("'a b' cannot be the name of a TimeML attribute")));
}

TEST(LayeredCsv, HasSchemaColumnsOrReportsWhatItOmits) {
  const Schema schema{
      .layers = {{"timex"}, {"deals"}},
      .types = {{"MONEY", LayerId{1}, ValueType::kNumber, {{"id"}, {"rate"}, {"due"}}}},
      .link_types = {{"PAYMENT", LayerId{1}, {{"amount"}, {"time"}}, {{"verb"}}}}};
  EXPECT_TRUE(NeedsSchemaColumns(schema, 0b11));
  EXPECT_FALSE(NeedsSchemaColumns(schema, 0b01));
  const AnnotationCsvWriter writer(schema, 0b11);
  EXPECT_THAT(writer.FormatHeader(),
              testing::EndsWith(",rule,annotation_id,id_attribute,rate,due,amount,time,verb\n"));
  std::string rows;
  std::set<std::string> omitted_names;
  writer.WriteRows(kPaymentDocument, MakePaymentStore(), rows, omitted_names);
  EXPECT_EQ(rows,
            "d,0,17,Café paid $5 on 3,ZONE,x,,,,,,,,,,r,a1,,,,,,\n"
            "d,10,12,$5,MONEY,5,,,,,,,,,,r,a2,,-0.1,t1,,,\n"
            "d,16,21,3 May,DATE,2021-05-03,,,,,,,,,,day,t1,,,,,,\n"
            "d,,,,PAYMENT,,,,,,,,,,,pay,,,,,a2,t1,<pay>\n");
  EXPECT_THAT(omitted_names, testing::IsEmpty());
  AnnotationCsvWriter().WriteRows(kPaymentDocument, MakePaymentStore(), rows, omitted_names);
  EXPECT_THAT(omitted_names, ElementsAre("PAYMENT", "due", "rate"));
}

TEST(LayeredHighlighting, MarksTheStartOfOverlappingAnnotations) {
  std::string styled;
  WriteHighlighted(kPaymentDocument, MakePaymentStore(), false, styled);
  for (size_t begin = 0; (begin = styled.find('\x1B')) != std::string::npos;)
    styled.erase(begin, styled.find('m', begin) + 1 - begin);
  EXPECT_EQ(styled,
            "{a1}Café paid {a2}$5 [a2 MONEY 5 rate=-0.1 due=t1] on {t1}3 [a1 ZONE x] May "
            "[t1 DATE 2021-05-03].\nPAYMENT amount=a2 time=t1 verb=<pay>\n");
}

TEST(TypeFilter, KeepsReferencedAnnotationsAndRenumbersThem) {
  for (const std::string type : {"MONEY", "PAYMENT"}) {
    AnnotationStore store = MakePaymentStore();
    KeepTypes(store, {&type, 1});
    std::multiset<std::string> expected = ListStoreItems(MakePaymentStore());
    std::erase_if(expected, [&](const std::string& item) {
      return item.contains("ZONE") || (type == "MONEY" && item.starts_with("PAYMENT"));
    });
    EXPECT_EQ(ListStoreItems(store), expected);
  }
}

TEST(JsonLinesInput, ReadsDeclaredDomainsAndLemmas) {
  const auto read = [](std::string_view members) {
    Document document;
    JsonLineReader().Read(fmt::format(R"({{"text": "a b", "tokens": [[0,1],[2,3]], {}}})", members),
                          {.declared_domains = {"legal"}}, ParseIsoField, document);
    return document;
  };
  EXPECT_EQ(read(R"("domain": " Legal")").domain, "legal");
  EXPECT_EQ(read(R"("domain": "NEWS")").domain, "news");
  EXPECT_EQ(read(R"("domain": "example.com")").domain, "");
  EXPECT_THAT(read(R"("lemmas": ["x", null])").tokenization.lemmas, ElementsAre("x", ""));
  EXPECT_THAT(read(R"("lemmas": ["x"])").tokenization.lemmas, testing::IsEmpty());
}

}  // namespace
}  // namespace timesmith
