#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <timesmith/tagger.h>
#include <timesmith/timesmith.h>
#include <timesmith/workbench.h>

#include <functional>
#include <thread>

namespace timesmith::api {
namespace {

using namespace std::chrono_literals;
using std::chrono::local_days;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kCreationTime = "2021-03-10";

Timex TagSingleTimex(std::string_view text, const Tagger& tagger = Tagger()) {
  const Result result = tagger.Tag({.text = text, .creation_time = kCreationTime});
  EXPECT_EQ(result.timexes.size(), 1) << text;
  return result.timexes.at(0);
}

TEST(Library, GivesOffsetsInBytesAndInCodePoints) {
  const Timex timex = TagSingleTimex("Zoë’s café shut yesterday.");
  EXPECT_EQ(timex.text, "yesterday");
  EXPECT_EQ(timex.bytes, (Range{20, 29}));
  EXPECT_EQ(timex.code_points, (Range{16, 25}));
  EXPECT_EQ(timex.type, "DATE");
  EXPECT_EQ(timex.value, "2021-03-09");
}

TEST(Library, GivesTypedBounds) {
  const Timex month = TagSingleTimex("It shut in February 2020.");
  EXPECT_EQ(month.granularity, "month");
  EXPECT_EQ(month.earliest, Instant{local_days(2020y / 2 / 1)});
  EXPECT_EQ(month.latest, Instant{local_days(2020y / 3 / 1) - 1s});
  EXPECT_EQ(month.length, std::nullopt);
  EXPECT_EQ(TagSingleTimex("Sent 2020-02-03T14:30:00+02:00.").earliest,
            (Instant{local_days(2020y / 2 / 3) + 14h + 30min, 120min}));
}

TEST(Library, GivesTypedLengths) {
  EXPECT_EQ(TagSingleTimex("It took two years.").length, Length{.months = 24});
  EXPECT_EQ(TagSingleTimex("It took three weeks.").length, Length{.time = 21 * 24h});
  EXPECT_EQ(TagSingleTimex("It took three weeks.").earliest, std::nullopt);
  EXPECT_EQ(TagSingleTimex("It took 2.75 seconds.").length,
            (Length{.time = 2s, .fraction = 750ms}));
  EXPECT_EQ(TagSingleTimex("It took several weeks.").length, std::nullopt);
}

TEST(Library, TakesADocumentsOwnSettingsBeforeTheOptions) {
  const Tagger tagger({.language = "de", .creation_time = "2000-01-02"});
  EXPECT_EQ(tagger.Tag({.text = "gestern"}).timexes.at(0).value, "2000-01-01");
  const Result own =
      tagger.Tag({.text = "včera", .creation_time = kCreationTime, .language = "cs"});
  EXPECT_EQ(own.timexes.at(0).value, "2021-03-09");
  EXPECT_FALSE(own.lacked_creation_time);
  EXPECT_TRUE(Tagger().Tag({.text = "yesterday"}).lacked_creation_time);
}

void ExpectError(const std::function<void()>& call, std::string_view code,
                 const std::string& message) {
  EXPECT_THAT(call, testing::Throws<Error>(testing::Property(&Error::code, code))) << message;
  EXPECT_THAT(call, ThrowsMessage<std::runtime_error>(HasSubstr(message)));
}

TEST(Library, DetectsTheLanguageAndTheDomain) {
  const Document document{.text = "Kommst du am Freitag mit uns ins Kino?",
                          .creation_time = kCreationTime};
  const Result detected = Tagger().Tag(document);
  EXPECT_EQ(detected.language + ' ' + detected.domain, "de colloquial");
  EXPECT_EQ(detected.timexes.at(0).value, "2021-03-12");
  const Result named = Tagger({.language = "en", .domain = "news"}).Tag(document);
  EXPECT_EQ(named.language + ' ' + named.domain, "en news");
}

TEST(Library, ErrorsHaveACodeAndNameTheInvalidValue) {
  ExpectError([] { Tagger({.language = "qqq"}); }, "not_found", "qqq");
  ExpectError([] { Tagger({.domain = "poetry"}); }, "invalid_argument", "news, narrative");
  ExpectError([] { Tagger({.creation_time = "2021-02-30"}); }, "invalid_input", "2021-02-30");
  ExpectError([] { Tagger({.pack = "no/such/pack"}); }, "not_found", "no/such/pack");
  ExpectError([] { Tagger({.engine = "steam"}); }, "invalid_argument", "auto, jit");
  ExpectError([] { Tagger("not a pack", {}); }, "invalid_input", "pack");
  const std::string truncated_pack(Tagger().compiled_pack().substr(0, 1000));
  ExpectError([&] { Tagger(truncated_pack, {}); }, "corrupt_file", "pack");
  ExpectError([] { Check("no/such/pack"); }, "not_found", "no/such/pack");
  ExpectError([] { Evaluate({}); }, "invalid_argument", "gold");
}

TEST(Library, RunsTheExampleOfTheFirstRelease) {
  // The example has expressions whose results it does not use.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-value"
#pragma GCC diagnostic ignored "-Wunused-result"
#include "../released/0.1/examples/library.inc"
#pragma GCC diagnostic pop
  EXPECT_EQ(result.timexes.at(0).value, "2021-03-05");
  EXPECT_EQ(result.timexes.at(0).earliest->clock, local_days(2021y / 3 / 5));
}

TEST(Library, FailsOnlyTheInvalidDocumentsOfABatch) {
  const std::vector<Document> documents = {{.text = "caf\xE9 in 1999"},
                                           {.text = "in 1999", .creation_time = "soon"},
                                           {.text = "in 1999", .language = "qqq"},
                                           {.text = "in 1999", .tokens = {{0, 2}, {3, 99}}},
                                           {.text = "in 1999", .tags = {"IN"}},
                                           {.text = "in 1999"}};
  const Tagger tagger;
  const std::vector<Result> results = tagger.TagMany(documents);
  ASSERT_EQ(results.size(), documents.size());
  for (size_t i = 0; i + 1 < results.size(); ++i) {
    EXPECT_THAT([&] { tagger.Tag(documents[i]); },
                ThrowsMessage<std::runtime_error>(results[i].error));
  }
  EXPECT_EQ(results.back().error, "");
  EXPECT_EQ(results.back().timexes.at(0).value, "1999");
  EXPECT_THAT(tagger.TagMany({}), testing::IsEmpty());
}

TEST(Library, ReadsCreationTimesAsTheCommandReadsFields) {
  const Tagger tagger({.creation_time = "2 January 2000"});
  const auto get_value = [&](std::string_view creation_time) {
    return tagger.Tag({.text = "yesterday", .creation_time = creation_time}).timexes.at(0).value;
  };
  EXPECT_EQ(get_value("1615386600"), "2021-03-09");
  EXPECT_EQ(get_value("Wed, 10 Mar 2021 14:30:00 +0100"), "2021-03-09");
  EXPECT_EQ(get_value("NaT"), "2000-01-01");
}

TEST(Library, CancelsABatchAfterAStopRequest) {
  const std::vector<Document> documents(3, {.text = "in 1999"});
  const Tagger tagger;
  std::stop_source source;
  EXPECT_EQ(tagger.TagMany(documents, 1, source.get_token()), tagger.TagMany(documents));
  source.request_stop();
  EXPECT_EQ(tagger.TagMany(documents, 1, source.get_token()),
            std::vector<Result>(3, {.error = "cancelled", .error_code = "cancelled"}));
}

TEST(Library, GivesTheSameResultsOnAnyThreadsAndEngine) {
  std::vector<std::string> texts(3000);
  std::vector<Document> documents;
  std::vector<Result> expected;
  const Tagger vm_tagger({.creation_time = kCreationTime, .engine = "vm"});
  for (std::string& text : texts) {
    text = "It shut " + std::to_string(documents.size() + 2) + " days ago, and stayed shut.";
    documents.push_back({.text = text});
    expected.push_back(vm_tagger.Tag(documents.back()));
  }
  EXPECT_EQ(expected.at(1).timexes.at(0).value, "2021-03-07");

  const Tagger shared({.creation_time = kCreationTime, .engine = "jit"});
  std::vector<std::jthread> threads;
  for (const unsigned count : {1, 4}) {
    threads.emplace_back([&, count] { EXPECT_EQ(shared.TagMany(documents, count), expected); });
    threads.emplace_back([&] {
      for (size_t i = 0; i < documents.size(); ++i)
        ASSERT_EQ(shared.Tag(documents[i]), expected[i]);
    });
  }
}

TEST(Library, LoadsAPackFromMemory) {
  const Tagger copy(std::string(Tagger({.language = "de"}).compiled_pack()), {});
  EXPECT_EQ(TagSingleTimex("gestern", copy).value, "2021-03-09");
}

TEST(CLibrary, GivesAResultThatOutlivesItsTaggerAndText) {
  timesmith_tagger* tagger = timesmith_open(nullptr, nullptr);
  std::string text = "Ça shut in early 2020 for two days. Not in 1999.";
  const timesmith_document document{.text = text.data(), .size = text.find("Not")};
  timesmith_result* result = timesmith_tag(tagger, &document, nullptr);
  timesmith_free_tagger(tagger);
  text.assign(text.size(), '-');
  ASSERT_NE(result, nullptr);
  ASSERT_EQ(result->count, 2);
  EXPECT_STREQ(result->language, "en");
  EXPECT_STREQ(result->domain, "news");
  const timesmith_timex& year = result->timexes[0];
  EXPECT_STREQ(year.text, "early 2020");
  EXPECT_STREQ(year.mod, "START");
  EXPECT_STREQ(year.quant, "");
  EXPECT_STREQ(year.granularity, "year");
  EXPECT_EQ(year.begin_byte, 12);
  EXPECT_EQ(year.begin_code_point, 11);
  EXPECT_TRUE(year.earliest.is_set);
  EXPECT_EQ(year.earliest.seconds, 1577836800);
  EXPECT_FALSE(result->timexes[1].earliest.is_set);
  EXPECT_EQ(result->timexes[1].length.seconds, 2 * 86400);
  timesmith_free_result(result);
}

TEST(CLibrary, ReturnsErrors) {
  char* error = nullptr;
  const auto take_message = [&] {
    const std::string message = error == nullptr ? "" : error;
    timesmith_free_error(error);
    return message;
  };
  const timesmith_options options{.language = "qqq"};
  EXPECT_EQ(timesmith_open(&options, nullptr), nullptr);
  EXPECT_EQ(timesmith_open(&options, &error), nullptr);
  EXPECT_STREQ(timesmith_get_error_code(error), "not_found");
  EXPECT_THAT(take_message(), HasSubstr("qqq"));
  timesmith_tagger* tagger = timesmith_open(nullptr, &error);
  EXPECT_EQ(error, nullptr);
  const timesmith_document document{.text = "\xFF", .size = 1};
  EXPECT_EQ(timesmith_tag(tagger, &document, &error), nullptr);
  EXPECT_THAT(take_message(), HasSubstr("UTF-8"));
  EXPECT_EQ(timesmith_tag(tagger, nullptr, &error), nullptr);
  EXPECT_THAT(take_message(), HasSubstr("null"));
  timesmith_free_tagger(tagger);
  timesmith_free_result(nullptr);
}

}  // namespace
}  // namespace timesmith::api
