// Every written language expresses each meaning of the parallel list. tests/meanings/README.md
// describes the files.
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <ranges>
#include <set>

#include "tests/support.h"

namespace timesmith {
namespace {

using MeaningRow = std::vector<std::string>;

std::vector<std::string> SplitAtSeparator(std::string_view text, std::string_view separator) {
  return std::views::split(text, separator) | std::ranges::to<std::vector<std::string>>();
}

std::vector<MeaningRow> ReadMeaningRows(const std::string& name) {
  std::ifstream file(GetSourceDirectory() / "tests/meanings" / (name + ".tsv"));
  EXPECT_TRUE(file.is_open()) << "tests/meanings/" << name << ".tsv does not exist";
  std::vector<MeaningRow> rows;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && line[0] != '#') rows.push_back(SplitAtSeparator(line, "\t"));
  }
  return rows;
}

// A regional pack has the sentences of its language, except for the meanings in its own file.
std::vector<MeaningRow> ReadMeaningSentences(const std::string& code) {
  std::vector<MeaningRow> rows = ReadMeaningRows(code);
  if (!code.contains('-')) return rows;
  std::set<std::string> regional_meanings;
  for (const MeaningRow& row : rows) regional_meanings.insert(row.at(0));
  for (const MeaningRow& row : ReadMeaningRows(code.substr(0, code.find('-')))) {
    if (!regional_meanings.contains(row.at(0))) rows.push_back(row);
  }
  return rows;
}

// `expected` is such as "P1D freq=2X" or "2022-W19 or 2022-05-11".
bool HasExpectedValue(const Annotation& annotation, const std::string& expected) {
  const auto has_attribute = [&](const std::string& attribute) {
    const std::vector<std::string> parts = SplitAtSeparator(attribute, "=");
    return annotation.attribute(parts.at(0)) == parts.at(1);
  };
  return std::ranges::any_of(SplitAtSeparator(expected, " or "), [&](const std::string& value) {
    const std::vector<std::string> words = SplitAtSeparator(value, " ");
    return annotation.value == words.at(0) &&
           std::ranges::all_of(words | std::views::drop(1), has_attribute);
  });
}

std::string InsertBrackets(std::string text, const TaggingResult& result) {
  for (const Annotation& annotation : result.annotations | std::views::reverse)
    text.insert(annotation.span.end, "]").insert(annotation.span.begin, "[");
  return text;
}

class Meanings : public testing::TestWithParam<std::string> {};

TEST_P(Meanings, AreAllExpressed) {
  std::map<std::string, MeaningRow> meanings;
  for (const MeaningRow& row : ReadMeaningRows("meanings")) meanings[row.at(0)] = row;
  ASSERT_FALSE(meanings.empty());
  auto missing_meanings = std::views::keys(meanings) | std::ranges::to<std::set>();

  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage(GetParam())));
  for (const MeaningRow& row : ReadMeaningSentences(GetParam())) {
    ASSERT_TRUE(meanings.contains(row.at(0))) << "unknown meaning " << row[0];
    missing_meanings.erase(row[0]);
    const MeaningRow& meaning = meanings[row[0]];
    Document document = MakeNewsDocument(row.at(1), "2022-05-18T10:30");
    std::erase_if(document.text, [](char c) { return c == '[' || c == ']'; });
    document.domain = meaning.at(1);
    const std::string& values = meaning.at(2) == "*" ? row.at(2) : meaning[2];
    const TaggingResult result = tagger.Tag(document);
    EXPECT_EQ(InsertBrackets(document.text, result), row[1]) << row[0];
    EXPECT_TRUE(std::ranges::equal(result.annotations,
                                   SplitAtSeparator(values == "none" ? "" : values, "; "),
                                   HasExpectedValue))
        << fmt::format("{}: {}\n  expected {}\n  actual   {}", row[0], row[1], values,
                       Describe(document, result));
  }
  EXPECT_TRUE(missing_meanings.empty())
      << fmt::format("no sentence for {}", fmt::join(missing_meanings, ", "));
}

INSTANTIATE_TEST_SUITE_P(Each, Meanings, testing::ValuesIn(GetTestInstallation().ListLanguages()),
                         [](const auto& param_info) { return MakeTestName(param_info.param); });

}  // namespace
}  // namespace timesmith
