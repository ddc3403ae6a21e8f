// The three engines must give the same annotations, whatever the rules and the text.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "compiler/jit/jit_engine.h"
#include "tests/support.h"

namespace timesmith {
namespace {

// Values spell out which alternatives and captures matched, so any difference in the parse shows.
class RandomPack {
 public:
  RandomPack(uint32_t seed, Matching matching) : random_(seed), matching_(matching) {}

  Files Rules() {
    std::string rules = "TYPE A (note)\nTYPE B (note)\nWORDS P0 FROM \"words\"\n";
    for (patterns_ = 1; patterns_ < 4; ++patterns_) {
      rules += fmt::format("PATTERN P{}\n", patterns_);
      for (int i = Below(3); i >= 0; --i) {
        const std::string regex = Regex();
        rules += fmt::format("  \"{}\" = '{}' + {}\n", regex, i, Value());
      }
    }
    for (int i = 0; i < 6; ++i) rules += Rule(i, i >= 4 && matching_ == Matching::kLongest);
    if (matching_ == Matching::kFirst) rules += "IMPORT \"stdlib/heideltime\"\n";
    return {{"main.rules", rules}, {"words", "ab\t1\na b\t2\nAb\t3\nb\t4\né1\t5\n"}};
  }

  std::string Text() {
    std::string text;
    for (int i = Below(40); i > 0; --i)
      text += OneOf(
          {"a", "a", "b", "b", "ab", "A", "1", " ", " ", " ", "-", ".", "é", "É", "日", "\n", "–"});
    return text;
  }

 private:
  int Below(int count) { return static_cast<int>(random_() % count); }
  std::string OneOf(const std::vector<std::string>& options) {
    return options[Below(static_cast<int>(options.size()))];
  }

  std::string Rule(int number, bool composes) {
    std::string regex = Regex();
    if (composes) {
      regex = fmt::format("({})?(?<x>@A|@B)({})?", regex, Part(1, true) + OneOf({"", "@A"}));
      names_.emplace_back("x");
    }
    std::string rule =
        fmt::format(R"(RULENAME="r{}", EXTRACTION="{}", PRIORITY="{}")", number, regex, Below(2));
    if (composes) rule += fmt::format(", PASS=\"{}\"", 2 + Below(2));
    if (!names_.empty() && Below(4) == 0) rule += fmt::format(", OFFSET=\"{}\"", OneOf(names_));
    if (Below(8) == 0) return rule + ", NORM_VALUE=\"REMOVE\"\n";
    const std::string value = Below(4) == 0 ? "'same'" : Value();
    return rule + fmt::format(", TYPE=\"{}\", NORM_VALUE=\"{}\", NORM_NOTE=\"text\"\n",
                              OneOf({"A", "B"}), value);
  }

  std::string Value() const {
    std::string value = "'<'";
    for (const std::string& name : names_) value += fmt::format(" + ({} ?? '~') + ','", name);
    return value + " + '>'";
  }

  std::string Regex() {
    names_.clear();
    return Part(3, false);
  }

  std::string Atom() {
    return OneOf({"a", "b", "ab", "A", "1", "é", "日", "-", "[ab]", "[^a]", "\\d", "\\w", ".",
                  "[- ]b", "a b"});
  }

  std::string Named(const std::string& body) {
    names_.push_back(fmt::format("n{}", names_.size()));
    return fmt::format("(?<{}>{})", names_.back(), body);
  }

  // Never matches empty text. In a loop, references are not named, as their values are not allowed.
  std::string Part(int depth, bool in_loop) {
    const auto inner = [&] { return Part(depth - 1, in_loop); };
    switch (depth == 0 ? 0 : Below(11)) {
      case 1:
      case 2: {
        const std::string first = inner();
        return first + OneOf({"", "", " ", " ?"}) + inner();
      }
      case 3: {
        const std::string first = inner();
        return fmt::format("(?{}{}|{})", OneOf({":", ":", ":", ">"}), first, inner());
      }
      case 4: {
        const std::string first = inner();
        return fmt::format("{}(?:{}){}", first, inner(), OneOf({"?", "??", "?+"}));
      }
      case 5:
        return fmt::format(
            "{}(?:{}){}", Atom(), Part(depth - 1, true),
            OneOf({"*", "+", "*?", "+?", "{2}", "{0,2}", "{1,3}?", "{2,}", "*+", "++", "{1,2}+"}));
      case 6:
        return Named(Atom() + inner());
      case 7:
      case 8: {
        const std::string reference = fmt::format("%{{P{}}}", Below(patterns_));
        return in_loop ? reference : Named(reference);
      }
      case 9: {
        const std::string check = fmt::format("({}{}{})", OneOf({"?=", "?!", "?<=", "?<!"}),
                                              OneOf({"", "", "\\b"}), Atom());
        return Below(2) == 0 ? check + inner() : inner() + OneOf({check, "\\b", "\\B"});
      }
      case 10: {
        const std::string group = Named(Atom());
        return fmt::format("{}{}\\k<{}>", group, OneOf({"", " "}), names_.back());
      }
      default:
        return Atom();
    }
  }

  std::mt19937 random_;
  Matching matching_;
  int patterns_ = 1;
  std::vector<std::string> names_;
};

class RandomRules : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomRules, AllEnginesAgree) {
  constexpr uint32_t kPacks = 100;
  size_t annotations = 0;
  size_t composed = 0;
  for (uint32_t seed = GetParam() * kPacks; seed < (GetParam() + 1) * kPacks; ++seed) {
    RandomPack random(seed, seed % 3 == 0 ? Matching::kFirst : Matching::kLongest);
    const Files files = random.Rules();
    SCOPED_TRACE(files.at("main.rules"));
    const Pack pack = CompileTestPack(files);
    Tagger reference(MakeReferenceEngine(pack));
    Tagger vm(MakeVmEngine(pack));
    Tagger jit(MakeJitEngine(pack, {}));
    Tagger cut_off(MakeVmEngine(CompileTestPack(files, {.max_scanner_states = 40})));
    for (int i = 0; i < 40; ++i) {
      const Document document{.text = random.Text()};
      const TaggingResult actual = vm.Tag(document);
      ASSERT_EQ(jit.Tag(document), actual) << document.text;
      // The reference engine has no step budget to run out of.
      if (!actual.exhausted_rule.empty()) continue;
      const TaggingResult expected = reference.Tag(document);
      ASSERT_EQ(actual, expected) << document.text << "\n"
                                  << Describe(document, actual) << "\n"
                                  << Describe(document, expected);
      ASSERT_EQ(cut_off.Tag(document).annotations, expected.annotations) << document.text;
      annotations += actual.annotations.size();
      if (pack.tables().layers.back().last_pass == 1) continue;
      composed += std::ranges::count_if(actual.annotations,
                                        [](const Annotation& a) { return a.rule >= "r4"; });
    }
  }
  EXPECT_GT(annotations, 1000);
  EXPECT_GT(composed, 100);
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomRules, testing::Range(0U, 4U));

void ExpectAgreementOn(const std::filesystem::path& corpus) {
  const Pack pack = GetTestInstallation().LoadLanguage("en");
  Tagger reference(MakeReferenceEngine(pack));
  Tagger vm(MakeVmEngine(pack));
  Tagger jit(MakeJitEngine(pack, GetTestInstallation().cache()));
  size_t annotations = 0;
  for (Document& document : ReadCorpus(corpus)) {
    for (const std::string_view domain : kBuiltInDomainNames) {
      document.domain = domain;
      const TaggingResult expected = reference.Tag(document);
      ASSERT_EQ(vm.Tag(document), expected) << document.id;
      ASSERT_EQ(jit.Tag(document), expected) << document.id;
      annotations += expected.annotations.size();
    }
  }
  EXPECT_GT(annotations, 100);
}

TEST(Engines, AgreeOnTheSamples) { ExpectAgreementOn(GetSourceDirectory() / "samples/en"); }

TEST(Engines, AgreeOnThePublishedCorpora) {
  const auto corpora = GetDirectoryFromEnvironment("TIMESMITH_CORPORA");
  if (!corpora) GTEST_SKIP() << "TIMESMITH_CORPORA is not set";
  ExpectAgreementOn(*corpora / "en");
}

}  // namespace
}  // namespace timesmith
