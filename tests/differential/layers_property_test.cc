// Properties of random layers with token patterns, lookups, composition and link rules.
#include <gtest/gtest.h>

#include <random>

#include "tests/layer_support.h"

namespace timesmith {
namespace {

class RandomLayers {
 public:
  explicit RandomLayers(uint32_t seed) : random_(seed) {}

  static std::string MakePrelude() {
    return fmt::format(R"(IMPORT "stdlib/models/en" {}
      RULENAME="ago", EXTRACTION="@DURATION ago", NORM_VALUE="now - DURATION"
      PATTERN When "@DATE|@DURATION"
    )",
                       kSmallTimexRules);
  }

  // It uses `timex` and the layers with lower numbers.
  std::string MakeLayer(int layer) {
    layer_ = layer;
    std::string rules = fmt::format("LAYER l{} USES timex", layer);
    for (int used = 0; used < layer; ++used) rules += fmt::format(", l{}", used);
    rules +=
        fmt::format("\nTYPE A{0} (note)\nLINK L{0} (a: A{0}, b: DATE|A0?, note: Text)\n", layer);
    for (int i = 0; i < 7; ++i) {
      rules += fmt::format(R"(RULENAME="r{}_{}", PRIORITY={}, {})", layer, i, Draw(2),
                           Choose({"", "", R"(SCOPE="clause", )", R"(SCOPE="paragraph", )"}));
      rules += i < 5 ? MakeAnnotationRule(i == 4) : MakeLinkRule();
      rules += '\n';
    }
    return rules;
  }

  Document MakeDocument() {
    std::string text;
    for (int i = Draw(25); i > 0; --i) {
      text +=
          Choose({"They", "paid", "pays", "the", "bill", "a", "1911", "3 May", "2 days", "ago",
                  "and", ",", ".", "$5", "won't", "日本", "é", "soft\u00ADhyphen", "pay-\nment"});
      text += Choose({" ", " ", " ", " ", " ", " ", " ", "", "  ", "\n", ". ", "\n\n"});
    }
    return MakeNewsDocument(text);
  }

 private:
  int Draw(int count) { return static_cast<int>(random_() % count); }
  std::string Choose(const std::vector<std::string>& options) {
    return options[Draw(static_cast<int>(options.size()))];
  }

  std::string MakeAtom() {
    if (layer_ > 0 && Draw(6) == 0) return fmt::format("@{{A{}}}", Draw(layer_));
    return Choose({"{}", "{pos=VERB}", "{lemma=pay}", "{lemma=pay|bill pos!=NOUN}", "{lower=the|a}",
                   "{Tense=Past}", "{pos=DET|NUM}", "{text=,}", "@{DATE}", "@{DURATION}", "%{When}",
                   "the", "ago", "\\d+", "\\w+", "[,.]"});
  }

  // Never matches empty text.
  std::string MakePattern(int depth) {
    if (depth == 0) return MakeAtom();
    std::string first = MakePattern(depth - 1);
    switch (Draw(8)) {
      case 0:
        return fmt::format("(?:{}|{})", first, MakePattern(depth - 1));
      case 1:
        return fmt::format("{}(?: {}){}", first, MakeAtom(), Choose({"?", "+", "{0,2}?", "*+"}));
      case 2:
        return fmt::format("{} {{}}{} {}", first, Choose({"{0,3}", "{1,2}?", "?"}), MakeAtom());
      case 3:
        return fmt::format("{}({} {})", first, Choose({"?=", "?!"}), MakeAtom());
      case 4:
        return fmt::format("({}{} ){}", Choose({"?<=", "?<!"}),
                           Choose({"{pos=DET}", "@DATE", "the"}), first);
      case 5:
        return fmt::format("{}{}{}", first, Choose({" ", " ", ""}), MakePattern(depth - 1));
      default:
        return first;
    }
  }

  std::string MakeAnnotationRule(bool composes) {
    const std::string own = composes ? fmt::format(" @A{}", layer_) : "";
    const std::string tail = Draw(3) == 0 ? " " + MakeAtom() : "";
    const std::string rule = fmt::format(R"(EXTRACTION="(?<x>{}){}{}", TYPE="A{}", )",
                                         MakePattern(2), own, tail, layer_);
    if (Draw(8) == 0) return rule + R"(NORM_VALUE="REMOVE")";
    return rule + fmt::format(R"rule(NORM_VALUE="text(x)", NORM_NOTE="{}")rule",
                              Choose({"lemma(x)", "pos(x)", "text(nearest(DATE, clause))"}));
  }

  std::string MakeLinkRule() {
    const std::string before = Draw(2) == 0 ? MakePattern(1) + " {}{0,2} " : "";
    const std::string after = Draw(3) == 0 ? "(?: " + MakeAtom() + ")?" : "";
    const std::string selector = Choose({"nearest", "previous", "next", "all"});
    const std::string scope = Choose({"clause", "sentence", "document"});
    return fmt::format(
        R"rule(EXTRACTION="{}(?<a>@A{}){}", LINK="L{}", NORM_B="{}(DATE or A0, {})", {})rule",
        before, layer_, after, layer_, selector, scope,
        Draw(6) == 0 ? R"(NORM_VALUE="REMOVE")" : R"(NORM_NOTE="text")");
  }

  std::mt19937 random_;
  int layer_ = 0;
};

TEST(RandomLayers, AllEnginesAgree) {
  size_t annotation_count = 0;
  size_t link_count = 0;
  for (uint32_t seed = 0; seed < 40; ++seed) {
    RandomLayers random(seed);
    std::string rules = RandomLayers::MakePrelude();
    for (int layer = 0; layer < 2; ++layer) rules += random.MakeLayer(layer);
    SCOPED_TRACE(rules);
    const Pack pack = CompileTestPack(rules);
    // Loading validates the tables.
    Tagger vm(MakeVmEngine(Pack(Share(std::string(pack.bytes())))));
    Tagger reference(MakeReferenceEngine(pack));
    Tagger jit(MakeJitEngine(pack, {}));
    Tagger small_scanner(
        MakeVmEngine(CompileTestPack({{"main.rules", rules}}, {.max_scanner_states = 12})));
    for (int i = 0; i < 30; ++i) {
      const Document document = random.MakeDocument();
      SCOPED_TRACE(document.text);
      const TaggingResult expected = reference.Tag(document);
      for (Tagger* tagger : {&vm, &jit, &small_scanner}) {
        const TaggingResult actual = tagger->Tag(document);
        ASSERT_EQ(DescribeLayers(document, actual), DescribeLayers(document, expected));
        ASSERT_EQ(actual.links, expected.links);
      }
      annotation_count += std::ranges::count(expected.annotations, false, &Annotation::is_timex);
      link_count += expected.links.size();
    }
  }
  EXPECT_GT(annotation_count, 3000);
  EXPECT_GT(link_count, 1000);
}

TEST(RandomLayers, AddingALayerChangesNoOther) {
  size_t added_count = 0;
  for (uint32_t seed = 100; seed < 140; ++seed) {
    RandomLayers random(seed);
    std::string rules = RandomLayers::MakePrelude();
    std::vector<Tagger> taggers;
    for (int layer = 0; layer <= 3; ++layer) {
      taggers.emplace_back(MakeVmEngine(CompileTestPack(rules)));
      rules += random.MakeLayer(layer);
    }
    SCOPED_TRACE(rules);
    for (int i = 0; i < 30; ++i) {
      const Document document = random.MakeDocument();
      TaggingResult before = taggers[0].Tag(document);
      for (size_t count = 1; count < taggers.size(); ++count) {
        TaggingResult after = taggers[count].Tag(document);
        ASSERT_EQ(DescribeLayers(document, after, GetBit(count) - 1),
                  DescribeLayers(document, before))
            << document.text;
        added_count += after.annotations.size() - before.annotations.size();
        before = std::move(after);
      }
    }
  }
  EXPECT_GT(added_count, 5000);
}

}  // namespace
}  // namespace timesmith
