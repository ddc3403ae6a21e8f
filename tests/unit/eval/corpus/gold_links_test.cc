// Annotations of any type, typed attributes and links in gold files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "eval/corpus/gold_formats.h"
#include "eval/corpus/gold_reviser.h"
#include "runtime/io/type_filter.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kPaymentRecord =
    R"({"id": "d", "text": "Acme paid €8.20 on 3 May.", )"
    R"("timexes": [{"id": "when", "begin": 19, "end": 24, "type": "DATE", "value": "XXXX-05-03"}], )"
    R"("annotations": [{"id": "m", "begin": 10, "end": 15, "type": "MONEY", "value": 8.20, )"
    R"("cents": 12345678901234567.25, "exact": true, "due": "when", "notes": [1]}, )"
    R"({"begin": 0, "end": 24, "type": "ZONE", "at": {"lat": 1.50, "lon": -2}}], )"
    R"("links": [{"type": "PAYMENT", "arguments": {"amount": "m", "time": "when"}, "verb": "pay"}]})";

struct GoldReading {
  AnnotatedDocument gold;
  std::vector<std::string> warnings;
};

// `files` hold one document. An Error becomes its `error`.
GoldReading ReadOnlyDocument(const Files& files) {
  const TestDirectory directory(files);
  Omissions omissions;
  try {
    AnnotatedDocument gold =
        ReadGoldFile(FindGoldFiles(directory.path(), {}).at(0).path, {}, &omissions).at(0);
    return {std::move(gold), omissions.FormatWarnings()};
  } catch (const Error& error) {
    return {{.error = error.what()}};
  }
}

// A sorted line for each annotation and link, independent of ids and of the types of attributes.
std::vector<std::string> ListStoreLines(const AnnotationStore& store) {
  const auto format_target = [&](AnnotationId id) {
    const Annotation& target = store.GetAnnotation(id);
    return fmt::format("{}@{}-{}", target.type, target.span.begin, target.span.end);
  };
  const auto format_attributes = [&](const std::vector<Attribute>& attributes) {
    std::set<std::string> fields;
    for (const Attribute& attribute : attributes) {
      fields.insert(fmt::format(" {}={}", attribute.name,
                                attribute.type == ValueType::kAnnotation
                                    ? format_target(attribute.target)
                                    : attribute.value));
    }
    return fmt::format("{}", fmt::join(fields, ""));
  };
  std::vector<std::string> lines;
  lines.reserve(store.annotations.size() + store.links.size());
  for (const Annotation& annotation : store.annotations) {
    lines.push_back(fmt::format("{} {}{}", format_target(static_cast<AnnotationId>(lines.size())),
                                annotation.value, format_attributes(annotation.attributes)));
  }
  for (const Link& link : store.links) {
    std::string line = link.type;
    for (const auto& [role, id] : link.arguments)
      line += fmt::format(" {}:{}", role, format_target(id));
    lines.push_back(line.append(format_attributes(link.attributes)));
  }
  std::ranges::sort(lines);
  return lines;
}

TEST(GoldLinks, JsonLinesHaveTypedAttributesAndLinks) {
  const auto [gold, warnings] = ReadOnlyDocument({{"a.jsonl", std::string(kPaymentRecord)}});
  EXPECT_THAT(
      ListStoreLines(gold),
      ElementsAre("DATE@21-26 XXXX-05-03",
                  "MONEY@10-17 8.2 cents=12345678901234567.25 due=DATE@21-26 exact=true",
                  "PAYMENT amount:MONEY@10-17 time:DATE@21-26 verb=pay", "ZONE@0-26  at=1.5,-2"));
  EXPECT_EQ(gold.annotations.at(0).attributes.at(0).type, ValueType::kCoordinate);
  EXPECT_EQ(gold.annotations.at(1).attributes.at(0).type, ValueType::kNumber);
  EXPECT_THAT(warnings, ElementsAre("dropped attributes (1): notes"));
}

TEST(GoldLinks, InvalidIdsAreErrors) {
  const auto read_error = [](std::string_view from, std::string_view to) {
    std::string record(kPaymentRecord);
    return ReadOnlyDocument({{"a.jsonl", record.replace(record.find(from), from.size(), to)}})
        .gold.error;
  };
  EXPECT_THAT(read_error(R"("amount": "m")", R"("amount": "x")"),
              HasSubstr(R"(a.jsonl: line 1: role "amount" of a PAYMENT link refers to id "x")"));
  EXPECT_THAT(read_error(R"("id": "m")", R"("id": "when")"),
              HasSubstr(R"(duplicate annotation id "when")"));
  EXPECT_THAT(read_error(R"("arguments")", R"("roles")"), HasSubstr(R"(needs "arguments")"));
  EXPECT_THAT(read_error(R"("type": "ZONE", )", ""), HasSubstr(R"(needs a "type")"));
}

TEST(GoldLinks, ALinksKeyWithUserDataIsReportedAndKept) {
  const std::string record = R"({"text": "a", "timexes": [], "links": ["https://example.com"]})";
  EXPECT_THAT(ReadOnlyDocument({{"a.jsonl", record}}).warnings, ElementsAre(HasSubstr("links")));
  EXPECT_EQ(ReviseGoldFile("a.jsonl", record, {}), record);
  const AnnotationStore linked{{{{0, 1}, "DATE", "1"}}, {{"L", {{"role", AnnotationId{0}}}}}};
  EXPECT_THROW(ReviseGoldFile("a.jsonl", record, {0, linked}), Error);
}

TEST(GoldLinks, BratRelationsAndEventsAreLinks) {
  const auto [gold, warnings] = ReadOnlyDocument(
      {{"a.txt", "paid $5 today"},
       {"a.ann",
        "T1\tPayment 0 4\tpaid\nT2\tMoney 5 7\t$5\nT3\tDATE 8 13\ttoday\n"
        "E1\tPayment:T1 amount:T2 time:T3\nA1\tLate E1\nA2\tCurrency T2 USD\n"
        "#1\tAnnotatorNotes T2\t5\nR1\tOn Arg1:E1 Arg2:T3\nR2\tOn Arg1:T9 Arg2:T3\n"}});
  EXPECT_THAT(
      ListStoreLines(gold),
      ElementsAre("DATE@8-13 ", "Money@5-7 5 currency=USD", "On Arg1:Payment@0-4 Arg2:DATE@8-13",
                  "Payment amount:Money@5-7 time:DATE@8-13 trigger:Payment@0-4 late=true",
                  "Payment@0-4 "));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("unknown argument id (1)")));
}

constexpr std::string_view kRandomText = "aaaa<bbbb&cccc-dddd.eeee";

// Overlapping annotations with distinct spans, and links with one to three arguments.
AnnotationStore MakeRandomStore(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  AnnotationStore store;
  for (uint32_t begin = 0; begin < 18; begin += 1 + (random() % 4)) {
    const bool is_timex = begin % 6 == 0;
    Annotation& annotation = store.annotations.emplace_back(
        Span{begin, begin + 1 + static_cast<uint32_t>(random() % 6)},
        is_timex ? "DATE" : pick({"MONEY", "ZONE"}),
        is_timex ? "2001" : pick({"", "8.2", "New \"York\"", "a=b"}));
    annotation.is_timex = is_timex;
    if (!is_timex && random() % 2 == 0)
      annotation.attributes = {{"unit", pick({"NA", "sq m", "<&>"})},
                               {"start", "a", ValueType::kAnnotation, AnnotationId{0}}};
  }
  for (int count = 0; count < 3; ++count) {
    Link& link = store.links.emplace_back(pick({"PAYMENT", "NEAR"}));
    for (size_t role = random() % 3; role < 3; ++role) {
      link.arguments.push_back({fmt::format("role{}", role),
                                static_cast<AnnotationId>(random() % store.annotations.size())});
    }
    if (random() % 2 == 0) link.attributes = {{"verb", pick({"pay", "pay off"})}};
  }
  return store;
}

TEST(GoldLinks, WrittenGoldReadsBackWithoutLoss) {
  std::mt19937 random(19);
  for (int round = 0; round < 30; ++round) {
    const AnnotatedDocument expected{MakeRandomStore(random),
                                     {.id = "d", .text = std::string(kRandomText)}};
    for (const GoldFormat format :
         {GoldFormat::kJsonLines, GoldFormat::kTimeMl, GoldFormat::kBrat}) {
      Omissions omissions;
      const Files files = WriteGoldFiles({&expected, 1}, format, &omissions);
      const auto [actual, warnings] = ReadOnlyDocument(files);
      ASSERT_EQ(ListStoreLines(actual), ListStoreLines(expected))
          << files.begin()->second << actual.error;
      EXPECT_THAT(warnings, IsEmpty());
      EXPECT_THAT(omissions.FormatWarnings(), IsEmpty());
    }
  }
}

TEST(GoldLinks, AFormatWithOnlyTimexesReportsTheRest) {
  const AnnotatedDocument gold = ReadOnlyDocument({{"a.jsonl", std::string(kPaymentRecord)}}).gold;
  for (const GoldFormat format : {GoldFormat::kTimex2, GoldFormat::kTempEval2}) {
    Omissions omissions;
    EXPECT_EQ(
        ReadOnlyDocument(WriteGoldFiles({&gold, 1}, format, &omissions)).gold.annotations.size(),
        1);
    EXPECT_THAT(omissions.FormatWarnings(),
                testing::Contains(HasSubstr("cannot store (3): MONEY, PAYMENT, ZONE")));
  }
}

TEST(GoldLinks, ARevisionChangesOnlyWhatWasEdited) {
  std::string expected(kPaymentRecord);
  AnnotationStore store =
      static_cast<const AnnotationStore&>(ReadOnlyDocument({{"a.jsonl", expected}}).gold);
  EXPECT_EQ(ReviseGoldFile("a.jsonl", kPaymentRecord, {0, store}), expected);

  store.annotations.at(1).attributes.at(2).value = "false";
  store.links.at(0).attributes.clear();
  store.links.push_back({"IN", {{"zone", AnnotationId{0}}, {"part", AnnotationId{1}}}});
  const auto replace = [&](std::string_view from, std::string_view to) {
    expected.replace(expected.find(from), from.size(), to);
  };
  replace("true", "false");
  replace("-2}}", R"(-2}, "id": "a1"})");
  replace(R"(, "verb": "pay"})", R"(}, {"type": "IN", "arguments": {"zone": "a1", "part": "m"}})");
  EXPECT_EQ(ReviseGoldFile("a.jsonl", kPaymentRecord, {0, store}), expected);
}

TEST(GoldLinks, SuccessiveRevisionsReadBack) {
  std::mt19937 random(20);
  Files files = {{"a.jsonl", fmt::format(R"({{"text": "{}", "timexes": []}})", kRandomText)}};
  for (int round = 0; round < 60; ++round) {
    AnnotationStore expected = MakeRandomStore(random);
    std::vector<bool> is_kept;
    while (is_kept.size() < expected.annotations.size()) is_kept.push_back(random() % 5 != 0);
    FilterAnnotations(expected, is_kept);
    files["a.jsonl"] = ReviseGoldFile("a.jsonl", files["a.jsonl"], {0, expected});
    ASSERT_EQ(ListStoreLines(ReadOnlyDocument(files).gold), ListStoreLines(expected))
        << files["a.jsonl"];
  }
}

}  // namespace
}  // namespace timesmith
