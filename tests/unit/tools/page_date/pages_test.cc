// All pages here are made up.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"
#include "tools/batch/creation_time_resolver.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// "PUBLISHED kind", and " / MODIFIED kind" if there is one.
std::string Dates(std::string_view html, const std::string& url = "",
                  std::string_view fetched = "") {
  static CreationTimeResolver::Dater dater(
      std::make_shared<CreationTimeResolver>(GetTestInstallation(), ReadingOptions(), "en"));
  const auto [published, modified] =
      dater.DatePage(ReadPage(html), url,
                     fetched.empty() ? std::nullopt : std::optional(ParseCreationTime(fetched)));
  const auto shown = [](const Evidence& entry) {
    return fmt::format("{} {}{}", ToTimex(entry.date), kEvidenceNames[Index(entry.kind)],
                       entry.strength == Evidence::Strength::kWeak ? " (weak)" : "");
  };
  return (published ? shown(*published) : "null") + (modified ? " / " + shown(*modified) : "");
}

std::string Article(std::string_view head, std::string_view byline, std::string_view rest = "",
                    std::string_view language = "en") {
  std::string prose;
  for (int i = 0; i < 12; ++i) prose += "The ferry company has mended the old landing stage. ";
  return fmt::format(
      "<html lang='{}'><head><title>Ferry returns</title>{}</head><body><h1>Ferry returns</h1>{}"
      "<p>{}</p>{}</body></html>",
      language, head, byline, prose, rest);
}

TEST(PageDate, MetadataBeatsTextAndTextTheRest) {
  constexpr std::string_view kByline = "<p class=byline>By Ann, March 9, 2021 | 4:15 pm</p>";
  EXPECT_EQ(Dates(Article(R"(<script type="application/ld+json">{"@type": "NewsArticle",
      "comment": [{"datePublished": "2021-04-01"}], "datePublished": "2021-03-10T14:30:05+01:00",
      "dateModified": "2021-03-12"}</script>)",
                          kByline)),
            "2021-03-10T14:30:05+01:00 json-ld / 2021-03-12 json-ld");
  EXPECT_EQ(Dates(Article(
                "<meta property=article:published_time content='Wed, 10 Mar 2021 14:30:00 GMT'>",
                kByline)),
            "2021-03-10T14:30:00Z meta");
  EXPECT_EQ(Dates(Article("", "<time datetime=2021-03-10T14:30>Wednesday</time>")),
            "2021-03-10T14:30 attribute");
  EXPECT_EQ(Dates(Article("", kByline)), "2021-03-09T16:15 text");
  EXPECT_EQ(Dates(Article("", "<p>March 9, 2021 at 4:15 p.m. EST</p>")),
            "2021-03-09T16:15-05:00 text");
  EXPECT_EQ(Dates(Article("", ""), "https://example.org/2021/03/08/ferry"), "2021-03-08 url");
  EXPECT_EQ(Dates(Article("<link rel=canonical href=https://example.org/ferry_20210307.html>", "")),
            "2021-03-07 url");
  EXPECT_EQ(Dates(Article("", "")), "null");
}

TEST(PageDate, ReadsBylinesInThePagesLanguage) {
  EXPECT_EQ(
      Dates(Article("", "<p>Aktualisiert am 5. Mai 2021</p><p>Veröffentlicht am 3. März 2021</p>",
                    "", "de")),
      "2021-03-03 text / 2021-05-05 text");
  EXPECT_EQ(Dates(Article("", "<p>3 marca 2021</p>", "", "pl")), "2021-03-03 text");
  EXPECT_EQ(Dates(Article("", "<p>2021年3月3日</p>", "", "ja")), "2021-03-03 text");
  EXPECT_EQ(Dates(Article("", "<p>3 marca 2021</p>"), "https://example.pl/prom"),
            "2021-03-03 text");
}

TEST(PageDate, ResolvesDayAndMonthByThePageThenItsLanguageAndDomain) {
  constexpr std::string_view kByline = "<p>Posted 03/04/2021</p>";
  EXPECT_EQ(Dates(Article("", kByline)), "2021-03-04 text");
  EXPECT_EQ(Dates(Article("", kByline, "<aside>25/12/2020</aside>")), "2021-04-03 text");
  EXPECT_EQ(Dates(Article("", kByline, "", "fr")), "2021-04-03 text");
  EXPECT_EQ(Dates(Article("", kByline, "<aside>12/25/2020</aside>", "fr")), "2021-03-04 text");
  EXPECT_EQ(Dates(Article("", kByline), "https://example.co.uk/"), "2021-04-03 text");
}

TEST(PageDate, DiscardsWhatCannotBeThePagesDate) {
  EXPECT_EQ(Dates(Article("<meta name=pubdate content=1970-01-01>", "<p>3 May 1994</p>")), "null");
  const std::string page = Article("<meta name=pubdate content=2030-01-01>", "<p>3 May 2020</p>");
  EXPECT_EQ(Dates(page, "", "2020-05-03"), "2020-05-03 text");
  EXPECT_EQ(Dates(page, "", "2020-05-02"), "null");
  constexpr std::string_view kList =
      "<ul><li>Posted 1 May 2021<li>Posted 2 May 2021<li>Posted 3 May 2021</ul>";
  EXPECT_EQ(Dates(Article("", "", kList)), "2021-05-03 text (weak)");
  EXPECT_EQ(Dates(Article("", "<div>9 April 2021</div>", kList)), "2021-04-09 text");
  EXPECT_EQ(Dates(Article("", "", "<div id=comments><time datetime=2021-05-01>May</time></div>")),
            "2021-05-01 attribute (weak)");
}

TEST(PageDate, ADateInASentenceIsWeakerEvidenceThanADateline) {
  EXPECT_EQ(Dates(Article("", "<p>The old ferry sank on 3 May 2005.</p>")),
            "2005-05-03 text (weak)");
  EXPECT_EQ(Dates(Article("", "<p>船在2005年5月3日。沉没了。</p>", "", "zh")),
            "2005-05-03 text (weak)");
  EXPECT_EQ(Dates(Article("", "<p>Oslo, 3 May 2005 - The old ferry has sunk.</p>")),
            "2005-05-03 text");
}

TEST(PageDate, GivesThePublishersOwnDay) {
  constexpr std::string_view kHead = "<meta name=pubdate content=2021-03-10T02:30:15Z>";
  EXPECT_EQ(Dates(Article(kHead, "<p>March 9, 2021, 9:30 PM</p>")),
            "2021-03-09T21:30:15-05:00 meta");
  EXPECT_EQ(Dates(Article(kHead, "<p>March 2, 2021</p>")), "2021-03-10T02:30:15Z meta");
}

TEST(PageDate, OtherTimestampsShowThePublishersZone) {
  EXPECT_EQ(Dates(Article("<meta name=pubdate content=2021-03-10T02:30:15Z>"
                          "<script>next = 'Thu, 11 Mar 2021 06:00:00 -0500'</script>",
                          "")),
            "2021-03-09T21:30:15-05:00 meta");
}

TEST(PageDate, ABylineKeepsTheDateThatAnUpdateHasOverwrittenInMetadata) {
  EXPECT_EQ(Dates(Article("<meta name=pubdate content=2021-03-12T12:00Z><meta name=lastmod "
                          "content=2021-03-12T12:00Z>",
                          "<p class=date>March 10, 2021</p>")),
            "2021-03-10 text / 2021-03-12T12:00Z meta");
}

TEST(PageDate, FallsBackOnUnmarkedDatesAndSaysSo) {
  EXPECT_EQ(Dates(Article(
                "<script>show('2021/03/10'); endDate='2021-04-01'; v='2999-01-01'</script>", "")),
            "2021-03-10 script (weak)");
  EXPECT_EQ(Dates(Article("<script>data = {t: 1615386600}</script>", "")),
            "2021-03-10T14:30:00Z script (weak)");
  EXPECT_THAT(TestDirectory(Files{{"a.html", Article("", "<i data-x=2021-03-10></i>")}})
                  .Run("timesmith pagedate a.html")
                  .out,
              HasSubstr("attribute (weak): data-x=2021-03-10"));
}

TEST(PageDate, ARelativeBylineNeedsTheTimeOfFetching) {
  const std::string page = Article("", "<p>Posted yesterday</p>");
  EXPECT_EQ(Dates(page), "null");
  EXPECT_EQ(Dates(page, "", "2021-03-10"), "2021-03-09 text");
}

TEST(PageDate, BrokenPagesGiveAnAnswerOrNull) {
  const std::string page =
      Article(R"(<script type=application/ld+json>{"datePublished": "2021-03-10",}</script>)",
              "<p class=date><time datetime=2021-03-10>10.03.2021</time> März</p>");
  EXPECT_EQ(Dates(page), "2021-03-10 json-ld");
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): to repeat.
  int answers = 0;
  for (int i = 0; i < 300; ++i) {
    std::string broken = page.substr(0, random() % page.size() + 1);
    for (int n = 0; n < i % 10; ++n)
      broken[random() % broken.size()] = "<>\"'&\0\xFF\xC3/ "[random() % 10];
    const std::string text = ReadPage(broken).text;
    ASSERT_EQ(ValidUtf8Length(text), text.size());
    const std::string dates = Dates(broken);
    ASSERT_TRUE(dates == "null" || dates.starts_with("2021-03-10") ||
                dates.starts_with("2020-03-10"))
        << broken;
    answers += dates == "null" ? 0 : 1;
  }
  EXPECT_GT(answers, 100);
  std::string deep = "<meta name=date content=2021-03-10>";
  for (int i = 0; i < 50000; ++i) deep += "<div></b>";
  EXPECT_EQ(Dates(deep), "2021-03-10 meta");
  EXPECT_EQ(Dates(""), "null");
}

TEST(PageDate, TheRulesForTheWebPassTheirExamples) {
  const ProcessResult process_result = TestDirectory().Run(
      fmt::format("timesmith test '{}'", (GetSourceDirectory() / "stdlib/web").native()));
  EXPECT_EQ(process_result.status, 0) << process_result.out << process_result.err;
}

TEST(PageDate, CommandsReportItAndTagUsesIt) {
  const TestDirectory test_directory(Files{
      {"pages/a.html",
       Article("<meta name=pubdate content=2021-03-10>", "<p>Es regnete gestern.</p>", "", "de")},
      {"pages/b.html", Article("", "")},
      {"pages/labels.jsonl", R"({"file": "a.html.gz", "date": "2021-03-11"}
          {"file": "b.html", "url": "https://example.org/2020/01/02/b", "date": "2020-01-02"})"}});
  const ProcessResult dated =
      test_directory.Run("gzip pages/a.html && timesmith pagedate --format jsonl pages");
  EXPECT_EQ(
      dated.out,
      R"({"id": "pages/a.html.gz", "published": "2021-03-10", "modified": null, "published_evidence": "meta: pubdate=2021-03-10", "modified_evidence": null})"
      "\n"
      R"({"id": "pages/b.html", "published": null, "modified": null, "published_evidence": null, "modified_evidence": null})"
      "\n");
  EXPECT_EQ(dated.status, 0);
  EXPECT_EQ(test_directory.Run("timesmith pagedate pages/b.html none.html").status, 1);

  const ProcessResult tagged =
      test_directory.Run("timesmith tag --format jsonl --dct 2000-01-01 pages/a.html.gz");
  EXPECT_EQ(json::parse(tagged.out)["timexes"][0]["value"], "2021-03-09");
  EXPECT_EQ(json::parse(tagged.out)["dct_source"], "pagedate: meta");
  EXPECT_THAT(tagged.err, HasSubstr("used the publication date as the creation time of 1 page"));

  EXPECT_EQ(json::parse(test_directory.Run("timesmith eval pages --json").out)["total"],
            json::parse(R"({"pages": 2, "exact": 1, "accuracy": 50})"));
}

TEST(PageDate, MeetsItsTargetOnThePublishedPages) {
  const auto pages = GetDirectoryFromEnvironment("TIMESMITH_PAGES");
  if (!pages) GTEST_SKIP() << "TIMESMITH_PAGES is not set";
  const ProcessResult process_result =
      TestDirectory().Run(fmt::format("timesmith eval --json '{}'", absolute(*pages).native()));
  EXPECT_GE(json::parse(process_result.out)["total"]["accuracy"].get<double>(), 93);
}

}  // namespace
}  // namespace timesmith
