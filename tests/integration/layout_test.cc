// Checks every #include against the dependencies that CMake declares with add_component.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>
#include <sstream>

#include "runtime/base/files.h"
#include "tests/support.h"

namespace timesmith {
namespace {

class SourceLayout {
 public:
  SourceLayout() {
    std::istringstream lines(ReadFile(GetProgramPath().parent_path() / "components.txt"));
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      std::string component;
      words >> component;
      // A component follows those that it uses.
      std::set<std::string>& reachable = reachable_[component] = {component};
      for (std::string used; words >> used;) reachable.insert_range(reachable_.at(used));
    }
    for (const char* root : {"runtime", "compiler", "eval", "tools", "api", "python/native"}) {
      for (const auto& entry :
           std::filesystem::recursive_directory_iterator(GetSourceDirectory() / root))
        AddFile(entry.path());
    }
  }

  // The component with the longest directory that contains `path`, or an empty string.
  std::string FindComponent(std::filesystem::path path) const {
    while (!path.empty() && !reachable_.contains(path)) path = path.parent_path();
    return path;
  }

  const std::set<std::string>& GetReachable(const std::string& component) const {
    return reachable_.at(component);
  }
  // Each file with a project header that it includes.
  const std::vector<std::pair<std::string, std::string>>& includes() const { return includes_; }

 private:
  void AddFile(const std::filesystem::path& path) {
    if (path.extension() != ".cc" && path.extension() != ".h") return;
    constexpr std::string_view kPrefix = "#include \"";
    std::istringstream lines(ReadFile(path));
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(kPrefix)) continue;
      includes_.emplace_back(path.lexically_relative(GetSourceDirectory()),
                             line.substr(kPrefix.size(), line.rfind('"') - kPrefix.size()));
    }
  }

  std::map<std::string, std::set<std::string>> reachable_;
  std::vector<std::pair<std::string, std::string>> includes_;
};

TEST(Layout, IncludesFollowTargets) {
  const SourceLayout layout;
  ASSERT_GT(layout.includes().size(), 1000);
  for (const auto& [file, header] : layout.includes()) {
    if (file.starts_with("api/") || file.starts_with("python/")) continue;
    const std::string component = layout.FindComponent(file);
    ASSERT_NE(component, "") << file << " is in no component";
    EXPECT_THAT(layout.GetReachable(component), testing::Contains(layout.FindComponent(header)))
        << file << " includes " << header;
  }
}

TEST(Layout, TheEngineCannotIncludeATemporalHeader) {
  EXPECT_THAT(SourceLayout().GetReachable("runtime/engine"),
              testing::ElementsAre("runtime/base", "runtime/document", "runtime/engine",
                                   "runtime/pack", "runtime/text", "runtime/tokens"));
}

TEST(Layout, TheSmallLibraryHasNoReadersOrWriters) {
  EXPECT_THAT(SourceLayout().GetReachable("runtime"),
              testing::Not(testing::Contains("runtime/io")));
}

TEST(Layout, OnlyTheStageRegistryIncludesHeidelTimeStages) {
  const SourceLayout layout;
  std::set<std::string> files;
  for (const auto& [file, header] : layout.includes()) {
    if (header.starts_with("runtime/heideltime/") && !file.starts_with("runtime/heideltime/"))
      files.insert(file);
  }
  EXPECT_THAT(files, testing::ElementsAre("runtime/stage_registry.cc"));
}

}  // namespace
}  // namespace timesmith
