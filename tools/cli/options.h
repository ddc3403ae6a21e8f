// The interface by which a command declares its options. It hides CLI11, whose header would add
// 30 seconds to the compilation and linting of each command.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace timesmith {

class Installation;

inline constexpr int kSuccess = 0;
inline constexpr int kFoundErrors = 1;
inline constexpr int kCouldNotRun = 2;

// Returns the exit status, and throws if the command cannot run.
using Action = std::function<int(const Installation&)>;

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option Required();
  Option Excludes(const std::string& name);
  Option Needs(const std::string& name);
  Option Within(double min, double max);
  Option OneOf(std::span<const std::string_view> names);
  // Rejects an empty value, which an unset variable in a script would give.
  Option NotEmpty();

 private:
  CLI::Option* option_;
};

// A `name` without dashes is a positional argument. `kind` is the placeholder of the value in
// --help.
class Options {
 public:
  using Setter = std::function<void(const std::string&)>;
  using ListSetter = std::function<void(const std::vector<std::string>&)>;
  using Choices = std::span<const std::string_view>;

  explicit Options(CLI::App& command) : command_(&command) {}

  // A value for options to fill in. It lives as long as the command.
  template <class T>
  T& Make() {
    const auto value = std::make_shared<T>();
    values_.push_back(value);
    return *value;
  }

  // The heading in the help for the options that follow.
  void Group(const std::string& heading);
  void Footer(const std::string& text);

  Option Flag(const std::string& name, bool& target, const std::string& help);
  Option Value(const std::string& name, const std::string& kind, const Setter& set,
               const std::string& help);
  template <class T>
  Option Text(const std::string& name, const std::string& kind, T& target,
              const std::string& help) {
    return Value(name, kind, [&target](const std::string& text) { target = text; }, help);
  }
  Option Count(const std::string& name, const std::function<void(uint64_t)>& set,
               const std::string& help);
  template <std::integral T>
  Option Count(const std::string& name, T& target, const std::string& help) {
    return Count(name, [&target](uint64_t count) { target = static_cast<T>(count); }, help);
  }
  Option Number(const std::string& name, const std::string& kind,
                const std::function<void(double)>& set, const std::string& help);
  // A positional argument takes any number of paths; an option takes one for each use.
  Option Paths(const std::string& name, std::vector<std::filesystem::path>& target,
               const std::string& help);
  // Comma-separated values, which replace the default in `target`.
  Option List(const std::string& name, const std::string& kind, std::vector<std::string>& target,
              const std::string& help);

  template <class Enum, class Target>
  Option Choice(const std::string& name, Choices names, Target& target, const std::string& help) {
    const auto set = [names, &target](const std::string& value) {
      target = static_cast<Enum>(FindChoiceIndex(names, value));
    };
    return Value(name, "", set, help).OneOf(names);
  }
  // `Enum` may also be std::string.
  template <class Enum>
  Option ChoiceList(const std::string& name, Choices names, std::vector<Enum>& target,
                    const std::string& help) {
    const auto set = [=, &target](const std::vector<std::string>& values) {
      target.clear();
      for (const std::string& value : values) {
        if constexpr (std::is_enum_v<Enum>) {
          target.push_back(static_cast<Enum>(FindChoiceIndex(names, value)));
        } else {
          target.push_back(value);
        }
      }
    };
    return Values(name, "", set, help).OneOf(names);
  }

  // Sets the values that shell completion offers for the option `name`, which accepts others too.
  void SetCompletions(const std::string& name, std::vector<std::string> values) {
    completions_[name] = std::move(values);
  }
  const std::map<std::string, std::vector<std::string>>& completions() const {
    return completions_;
  }

  // After parsing: whether the option exists and was given.
  bool Has(const std::string& name) const;
  // For a command without input. Returns the exit status.
  int ShowHelp() const;

 private:
  static size_t FindChoiceIndex(Choices names, std::string_view name);
  Option Values(const std::string& name, const std::string& kind, const ListSetter& set,
                const std::string& help);

  CLI::App* command_;
  std::vector<std::shared_ptr<void>> values_;
  std::map<std::string, std::vector<std::string>> completions_;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  Action (*declare)(Options&);
};

int RunCommandLine(std::span<const Command> commands, int argc, char** argv);

}  // namespace timesmith
