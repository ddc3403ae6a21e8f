// Runs the groups of benchmarks and prints a table for each. docs/performance.md describes the
// options.
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "runtime/base/error.h"
#include "tests/benchmarks/bench.h"

namespace timesmith {
namespace {

Peer ParsePeer(const std::string& value) {
  const size_t equals = value.find('=');
  if (equals == std::string::npos)
    throw Error(ErrorCode::kInvalidArgument, "invalid peer '{}': expected NAME=COMMAND", value);
  return {value.substr(0, equals), value.substr(equals + 1)};
}

std::filesystem::path ParseDirectory(const std::string& value) {
  if (!std::filesystem::is_directory(value))
    throw Error(ErrorCode::kInvalidArgument, "path '{}' is not a directory", value);
  return std::filesystem::absolute(value);
}

BenchOptions ReadOptions(std::span<char*> arguments) {
  BenchOptions options;
  for (const std::string_view argument : arguments) {
    const std::string value(argument.substr(argument.find('=') + 1));
    if (argument.starts_with("--corpora=")) {
      options.corpora = ParseDirectory(value);
    } else if (argument.starts_with("--treebanks=")) {
      options.treebanks = ParseDirectory(value);
    } else if (argument.starts_with("--heideltime=")) {
      options.heideltime = ParseDirectory(value);
    } else if (argument.starts_with("--pages=")) {
      options.pages = ParseDirectory(value);
    } else if (argument.starts_with("--peer=")) {
      options.peers.push_back(ParsePeer(value));
    } else if (argument.starts_with("--heideltime-peer=")) {
      options.heideltime_peers.push_back(ParsePeer(value));
    } else if (argument.starts_with("--token-peer=")) {
      options.token_peers.push_back(ParsePeer(value));
    } else if (argument.starts_with("--scale=")) {
      options.scale = std::stod(value);
    } else if (argument.starts_with("--rounds=")) {
      options.rounds = std::max(std::stoi(value), 1);
    } else if (std::ranges::contains(Group::ListGroups(), argument, &Group::name)) {
      options.groups.push_back(value);
    } else {
      throw Error(ErrorCode::kInvalidArgument, "unknown option or group '{}'", argument)
          .WithHint("see docs/performance.md");
    }
  }
  return options;
}

void RunGroups(const BenchOptions& options) {
  for (const Group* group : Group::ListGroups()) {
    if (!options.groups.empty() && !std::ranges::contains(options.groups, group->name())) continue;
    Bench bench(options);
    group->Declare(bench);
    WriteAll(stdout, "the output", bench.Measure(std::string(group->name())));
  }
}

}  // namespace
}  // namespace timesmith

int main(int argc, char** argv) {
  try {
    timesmith::RunGroups(timesmith::ReadOptions({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
