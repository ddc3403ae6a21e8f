// The man page and shell completion, made from what the commands declare.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/options.h"

namespace timesmith {

inline constexpr std::string_view kProgramSummary =
    "Annotates text by rules: TIMEX3 time expressions, and the types and links that a pack "
    "declares.";

struct OptionEntry {
  // With their dashes. An argument has one name, without any.
  std::vector<std::string> names;
  // The placeholder of the value, such as FILE or {text,json}. Empty for a flag.
  std::string kind;
  std::vector<std::string> choices;
  std::string help;
  bool is_required = false;
  bool takes_many = false;

  bool is_argument() const { return !names.front().starts_with('-'); }
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::string footer;
  // Without --help.
  std::vector<OptionEntry> options;
};

CommandEntry DescribeCommand(const Command& command);

Action DeclareManual(Options& options, std::span<const Command> commands);

}  // namespace timesmith
