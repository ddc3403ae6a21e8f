// Compiled packs whose tables were altered and whose checksum fits, and files that change after
// loading.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <random>

#include "compiler/jit/jit_engine.h"
#include "runtime/base/error.h"
#include "runtime/pack/table_reader.h"
#include "runtime/pack/validation.h"
#include "tests/support.h"

namespace timesmith {
namespace {

const Pack& GetPackWithAllTables() {
  static const Pack kPack = CompileTestPack({{"main.rules", R"-(
    TYPE PLACE (country)
    WORDS Town FROM "towns.tsv"
    TABLE digit
      "one" = "1"
      "tw[o0]" = "2"
    PATTERN Count
      "\d++" = number(text)
      "one|two" = number(digit(text))
    RULENAME="town", EXTRACTION="(?<=in )%Town\b", TYPE="PLACE", NORM_VALUE="text", NORM_COUNTRY="Town"
    RULENAME="days", EXTRACTION="%Count (days?|journée\w*)(?! off)", NORM_VALUE="Count * day", NORM_MOD="APPROX"
    RULENAME="year", EXTRACTION="(?<m>[-/])(?<y>\d{4})\k<m>", OFFSET="y", POS_CONSTRAINT="y:.*:", NORM_VALUE="year(number(y))"
    RULENAME="not_year", EXTRACTION="no -\d+-", NORM_VALUE="REMOVE"
    RULENAME="friday", EXTRACTION="friday", NORM_VALUE="weekday(5)"
    RULENAME="ago", EXTRACTION="@DURATION ago|before @DURATION", WHERE="has(DURATION.mod)", NORM_VALUE="now - DURATION"
    RULENAME="will", EXTRACTION="will", TENSE="future"
  )-"},
                                             {"towns.tsv", "Tromsø\tNO\nLa Paz\tBO\n"}});
  return kPack;
}

Document MakeDocumentForAllRules() {
  return MakeNewsDocument(
      "It will open on Friday in La  Paz, not in Tromsø; two days ago, 3 journées, "
      "-1999- and no -2001-.");
}

TableBuilder CopyTables(const Pack& pack) {
  std::vector<std::span<const std::byte>> contents;
  ForEachTable(pack.tables(), [&](auto table) { contents.push_back(std::as_bytes(table)); });
  TableBuilder copy;
  ForEachTable(copy, [&, index = 0]<class T>(std::vector<T>& table) mutable {
    const std::span<const std::byte> bytes = contents[index++];
    table.resize(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(table)).begin());
  });
  return copy;
}

// Overwrites one word of one table with a value that is likely to be near a bound.
void MutateTables(std::mt19937& random, TableBuilder& tables) {
  std::vector<std::span<std::byte>> contents;
  ForEachTable(tables, [&](auto& table) {
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(table));
    if (bytes.size() >= sizeof(uint32_t)) contents.push_back(bytes);
  });
  const std::span<std::byte> bytes = contents[random() % contents.size()];
  std::byte* target = &bytes[random() % (bytes.size() / sizeof(uint32_t)) * sizeof(uint32_t)];
  uint32_t word = 0;
  std::memcpy(&word, target, sizeof word);
  const auto noise = static_cast<uint32_t>(random());
  const std::array choices = {0U,       1U,    word + 1,   word - 1,
                              kNoIndex, noise, noise % 40, word ^ 1U << noise % 32};
  std::memcpy(target, &choices[random() % choices.size()], sizeof word);
}

Pack LoadAsUntrusted(const TableBuilder& tables) { return Pack(SerializeTables(tables)); }

TEST(PackValidation, AnAlteredPackIsRejectedOrRunsToTheEnd) {
  const Document document = MakeDocumentForAllRules();
  ASSERT_EQ(Tagger(MakeVmEngine(GetPackWithAllTables())).Tag(document).annotations.size(), 6);
  const char* count_setting = std::getenv("TIMESMITH_MUTATIONS");
  const int mutation_count = count_setting == nullptr ? 3000 : std::stoi(count_setting);
  int accepted_count = 0;
  for (int seed = 0; seed < mutation_count; ++seed) {
    std::mt19937 random(seed);
    TableBuilder tables = CopyTables(GetPackWithAllTables());
    for (int i = 0; i <= seed % 3; ++i) MutateTables(random, tables);
    try {
      const Pack pack = LoadAsUntrusted(tables);
      ++accepted_count;
      Tagger(MakeVmEngine(pack)).Tag(document);
      if (seed % 100 == 0) Tagger(MakeJitEngine(pack, {})).Tag(document);
      if (seed % 20 == 0) Tagger(MakeReferenceEngine(pack)).Tag(document);
    } catch (const Error&) {
      continue;
    }
  }
  EXPECT_GT(accepted_count, mutation_count / 20);
  EXPECT_LT(accepted_count, mutation_count * 3 / 4);
}

TEST(PackValidation, RejectsCyclesAndEndlessLoops) {
  using Op = Instruction::Op;
  const std::vector<std::pair<std::string, std::function<void(TableBuilder&)>>> alterations = {
      {"instructions", [](TableBuilder& t) { t.code[0] = {Op::kJump, 0}; }},
      {"instructions", [](TableBuilder& t) { t.code[0] = {Op::kCall, t.rules[0].routine}; }},
      {"instructions", [](TableBuilder& t) { t.code[0] = {Op::kByte, 0xC3}; }},
      {"patterns", [](TableBuilder& t) { t.patterns[0] = {.kind = PatternNode::Kind::kCapture}; }},
      {"values", [](TableBuilder& t) { t.values[0] = {.kind = ValueNode::Kind::kLookup}; }},
      {"word lists", [](TableBuilder& t) { t.trie_edges[0].target = 0; }},
      {"rules", [](TableBuilder& t) { t.rules[0].check = 0; }},
      {"scanners", [](TableBuilder& t) { t.transitions[0] = 0xFFFF; }}};
  for (const auto& [table_name, alter] : alterations) {
    TableBuilder tables = CopyTables(GetPackWithAllTables());
    alter(tables);
    EXPECT_THAT([&] { LoadAsUntrusted(tables); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("table of " + table_name)));
  }
}

TEST(PackValidation, AcceptsEveryBuiltInPack) {
  for (const std::string& code : GetTestInstallation().ListLanguages())
    EXPECT_NO_THROW(ValidateTables(GetTestInstallation().LoadLanguage(code).tables())) << code;
}

TEST(PackValidation, TheCommandNamesTheCorruptFile) {
  TableBuilder tables = CopyTables(GetPackWithAllTables());
  tables.rules[0].routine = 1 << 30;
  const TestDirectory test_directory(
      Files{{"altered.tspack", std::string(SerializeTables(tables).view)}});
  const auto result = test_directory.Run("echo Friday | timesmith tag --pack altered.tspack");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("altered.tspack: the compiled pack is corrupt"));
}

TEST(PackFile, KeepsItsRulesWhenTheFileIsOverwrittenInPlace) {
  const TestDirectory test_directory(
      Files{{"a.tspack", std::string(GetPackWithAllTables().bytes())}});
  const std::filesystem::path path = test_directory.path() / "a.tspack";
  const std::array packs = {Pack::Load(path), GetTestInstallation().LoadPack(path)};
  std::ofstream(path, std::ios::trunc) << "another file";
  for (const Pack& pack : packs)
    EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("two days ago")),
              "[two days ago] DATE 2022-05-16 mod=APPROX");
}

}  // namespace
}  // namespace timesmith
