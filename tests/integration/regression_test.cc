// The gate, and the other ways of comparing two versions of a pack, through the real program.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

std::string YearRule(std::string_view word, int year) {
  return fmt::format("RULENAME=\"{0}\", EXTRACTION=\"{0}\", NORM_VALUE=\"year({1})\"\n", word,
                     year);
}

// Every word of the gold but "calm" is the year 2000.
class Regression : public testing::Test {
 protected:
  Regression() {
    for (int i = 0; i < 10; ++i) WriteGold(fmt::format("d{}", i), i == 0 ? "ebb" : "flood");
    test_directory_.Write("p/a.rules", YearRule("ebb", 2000));
    EXPECT_EQ(Eval("--save base").status, 0);
  }

  void WriteGold(const std::string& name, const std::string& word) const {
    test_directory_.Write(
        fmt::format("g/{}.tml", name),
        fmt::format(R"(<TimeML>calm <TIMEX3 type="DATE" value="2000">{}</TIMEX3></TimeML>)", word));
  }

  ProcessResult Eval(const std::string& options) const {
    return test_directory_.Run("timesmith eval g --pack p " + options);
  }

  TestDirectory test_directory_;
};

TEST_F(Regression, NineFixesDoNotHideOneBreakUntilItIsAccepted) {
  EXPECT_EQ(Eval("--baseline base").status, 0);
  test_directory_.Write("p/a.rules", YearRule("ebb", 1999) + YearRule("flood", 2000));
  const ProcessResult process_result = Eval("--baseline base --json");
  EXPECT_EQ(process_result.status, 1);
  const json comparison = json::parse(process_result.out)["comparison"];
  EXPECT_EQ(comparison["fixed"].size(), 9);
  ASSERT_EQ(comparison["broke"].size(), 1);
  EXPECT_EQ(comparison["broke"][0]["place"], "p/a.rules:1");
  EXPECT_LT(comparison["p_value"], 0.05);
  EXPECT_THAT(Eval("--baseline base --format junit").out, HasSubstr(R"(tests="11" failures="2")"));
  EXPECT_THAT(Eval("--baseline base --format markdown").out, HasSubstr("### Broke"));
  EXPECT_EQ(Eval("--baseline base --tolerance 0").status, 0);
  EXPECT_EQ(Eval("--baseline base --accept").status, 0);
  EXPECT_EQ(Eval("--baseline base").status, 0);
}

TEST_F(Regression, ANewFalsePositiveBreaksUnlessWithinTheTolerance) {
  test_directory_.Write("p/b.rules", YearRule("calm", 1));
  EXPECT_THAT(Eval("--baseline base").out, HasSubstr("0 fixed, 10 broke"));
  EXPECT_EQ(Eval("--baseline base --tolerance 1").status, 1);
  const ProcessResult held_out = Eval("--baseline base --holdout");
  EXPECT_THAT(held_out.out, testing::AllOf(HasSubstr("10 broke (0 and 2 of them held out)"),
                                           Not(HasSubstr("d4.tml"))));
}

TEST_F(Regression, ChangedGoldOrOptionsNeverPass) {
  EXPECT_THAT(Eval("--baseline base --equivalent").out,
              HasSubstr("values=equivalent temponyms=no`\n0 fixed, 0 broke, and the gold or the "
                        "options have changed"));
  WriteGold("d1", "neap");
  WriteGold("new", "ebb");
  std::filesystem::remove(test_directory_.path() / "g/d2.tml");
  const ProcessResult process_result = Eval("--baseline base --tolerance 100");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.out,
              HasSubstr("changed gold: g/d1.tml\nmissing gold: g/d2.tml\nnew gold: g/new.tml\n"));
}

TEST_F(Regression, InvalidOptionsNeitherDisableTheGateNorOverwriteTheBaseline) {
  const std::string saved = test_directory_.Read("base");
  test_directory_.Write("p/a.rules", YearRule("calm", 1));
  for (const char* options :
       {"--baseline ''", "--against ''", "--tolerance 1", "--baseline base --save base"})
    EXPECT_EQ(Eval(options).status, 2) << options;
  EXPECT_EQ(test_directory_.Run("timesmith eval g --against HEAD").status, 2);
  test_directory_.Run("grep -v ebb base > corrupt");
  EXPECT_THAT(Eval("--baseline corrupt").err,
              HasSubstr("does not have its stated number of lines"));
  std::filesystem::remove(test_directory_.path() / "g/d2.tml");
  EXPECT_THAT(Eval("--baseline base --accept").err, HasSubstr("would drop"));
  EXPECT_EQ(test_directory_.Read("base"), saved);
}

std::string FormatGoldLine(const std::string& id, bool has_id = true) {
  return fmt::format(
      R"({{{}"text": "ebb {}", "timexes": [{{"begin": 0, "end": 3, "type": "DATE", "value": "2000"}}]}})"
      "\n",
      has_id ? fmt::format(R"("id": "{}", )", id) : "", id);
}

TEST_F(Regression, AnInsertedLineDoesNotHideABreak) {
  for (const bool has_ids : {true, false}) {
    const auto line = std::bind_back(FormatGoldLine, has_ids);
    test_directory_.Write("p/a.rules", YearRule("ebb", 2000));
    test_directory_.Write("g.jsonl", line("a") + line("b#1"));
    ASSERT_EQ(test_directory_.Run("timesmith eval g.jsonl --pack p --save lines").status, 0);
    test_directory_.Write("g.jsonl", line("new") + line("a") + line("b#1"));
    test_directory_.Write("p/a.rules", YearRule("ebb", 1999));
    const json comparison =
        json::parse(test_directory_.Run("timesmith eval g.jsonl --pack p --baseline lines --json")
                        .out)["comparison"];
    EXPECT_EQ(comparison["broke"].size(), 2);
    EXPECT_EQ(comparison["mismatches"],
              json{has_ids ? "new gold: g.jsonl#new" : "new gold: g.jsonl#00001"});
  }
}

TEST_F(Regression, AReplacedIdIsMissingGoldAndAnEditedOneIsChanged) {
  test_directory_.Write("g.jsonl", FormatGoldLine("a") + FormatGoldLine("b"));
  test_directory_.Run("timesmith eval g.jsonl --pack p --save lines");
  test_directory_.Write("g.jsonl", FormatGoldLine("c") + FormatGoldLine("a"));
  EXPECT_THAT(
      test_directory_
          .Run(
              "sed -i 's/ebb a/ebb x/' g.jsonl && timesmith eval g.jsonl --pack p --baseline lines")
          .out,
      HasSubstr("changed gold: g.jsonl#a\nmissing gold: g.jsonl#b\nnew gold: g.jsonl#c\n"));
}

TEST_F(Regression, ABaselineOfFormat1StillCompares) {
  // As the last release that wrote format 1 saved it.
  test_directory_.Write("old", R"(timesmith baseline 1
options values=exact temponyms=no
document g.jsonl#00001 99020873acb2529b 1
  0 3 DATE 2000 - ebb
document g.jsonl#00002 9557586aacede87a 1
  0 3 DATE 2000 - ebb
document g.jsonl#00003 0ff5731ad90caef3 1
  0 3 DATE 2000 - ebb
document x.tml f0d7682ffd6a1e02 0
document y.tml 80d94152965254c3 1
  2 5 DATE 2000 - ebb
)");
  test_directory_.Write("g.jsonl", FormatGoldLine("a") + FormatGoldLine("b") + FormatGoldLine("c"));
  test_directory_.Write(
      "x.tml", R"(<doc><p>calm</p><p><TIMEX3 type="DATE" value="2000">ebb</TIMEX3> </p></doc>)");
  test_directory_.Write("y.tml", "<doc><p>a </p><p>ebb</p></doc>");
  const std::string command = "timesmith eval g.jsonl x.tml y.tml --pack p --baseline old";
  EXPECT_EQ(test_directory_.Run(command).status, 0);
  test_directory_.Write("g.jsonl", FormatGoldLine("new") + test_directory_.Read("g.jsonl"));
  test_directory_.Write("p/a.rules", YearRule("ebb", 1999));
  EXPECT_THAT(test_directory_.Run(command).out,
              HasSubstr("\n\nnew gold: g.jsonl#new\n0 fixed, 3 broke"));
  EXPECT_EQ(test_directory_.Run(command + " --accept && " + command).status, 0);
}

TEST_F(Regression, ModIsGatedOnlyInACorpusThatAnnotatesIt) {
  test_directory_.Write(
      "p/a.rules",
      R"-(RULENAME="ebb", EXTRACTION="ebb", NORM_VALUE="year(2000)", NORM_MOD="END")-");
  EXPECT_EQ(Eval("--baseline base").status, 0);
  EXPECT_EQ(Eval("--baseline base --tolerance 0").status, 0);
  const std::string with_mod =
      R"(<TimeML><TIMEX3 type="DATE" value="1" mod="START">neap</TIMEX3></TimeML>)";
  for (const auto& [file, status] : {std::pair("g/other/m.tml", 0), std::pair("g/m.tml", 1)}) {
    test_directory_.Write(file, with_mod);
    test_directory_.Write("q/a.rules", YearRule("ebb", 2000));
    test_directory_.Run("timesmith eval g --pack q --save base");
    EXPECT_EQ(Eval("--baseline base").status, status) << file;
  }
}

TEST_F(Regression, UnreadableGoldFailsInTheReportToo) {
  test_directory_.Write("g/bad.tml", "<TimeML><TEXT>");
  EXPECT_EQ(json::parse(Eval("--baseline base --json").out)["comparison"]["passed"], false);
}

TEST_F(Regression, ARuleIsLocatedInThePackOfItsDocument) {
  test_directory_.Write(
      "mixed.jsonl",
      R"({"lang": "de", "text": "Sie siegte in 3 Tagen", "timexes": [{"begin": 0, "end": 3, "type": "DATE", "value": "2000"}]})"
      "\n"
      R"({"lang": "de", "text": "Es dauerte Wochen", "timexes": []})");
  const std::string out = test_directory_.Run("timesmith eval mixed.jsonl --errors --rules").out;
  EXPECT_THAT(out, HasSubstr("uncounted_units"));
  EXPECT_THAT(out, Not(HasSubstr("languages/en/")));
}

TEST_F(Regression, AToleranceCoversExtentsToo) {
  test_directory_.Write("p/a.rules",
                        R"-(RULENAME="r", EXTRACTION="calm ebb", NORM_VALUE="year(2000)")-");
  EXPECT_THAT(Eval("--baseline base --tolerance 1").out,
              testing::ContainsRegex("strict F1 fell by.*FAIL"));
}

TEST_F(Regression, ABaselineIsStableHoldsNoTextAndIsCheckedWhenRead) {
  ASSERT_EQ(test_directory_.Run("cd g && timesmith eval . --pack ../p --threads 1 --save ../again")
                .status,
            0);
  EXPECT_EQ(test_directory_.Read("again"), test_directory_.Read("base"));
  EXPECT_THAT(test_directory_.Read("base"),
              testing::AllOf(HasSubstr("\n  5 8 DATE 2000 - ebb\n"), Not(HasSubstr("calm"))));
  EXPECT_EQ(
      test_directory_.Run("sed -i 's/$/\\r/' again && timesmith eval g --pack p --baseline again")
          .status,
      0);
  EXPECT_THAT(
      test_directory_.Run("sed -i 's/5 8/5 80/' base && timesmith eval g --pack p --baseline base")
          .err,
      HasSubstr("base:5: corrupt baseline: offsets 5 and 80"));
  EXPECT_THAT(Eval("--save p/a.rules").err, HasSubstr("would overwrite"));
}

TEST_F(Regression, AgainstAndDiffReadAnEarlierRevisionWithItsParent) {
  test_directory_.Write("child/a.rules", "EXTENDS \"../p\"");
  ASSERT_EQ(test_directory_
                .Run("git init -q && git add p child && git -c user.name=a -c "
                     "user.email=a@example.org commit -qm a")
                .status,
            0);
  test_directory_.Write("p/a.rules", YearRule("ebb", 1999) + YearRule("calm", 1));
  const ProcessResult process_result =
      test_directory_.Run("timesmith eval g/d0.tml --pack child --against HEAD");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.out, HasSubstr("0 fixed, 2 broke"));
  EXPECT_THAT(test_directory_.Run("timesmith diff g --pack child --before-rev HEAD").out,
              HasSubstr("10 gained, 0 lost, 1 changed"));
  EXPECT_THAT(Eval("--against nowhere").err, HasSubstr("no revision 'nowhere'"));
}

TEST_F(Regression, DiffTakesSavedOutputInEitherFormat) {
  test_directory_.Write("t/a.txt", "é ebb and flood");
  test_directory_.Write("q/a.rules", YearRule("flood", 1));
  ASSERT_EQ(test_directory_
                .Run("timesmith tag t --pack p --out saved && timesmith tag t --pack p --format "
                     "jsonl > saved.jsonl")
                .status,
            0);
  for (const char* before :
       {"--before-pack p", "--before-output saved", "--before-output saved.jsonl"}) {
    const ProcessResult process_result =
        test_directory_.Run(fmt::format("timesmith diff t --pack q {}", before));
    EXPECT_THAT(process_result.out, HasSubstr("lost: t/a.txt: é [ebb] and flood"))
        << process_result.err;
    EXPECT_THAT(process_result.out, HasSubstr("flood (q/a.rules:1): 1\n  gained"));
  }
}

TEST_F(Regression, WatchShowsEachChangeAndContinuesAfterACompileError) {
  test_directory_.Write("edit.sh", R"-(
    await() { for i in $(seq 600); do grep -q "$1" log && return; sleep 0.1; done; }
    timesmith eval g --pack p --watch > log 2>&1 &
    await Watching
    echo 'PATTERN' > new && mv new p/b.rules
    await 'error.E002'
    echo 'RULENAME="flood", EXTRACTION="flood", NORM_VALUE="year(2000)"' > new && mv new p/b.rules
    await '9 fixed'
    kill $!
  )-");
  test_directory_.Run("sh edit.sh");
  EXPECT_THAT(test_directory_.Read("log"),
              testing::ContainsRegex("error.E002(.|\n)*9 fixed, 0 broke"));
}

// The lines of a page's `sh` blocks. A here-document is one command.
std::vector<std::string> ListShellCommands(const std::string& page) {
  const std::string text = ReadFile(GetSourceDirectory() / "docs" / page);
  std::vector<std::string> commands;
  bool in_block = false;
  bool in_document = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (line.starts_with("```")) in_block = line == "```sh";
    if (!in_block || line.starts_with("```")) continue;
    if (!in_document) commands.emplace_back();
    commands.back().append(line) += '\n';
    in_document = in_document ? line != "EOF" : line.ends_with("<<'EOF'");
  }
  return commands;
}

class Guide : public testing::TestWithParam<const char*> {};

TEST_P(Guide, ItsCommandsRun) {
  const TestDirectory test_directory;
  std::filesystem::create_directory_symlink(GetSourceDirectory() / "samples",
                                            test_directory.path() / "samples");
  const std::vector<std::string> commands = ListShellCommands(GetParam());
  EXPECT_GE(commands.size(), 8);
  for (const std::string& command : commands) {
    const ProcessResult process_result = test_directory.Run(command);
    EXPECT_EQ(process_result.status, command.ends_with("# exits with 1\n") ? 1 : 0)
        << command << process_result.out << process_result.err;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, Guide,
                         testing::Values("evaluation.md", "tutorial.md", "tutorial-payments.md"));

}  // namespace
}  // namespace timesmith
