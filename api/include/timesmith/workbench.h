// Checks and scores packs. The runtime library does not have these functions. Each throws an Error
// if it cannot run.
#pragma once

#include <string>
#include <vector>

#include "timesmith/error.h"

#pragma GCC visibility push(default)
namespace timesmith::api {

// The codes of the written and the generated languages, sorted.
std::vector<std::string> Languages();

// The JSON of `timesmith check --json`.
std::string Check(const std::string& pack);

// An empty setting is taken from each document, or from <language>/<domain>/ in its path.
struct Evaluation {
  // Files and directories.
  std::vector<std::string> gold{};
  std::string pack{};
  std::string language{};
  std::string domain{};
  std::string creation_time{};
  // Also list each disagreement with gold.
  bool lists_errors = false;
  // As Options::layers.
  std::vector<std::string> layers{};
};

// The JSON of `timesmith eval --json`. Gold that cannot be read is an error, since scores without
// it would mislead.
std::string Evaluate(const Evaluation& evaluation);

}  // namespace timesmith::api
#pragma GCC visibility pop
