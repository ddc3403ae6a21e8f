// All pages here are made up.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "runtime/io/html/page.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string RepeatMarkup(std::string_view pattern, int count) {
  std::string markup;
  for (int i = 0; i < count; ++i) markup += fmt::format(fmt::runtime(pattern), i);
  return markup;
}

TEST(Html, TextIsWhatABrowserShows) {
  for (const auto& [html, expected] : std::to_array<std::pair<const char*, const char*>>({
           {"<title>1990</title><style>p{}</style><script>if (a<b) x='</div>1991'</script>"
            "<h1>A &amp;\n B</h1><!-- 1992 --><p hidden>1993</p><p style='display: none'>1994</p>"
            "<p>Tues<b>day</b>, <a>3 May</a>,<br><span>2020</span><span>10:30</span>"
            "<table><tr><td>1<td>2</table><noscript>1995</noscript>",
            "A & B\n\nTuesday, 3 May,\n2020 10:30\n\n1\n\n2"},
           {"<source hidden><wbr hidden><track hidden>June", "June"},
           {"<p hidden>a<article>June</article><li hidden>b<li>July", "June\n\nJuly"},
           {"<head><noscript><p>Enable scripts</p></noscript></head>June", "June"},
           {"<video>No codec</video><dialog>Closed</dialog><dialog open>June</dialog>", "June"},
           {"<svg><title>Chart</title><text>2018</text><text>2019</text></svg>", "2018 2019"},
           {"<table><tr><td>July</td></tr>June</table>", "June\n\nJuly"},
           {"8&period;6&period;2017&NewLine;7&colon;15&nbsp&#150;", "8.6.2017 7:15\u00A0–"},
           {"in 2017<sup><a href=#n>12</a></sup>, 2018<sup>b</sup>, 2<sup>nd</sup> June",
            "in 2017¹², 2018 b, 2nd June"},
           {"<span>Ju</span><span>ne 2</span><span>nd, "
            "201</span><span>7</span><span>by</span><span>Ann</span>",
            "June 2nd, 2017 by Ann"},
           {"<span>Posted</span><span>8</span><span>juin</span>, Monday<sup>c</sup>, "
            "xix<sup>e</sup>",
            "Posted 8 juin, Monday c, xixe"},
           {"<div style='white-space: pre-line'>8\n\nJune</div>", "8\n\nJune"},
           {"<span>8.6.19</span><span>12:30</span>", "8.6.19 12:30"},
           {"<s>1 июня</s><b>2 июня</b>", "1 июня 2 июня"},
           {"<html xmlns='http://www.w3.org/1999/xhtml'><head><script src='a'/><title/></head>"
            "<body><p hidden=''/><p>A&nbsp;&amp;<br/><![CDATA[June <b>]]></p></body></html>",
            "A\u00A0&\nJune <b>"},
       }))
    EXPECT_EQ(ReadPage(html).text, expected) << html;
}

TEST(Html, UnclosedTagsLoseNoText) {
  for (const char* pattern :
       {"<font size={}>w ", "<p><b id={}>w ", "<div>w", "<ul><li>w ", "<div></b>w "}) {
    const Page page = ReadPage(RepeatMarkup(pattern, 5000) + "<script>w</script>");
    EXPECT_EQ(std::ranges::count(page.text, 'w'), 5000) << pattern;
    EXPECT_LT(page.elements.size(), 20 * 5000) << pattern;
  }
}

TEST(Html, InputPastALimitIsRejected) {
  EXPECT_THAT([] { ReadPage(RepeatMarkup("<table><tr><td>", 1000)); },
              testing::ThrowsMessage<Error>(HasSubstr("nesting depth exceeds the limit of 2000")));
  EXPECT_THAT([] { ReadPage(RepeatMarkup("<x-{0}></x-{0}>", 3000)); },
              testing::ThrowsMessage<Error>(HasSubstr("custom tag names")));
}

TEST(Html, TheDeclaredEncodingAndLanguageAreHonoured) {
  EXPECT_EQ(ReadPage("<meta charset=windows-1251><p>\xEC\xE0\xE9").text, "май");
  EXPECT_EQ(ReadPage("<?xml version='1.0' encoding='koi8-r'?><p>\xCD\xC1\xCA").text, "май");
  EXPECT_EQ(
      ReadPage("<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'>\x8C\x8E")
          .text,
      "月");
  EXPECT_EQ(ReadPage("<meta charset=iso-8859-1><p>M\xE4rz \x96").text, "März –");
  EXPECT_EQ(ReadPage("<meta charset=ISO_8859-1><p>\x96").text, "–");
  EXPECT_EQ(ReadPage("<meta charset=x-cp1251><p>\xEC").text, "м");
  EXPECT_EQ(ReadPage("<meta charset=gb2312><p>\xD4\xC2").text, "月");
  EXPECT_EQ(ReadPage("<meta charset=iso-8859-1><p>März").text, "März");
  EXPECT_EQ(ReadPage(std::string("\xFF\xFE<\0p\0>\0\xE4\0", 10)).text, "ä");
  EXPECT_EQ(ReadPage("<html lang=de-AT>").language, "de-AT");
  EXPECT_EQ(ReadPage("<meta http-equiv=content-language content='fr, en'>").language, "fr");
}

TEST(Html, AnUnknownEncodingIsAnErrorThatNamesThePageAndTheOption) {
  const TestDirectory test_directory(
      Files{{"undeclared.html", "<p>8 f\xE9vrier 2017"},
            {"nonsense.html", "<meta charset=nonsense><p>8 f\xE9vrier 2017"},
            {"stale.html", "<meta charset=latin1><p>8 février, été \xA9"}});
  for (const std::string name : {"undeclared.html", "nonsense.html", "stale.html"}) {
    const ProcessResult result = test_directory.Run("timesmith tag " + name);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr(name), HasSubstr("--encoding")));
    EXPECT_THAT(test_directory.Run("timesmith pagedate " + name).err, HasSubstr("--encoding"));
  }
  EXPECT_THAT(test_directory.Run("timesmith tag --lang fr --encoding cp1252 undeclared.html").out,
              HasSubstr("2017-02-08"));
}

TEST(Html, AnExplicitOptionOverridesAGuessAndATemplate) {
  const TestDirectory test_directory(Files{
      {"guess.html", "<h1>Minutes</h1><p>8 June 2004</p><p>We met yesterday."},
      {"weak.html", "<p>We met yesterday, as we had on 8 June 2004 before."},
      {"archive.html",
       "<meta name=pubdate content=1969-07-21><p>Updated 8 June 2004<p>They landed yesterday."},
      {"template.html", "<html lang=en-US><p>Nous sommes partis hier."},
      {"region.html", "<html lang=en-GB><p>It shut on 02/06/2017."}});
  const auto tag_last_value = [&](const std::string& arguments) {
    return nlohmann::json::parse(
               test_directory.Run("timesmith tag --format jsonl " + arguments).out)["timexes"]
        .back()["value"];
  };
  EXPECT_EQ(tag_last_value("guess.html"), "2004-06-07");
  EXPECT_EQ(tag_last_value("guess.html --dct 2022-05-18"), "2022-05-17");
  EXPECT_EQ(tag_last_value("archive.html"), "1969-07-20");
  EXPECT_EQ(tag_last_value("archive.html --dct 2022-05-18"), "1969-07-20");
  EXPECT_EQ(tag_last_value("template.html --lang fr --dct 2022-05-18"), "2022-05-17");
  EXPECT_EQ(tag_last_value("region.html --lang en"), "2017-06-02");
  EXPECT_THAT(test_directory.Run("timesmith tag weak.html").out, HasSubstr("XXXX-XX-XX"));
}

}  // namespace
}  // namespace timesmith
