#include "tools/cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "tools/cli/console.h"
#include "tools/cli/manual.h"
#include "tools/project/installation.h"

namespace timesmith {

Option Option::Required() { return Option(option_->required()); }
Option Option::Excludes(const std::string& name) { return Option(option_->excludes(name)); }
Option Option::Needs(const std::string& name) { return Option(option_->needs(name)); }

Option Option::Within(double min, double max) {
  return Option(option_->check([=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= min && value <= max
               ? ""
               : fmt::format("{} is not in the range {} to {}", text, min, max);
  }));
}

Option Option::OneOf(std::span<const std::string_view> names) {
  CLI::Validator is_member =
      CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case);
  option_->type_name(is_member.get_description());
  return Option(option_->transform(is_member.description("")));
}

Option Option::NotEmpty() {
  return Option(option_->check(
      [](const std::string& value) { return value.empty() ? "the value must not be empty" : ""; }));
}

void Options::Group(const std::string& heading) { command_->option_defaults()->group(heading); }
void Options::Footer(const std::string& text) { command_->footer(text); }

Option Options::Flag(const std::string& name, bool& target, const std::string& help) {
  return Option(command_->add_flag(name, target, help));
}

Option Options::Value(const std::string& name, const std::string& kind, const Setter& set,
                      const std::string& help) {
  return Option(command_->add_option_function<std::string>(name, set, help)->type_name(kind));
}

Option Options::Count(const std::string& name, const std::function<void(uint64_t)>& set,
                      const std::string& help) {
  return Option(command_->add_option_function<uint64_t>(name, set, help)
                    ->type_name("N")
                    ->check([](const std::string& value) {
                      return value.starts_with('-') ? "must not be negative" : "";
                    }));
}

Option Options::Number(const std::string& name, const std::string& kind,
                       const std::function<void(double)>& set, const std::string& help) {
  return Option(command_->add_option_function<double>(name, set, help)->type_name(kind));
}

Option Options::Paths(const std::string& name, std::vector<std::filesystem::path>& target,
                      const std::string& help) {
  const auto set = [&target](const std::vector<std::string>& paths) {
    target.assign(paths.begin(), paths.end());
  };
  const bool is_argument = !name.starts_with('-');
  return Option(command_->add_option_function<std::vector<std::string>>(name, set, help)
                    ->type_name(is_argument ? "" : "PATH")
                    ->allow_extra_args(is_argument));
}

Option Options::Values(const std::string& name, const std::string& kind, const ListSetter& set,
                       const std::string& help) {
  return Option(command_->add_option_function<std::vector<std::string>>(name, set, help)
                    ->type_name(kind)
                    ->delimiter(',')
                    ->allow_extra_args(false));
}

Option Options::List(const std::string& name, const std::string& kind,
                     std::vector<std::string>& target, const std::string& help) {
  return Values(name, kind, [&target](const auto& values) { target = values; }, help);
}

bool Options::Has(const std::string& name) const {
  return command_->get_option_no_throw(name) != nullptr && command_->count(name) > 0;
}

int Options::ShowHelp() const {
  Print(command_->help("timesmith"));
  return kCouldNotRun;
}

size_t Options::FindChoiceIndex(Choices names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

CommandEntry DescribeCommand(const Command& command) {
  CLI::App app;
  app.set_help_flag();
  Options options(app);
  if (command.declare != nullptr) command.declare(options);
  CommandEntry entry{std::string(command.name), std::string(command.summary), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    OptionEntry& option_entry = entry.options.emplace_back(OptionEntry{
        .names = CLI::detail::split(option->get_name(option->get_positional(), true), ','),
        .help = option->get_description(),
        .is_required = option->get_required(),
        .takes_many = option->get_allow_extra_args()});
    if (option->get_items_expected_max() == 0) continue;
    if (const auto values = options.completions().find(option_entry.names.back());
        values != options.completions().end())
      option_entry.choices = values->second;
    // The type name lists the choices, as "{a,b}".
    option_entry.kind = option->get_type_name();
    if (option_entry.kind.starts_with('{')) {
      option_entry.choices =
          CLI::detail::split(option_entry.kind.substr(1, option_entry.kind.find('}') - 1), ',');
    }
  }
  return entry;
}

int RunCommandLine(std::span<const Command> commands, int argc, char** argv) {
  CLI::App app(std::string(kProgramSummary), "timesmith");
  app.set_version_flag("--version", "timesmith " TIMESMITH_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(26);
  std::optional<Options> options;
  Action action;
  for (const Command& command : commands) {
    CLI::App* subcommand =
        app.add_subcommand(std::string(command.name), std::string(command.summary));
    // Only the chosen command pays for setting up its options.
    if (argc > 1 && command.name == argv[1]) action = command.declare(options.emplace(*subcommand));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream help;
    std::ostringstream message;
    const bool is_help_request = app.exit(error, help, message) == 0;
    PrintToStderr(EscapeControlCharacters(message.str()));
    Print(help.str());
    return is_help_request ? kSuccess : kCouldNotRun;
  }
  if (action) return action(Installation::FindForThisProgram());
  Print(app.help());
  return kCouldNotRun;
}

}  // namespace timesmith
