#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/layer_support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

// Custom types beside English. Each is a case in which one list of annotations gave a wrong result.
TEST(Layers, CustomTypesDoNotInterfereWithEnglish) {
  LayeredPack pack(R"rules(
    EXTENDS "en"
    TYPE MONEY -> Number (due: Time)
    TYPE PLACE
    TYPE SIGNAL
    RULENAME="money", EXTRACTION="\$(?<n>\d+(\.\d+)?)(?<billions>bn)?", TYPE="MONEY",
      NORM_VALUE="decimal(n, '.') * if(has(billions), 1000000000, 1)"
    RULENAME="money_due", EXTRACTION="@MONEY due @DATE", TYPE="MONEY", NORM_VALUE="MONEY", NORM_DUE="DATE"
    RULENAME="place", EXTRACTION="Easter Island|Graz", TYPE="PLACE", NORM_VALUE="text"
    RULENAME="signal", EXTRACTION="ago", TYPE="SIGNAL", NORM_VALUE="text"

    LAYER zones
    TYPE ZONE
    RULENAME="zone", EXTRACTION="Background:[^.]+", TYPE="ZONE", NORM_VALUE="'background'"

    LAYER visits USES custom, timex
    TYPE VISIT
    LINK TIME_PLACE (place: PLACE, time: DATE)
    RULENAME="visit", EXTRACTION="@PLACE on @DATE", TYPE="VISIT", NORM_VALUE="PLACE"
    RULENAME="time_place", EXTRACTION="(?<place>@PLACE) on (?<time>@DATE)", LINK="TIME_PLACE"
  )rules");
  // A temporal negative rule matches each of these.
  EXPECT_EQ(pack.Tag("It cost $5 on Easter Island."),
            "[$5] MONEY 5; [Easter Island] PLACE Easter Island");
  // A custom annotation hides no text from composition.
  EXPECT_EQ(pack.Tag("It was three days ago."),
            "[three days ago] DATE 2022-05-15; [ago] SIGNAL ago");
  // A longer annotation of another layer does not displace a date.
  EXPECT_EQ(pack.Tag("Background: it opened in 1998."),
            "[Background: it opened in 1998] ZONE background; [1998] DATE 1998");
  // A pair keeps its parts, and a later expression keeps its reference time.
  EXPECT_EQ(pack.Tag(Document{.text = "She reached Graz on 3 May 1911 and left two days later.",
                              .domain = "narrative"}),
            "[Graz on 3 May 1911] VISIT Graz; [Graz] PLACE Graz; [3 May 1911] DATE 1911-05-03; "
            "[two days later] DATE 1911-05-05; TIME_PLACE(place=Graz, time=3 May 1911)");
  // An attribute holds a resolved date, and a number is exact.
  EXPECT_EQ(pack.Tag("There is $8.2bn due tomorrow."),
            "[$8.2bn due tomorrow] MONEY 8200000000 due=2022-05-19; [tomorrow] DATE 2022-05-19");
}

TEST(Layers, AttributesAreTyped) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"rules(
    TYPE NOTICE -> Time (count: Number, label, strict: Boolean, length: Duration, where: Coordinate,
                         start: DATE, issued: Time, repeats: Set)
    RULENAME="notice", EXTRACTION="@DURATION from @DATE", TYPE="NOTICE", NORM_VALUE="DATE + DURATION",
      NORM_COUNT="12345678901234567890.5", NORM_LABEL="1 / 4", NORM_STRICT="false", NORM_LENGTH="DURATION",
      NORM_WHERE="coordinate(37.98, -23.73)", NORM_START="DATE", NORM_ISSUED="last(day)",
      NORM_REPEATS="every(1 * week)"
  )rules");
  const Document document = MakeNewsDocument("30 days from 3 May");
  EXPECT_EQ(
      pack.Tag(document),
      "[30 days from 3 May] NOTICE 2022-06-02 count=12345678901234567890.5 label=0.25 "
      "strict=false length=P30D where=37.98,-23.73 start=3 May issued=2022-05-17 repeats=P1W; "
      "[30 days] DURATION P30D; [3 May] DATE 2022-05-03");
  const TaggingResult result = pack.Run(document);
  const std::vector<Attribute>& attributes = result.annotations[0].attributes;
  EXPECT_EQ(attributes[0].type, ValueType::kNumber);
  EXPECT_EQ(attributes[1].type, ValueType::kText);
  EXPECT_EQ(result.GetAnnotation(attributes[5].target).value, "2022-05-03");
}

TEST(Layers, ATimeOfAnotherLayerCountsFromEarlierDates) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"rules(
    TYPE DEADLINE -> Time
    RULENAME="deadline", EXTRACTION="a year on", TYPE="DEADLINE", NORM_VALUE="then + 1 * year"
  )rules");
  EXPECT_EQ(pack.Tag(Document{.text = "1911, a year on, 1950", .domain = "narrative"}),
            "[1911] DATE 1911; [a year on] DEADLINE 1912; [1950] DATE 1950");
}

TEST(Layers, DeclarationsWithoutALayerKeepTheirMeaning) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"rules(
    TYPE LINK
    TYPE COUNT -> Number
    TYPE TOLL -> Number
    TYPE FEAST -> Number
    PATTERN DOMAIN "@DATE|@COUNT"
    RULENAME="town", EXTRACTION="Paris|<>", TYPE="LINK", NORM_VALUE="text"
    RULENAME="person", EXTRACTION="Paris Hilton|room \d+", NORM_VALUE="REMOVE"
    RULENAME="count", EXTRACTION="five", TYPE="COUNT", NORM_VALUE="5"
    RULENAME="toll", EXTRACTION="%DOMAIN dead", TYPE="TOLL", NORM_VALUE="1", PASS="3"
    RULENAME="feast", EXTRACTION="Labour Day", TYPE="FEAST", NORM_VALUE="5"
    RULENAME="feast_date", EXTRACTION="@FEAST @DATE", NORM_VALUE="DATE & month(FEAST)"
  )rules");
  EXPECT_EQ(pack.Tag("Paris <> Paris Hilton, room 1911"), "[Paris] LINK Paris; [<>] LINK <>");
  EXPECT_EQ(pack.Tag("five dead"), "[five dead] TOLL 1");
  EXPECT_EQ(pack.Tag("1911 dead"), "[1911 dead] TOLL 1; [1911] DATE 1911");
  EXPECT_EQ(pack.Tag("Labour Day 1911"), "[Labour Day 1911] DATE 1911-05");
}

TEST(Layers, ATypeWithoutALayerStillSeesOpenTimesAndCancelsDates) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"rules(
    TYPE DEADLINE -> Time
    TYPE UNIT
    PATTERN Unused -> Time
      "soon" = nearest(DATE, sentence)
    LAYER other
    RULENAME="deadline", EXTRACTION="old (?<date>@DATE)", TYPE="DEADLINE", NORM_VALUE="date & year(1990)"
    RULENAME="unit", EXTRACTION="dollars", TYPE="UNIT", NORM_VALUE="text"
  )rules");
  EXPECT_EQ(pack.Tag("old 3 May"), "[old 3 May] DEADLINE 1990-05-03");
  EXPECT_EQ(LayeredPack(std::string(kSmallTimexRules) + R"rules(
    TYPE UNIT
    RULENAME="unit", EXTRACTION="dollars", TYPE="UNIT", NORM_VALUE="text"
    RULENAME="amount", EXTRACTION="(?<date>@DATE) @UNIT", OFFSET="date", NORM_VALUE="REMOVE"
  )rules")
                .Tag("2000 dollars in 2001"),
            "[dollars] UNIT dollars; [2001] DATE 2001");
}

TEST(Layers, OnDemandLayersRunOnlyIfRequestedOrUsed) {
  const std::string base = std::string(kSmallTimexRules) + R"rules(
    LAYER place ON_DEMAND
    TYPE PLACE (country)
    RULENAME="place", EXTRACTION="Graz", TYPE="PLACE", NORM_VALUE="text", NORM_COUNTRY="'AT'"
    LAYER time_place USES timex, place ON_DEMAND
    LINK TIME_PLACE (place: PLACE, time: DATE)
    RULENAME="pair", EXTRACTION="(?<place>@PLACE)", LINK="TIME_PLACE", NORM_TIME="nearest(DATE, sentence)"
  )rules";
  LayeredPack pack(base);
  EXPECT_EQ(pack.Tag("Graz 1911"), "[1911] DATE 1911");
  pack.SelectLayers({"place"});
  EXPECT_EQ(pack.Tag("Graz 1911"), "[Graz] PLACE Graz country=AT");
  pack.SelectLayers({"time_place"});
  EXPECT_EQ(pack.Tag("Graz 1911"),
            "[Graz] PLACE Graz country=AT; [1911] DATE 1911; TIME_PLACE(place=Graz, time=1911)");
  EXPECT_THAT(SelectLayers(pack.schema(), std::vector<std::string>{"zone"}).missing_layers,
              testing::ElementsAre("zone"));
  EXPECT_THROW(pack.SelectLayers({"plaec"}), Error);

  LayeredPack child(Files{{"./base/base.rules", base}, {"main.rules", R"rules(
    EXTENDS "./base"
    TYPE PLACE -> Number
    RULENAME="seat", EXTRACTION="seat 9", TYPE="PLACE", NORM_VALUE="9"
  )rules"}});
  EXPECT_EQ(child.Tag("Graz seat 9 1911"), "[seat 9] PLACE 9; [1911] DATE 1911");
  child.SelectLayers({"all"});
  EXPECT_EQ(child.Tag("Graz seat 9 1911"),
            "[Graz] PLACE Graz country=AT; [seat 9] PLACE 9; [1911] DATE 1911; "
            "TIME_PLACE(place=Graz, time=1911)");
}

TEST(Layers, TimexRulesCanReadAnotherLayer) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"rules(
    LAYER battles
    TYPE BATTLE -> Number
    RULENAME="battle", EXTRACTION="Waterloo", TYPE="BATTLE", NORM_VALUE="1815"
    LAYER timex USES battles
    RULENAME="after", EXTRACTION="@DURATION after @BATTLE", NORM_VALUE="(year(BATTLE) & month(6) & day(18)) + DURATION"
  )rules");
  EXPECT_EQ(pack.Tag("2 days after Waterloo"),
            "[2 days after Waterloo] DATE 1815-06-20; [Waterloo] BATTLE 1815");
}

TEST(Layers, ALimitInOneLayerDoesNotAffectAnother) {
  LayeredPack pack(R"rules(
    LAYER first
    TYPE HUGE -> Number
    RULENAME="huge", EXTRACTION="(?<n>\d+)", TYPE="HUGE", NORM_VALUE="number(n)"
    LAYER second
    TYPE LONG
    RULENAME="long", EXTRACTION="<x+>", TYPE="LONG", NORM_VALUE="'long'"
  )rules");
  const TaggingResult result =
      pack.Run(MakeNewsDocument(std::string(50, '9') + " <" + std::string(1500, 'x') + ">"));
  EXPECT_EQ(result.exhausted_rule, "huge");
  ASSERT_EQ(result.annotations.size(), 1);
  EXPECT_EQ(result.annotations[0].type, "LONG");
}

TEST(Layers, ADeclaredDomainHasItsOwnRulesAndSettings) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"rules(
    DOMAIN legal
    SETTING legal.direction = future
    RULENAME="term", EXTRACTION="the term", NORM_VALUE="1 * year", DOMAIN="legal"
  )rules");
  Document document = MakeNewsDocument("the term, 3 May");
  EXPECT_EQ(pack.Tag(document), "[3 May] DATE 2022-05-03");
  document.domain = "legal";
  EXPECT_THAT(pack.Tag(document), HasSubstr("[the term] DURATION P1Y"));
  document.creation_time = MakeNewsDocument("", "2022-12-01").creation_time;
  EXPECT_THAT(pack.Tag(document), HasSubstr("DATE 2023-05-03"));
  document.domain = "poetry";
  EXPECT_THROW(pack.Tag(document), Error);
}

TEST(Layers, InvalidDeclarationsAreReported) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"LAYER a USES b", "there is no layer `b`"},
      {"LAYER a USES b LAYER b USES a", "the layers that `a` uses form a cycle"},
      {"LAYER a TYPE A (id)",
       "`id` cannot name an attribute in a LAYER, since links refer to annotations by that key"},
      {"LAYER all", "`all` cannot name a layer"},
      {"DOMAIN Legal", "`Legal` cannot name a domain"},
      {"TYPE A (n: Numbr)", "`Numbr` is not a type for the field `n`"},
      {R"(LAYER a TYPE A RULENAME="r", EXTRACTION="@DATE x", TYPE="A", NORM_VALUE="text")",
       "DATE is in the layer `timex`, which the layer `a` does not use"},
      {R"(TYPE A (n: Number) RULENAME="r", EXTRACTION="x", TYPE="A", NORM_VALUE="text", NORM_N="text")",
       "NORM_N must be Number, and this is Text"},
      {R"rules(TYPE A RULENAME="r", EXTRACTION="x", TYPE="A", NORM_VALUE="nearest(A, clause)")rules",
       "A is in this rule's own layer, which is not finished yet"},
      {R"(RULENAME="r", EXTRACTION="x", NORM_VALUE="now", EXAMPLE="[x]" IN legal = 2022)",
       "`legal` is not a domain"}};
  for (const auto& [rules, expected] : cases)
    EXPECT_EQ(ListCompileErrors(rules), expected) << rules;
}

}  // namespace
}  // namespace timesmith
