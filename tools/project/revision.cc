#include "tools/project/revision.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <set>

#include "runtime/base/paths.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// Runs a program without a shell, and returns its standard output. Throws an Error with its
// standard error if it fails.
std::string RunAndCapture(std::vector<std::string> arguments) {
  const TemporaryDirectory streams;
  const fs::path out = streams.path() / "out";
  const fs::path err = streams.path() / "err";
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int spawn_error =
      posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (spawn_error != 0)
    throw Error(ErrorCode::kIo, "cannot run {}: {}", arguments[0],
                std::generic_category().message(spawn_error));
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0)
    throw Error(ErrorCode::kInvalidArgument, "{}: {}", arguments[0], Trim(ReadFile(err)));
  return std::string(Trim(ReadFile(out)));
}

// Empty if `path` is outside `repository`.
fs::path GetRelativePath(const fs::path& repository, const fs::path& path) {
  const fs::path relative = Canonical(path).lexically_relative(repository);
  return relative.empty() || *relative.begin() == ".." ? "" : relative;
}

// The directories that the pack reads from now, and the built-in ones, which it may have used then.
std::set<fs::path> ListSourceDirectories(const Installation& installation, const std::string& pack,
                                         const fs::path& repository) {
  std::set<fs::path> directories = {
      GetRelativePath(repository, pack),
      GetRelativePath(repository, installation.data_directory() / "stdlib"),
      GetRelativePath(repository, installation.data_directory() / "languages")};
  if (fs::is_directory(pack) && !IsHeidelTimeDirectory(pack)) {
    for (const auto& [name, bytes] : ReadEmbeddedSources(installation.LoadPack(pack).bytes())) {
      if (name.starts_with(kRootDirectory) && name.ends_with('/'))
        directories.insert(
            GetRelativePath(repository, fs::path(pack) / name.substr(kRootDirectory.size())));
    }
  }
  directories.erase("");
  return directories;
}

}  // namespace

Revision::Revision(const Installation& current, TaggingOptions options, const std::string& revision)
    : installation_(current), options_(std::move(options)) {
  const bool is_built_in = options_.pack.empty() || !fs::exists(options_.pack);
  const std::string pack =
      is_built_in ? (current.data_directory() / "languages").native() : options_.pack;
  const fs::path start = fs::is_directory(pack) ? fs::path(pack) : fs::absolute(pack).parent_path();
  const std::string repository =
      RunAndCapture({"git", "-C", start, "rev-parse", "--show-toplevel"});
  if (options_.pack.empty() && GetRelativePath(repository, fs::current_path()).empty())
    throw Error(ErrorCode::kInvalidArgument, "the built-in rules are in another repository, '{}'",
                repository)
        .WithHint("select your rules with --pack");
  std::string commit;
  try {
    commit = RunAndCapture({"git", "-C", repository, "rev-parse", "--verify", "--end-of-options",
                            revision + "^{commit}"});
  } catch (const Error&) {
    throw Error(ErrorCode::kNotFound, "repository '{}' has no revision '{}'", repository, revision);
  }

  const std::string archive = copy_.path() / "rules.tar";
  const fs::path tree = copy_.path() / "tree";
  std::vector<std::string> command = {
      "git", "--literal-pathspecs", "-C", repository, "archive", "--output", archive, commit, "--"};
  for (const fs::path& directory :
       ListSourceDirectories(current, is_built_in ? pack + "/en" : pack, repository)) {
    if (!RunAndCapture(
             {"git", "--literal-pathspecs", "-C", repository, "ls-tree", commit, "--", directory})
             .empty())
      command.push_back(directory);
  }
  fs::create_directory(tree);
  if (command.back() != "--") {
    RunAndCapture(command);
    RunAndCapture({"tar", "-xf", archive, "-C", tree});
  }
  if (!fs::exists(tree / GetRelativePath(repository, pack)) || fs::is_empty(tree))
    throw Error(ErrorCode::kNotFound, "'{}' does not exist at revision '{}'", pack, revision);
  if (!is_built_in) options_.pack = tree / GetRelativePath(repository, pack);
  if (const fs::path stdlib = GetRelativePath(repository, current.data_directory() / "stdlib");
      !stdlib.empty()) {
    installation_ = Installation(tree / stdlib.parent_path(), current.cache());
  }
}

}  // namespace timesmith
