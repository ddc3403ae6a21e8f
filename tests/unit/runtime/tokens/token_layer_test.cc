#include "runtime/tokens/token_layer.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "runtime/engine/match_input.h"
#include "runtime/io/conllu.h"
#include "runtime/text/letter_case.h"
#include "runtime/tokens/pack_model.h"
#include "tests/support.h"

namespace timesmith {
namespace {

// A TokenLayer over one document, for a pack to which a test can add token tests.
class TokenLayerFixture {
 public:
  // An empty `language` gives a pack without a model.
  TokenLayerFixture(const std::string& language, Document document)
      : pack_(language.empty()
                  ? CompileTestPack(R"-(RULENAME="a", EXTRACTION="a", NORM_VALUE="year(1)")-")
                  : GetTestInstallation().LoadLanguage(language)),
        tables_(pack_.tables()),
        strings_(std::from_range, tables_.strings),
        regexes_(tables_),
        document_(std::move(document)) {
    if (HasModel(tables_)) model_.emplace(pack_.tables());
    Fold(document_.text, Folding::kTypography, folded_);
    Restart();
  }
  TokenLayerFixture(const std::string& language, std::string text)
      : TokenLayerFixture(language, MakeNewsDocument(std::move(text))) {}

  TokenLayer& layer() { return *layer_; }
  std::string_view text() const { return folded_.text(); }
  MatchInput MakeMatchInput() const {
    return {folded_, document_.tokenization, Matching::kLongest};
  }

  // Discards everything that the layer has cached.
  void Restart() {
    layer_.emplace(regexes_, model_ ? &*model_ : nullptr);
    layer_->StartText(folded_, document_.tokenization);
  }

  Slice AddTest(TokenField field, const std::string& value, bool is_negated = false,
                const std::string& feature = "") {
    const TokenTest test{field,
                         static_cast<uint16_t>(is_negated),
                         Append(strings_, feature),
                         {Add(values_, Append(strings_, value)), 1}};
    const uint32_t index = Add(tests_, test);
    tables_.strings = strings_;
    tables_.token_tests = tests_;
    tables_.token_values = values_;
    Restart();
    return {index, 1};
  }

  std::vector<Span> ListTokens() {
    std::vector<Span> tokens;
    for (auto token = layer_->FindToken(0); token; token = layer_->FindToken(token->end))
      tokens.push_back(*token);
    return tokens;
  }

  // The field of each token, joined by '|'.
  std::string JoinFields(TokenField field = TokenField::kText, std::string_view feature = {}) {
    std::vector<std::string> values;
    for (const Span token : ListTokens()) values.push_back(layer_->GetField(token, field, feature));
    return fmt::format("{}", fmt::join(values, "|"));
  }

  // `find` is FindSentence or FindClause.
  std::string JoinSpans(Span (TokenLayer::*find)(uint32_t)) {
    std::vector<std::string_view> parts;
    for (uint32_t position = 0; layer_->FindToken(position);) {
      const Span span = (layer().*find)(layer_->FindToken(position)->begin);
      parts.push_back(span.In(text()));
      position = span.end;
    }
    return fmt::format("{}", fmt::join(parts, "|"));
  }

 private:
  Pack pack_;
  PackTables tables_;
  std::vector<char> strings_;
  std::vector<TokenTest> tests_;
  std::vector<StringRef> values_;
  PackRegexes regexes_;
  std::optional<PackModel> model_;
  Document document_;
  RewrittenText folded_;
  std::optional<TokenLayer> layer_;
};

std::string GenerateMixedText(std::mt19937& random, size_t piece_count) {
  constexpr std::array<std::string_view, 28> kPieces = {
      " ", " ",   " ",      "\n",  "\n\n", ".",    ". ",
      ",", "'",   "\"",     "The", "paid", "and",  "Mr",
      "1", "850", "é",      "дом", "中国", "银行", "。",
      "—", "ﬁ",   "\u00AD", "😀",  "_",    "ภาษา", "extraordinarily"};
  std::string text;
  while (piece_count-- > 0) text += kPieces[random() % kPieces.size()];
  return text;
}

TEST(TokenLayer, SplitsWordsNumbersAndPunctuation) {
  for (const auto& [text, expected] : std::vector<std::array<std::string, 2>>{
           {"Acme paid $1,850.5bn, (net).", "Acme|paid|$|1,850.5bn|,|(|net|)|."},
           {"Acme’s 'plan' won't", "Acme|'s|'|plan|'|won|'t"},
           {"l'homme d'État", "l'|homme|d'|État"},
           {"Größe—дом", "Größe|-|дом"},
           {"我们明天去北京，好吗", "我们|明天|去|北京|,|好|吗"},
           {" \n ", ""},
           {"", ""}}) {
    EXPECT_EQ(TokenLayerFixture("", text).JoinFields(), expected);
  }
}

TEST(TokenLayer, APackWithoutAModelHasLowercaseLemmasAndNoLabels) {
  TokenLayerFixture fixture("", "ÄRZTE paid, and left. Mr. Li sold to IBM. Yes");
  const Span first = *fixture.layer().FindToken(0);
  EXPECT_EQ(fixture.layer().GetField(first, TokenField::kLemma), "ärzte");
  EXPECT_EQ(fixture.layer().GetField(first, TokenField::kPartOfSpeech), "");
  const Slice lemma = fixture.AddTest(TokenField::kLemma, "ärzte");
  const Slice noun = fixture.AddTest(TokenField::kPartOfSpeech, "NOUN");
  EXPECT_EQ(fixture.layer().MatchToken(0, lemma), first.end);
  EXPECT_EQ(fixture.layer().MatchToken(0, noun), kNoIndex);
  EXPECT_EQ(fixture.JoinSpans(&TokenLayer::FindClause),
            "ÄRZTE paid, |and left.|Mr. Li sold to IBM.|Yes");
}

TEST(TokenLayer, TheModelGivesLemmasAndLabels) {
  TokenLayerFixture english("en", "The companies paid Boeing's debts");
  EXPECT_EQ(english.JoinFields(TokenField::kLemma), "the|company|pay|Boeing|'s|debt");
  EXPECT_EQ(english.JoinFields(TokenField::kPartOfSpeech), "DET|NOUN|VERB|PROPN|PART|NOUN");
  EXPECT_EQ(english.JoinFields(TokenField::kFeature, "Tense"), "||Past|||");
  EXPECT_EQ(TokenLayerFixture("en", "She saw them blorping").JoinFields(TokenField::kLemma),
            "she|see|they|blorp");
  EXPECT_EQ(TokenLayerFixture("de", "Die Kinder gingen").JoinFields(TokenField::kLemma),
            "der|Kind|gehen");
  EXPECT_EQ(TokenLayerFixture("zh", "公司，政府").JoinFields(TokenField::kPartOfSpeech),
            "NOUN|PUNCT|NOUN");
}

TEST(TokenLayer, SplitsNewsIntoSentences) {
  for (const std::string expected :
       {"Mr. Smith met U.S. officials.|They left.",
        "It was sold to IBM.|The price was $5.|Then it fell.", "He went to Iraq.|Bush did not.",
        "She lives in the U.S.|The firm is U.S. Steel.",
        R"(J. A. Smith is No. 1 here.|"Really?" he asked.|"Yes."|Fine.)"}) {
    std::string text = expected;
    std::ranges::replace(text, '|', ' ');
    EXPECT_EQ(TokenLayerFixture("en", text).JoinSpans(&TokenLayer::FindSentence), expected);
  }
  EXPECT_EQ(TokenLayerFixture("de", "Er kam am 3. Mai an. Sie ging.")
                .JoinSpans(&TokenLayer::FindSentence),
            "Er kam am 3. Mai an.|Sie ging.");
  EXPECT_EQ(TokenLayerFixture("zh", "你好吗？我很好。再见").JoinSpans(&TokenLayer::FindSentence),
            "你好吗?|我很好。|再见");
}

TEST(TokenLayer, SplitsClausesAtPunctuationAndCues) {
  EXPECT_EQ(
      TokenLayerFixture("en",
                        "The man who called left at 3:30 on May 3, 2021; we stayed "
                        "because it rained. Good.")
          .JoinSpans(&TokenLayer::FindClause),
      "The man |who called left at 3:30 on May 3, 2021; |we stayed |because it rained.|Good.");
}

TEST(TokenLayer, InputTokensTagsAndLemmasReplaceTheModels) {
  TokenLayerFixture fixture("en", ReadConllu("1-2\tdon’t\t_\t_\t_\t_\t_\t_\t_\t_\n"
                                             "1\tdo\tdo\tAUX\t_\tTense=Pres\t_\t_\t_\t_\n"
                                             "2\tn’t\tnot\tPART\t_\t_\t_\t_\t_\t_\n"
                                             "3\tNew York\tNew York\tVERB\t_\t_\t_\t_\t_\t_\n\n"
                                             "1\te-mails\te-mail\tNOUN\t_\t_\t_\t_\t_\t_\n")[0]
                                      .document);
  EXPECT_EQ(fixture.JoinFields(), "do|n't|New|York|e-mails");
  EXPECT_EQ(fixture.JoinFields(TokenField::kLemma), "do|not|New York|New York|e-mail");
  EXPECT_EQ(fixture.JoinFields(TokenField::kPartOfSpeech), "AUX|PART|VERB|VERB|NOUN");
  EXPECT_EQ(fixture.JoinFields(TokenField::kFeature, "Tense"), "Pres||||");
  EXPECT_EQ(fixture.JoinSpans(&TokenLayer::FindSentence), "don't New York|e-mails");
  const Slice negation = fixture.AddTest(TokenField::kLemma, "not");
  EXPECT_EQ(fixture.layer().MatchToken(2, negation), 5);

  Document partial = MakeNewsDocument("Acme Corp. paid us");
  partial.tokenization.tokens = {{5, 10}};
  TokenLayerFixture untagged("en", partial);
  EXPECT_EQ(untagged.JoinFields(), "Acme|Corp.|paid|us");
  EXPECT_EQ(untagged.JoinFields(TokenField::kPartOfSpeech), "PROPN|PROPN|VERB|PRON");
}

TEST(TokenLayer, TokensCoverAllButWhiteSpaceAndEndAtMatchBoundaries) {
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): the test must be repeatable.
  for (int round = 0; round < 200; ++round) {
    Document document = MakeNewsDocument(GenerateMixedText(random, 400));
    // In every other round, random input tokens with gaps between some.
    for (uint32_t begin = 0, end = 0; round % 2 == 1 && end < document.text.size(); begin = end) {
      end = RoundDownToCodePoint(document.text, begin + 4 + (random() % 8));
      if (random() % 4 != 0) document.tokenization.tokens.push_back({begin, end});
    }
    TokenLayerFixture fixture("", document);
    const MatchInput input = fixture.MakeMatchInput();
    std::string covered;
    for (const Span token : fixture.ListTokens()) {
      ASSERT_TRUE(input.IsBoundary(token.begin) && input.IsBoundary(token.end))
          << "round " << round << ": " << token.In(fixture.text());
      covered += token.In(fixture.text());
    }
    std::string expected(fixture.text());
    std::erase_if(expected, IsAsciiSpace);
    ASSERT_EQ(covered, expected);
  }
}

TEST(TokenLayer, ResultsDoNotDependOnTheOrderOfCalls) {
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): the test must be repeatable.
  std::string text = GenerateMixedText(random, 3000);
  for (int i = 0; i < 300; ++i) text += "中国银行的";
  TokenLayerFixture fixture("en", text + std::string(200, 'x'));
  const auto describe = [&](uint32_t position) {
    TokenLayer& layer = fixture.layer();
    const Span token = layer.FindToken(position).value_or(Span{0, 1});
    const Span clause = layer.FindClause(position);
    const Span sentence = layer.FindSentence(position);
    EXPECT_TRUE(sentence.Contains(clause) && sentence.Contains(token)) << position;
    return std::tuple(token, clause, sentence, layer.GetField(token, TokenField::kTag));
  };
  std::vector<std::pair<uint32_t, decltype(describe(0))>> expected;
  for (uint32_t position = 0; position < fixture.text().size();
       NextCodePoint(fixture.text(), position))
    expected.emplace_back(position, describe(position));
  fixture.Restart();
  std::ranges::shuffle(expected, random);
  for (const auto& [position, description] : expected)
    ASSERT_EQ(describe(position), description) << position;
}

// MatchToken decides most tokens from the lexicon or a filter, and GetField never does.
TEST(TokenLayer, MatchTokenAgreesWithGetField) {
  for (const std::string language : {"en", "de", "ru", "zh"}) {
    std::string text;
    for (const Document& document : ReadCorpus(GetSourceDirectory() / "samples" / language))
      text += text.size() < 6000 ? document.text + "\n" : "";
    TokenLayerFixture fixture(language, text);
    const std::vector<Span> tokens = fixture.ListTokens();
    ASSERT_GT(tokens.size(), 100) << language;
    for (size_t index = 0; index < 36; ++index) {
      const auto field = static_cast<TokenField>(index % 6);
      const auto get_value = [&](Span token) {
        const std::string value = fixture.layer().GetField(token, field, "VerbForm");
        return field == TokenField::kLemma ? ToUnicodeLowercase(value) : value;
      };
      std::string value = get_value(tokens[index * 7 % tokens.size()]);
      if (value.empty()) value = "Fin";
      const bool is_negated = index >= 30;
      const Slice test = fixture.AddTest(field, value, is_negated, "VerbForm");
      for (const Span token : tokens) {
        const uint32_t actual = fixture.layer().MatchToken(token.begin, test);
        ASSERT_EQ(actual, (get_value(token) == value) != is_negated ? token.end : kNoIndex)
            << value << " at " << token.In(fixture.text());
      }
    }
  }
}

}  // namespace
}  // namespace timesmith
