// Output is whole and well-formed, and costs the user no file.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <libxml/parser.h>

#include <nlohmann/json.hpp>
#include <random>

#include "runtime/io/csv.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string ManyDatedLines() {
  std::string lines;
  for (int i = 0; i < 20'000; ++i) lines += "{\"text\": \"It shut on 3 May 1999.\"}\n";
  return lines;
}

TEST(OutputErrors, AFullDiskKeepsTheOldFileAndLeavesNoOther) {
  const TestDirectory test_directory(Files{{"a.jsonl", ManyDatedLines()}, {"out/a.jsonl", "old"}});
  for (const std::string command :
       {"tag a.jsonl --out out --force", "timeline a.jsonl --out out/a.jsonl --force",
        "new --lang pl out/pl", "compile en --out out/en.tspack"}) {
    const ProcessResult process_result = test_directory.Run("ulimit -f 2; timesmith " + command);
    EXPECT_EQ(process_result.status, 2) << command;
    EXPECT_THAT(process_result.err, HasSubstr("cannot write out/")) << command;
    EXPECT_EQ(test_directory.Run("find out -type f -exec cat {} +").out, "old") << command;
  }
  for (const std::string command : {"tag a.jsonl", "--help", "tag --help", "--version"})
    EXPECT_EQ(test_directory.Run("timesmith " + command + " >/dev/full").status, 2) << command;
}

TEST(OutputErrors, AKilledJobLeavesNothing) {
  const TestDirectory test_directory(Files{{"a.jsonl", ManyDatedLines()}});
  // Once `cat` is done, the job has written most of its output, and waits for more input.
  const ProcessResult process_result = test_directory.Run(
      "mkfifo pipe; timesmith tag pipe --input jsonl --threads 1 --out out & exec 3>pipe; cat "
      "a.jsonl >&3; kill $!; wait $!; echo $?; ls -A out");
  EXPECT_EQ(process_result.out, "143\n");
  EXPECT_TRUE(exists(test_directory.path() / "out"));
}

TEST(OutputErrors, AClosedPipeEndsTheJobWithoutSuccess) {
  const TestDirectory test_directory(Files{{"a.jsonl", ManyDatedLines()}});
  test_directory.Run("(timesmith tag a.jsonl; echo $? >status) | head -n 1");
  EXPECT_THAT(test_directory.Read("status"), testing::AnyOf("141\n", "2\n"));
}

TEST(OutputErrors, APipeIsWrittenToAndNotReplaced) {
  const ProcessResult process_result =
      TestDirectory(Files{{"a.txt", "in 1999"}})
          .Run(
              "mkfifo pipe; timeout 20 cat pipe & timesmith timeline a.txt "
              "--out pipe; wait; test -p pipe");
  EXPECT_EQ(process_result.status, 0);
  EXPECT_THAT(process_result.out, HasSubstr("1999"));
}

TEST(OutputErrors, NoNameOrLinkLeadsToOverwriting) {
  const std::string text = "in 1999";
  const std::string manifest = "file,date\na.txt,2001-02-03\n";
  const TestDirectory test_directory(
      Files{{"in/a.txt", text}, {"in/b.txt", text}, {"m/b.txt", manifest}});
  test_directory.Run(
      "ln -s in link; mkdir one two; ln -s ../in/b.txt one/a.txt; touch two/a.txt; ln -s a.txt "
      "two/b.txt");
  for (const std::string command :
       {"tag in --out link", "tag in --out one", "tag in --dct-from m/b.txt --out m",
        "timeline in --out one/a.txt", "timeline in --dct-from m/b.txt --out m/b.txt",
        "profile in --html link/a.txt", "compile en --out in/a.txt"}) {
    const ProcessResult process_result = test_directory.Run("timesmith " + command);
    EXPECT_EQ(process_result.status, 2) << command;
    EXPECT_THAT(process_result.err, HasSubstr("would overwrite")) << command;
  }
  EXPECT_THAT(test_directory.Run("timesmith tag in --out two").err,
              HasSubstr("would both be written"));
  EXPECT_EQ(test_directory.Run("cat in/* m/*").out, text + text + manifest);
}

TEST(OutputErrors, InAnInputDirectoryOnlyEarlierOutputIsReplaced) {
  const TestDirectory test_directory(
      Files{{"n/a.tml", "<TimeML>in 1999</TimeML>"}, {"n/b.txt", "in 2001"}});
  for (const std::string format : {"timeml", "jsonl", "csv", "highlight", "timeml"})
    EXPECT_EQ(test_directory.Run("timesmith tag n --out n/new --format " + format).status, 0)
        << format;
  // A source may be just like a result, and a result may have been corrected.
  test_directory.Run("mkdir n/old; cp n/new/a.tml n/old; sed -i s/2001/2002/ n/new/b.txt");
  test_directory.Write("n/a.tml", "<TimeML>in 1998</TimeML>");
  const std::string before = test_directory.Run("cat n/old/* n/new/*").out;
  for (const std::string directory : {"n/old", "n/new"}) {
    const ProcessResult process_result = test_directory.Run("timesmith tag n --out " + directory);
    EXPECT_EQ(process_result.status, 2);
    EXPECT_THAT(process_result.err, HasSubstr("would overwrite '" + directory));
  }
  EXPECT_EQ(test_directory.Run("cat n/old/* n/new/*").out, before);
}

TEST(OutputErrors, ACorrectedResultIsKeptHoweverTheInputsAreNamed) {
  const TestDirectory test_directory(Files{{"n/a.txt", "in 1999"}});
  test_directory.Run("timesmith tag n --out n/new; echo mine >>n/new/a.txt");
  EXPECT_EQ(test_directory.Run("timesmith tag n/a.txt --out n/new").status, 2);
  EXPECT_THAT(test_directory.Read("n/new/a.txt"), HasSubstr("mine"));
}

TEST(OutputErrors, ResultsInAnInputDirectoryAreNotInput) {
  const TestDirectory test_directory(Files{{"n/a.txt", "in 1999"}});
  const std::string plain = test_directory.Run("timesmith tag n --format csv").out;
  test_directory.Run("mkdir other; ln -s ../other n/link");
  for (const std::string directory : {"n/new", "n/link", "n/link/"})
    EXPECT_EQ(test_directory.Run("timesmith tag n --out " + directory).status, 0) << directory;
  EXPECT_EQ(
      test_directory.Run("echo in 2001 >n/z.txt; timesmith tag n --format csv >>n/z.txt").status,
      0);
  EXPECT_EQ(test_directory.Read("n/z.txt"), "in 2001\n" + plain);
}

TEST(OutputErrors, ThePackAndASavedProfileAreInputsToo) {
  const TestDirectory test_directory(
      Files{{"a.rules", "in 1999"},
            {"r/a.rules", R"-(RULENAME="a", EXTRACTION="1999", NORM_VALUE="year(1999)")-"}});
  ASSERT_EQ(
      test_directory.Run("timesmith compile r && timesmith profile a.rules --pack r --json >e.json")
          .status,
      0);
  const std::string sums = "cksum r/a.rules r.tspack e.json";
  const std::string before = test_directory.Run(sums).out;
  for (const std::string command :
       {"timeline --pack r --out r/a.rules", "timeline --pack r.tspack --out r.tspack",
        "tag --pack r --out r", "profile --pack r --html r/a.rules",
        "profile --pack r --compare e.json --html e.json"})
    EXPECT_THAT(test_directory.Run("timesmith " + command + " a.rules").err,
                HasSubstr("would overwrite"))
        << command;
  EXPECT_EQ(test_directory.Run(sums).out, before);
  EXPECT_EQ(
      test_directory.Run("touch r/t.csv; timesmith timeline a.rules --pack r --out r/t.csv").status,
      0);
}

TEST(OutputErrors, ALeftoverOfTheSameProcessIdIsNoObstacle) {
  const ProcessResult process_result =
      TestDirectory(Files{{"a.txt", "in 1999"}})
          .Run("sh -c 'touch .timesmith-$$-0.tmp; exec timesmith timeline a.txt --out t.csv'");
  EXPECT_EQ(process_result.status, 0) << process_result.err;
}

TEST(OutputErrors, ABaselineOfAnotherFormatIsRejected) {
  const TestDirectory test_directory(
      Files{{"a.tml", R"(<TimeML><TIMEX3 value="1999">1999</TIMEX3></TimeML>)"}});
  ASSERT_EQ(test_directory.Run("timesmith eval a.tml --save b").status, 0);
  EXPECT_THAT(test_directory.Read("b"), testing::StartsWith("timesmith baseline 3\n"));
  const ProcessResult process_result =
      test_directory.Run("sed -i '1s/3/4/' b; timesmith eval a.tml --baseline b");
  EXPECT_EQ(process_result.status, 2);
  EXPECT_THAT(process_result.err, HasSubstr("baseline format 4 is newer"));
}

struct HostileText {
  std::string text;
  // With U+FFFD for what XML cannot hold.
  std::string in_xml;
};

HostileText MakeHostileText(std::mt19937& random) {
  const std::vector<std::string> pieces = {" 3 May 2020 ",
                                           " from 1999 to 2001 ",
                                           " -5 days ",
                                           "3\r\nMay",
                                           "=1+1",
                                           "@a",
                                           "<i>",
                                           "&amp;",
                                           "]]>",
                                           "</script>",
                                           "\"",
                                           "\\",
                                           ",",
                                           ";",
                                           "\u2028",
                                           "\uFDD0",
                                           "\uFEFF",
                                           "\u0085",
                                           "🎻",
                                           "\u0301"};
  HostileText made;
  for (size_t i = random() % 12; i > 0; --i) {
    const auto c =
        static_cast<char32_t>(random() % 2 == 0 ? random() % 0x20 : 0xFFFC + random() % 5);
    const bool is_unrepresentable =
        (c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0xFFFE || c == 0xFFFF;
    const std::string& piece = pieces[random() % pieces.size()];
    AppendUtf8(made.text += piece, c);
    AppendUtf8(made.in_xml += piece, is_unrepresentable ? 0xFFFD : c);
  }
  return made;
}

class HostileOutput : public testing::Test {
 protected:
  void SetUp() override {
    std::mt19937 random(13);
    std::string lines;
    for (int i = 0; i < 500; ++i) {
      const std::string& text = texts.emplace_back(MakeHostileText(random)).text;
      lines += nlohmann::json{{"id", text}, {"text", text}, {"lang", text}}.dump() + '\n';
    }
    test_directory_.Write("a.jsonl", lines);
  }

  std::string Of(const std::string& command) const {
    const ProcessResult process_result =
        test_directory_.Run("timesmith " + command + " a.jsonl --dct 2021-03-10");
    EXPECT_EQ(process_result.status, 0) << process_result.err;
    EXPECT_EQ(ValidUtf8Length(process_result.out), process_result.out.size()) << command;
    EXPECT_THAT(process_result.out, HasSubstr("2020-05-03")) << command;
    return process_result.out;
  }

  std::vector<HostileText> texts;

 private:
  TestDirectory test_directory_;
};

TEST_F(HostileOutput, AStrictParserGetsTheTextBackFromTimeMl) {
  const std::string xml = Of("tag --format timeml --intervals");
  const std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> tree(
      xmlReadMemory(xml.data(), static_cast<int>(xml.size()), nullptr, nullptr, 0), xmlFreeDoc);
  ASSERT_NE(tree, nullptr);
  xmlNode* document = xmlFirstElementChild(xmlDocGetRootElement(tree.get()));
  for (const HostileText& entry : texts) {
    ASSERT_NE(document, nullptr);
    const std::unique_ptr<xmlChar, xmlFreeFunc> text(
        xmlNodeGetContent(xmlLastElementChild(document)), xmlFree);
    ASSERT_EQ(reinterpret_cast<const char*>(text.get()), entry.in_xml);
    document = xmlNextElementSibling(document);
  }
}

TEST_F(HostileOutput, JsonParses) {
  EXPECT_TRUE(nlohmann::json::accept(Of("timeline --format json")));
  for (const char* command : {"tag --bounds", "timeline --format jsonl"}) {
    const std::string lines = Of(command);
    for (std::string_view rest = lines; !rest.empty();)
      ASSERT_TRUE(nlohmann::json::accept(TakeLine(rest))) << command;
  }
}

TEST_F(HostileOutput, TablesKeepTheirColumnsAndHoldNoFormula) {
  for (const char* command : {"tag --format csv", "timeline --format csv"}) {
    const std::string table = Of(command);
    const size_t columns = 1 + std::ranges::count(table.substr(0, table.find('\n')), ',');
    CsvRecord row;
    for (std::string_view rest = table; !rest.empty();) {
      TakeCsvRecord(rest, {}, true, row);
      ASSERT_FALSE(row.has_stray_quote) << command;
      ASSERT_EQ(row.cells.size(), columns) << command;
      for (const std::string& cell : row.cells)
        ASSERT_NE(Trim(cell).find_first_of("=+-@"), 0) << command << ": " << cell;
    }
  }
}

TEST_F(HostileOutput, PagesAndTerminalsGetNoMarkupFromTheText) {
  const std::string page = Of("timeline --format html");
  EXPECT_THAT(page, testing::Not(HasSubstr("<i>")));
  EXPECT_EQ(page.find('\0'), std::string::npos);
  for (const char* command : {"tag --format highlight", "timeline --format table"}) {
    const std::string shown = Of(command);
    for (size_t at = 0; (at = shown.find('\x1B', at)) != std::string::npos; ++at)
      ASSERT_EQ(shown[at + 1], '[') << command;
  }
}

}  // namespace
}  // namespace timesmith
