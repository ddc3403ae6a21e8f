#include "compiler/importers/heideltime/resources.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/base/paths.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

constexpr Names<3> kParts = {"repattern", "normalization", "rules"};

std::map<std::string, ResourceFile> ReadPart(const fs::path& directory, std::string_view part,
                                             bool with_temponyms) {
  if (!fs::is_directory(directory / part)) {
    throw Error(ErrorCode::kInvalidRules,
                "HeidelTime language directory '{}' has no subdirectory '{}'", directory.native(),
                part);
  }
  const std::string prefix = fmt::format("resources_{}_", part);
  std::map<std::string, ResourceFile> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory / part)) {
    const std::string stem = entry.path().stem();
    if (!stem.starts_with(prefix) || entry.path().extension() != ".txt") continue;
    if (IsTemponymResource(stem) && !with_temponyms) continue;
    if (!IsInside(directory, entry.path())) RejectLink(entry.path());
    if (!entry.is_regular_file())
      throw Error(ErrorCode::kInvalidRules, "resource '{}' is not a regular file",
                  entry.path().native());
    files[stem.substr(prefix.size())] = {
        entry.path().lexically_normal(),
        DecodeIfMarked(ReadFile(entry.path()), entry.path().native())};
  }
  return files;
}

}  // namespace

SourcePosition ResourceLine::position() const {
  return {*file, number, 1, text,
          static_cast<uint32_t>(std::max<size_t>(CountCodePoints(text), 1))};
}

std::vector<ResourceLine> ResourceFile::SplitLines() const {
  std::vector<ResourceLine> lines;
  std::string_view rest = StripByteOrderMark(bytes);
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = TakeLine(rest);
    if (line.empty()) continue;
    const bool is_valid = ValidUtf8Length(line) == line.size();
    lines.push_back(
        {&path, number, is_valid ? std::string(line) : ReplaceInvalidUtf8(line), !is_valid});
  }
  return lines;
}

bool IsHeidelTimeDirectory(const fs::path& directory) {
  return std::ranges::count_if(kParts, [&](std::string_view part) {
           return fs::is_directory(directory / part);
         }) >= 2;
}

Resources ReadResources(const fs::path& directory, const ResourceOptions& options) {
  const bool with_temponyms = options.runs[kTemponymRules];
  Resources resources{ReplaceInvalidUtf8(fs::canonical(directory).filename().native()),
                      ReadPart(directory, kParts[0], with_temponyms),
                      ReadPart(directory, kParts[1], with_temponyms),
                      ReadPart(directory, kParts[2], with_temponyms)};
  if (resources.rules.empty())
    throw Error(ErrorCode::kInvalidRules,
                "HeidelTime language directory '{}' has no file rules/resources_rules_KIND.txt",
                directory.native());
  return resources;
}

}  // namespace timesmith
