// Compiled packs and the cache, when they are corrupt, old or not the user's own.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/tokens/model.h"
#include "tests/support.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::string_view kRuleForX = R"-(RULENAME="x", EXTRACTION="x", NORM_VALUE="year(1)")-";

TEST(CompiledPacks, AChangeOfAnyByteAndACutAnywhereAreRejected) {
  const std::string valid(CompileTestPack(std::string(kRuleForX)).bytes());
  for (size_t i = 0; i < valid.size(); i += i < 64 ? 1 : 37) {
    std::string changed = valid;
    changed[i] ^= 0x10;
    EXPECT_THROW(Pack(Share(changed)), Error) << i;
    EXPECT_THROW(Pack(Share(valid.substr(0, i))), Error) << i;
  }
}

TEST(CompiledPacks, SourcesOutsideTheFileAreRejectedDespiteTheChecksum) {
  TableBuilder tables{.strings = {'a', 'b'}, .sources = {{{0, 1}, {1, 1}}}, .settings = {{}}};
  EXPECT_EQ(ReadEmbeddedSources(Pack::FromTables(tables).bytes()), (Files{{"a", "b"}}));
  for (const StringRef text : {StringRef{2, 1}, {kNoIndex, 1}, {0, 2}}) {
    tables.sources[0].text = text;
    EXPECT_THROW(Pack::FromTables(tables), Error);
  }
  EXPECT_THROW(Pack::FromTables({}), Error);
}

TEST(CompiledPacks, CompilingOneAgainTakesOnlyItsSources) {
  const Pack valid = CompileTestPack(std::string(kRuleForX));
  const PackTables& tables = valid.tables();
  const Pack forged = Pack::FromTables({.strings = {tables.strings.begin(), tables.strings.end()},
                                        .sources = {tables.sources.begin(), tables.sources.end()},
                                        .settings = {{}},
                                        .rules = {{.routine = kNoIndex}}});
  const TestDirectory test_directory(Files{{"theirs.tspack", std::string(forged.bytes())}});
  ASSERT_EQ(test_directory.Run("timesmith compile theirs.tspack --out mine.tspack").status, 0);
  EXPECT_TRUE(test_directory.Read("mine.tspack") == valid.bytes());
}

TEST(CompiledPacks, AModelThatPointsOutsideItselfIsRejectedDespiteItsChecksum) {
  const ModelBuilder valid{.strings = {'X'},
                           .labels = {{{0, 1}}},
                           .open_labels = {0},
                           .lexicon = {{1, 0}, {}},
                           .classes = {{.labels = {0, 1}}},
                           .class_labels = {0},
                           .features = {{1, 1}, {}},
                           .weights = {{kFirstLabelTarget, 1}}};
  CheckModel(SerializeModel(valid));
  std::vector forged(8, valid);
  forged[0].labels[0].text.count = 2;
  forged[1].open_labels[0] = 1;
  forged[2].lexicon[0].value = 1;
  forged[3].lexicon.pop_back();
  forged[4].classes[0].labels.count = 0;
  forged[5].class_labels[0] = 1;
  forged[6].features[0].value = 2;
  forged[7].weights[0].target += 1;
  for (const ModelBuilder& builder : forged)
    EXPECT_THROW(CheckModel(SerializeModel(builder)), Error);
}

class CacheErrors : public testing::Test {
 protected:
  // The visible and the hidden ones.
  std::vector<fs::path> Entries() const {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory_)) {
      if (!entry.is_directory()) files.push_back(entry.path());
    }
    return files;
  }

  size_t Found() const { return cache_.Find("kind", "origin").size(); }
  void Store() const { cache_.Store("kind", "origin", "bytes"); }

  const TestDirectory test_directory_{Files{{"p/main.rules", std::string(kRuleForX)}}};
  const fs::path directory_ = test_directory_.path() / ".cache";
  const Cache cache_{"", directory_};
  const std::string tag_ = "echo x | timesmith tag --pack p --engine jit";
};

TEST_F(CacheErrors, NothingIsReadThatOthersCanWrite) {
  Store();
  for (const fs::path& path : {directory_, Entries().at(0)}) {
    for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write}) {
      ASSERT_EQ(Found(), 1);
      fs::permissions(path, others, fs::perm_options::add);
      EXPECT_EQ(Found(), 0) << path;
      fs::permissions(path, others, fs::perm_options::remove);
    }
  }
}

TEST_F(CacheErrors, NothingIsReadThatAnotherUserOwns) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file away";
  Store();
  for (const fs::path& path : {directory_, Entries().at(0)}) {
    ASSERT_EQ(Found(), 1);
    ASSERT_EQ(chown(path.c_str(), 1, 0), 0);
    EXPECT_EQ(Found(), 0) << path;
    ASSERT_EQ(chown(path.c_str(), 0, 0), 0);
  }
}

TEST_F(CacheErrors, ASharedDirectoryGetsAPrivateOneInsideIt) {
  fs::create_directory(directory_);
  fs::permissions(directory_, fs::perms::all);
  Store();
  EXPECT_EQ(Found(), 1);
  EXPECT_EQ(Entries().at(0).parent_path().parent_path(), directory_);
}

TEST_F(CacheErrors, ItWorksUnderAnyUmask) {
  ASSERT_EQ(test_directory_.Run("umask 0; " + tag_).status, 0);
  ASSERT_EQ(Entries().size(), 2);
  for (const fs::path& entry : Entries()) {
    EXPECT_EQ(entry.parent_path(), directory_);
    EXPECT_EQ(fs::status(entry).permissions() & fs::perms::others_write, fs::perms::none);
  }
}

TEST_F(CacheErrors, AWriteThatFailsLeavesNothingAndTheJobGoesOn) {
  // Past this size writing fails, as it does on a full disk.
  const ProcessResult process_result = test_directory_.Run("trap '' XFSZ; ulimit -f 1; " + tag_);
  EXPECT_EQ(process_result.status, 0);
  EXPECT_THAT(process_result.out, HasSubstr("0001"));
  EXPECT_THAT(Entries(), testing::IsEmpty());
}

TEST_F(CacheErrors, AnAbandonedFileIsClearedAway) {
  for (const char* name : {".timesmith-1-0.tmp", ".timesmith-2-0.tmp"})
    WriteFile(directory_ / name, "");
  fs::permissions(directory_, fs::perms::owner_all);
  fs::last_write_time(directory_ / ".timesmith-1-0.tmp",
                      fs::file_time_type::clock::now() - std::chrono::days(2));
  Store();
  EXPECT_FALSE(fs::exists(directory_ / ".timesmith-1-0.tmp"));
  EXPECT_TRUE(fs::exists(directory_ / ".timesmith-2-0.tmp"));
}

TEST_F(CacheErrors, ProcessesCanFillItAtOnce) {
  const ProcessResult process_result =
      test_directory_.Run("(for i in 1 2 3 4 5 6; do " + tag_ + " & done; wait) | grep -c 0001");
  EXPECT_EQ(process_result.out, "6\n");
  EXPECT_EQ(process_result.err, "");
  EXPECT_EQ(Entries().size(), 2);
}

}  // namespace
}  // namespace timesmith
