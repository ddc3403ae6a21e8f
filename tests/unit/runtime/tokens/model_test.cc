// Training, CoNLL-U, and the tense that each built-in model gives.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/io/conllu.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string FormatRow(std::string_view id, std::string_view form, std::string_view category = "_",
                      std::string_view features = "_") {
  return fmt::format("{}\t{}\t_\t{}\t_\t{}\t_\t_\t_\t_\n", id, form, category, features);
}

// An invented language, whose verbs end in "ot" in the past and in "ix" in the future.
std::string GenerateTreebank() {
  std::string rows;
  for (const char first : std::string_view("bdfgklmnprst")) {
    for (const char second : std::string_view("bdfgkl")) {
      const std::string stem = {first, 'a', second};
      for (const auto& [ending, tense] : {std::pair("ot", "Past"), std::pair("ix", "Fut")}) {
        rows += FormatRow("1", stem + "um", "NOUN") +
                FormatRow("2", stem + ending, "VERB", fmt::format("Tense={}|VerbForm=Fin", tense)) +
                FormatRow("3", "veneris", "NOUN") + "\n";
      }
    }
  }
  return rows;
}

constexpr std::string_view kTreebankPack = R"-(
IMPORT "stdlib/verbs"
SETTING model = a.model
SETTING tense.verbs = universal_verbs
RULENAME="day", EXTRACTION="veneris", NORM_VALUE="weekday(5)"
RULENAME="year", EXTRACTION="(?<before>\w+) 1990", POS_CONSTRAINT="before:VERB.*:", NORM_VALUE="year(1990)"
)-";

TEST(Train, AModelIsReproducibleAndLabelsWordsThatItHasNotSeen) {
  const TestDirectory test_directory(
      Files{{"a.conllu", GenerateTreebank()}, {"pack/pack.rules", std::string(kTreebankPack)}});
  const ProcessResult trained = test_directory.Run(
      "timesmith train a.conllu --out b.model && "
      "timesmith train a.conllu --out pack/a.model --test a.conllu");
  ASSERT_EQ(trained.status, 0) << trained.err;
  EXPECT_THAT(trained.out, HasSubstr("tense: 100.00% of 144 finite verbs"));
  EXPECT_EQ(test_directory.Read("pack/a.model"), test_directory.Read("b.model"));

  const Pack pack = GetTestInstallation().LoadPack(test_directory.path() / "pack");
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("zuzum zuzix veneris")),
            "[veneris] DATE 2022-05-20");
  Document chat = MakeNewsDocument("zuzum zuzot veneris");
  chat.domain = "colloquial";
  EXPECT_EQ(TagWithAllEngines(pack, chat), "[veneris] DATE 2022-05-13");
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("babum babot 1990")),
            "[babot 1990] DATE 1990");
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("babum 1990")), "");
}

TEST(Train, ReportsLemmaAccuracyOnTheTestFile) {
  const auto format_verb = [](std::string_view form, std::string_view lemma) {
    return fmt::format("1\t{}\t{}\tVERB\t_\t_\t_\t_\t_\t_\n\n", form, lemma);
  };
  const TestDirectory test_directory(
      Files{{"train.conllu", format_verb("balot", "balen") + format_verb("kurot", "kuren")},
            {"test.conllu", format_verb("zuzot", "zuzen") + format_verb("fasot", "ire")}});
  EXPECT_THAT(test_directory.Run("timesmith train train.conllu --test test.conllu").out,
              HasSubstr("lemma: 50.00% of 2 tokens"));
}

TEST(Train, BadInputAndACorruptModelGetClearErrors) {
  const TestDirectory test_directory(Files{{"a.conllu", GenerateTreebank()},
                                           {"short.conllu", "1\tword\n"},
                                           {"penn.conllu", FormatRow("1", "word", "NN")},
                                           {"pack/pack.rules", std::string(kTreebankPack)}});
  const auto run_for_error = [&](const std::string& command) {
    const ProcessResult process_result = test_directory.Run(command);
    EXPECT_NE(process_result.status, 0) << command;
    return process_result.out + process_result.err;
  };
  EXPECT_THAT(run_for_error("timesmith train short.conllu --out m"),
              HasSubstr("short.conllu: line 1"));
  EXPECT_THAT(run_for_error("timesmith train penn.conllu --out m"), HasSubstr("not a universal"));
  EXPECT_THAT(run_for_error("timesmith train a.conllu --out a.conllu"), HasSubstr("overwrite"));
  EXPECT_THAT(run_for_error("timesmith check pack"), HasSubstr("there is no model"));
  EXPECT_THAT(run_for_error("timesmith train a.conllu --out m && head -c 900 m > pack/a.model && "
                            "timesmith check pack"),
              HasSubstr("corrupt or truncated"));
}

TEST(Train, ReproducesTheShippedFrenchModel) {
  const auto treebanks = GetDirectoryFromEnvironment("TIMESMITH_TREEBANKS");
  if (!treebanks) GTEST_SKIP() << "TIMESMITH_TREEBANKS is not set";
  const ProcessResult process_result = TestDirectory().Run(fmt::format(
      "timesmith train '{0}/fr_gsd-ud-dev.conllu.gz' '{0}/fr_gsd-ud-test.conllu.gz' --out m "
      "--credit 'Trained on UD_French-GSD (Universal Dependencies contributors), CC BY-SA 4.0' "
      "&& cmp m '{1}/stdlib/models/fr.model'",
      std::filesystem::absolute(*treebanks).native(), GetSourceDirectory().native()));
  EXPECT_EQ(process_result.status, 0) << process_result.out << process_result.err;
}

TEST(Conllu, KeepsContractionsWholeAndAnErrorAffectsOneDocument) {
  const std::vector<AnnotatedDocument> documents =
      ReadConllu("# newdoc id = a\n" + FormatRow("1-2", "don't") + FormatRow("1", "do", "AUX") +
                 FormatRow("2", "n't", "PART") + FormatRow("2.1", "empty") +
                 FormatRow("3-4", "au") + FormatRow("3", "à", "ADP") + FormatRow("4", "le", "DET") +
                 "\n# newdoc id = b\nx\n\n# newdoc id = c\n" + FormatRow("1", "fine"));
  ASSERT_EQ(documents.size(), 3);
  EXPECT_EQ(documents[0].document.text, "don't au\n");
  EXPECT_THAT(documents[0].document.tokenization.tags, testing::ElementsAre("AUX", "PART", "ADP"));
  EXPECT_THAT(documents[1].error, HasSubstr("line 11"));
  EXPECT_EQ(documents[2].document.text, "fine\n");
}

TEST(Conllu, ItsTagsReplaceTheModels) {
  const auto tag = [](std::string_view tense) {
    return TestDirectory(Files{{"a.conllu", "# dct = 2022-05-18\n" + FormatRow("1", "It", "PRON") +
                                                FormatRow("2", "closed", "VERB", tense) +
                                                FormatRow("3", "Friday", "PROPN")}})
        .Run("timesmith tag a.conllu --format jsonl")
        .out;
  };
  EXPECT_THAT(tag("Tense=Past|VerbForm=Fin"), HasSubstr(R"("value": "2022-05-13")"));
  EXPECT_THAT(tag("Tense=Fut|VerbForm=Fin"), HasSubstr(R"("value": "2022-05-20")"));
}

struct TenseCase {
  std::string language;
  std::string friday;
  std::string past;
  // Empty where the language marks it only with particles.
  std::string future;
};

// Each sentence is read in the domain whose default direction would give the other Friday.
TEST(Models, EachDetectsTheTenseOfItsLanguage) {
  const std::vector<TenseCase> cases = {
      {"en", "friday", "The mill has closed on Friday.", "On Friday, the mill might close."},
      {"de", "freitag", "Er hat am Freitag das Haus verkauft.", "Er wird am Freitag kommen."},
      {"nl", "vrijdag", "Hij heeft vrijdag het huis verkocht.", "Hij zal vrijdag komen."},
      {"fr", "vendredi", "Il a vendu la maison vendredi.", "Il sera ici vendredi."},
      {"es", "viernes", "Ha vendido la casa el viernes.", "La reunión será el viernes."},
      {"pt", "sexta-feira", "Eles venderam a casa na sexta-feira.", "Ele vai sair na sexta-feira."},
      {"it", "venerdì", "Ha venduto la casa venerdì.", "Il voto sarà venerdì."},
      {"ru", "пятницу", "Он продал дом в пятницу.", "Он будет дома в пятницу."},
      {"hr", "petak", "On je u petak prodao kuću.", "On će u petak prodati kuću."},
      {"ar", "الجمعة", "قال الوزير ذلك يوم الجمعة.", "سيكون الاجتماع يوم الجمعة."},
      {"zh", "周五", "他周五卖了房子。", ""}};
  for (const TenseCase& tense_case : cases) {
    Tagger tagger(MakeVmEngine(CompileTestPack(fmt::format(
        R"-(IMPORT "stdlib/models/{}" RULENAME="a", EXTRACTION="{}", NORM_VALUE="weekday(5)")-",
        tense_case.language, tense_case.friday))));
    Document past = MakeNewsDocument(tense_case.past);
    past.domain = "colloquial";
    EXPECT_THAT(Describe(past, tagger.Tag(past)), testing::EndsWith("2022-05-13"))
        << tense_case.past;
    if (tense_case.future.empty()) continue;
    const Document future = MakeNewsDocument(tense_case.future);
    EXPECT_THAT(Describe(future, tagger.Tag(future)), testing::EndsWith("2022-05-20"))
        << tense_case.future;
  }
}

TEST(Models, HeidelTimesDirectoriesGetTheTagsThatTheyName) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"english", "He sold houses", "PP VVD NNS"},
      {"german", "Er hat gewonnen", "PPER VAFIN VVPP"},
      {"dutch", "mensen waren gekomen", "nounpl verbpastpl verbpapa"},
      {"french", "Paris sera grand", "NAM VER:futu ADJ"},
      {"italian", "Roma era grande", "NPR VER:impf ADJ"},
      {"spanish", "Madrid tiene agua", "NP VLfin NC"},
      {"portuguese", "Lisboa tem água", "NP VLfin NC"},
      {"russian", "был", "VVPP"},
      {"croatian", "će", "MD"},
      {"arabic", "قال", "VBD"},
      {"vietnamese", "sẽ", "R"}};
  for (const auto& [directory, text, tags] : cases) {
    Tagger tagger(MakeVmEngine(CompileTestPack(fmt::format(
        R"-(IMPORT "stdlib/heideltime" IMPORT "stdlib/treetagger/{}"
            RULENAME="a", EXTRACTION="a", NORM_VALUE="year(1)")-",
        directory))));
    EXPECT_EQ(
        fmt::format("{}", fmt::join(tagger.TokenizeWithTags(MakeNewsDocument(text)).tags, " ")),
        tags);
  }
}

}  // namespace
}  // namespace timesmith
