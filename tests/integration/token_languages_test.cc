// Token rules with the built-in models of languages with different scripts.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support.h"

namespace timesmith {
namespace {

// Each match of `pattern` is annotated with the lemma of its capture `verb`.
std::string TagWithTokenRule(std::string_view language, std::string_view pattern,
                             const std::string& text) {
  const Pack pack = CompileTestPack(fmt::format(R"-(IMPORT "stdlib/models/{}"
TYPE V
RULENAME="verb", EXTRACTION="{}", TYPE="V", NORM_VALUE="lemma(verb)")-",
                                                language, pattern));
  return TagWithAllEngines(pack, MakeNewsDocument(text));
}

TEST(TokenRuleLanguages, FindEveryVerbWithItsLemma) {
  constexpr std::string_view kVerb = "(?<verb>{pos=VERB})";
  EXPECT_EQ(TagWithTokenRule("en", kVerb,
                             "The council has paid for the plans, and it plans to build a school."),
            "[paid] V pay; [plans] V plan; [build] V build");
  EXPECT_EQ(TagWithTokenRule("de", kVerb, "Die Stadt hat das Haus gekauft, und die Mieter gingen."),
            "[gekauft] V kaufen; [gingen] V gehen");
  EXPECT_EQ(TagWithTokenRule("ru", kVerb, "Город получил деньги, и завод работает."),
            "[получил] V получить; [работает] V работать");
  EXPECT_EQ(TagWithTokenRule("zh", kVerb, "政府宣布了计划，公司获得了土地。"),
            "[宣布] V 宣布; [获得] V 获得");
}

TEST(TokenRuleLanguages, MatchLemmasAndGapsWithinASentence) {
  EXPECT_EQ(TagWithTokenRule("en", "(?<verb>{lemma=pay|spend}) {}{0,3} money",
                             "She paid Mr. Lee money. He spent. The money stayed."),
            "[paid Mr. Lee money] V pay");
  EXPECT_EQ(TagWithTokenRule("de", "(?<verb>{lemma=geben}) {}{0,2} {lemma=problem}",
                             "Es gab große Probleme. Es gibt. Probleme nicht."),
            "[gab große Probleme] V geben");
  EXPECT_EQ(TagWithTokenRule("ru", "(?<verb>{lemma=получить}) {pos=NOUN}", "Получила награду."),
            "[Получила награду] V получить");
  EXPECT_EQ(TagWithTokenRule("zh", "(?<verb>{text=获得}) {}{0,1} {text=土地}",
                             "公司获得了土地。获得。土地。"),
            "[获得了土地] V 获得");
}

}  // namespace
}  // namespace timesmith
