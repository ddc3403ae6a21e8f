#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/base/names.h"
#include "tools/cli/console.h"
#include "tools/cli/manual.h"

namespace timesmith {
namespace {

using Entries = std::span<const CommandEntry>;

enum class ManualFormat : uint8_t { kMan, kBash, kZsh };
constexpr Names<3> kManualFormatNames = {"man", "bash", "zsh"};

std::string ReplaceCharacters(
    std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements) {
  std::string result;
  for (const char& c : text) {
    const auto* replacement =
        std::ranges::find(replacements, c, [](auto entry) { return entry.first; });
    result += replacement == replacements.end() ? std::string_view(&c, 1) : replacement->second;
  }
  return result;
}

// The \& keeps a line that starts with a full stop from being a request.
std::string EscapeRoff(std::string_view text) {
  return "\\&" + ReplaceCharacters(text, {{'\\', "\\e"},
                                          {'-', "\\-"},
                                          {'\'', "\\(aq"},
                                          {'`', "\\(ga"},
                                          {',', ",\\:"},
                                          {'\n', "\n.br\n\\&"}});
}

constexpr std::string_view kManStart = R"(.TH TIMESMITH 1 "" "timesmith {}"
.nh
.ad l
.SH NAME
timesmith \- a workbench for rule-based temporal tagging
.SH SYNOPSIS
\fBtimesmith\fR \fICOMMAND\fR [\fIOPTION\fR]... [\fIARGUMENT\fR]...
.br
\fBtimesmith\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBtimesmith \-\-version\fR
.SH DESCRIPTION
{}
.SH COMMANDS
)";

constexpr std::string_view kManEnd = R"(.SH EXIT STATUS
0 for success; 1 if the command ran and reported errors in rules, documents or scores; 2 if it could not run.
.SH ENVIRONMENT
.TP
.B TIMESMITH_CACHE
The cache directory for compiled packs and machine code.
The default is \fItimesmith\fR in \fB$XDG_CACHE_HOME\fR or \fI\(ti/.cache\fR.
.SH SEE ALSO
The full manual is in \fIshare/doc/timesmith\fR.
)";

std::string FormatManPage(Entries commands) {
  std::string page = fmt::format(kManStart, TIMESMITH_VERSION, kProgramSummary);
  for (const CommandEntry& command : commands) {
    std::string usage = command.name;
    std::string options;
    for (const OptionEntry& option : command.options) {
      const std::string names = fmt::format("{}", fmt::join(option.names, ", "));
      const std::string synopsis = names + (option.takes_many ? "..." : "");
      if (option.is_argument())
        usage += option.is_required ? " " + synopsis : " [" + synopsis + "]";
      options += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", EscapeRoff(names),
                             EscapeRoff(option.kind), EscapeRoff(option.help));
    }
    page += fmt::format(".SS {}\n{}.\n{}", EscapeRoff(usage), EscapeRoff(command.summary), options);
    if (!command.footer.empty()) page += ".PP\n" + EscapeRoff(command.footer) + "\n";
  }
  return page.append(kManEnd);
}

// If `words` is empty, `-o default` completes file names.
constexpr std::string_view kBash = R"(_timesmith() {{
  local word=$2 previous=$3 words=
  if ((COMP_CWORD == 1)); then
    words='{}--help --version'
  else
    case ${{COMP_WORDS[1]}}:$previous:$word in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _timesmith timesmith
)";

std::string FormatBashCompletion(Entries commands) {
  std::string names;
  std::string cases;
  for (const CommandEntry& command : commands) {
    names += command.name + " ";
    std::string options;
    for (const OptionEntry& option : command.options) {
      if (option.is_argument()) continue;
      options += fmt::format("{} ", fmt::join(option.names, " "));
      if (option.choices.empty()) continue;
      cases += fmt::format("      {}:{}:*) words='{}' ;;\n", command.name, option.names.back(),
                           fmt::join(option.choices, " "));
    }
    cases += fmt::format("      {}:*:-*) words='{}--help' ;;\n", command.name, options);
  }
  return fmt::format(kBash, names, cases);
}

constexpr std::string_view kZsh = R"(#compdef timesmith
if ((CURRENT == 2)); then
  local -a names=(
{}  )
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

// Inside single quotes.
std::string EscapeZsh(std::string_view text) {
  return ReplaceCharacters(
      text, {{'\'', "'\\''"}, {'[', "\\["}, {']', "\\]"}, {':', "\\:"}, {'\n', " "}});
}

std::string FormatZshCompletion(Entries commands) {
  std::string names;
  std::string cases;
  for (const CommandEntry& command : commands) {
    names += fmt::format("    '{}:{}'\n", command.name, EscapeZsh(command.summary));
    cases += fmt::format("  {}) _arguments --help \\\n", command.name);
    for (const OptionEntry& option : command.options) {
      if (option.is_argument()) continue;
      std::string value = option.kind.empty() ? "" : ":" + EscapeZsh(option.kind) + ":_files";
      if (!option.choices.empty())
        value = fmt::format(":value:({})", fmt::join(option.choices, " "));
      for (const std::string& name : option.names)
        cases += fmt::format("    '{}[{}]{}' \\\n", name, EscapeZsh(option.help), value);
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return fmt::format(kZsh, names, cases);
}

}  // namespace

Action DeclareManual(Options& options, std::span<const Command> commands) {
  auto& format = options.Make<ManualFormat>();
  options.Choice<ManualFormat>("--format", kManualFormatNames, format,
                               "Output format (default: man)");
  return [&format, commands](const Installation&) {
    std::vector<CommandEntry> entries(commands.size());
    std::ranges::transform(commands, entries.begin(), DescribeCommand);
    constexpr std::array kWriters = {FormatManPage, FormatBashCompletion, FormatZshCompletion};
    Print(kWriters[Index(format)](entries));
    return kSuccess;
  };
}

}  // namespace timesmith
