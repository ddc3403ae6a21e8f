// Layers, typed attributes and links in both libraries, with tests/packs/deals.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <timesmith/tagger.h>
#include <timesmith/timesmith.h>

namespace timesmith::api {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Property;
using testing::Throws;

constexpr std::string_view kDealText = "Zoë paid $8.2bn in Athens, due after 3 May 2021.";

TEST(Layers, AnnotationsHaveTypedAttributesAndMayOverlapTimexes) {
  const Result result = Tagger({.pack = TIMESMITH_DEALS_PACK}).Tag({.text = kDealText});
  ASSERT_THAT(result.timexes, ElementsAre(Field(&Timex::code_points, Range{37, 47})));
  const Annotation money{.bytes = {10, 16},
                         .code_points = {9, 15},
                         .text = "$8.2bn",
                         .type = "MONEY",
                         .layer = "deals",
                         .value = "8200000000",
                         .value_type = "Number",
                         .attributes = {{"currency", "USD", "Text"},
                                        {"approximate", "false", "Boolean"},
                                        {"fee", "0.082", "Number"}},
                         .rule = "dollars"};
  const Annotation deadline{
      .bytes = {28, 48},
      .code_points = {27, 47},
      .text = "due after 3 May 2021",
      .type = "DEADLINE",
      .layer = "deals",
      .value = "2021-06-02",
      .value_type = "Time",
      .attributes = {{"start", "3 May 2021", "Annotation", AnnotationIndex{.is_timex = true}}},
      .rule = "deadline"};
  EXPECT_THAT(result.annotations, ElementsAre(money, deadline));
  EXPECT_EQ(result.annotations.at(0).attribute("fee"), "0.082");
}

TEST(Layers, ALinkPointsToItsArguments) {
  const Result result = Tagger({.pack = TIMESMITH_DEALS_PACK})
                            .Tag({.text = "It paid $5. In 1998 it had $6. It paid $7 in 1999."});
  ASSERT_EQ(result.links.size(), 2);
  EXPECT_EQ(result.FindTimex(result.links[0], "time"), nullptr);
  const Link& link = result.links[1];
  EXPECT_EQ(link.type, "PAYMENT");
  EXPECT_EQ(link.layer, "deals");
  EXPECT_EQ(link.attribute("verb"), "pay");
  EXPECT_EQ(result.FindAnnotation(link, "amount"), &result.annotations.at(2));
  EXPECT_EQ(result.FindTimex(link, "time"), &result.timexes.at(1));
  EXPECT_EQ(result.FindTimex(link, "amount"), nullptr);
}

TEST(Layers, TheOptionSelectsOnDemandLayers) {
  EXPECT_THAT(Tagger({.pack = TIMESMITH_DEALS_PACK}).layers(), ElementsAre("timex", "deals"));
  const Tagger tagger({.pack = TIMESMITH_DEALS_PACK, .layers = {"sites", "casualty"}});
  EXPECT_THAT(tagger.layers(), ElementsAre("timex", "deals", "sites"));
  EXPECT_THAT(tagger.missing_layers(), ElementsAre("casualty"));
  EXPECT_EQ(tagger.Tag({.text = kDealText}).annotations.at(1).attribute("position"), "37.98,23.73");
  EXPECT_THAT([] { Tagger({.pack = TIMESMITH_DEALS_PACK, .layers = {"nonesuch"}}); },
              Throws<Error>(Property(&Error::code, "invalid_argument")));
}

TEST(Layers, ADeclaredDomainWorksAsAnOptionAndInADocument) {
  const Document document{.text = "On Friday", .creation_time = "2021-03-10"};
  const Tagger tagger({.domain = "legal", .pack = TIMESMITH_DEALS_PACK});
  std::vector<Document> documents(3, document);
  documents[1].domain = "news";
  documents[2].domain = "poetry";
  const std::vector<Result> results = tagger.TagMany(documents);
  EXPECT_EQ(results[0].timexes.at(0).value, "2021-03-12");
  EXPECT_EQ(results[1].timexes.at(0).value, "2021-03-05");
  EXPECT_EQ(results[2].error_code, "invalid_argument");
  EXPECT_THAT(results[2].error, HasSubstr("legal"));
}

TEST(Layers, TokenRulesReadTheLemmasOfTheInput) {
  const Tagger tagger({.pack = TIMESMITH_DEALS_PACK});
  Document document{.text = "zorked $5", .tokens = {{0, 6}, {7, 9}}};
  EXPECT_THAT(tagger.Tag(document).links, IsEmpty());
  document.lemmas = {"pay", "$5"};
  EXPECT_EQ(tagger.Tag(document).links.size(), 1);
  document.lemmas.pop_back();
  EXPECT_THAT([&] { tagger.Tag(document); },
              Throws<Error>(Property(&Error::code, "invalid_input")));
}

TEST(Layers, PassThroughTheCApi) {
  const timesmith_options options{.pack = TIMESMITH_DEALS_PACK};
  timesmith_tagger* tagger = timesmith_open_with_layers(&options, "sites,casualty", nullptr);
  ASSERT_NE(tagger, nullptr);
  EXPECT_TRUE(timesmith_runs_layer(tagger, "sites"));
  EXPECT_FALSE(timesmith_runs_layer(tagger, "casualty"));
  EXPECT_THAT(timesmith_get_schema_json(tagger), HasSubstr(R"({"name": "fee", "type": "Number"})"));
  const timesmith_document document{.text = kDealText.data(), .size = kDealText.size()};
  timesmith_result* result = timesmith_tag(tagger, &document, nullptr);
  timesmith_free_tagger(tagger);
  ASSERT_NE(result, nullptr);
  ASSERT_EQ(result->count, 1);
  ASSERT_EQ(result->annotation_count, 3);
  ASSERT_EQ(result->link_count, 1);

  const timesmith_annotation* money = timesmith_find_argument(result->links, "amount").annotation;
  ASSERT_EQ(money, &result->annotations[0]);
  EXPECT_STREQ(money->value, "8200000000");
  EXPECT_STREQ(money->value_type, "Number");
  EXPECT_EQ(timesmith_find_attribute(money->attributes, money->attribute_count, "start"), nullptr);
  EXPECT_STREQ(timesmith_find_attribute(money->attributes, money->attribute_count, "fee")->value,
               "0.082");
  EXPECT_STREQ(result->annotations[1].layer, "sites");
  EXPECT_EQ(result->annotations[2].attributes[0].target.timex, result->timexes);
  EXPECT_EQ(timesmith_find_argument(result->links, "time").timex, result->timexes);
  EXPECT_EQ(timesmith_find_argument(result->links, "payer").annotation, nullptr);
  EXPECT_STREQ(result->links[0].attributes[0].value, "pay");
  timesmith_free_result(result);
}

}  // namespace
}  // namespace timesmith::api
