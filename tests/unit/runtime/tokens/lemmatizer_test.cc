#include "runtime/tokens/lemmatizer.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/resources/training.h"
#include "runtime/base/error.h"
#include "runtime/io/conllu.h"
#include "runtime/tokens/model.h"
#include "tests/support.h"

namespace timesmith {
namespace {

std::string TrainOnConllu(std::string_view conllu) {
  const std::vector<std::string> features = {"Aspect", "Mood", "PronType", "Tense", "VerbForm"};
  const std::array documents = {ReadConllu(conllu)[0].document};
  return TrainModel(MakeTreebank(JoinDocuments(documents), features), "");
}

// An invented language. A verb replaces "ot" with "en", and a noun drops "ot".
std::string TrainLemmaModel() {
  std::string conllu;
  for (const auto& [form, lemma, category] :
       std::vector<std::array<std::string_view, 3>>{{"balot", "balen", "VERB"},
                                                    {"Dimot", "dimen", "VERB"},
                                                    {"kurot", "kuren", "VERB"},
                                                    {"fasot", "ire", "VERB"},
                                                    {"Pelot", "Pel", "NOUN"},
                                                    {"Sunot", "Sun", "NOUN"}}) {
    conllu += fmt::format("1\t{}\t{}\t{}\t_\t_\t_\t_\t_\t_\n\n", form, lemma, category);
  }
  return TrainOnConllu(conllu);
}

std::string Lemmatize(const Model& model, std::string_view word, std::string_view category) {
  return ComputeLemma(model.tables(), word, FromName<uint32_t>(kCategories, category).value());
}

TEST(Lemmatizer, UsesWordRulesThenSuffixRulesOfThePartOfSpeech) {
  const std::string bytes = TrainLemmaModel();
  const Model model(bytes);
  EXPECT_EQ(Lemmatize(model, "fasot", "VERB"), "ire");
  EXPECT_EQ(Lemmatize(model, "Žuzot", "VERB"), "žuzen");
  EXPECT_EQ(Lemmatize(model, "Žuzot", "NOUN"), "Žuz");
  EXPECT_EQ(Lemmatize(model, "Žuzot", "ADJ"), "žuzot");
  EXPECT_THAT(ListPossibleForms(model.tables(), std::vector<std::string>{"ire", "zuzen"}),
              testing::IsSupersetOf({"ire", "fasot", "zuzen", "zuzot"}));
}

TEST(Lemmatizer, RejectsAModelWhoseLemmaTablesAreOutOfRange) {
  const std::string bytes = TrainLemmaModel();
  const ModelTables tables = ViewModelTables(bytes);
  ModelBuilder valid;
  std::vector<std::span<const std::byte>> contents;
  ForEachModelTable(tables, [&](auto table) { contents.push_back(std::as_bytes(table)); });
  auto content = contents.begin();
  ForEachModelTable(valid, [&](auto& table) {
    table.resize(content->size() / sizeof(table[0]));
    std::ranges::copy(*content++, std::as_writable_bytes(std::span(table)).begin());
  });
  ASSERT_EQ(SerializeModel(valid), bytes);
  CheckModel(bytes);

  std::vector<ModelBuilder> corrupt(3, valid);
  corrupt[0].lemma_strings.pop_back();
  corrupt[1].lemma_edits.pop_back();
  corrupt[2].lemma_strings[0] = '\xC3';
  for (const ModelBuilder& model : corrupt) EXPECT_THROW(CheckModel(SerializeModel(model)), Error);
}

TEST(ModelFormat, Format1GivesTheSameLabelsAndLowercaseLemmas) {
  const std::filesystem::path release = GetSourceDirectory() / "tests/released/0.1";
  const std::string old_bytes = ReadFile(release / "pack/tiny.model");
  const std::string new_bytes = TrainOnConllu(ReadFile(release / "treebank.conllu"));
  CheckModel(old_bytes);
  const Model old_model(old_bytes);
  const Model new_model(new_bytes);
  constexpr std::string_view kText = "It docked on Friday. It will dock at some unknown quay.";
  for (Span word = FindWordAfter(kText, 0); !word.empty(); word = FindWordAfter(kText, word.end)) {
    EXPECT_EQ(old_model.GetLabelText(old_model.LabelWord(kText, word)),
              new_model.GetLabelText(new_model.LabelWord(kText, word)));
  }
  EXPECT_EQ(old_model.GetLabelText(old_model.LabelWord(kText, {3, 9})),
            "VERB Mood=Ind Tense=Past VerbForm=Fin");
  EXPECT_EQ(Lemmatize(old_model, "Docked", "VERB"), "docked");
  EXPECT_EQ(Lemmatize(new_model, "Docked", "VERB"), "dock");
}

}  // namespace
}  // namespace timesmith
