// Matches and lookarounds that are longer than the first window, and the limits of values.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "compiler/jit/jit_engine.h"
#include "tests/support.h"

namespace timesmith {
namespace {

Pack CompileSpanRule(std::string_view extraction, std::string_view header = "") {
  return CompileTestPack(fmt::format(
      R"-({} TYPE SPAN RULENAME="span", EXTRACTION="{}", TYPE="SPAN", NORM_VALUE="'x'")-", header,
      extraction));
}

TaggingResult TagWithVmAndJit(const Pack& pack, const std::string& text) {
  const TaggingResult result = Tagger(MakeVmEngine(pack)).Tag(MakeNewsDocument(text));
  EXPECT_EQ(Tagger(MakeJitEngine(pack, {})).Tag(MakeNewsDocument(text)), result);
  return result;
}

std::string RepeatText(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

TEST(LongMatch, IsFoundWholeAtEveryLengthAroundTheFirstWindow) {
  for (const char* header : {"", "IMPORT \"stdlib/heideltime\""}) {
    const Pack pack = CompileSpanRule("open[^#]*close", header);
    Tagger vm(MakeVmEngine(pack));
    Tagger jit(MakeJitEngine(pack, {}));
    for (const size_t count : {325, 329, 330, 331, 332, 333, 335, 2000, 10'000}) {
      const Document document = MakeNewsDocument("open " + RepeatText("é ", count) + "close # end");
      const TaggingResult result = vm.Tag(document);
      ASSERT_EQ(result.annotations.size(), 1) << count;
      EXPECT_EQ(result.annotations[0].span, (Span{0, static_cast<uint32_t>(3 * count + 10)}));
      EXPECT_EQ(result.exhausted_rule, "");
      EXPECT_EQ(jit.Tag(document), result);
      if (count <= 2000) TagWithAllEngines(pack, document);
    }
  }
}

TEST(LongMatch, PastTheLimitIsReported) {
  const Pack pack = CompileSpanRule("open[^#]*close");
  for (const size_t count : {16'000, 100'000, 2'200'000}) {
    const std::string filler = RepeatText("a ", count);
    EXPECT_EQ(TagWithVmAndJit(pack, "open " + filler + "close").exhausted_rule, "span");
    EXPECT_EQ(TagWithVmAndJit(pack, "open close " + filler + "close").exhausted_rule, "span");
  }
}

TEST(LongMatch, ALongTextThatCannotMatchIsNotReported) {
  const Pack pack = CompileSpanRule("open[^#]*close");
  const std::string filler = RepeatText("a ", 20'000);
  EXPECT_EQ(TagWithVmAndJit(pack, "open " + filler).exhausted_rule, "");
  EXPECT_EQ(TagWithVmAndJit(pack, RepeatText("open it ", 50'000)).exhausted_rule, "");
  EXPECT_EQ(TagWithVmAndJit(pack, "open close\n\n" + filler + "close").exhausted_rule, "");
}

TEST(LongMatch, LookaroundSeesPastLongRunsOfText) {
  const Pack ahead = CompileSpanRule("open(?=[^#]*close)");
  EXPECT_EQ(TagWithVmAndJit(ahead, "open " + RepeatText("a ", 3000) + "close").annotations.size(),
            1);
  EXPECT_EQ(TagWithVmAndJit(ahead, "open " + RepeatText("a ", 20'000)).exhausted_rule, "span");

  const Pack behind = CompileSpanRule("(?<=to be )open|(?<!not )shut");
  for (const size_t count : {1, 7, 8, 9, 10, 15, 16, 40, 999, 5000}) {
    const std::string gap(count, ' ');
    const std::string text = fmt::format("It is to{0}be{0}open, not{0}shut", gap);
    const TaggingResult result = TagWithVmAndJit(behind, text);
    ASSERT_EQ(result.annotations.size(), 1) << count;
    EXPECT_EQ(result.annotations[0].span.In(text), "open");
    if (count < 100) TagWithAllEngines(behind, MakeNewsDocument(text));
  }
}

TEST(LongMatch, ABuiltInExpressionSpansALongRunOfSpaces) {
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en")));
  const std::vector<std::pair<std::string_view, std::string_view>> cases = {
      {"It sank on June 9,{}1987.", "1987-06-09"},
      {"It sank three days{}ago.", "2022-05-15"},
      {"It sank in early{}1987.", "1987"}};
  for (const auto& [format, expected] : cases) {
    const TaggingResult result =
        tagger.Tag(MakeNewsDocument(fmt::format(fmt::runtime(format), std::string(2500, ' '))));
    ASSERT_EQ(result.annotations.size(), 1) << format;
    EXPECT_EQ(result.annotations[0].value, expected);
    EXPECT_GT(result.annotations[0].span.size(), 2500);
    EXPECT_EQ(result.exhausted_rule, "");
  }
}

TEST(LongMatch, ADateAtTheEndOfALongUrlIsStillExcluded) {
  const std::string url = "https://example.org/" + RepeatText("path/", 1000) + "2019-04-05/x";
  EXPECT_EQ(
      Tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en"))).Tag(MakeNewsDocument(url)),
      TaggingResult());
}

TEST(ValueLimits, AreReported) {
  const Pack steps =
      CompileTestPack(fmt::format(R"-(RULENAME="steps", EXTRACTION="x", NORM_VALUE="now{}")-",
                                  RepeatText(".plus_days(1)", 17)));
  EXPECT_EQ(TagWithVmAndJit(steps, "x").exhausted_rule, "steps");
  const Pack join = CompileTestPack(
      fmt::format(R"-(TYPE T RULENAME="join", EXTRACTION="x+", TYPE="T", NORM_VALUE="text{}")-",
                  RepeatText(" + text", 99)));
  EXPECT_EQ(TagWithVmAndJit(join, std::string(600, 'x')).exhausted_rule, "");
  EXPECT_EQ(TagWithVmAndJit(join, std::string(700, 'x')).exhausted_rule, "join");
}

}  // namespace
}  // namespace timesmith
