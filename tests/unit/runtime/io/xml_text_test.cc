// The text of generic XML, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "runtime/io/timeml.h"
#include "tests/support.h"

namespace timesmith {
namespace {

TEST(XmlText, BlocksAreSeparatedAndInlineElementsAreNot) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"<r><title>a</title><summary>b</summary></r>", "a\n\nb"},
      {"<r>\n <qty>12</qty>\n <when>May</when>\n</r>", "\n 12\n\n May\n"},
      {"<r>a<para>b</para>c<br/>d</r>", "a\n\nb\n\nc\nd"},
      {"<r>20<mark>19</mark>, 4<sup>th</sup></r>", "2019, 4th"},
      {"<r><b>20</b><i>19</i></r>", "2019"},
      {"<r><day>4</day> <month>May</month></r>", "4 May"},
      {"<r><w>4</w><w>May</w><pc>.</pc></r>", "4 May."},
      {"<r>Sep\n <lb break='no'/>tember</r>", "September"},
      {"<x:r xmlns:x='u'>a<x:P><![CDATA[b]]></x:P></x:r>", "a\n\nb"},
      {"<DOC><DOCID>d</DOCID><TEXT><P>a</P><P>b</P></TEXT></DOC>", "a\n\nb"}};
  for (const auto& [xml, text] : cases) EXPECT_EQ(ReadXmlInput(xml).at(0).document.text, text);
}

TEST(XmlText, TimeMlKeepsItsOffsets) {
  for (const char* xml :
       {"<TimeML><p>a</p><p>b</p></TimeML>", "<r><p>a</p><p><TIMEX3>b</TIMEX3></p></r>"})
    EXPECT_EQ(ReadXmlInput(xml).at(0).document.text, "ab") << xml;
}

TEST(XmlText, TagFindsTheDatesOfAdjacentCells) {
  const TestDirectory test_directory(
      Files{{"a.xml", "<t><row><v>June 2011</v><v>17</v><v>August 2012</v><v>End</v></row></t>"}});
  const auto output =
      nlohmann::json::parse(test_directory.Run("timesmith tag a.xml --format jsonl").out);
  std::vector<std::string> values;
  for (const auto& timex : output["timexes"]) values.push_back(timex["value"]);
  EXPECT_THAT(values, testing::ElementsAre("2011-06", "2012-08"));
}

}  // namespace
}  // namespace timesmith
