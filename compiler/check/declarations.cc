// Files are gathered into levels: the prelude, the standard library, then each pack from the most
// remote parent to the one being compiled. A name may be defined once in a level, and a later level
// overrides it.
#include "compiler/check/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include "compiler/parse/syntax_memo.h"
#include "runtime/base/error.h"
#include "runtime/base/paths.h"

namespace timesmith {
namespace {

constexpr size_t kMaxAncestors = 16;
constexpr size_t kMaxFiles = 1000;
constexpr std::string_view kStandardDirectory = "stdlib/";

struct Level {
  std::string directory;
  std::vector<const FileSyntax*> files;
  std::vector<uint32_t> file_indices;
};

class FileGatherer {
 public:
  FileGatherer(SourceSet& sources, std::deque<FileSyntax>& parsed)
      : sources_(sources), parsed_(parsed) {}

  // From the lowest level to the highest.
  std::vector<Level> Gather() {
    Level prelude{std::string(kStandardDirectory)};
    if (!AddFile(prelude, "stdlib/prelude.rules")) {
      throw Error(ErrorCode::kNotFound, "cannot find {}",
                  sources_.DisplayName("stdlib/prelude.rules"));
    }
    std::vector<Level> levels;
    if (!AddPack(std::string(kRootDirectory), levels)) {
      throw Error(ErrorCode::kInvalidRules, "{} has no {} files",
                  sources_.DisplayName(std::string(kRootDirectory)), kRuleFileExtension);
    }
    levels.push_back(std::move(standard_));
    levels.push_back(std::move(prelude));
    std::ranges::reverse(levels);
    return levels;
  }

 private:
  bool AddPack(const std::string& directory, std::vector<Level>& levels) {
    const std::optional<uint32_t> listing = sources_.Open(directory);
    if (!listing) return false;
    Level level{directory};
    std::istringstream names{std::string(sources_.GetFileText(*listing))};
    for (std::string name; std::getline(names, name);) {
      if (!AddFile(level, directory + name))
        throw Error(ErrorCode::kIo, "cannot read {}", sources_.DisplayName(directory + name));
    }
    const Lexeme* parent = nullptr;
    for (const FileSyntax* file : level.files) {
      for (const Lexeme& name : file->parents) {
        if (std::exchange(parent, &name) == nullptr) continue;
        sources_.Report(DiagnosticCode::kDuplicateName, name.at, "a pack can extend only one other",
                        "let one parent extend the other");
      }
    }
    levels.push_back(std::move(level));
    if (parent != nullptr) AddParent(directory, *parent, levels);
    return true;
  }

  void AddParent(const std::string& child, const Lexeme& parent, std::vector<Level>& levels) {
    const bool is_path = parent.text.starts_with('.');
    std::string directory = (is_path ? child : "languages/") + parent.text;
    if (!directory.ends_with('/')) directory += '/';
    if (levels.size() > kMaxAncestors) {
      sources_.Report(
          DiagnosticCode::kCycle, parent.at,
          fmt::format("this pack extends itself, or has more than {} ancestors", kMaxAncestors),
          "remove one EXTENDS from the chain");
    } else if ((!is_path && parent.text.contains('/')) || !AddPack(directory, levels)) {
      sources_.Report(
          DiagnosticCode::kUnreadableFile, parent.at,
          fmt::format("there is no pack `{}` to extend", parent.text),
          R"(name a built-in language, such as "en", or a directory, such as "../base")");
    }
  }

  bool AddFile(Level& level, const std::string& name) {
    const std::optional<uint32_t> file = sources_.Open(name);
    if (!file) return false;
    if (!seen_.insert(*file).second) return true;
    if (seen_.size() > kMaxFiles)
      throw Error(ErrorCode::kLimitExceeded, "the pack has more than {} rule files", kMaxFiles);
    const FileSyntax& syntax = parsed_.emplace_back(ParseRuleFileCached(*file, sources_));
    level.files.push_back(&syntax);
    level.file_indices.push_back(*file);
    for (const Lexeme& import : syntax.imports) AddImport(level, import);
    return true;
  }

  void AddImport(Level& level, const Lexeme& import) {
    const bool is_standard = import.text.starts_with(kStandardDirectory);
    std::string name = is_standard ? import.text : level.directory + import.text;
    if (!HasRuleFileExtension(name)) name += kRuleFileExtension;
    if (IsDescendingPath(import.text) && AddFile(is_standard ? standard_ : level, name)) return;
    sources_.Report(DiagnosticCode::kUnreadableFile, import.at,
                    fmt::format("there is no module `{}` to import", import.text),
                    "name a file inside the pack's directory, or one in \"stdlib/\"");
  }

  SourceSet& sources_;
  std::deque<FileSyntax>& parsed_;
  Level standard_{std::string(kStandardDirectory)};
  std::set<uint32_t> seen_;
};

class LevelMerger {
 public:
  LevelMerger(SourceSet& sources, Declarations& declared)
      : sources_(sources), declared_(declared) {}

  void Merge(const Level& level) {
    defined_.clear();
    for (const uint32_t file : level.file_indices) declared_.file_levels[file] = level_index_;
    ++level_index_;
    for (const FileSyntax* file : level.files) AddLayers(*file);
    std::vector<const RuleSyntax*> rules;
    for (const FileSyntax* file : level.files) AddDefinitions(*file, level.directory, rules);
    for (const RuleSyntax* rule : rules) RemoveRule(rule->name.text);
    declared_.rules.insert(declared_.rules.begin(), rules.begin(), rules.end());
    for (const FileSyntax* file : level.files) ApplyChanges(*file);
  }

 private:
  void AddDefinitions(const FileSyntax& file, const std::string& directory,
                      std::vector<const RuleSyntax*>& rules) {
    for (const SettingSyntax& setting : file.settings) {
      if (IsNew("setting", setting.name)) declared_.settings[setting.name.text] = &setting;
    }
    for (const TableSyntax& table : file.tables) {
      if (IsNew("table", table.name)) declared_.tables[table.name.text] = &table;
    }
    for (const TypeSyntax& type : file.types) AddType(type, declared_.types);
    for (const TypeSyntax& type : file.link_types) AddType(type, declared_.link_types);
    for (const Lexeme& domain : file.domains) {
      if (IsNew("domain", domain)) declared_.domains.push_back(&domain);
    }
    for (const PatternSyntax& pattern : file.patterns) {
      if (!pattern.extends) Define(pattern, directory);
    }
    for (const RuleSyntax& rule : file.rules) {
      if (!rule.extends && IsNew("rule", rule.name)) rules.push_back(&rule);
    }
  }

  void ApplyChanges(const FileSyntax& file) {
    for (const PatternSyntax& pattern : file.patterns) {
      if (pattern.extends) Extend(pattern);
    }
    for (const RuleSyntax& rule : file.rules) {
      if (rule.extends && IsActive(rule.name, "extend")) declared_.rule_extensions.push_back(&rule);
    }
    for (const Lexeme& name : file.disabled_rules) {
      if (IsActive(name, "disable")) RemoveRule(name.text);
    }
  }

  bool IsNew(std::string_view kind, const Lexeme& name) {
    const auto [earlier, is_new] = defined_.try_emplace({kind, name.text}, name.at);
    if (is_new) return true;
    sources_.Report(DiagnosticCode::kDuplicateName, name.at,
                    fmt::format("the {} `{}` is defined twice", kind, name.text),
                    "rename or remove one",
                    {{sources_.GetPosition(earlier->second), "first defined here"}});
    return false;
  }

  auto FindLayer(const std::string& name) {
    return std::ranges::find(declared_.layers, name, [](const LayerDeclaration& layer) {
      return layer.parts[0]->name.text;
    });
  }

  // A layer is on demand if a declaration of its last level says so.
  void AddLayers(const FileSyntax& file) {
    for (const LayerSyntax& syntax : file.layers) {
      const bool is_first_in_level = defined_.try_emplace({"layer", syntax.name.text}).second;
      auto layer = FindLayer(syntax.name.text);
      if (layer == declared_.layers.end()) layer = declared_.layers.emplace(layer);
      layer->parts.push_back(&syntax);
      layer->is_on_demand = syntax.is_on_demand || (layer->is_on_demand && !is_first_in_level);
    }
  }

  void AddType(const TypeSyntax& syntax, std::vector<TypeDeclaration>& types) {
    if (!IsNew("type", syntax.name)) return;
    TypeDeclaration type{&syntax, syntax.layer};
    std::erase_if(types, [&](const TypeDeclaration& earlier) {
      if (earlier.syntax->name.text != syntax.name.text) return false;
      const bool is_shadowed = !earlier.layer.empty() && earlier.layer != kTimexLayerName &&
                               earlier.layer != syntax.layer &&
                               FindLayer(earlier.layer)->is_on_demand;
      if (!is_shadowed && type.layer.empty()) type.layer = earlier.layer;
      return !is_shadowed;
    });
    types.push_back(std::move(type));
  }

  void Define(const PatternSyntax& pattern, const std::string& directory) {
    if (!IsNew("pattern", pattern.name)) return;
    PatternDeclaration& declaration = declared_.patterns[pattern.name.text];
    const auto has_values = [](const PatternSyntax& p) {
      return !p.alternatives.empty() && p.alternatives[0].value;
    };
    const bool drops_values = !declaration.parts.empty() && has_values(*declaration.parts.back()) &&
                              !pattern.alternatives.empty() && !has_values(pattern);
    if (drops_values) {
      const SourcePosition other = sources_.GetPosition(declaration.parts.back()->name.at);
      sources_.Report(
          DiagnosticCode::kTypeMismatch, pattern.name.at,
          fmt::format("`{}` replaces a pattern that has values, and has none", pattern.name.text),
          fmt::format("give it values like the one at {}:{}, or another name", other.file,
                      other.line));
      return;
    }
    declaration.parts = {&pattern};
    if (pattern.value_type) declaration.value_type = pattern.value_type;
    declaration.word_file.reset();
    if (!pattern.word_file) return;
    const Lexeme& file = *pattern.word_file;
    if (IsDescendingPath(file.text)) declaration.word_file = sources_.Open(directory + file.text);
    if (declaration.word_file) return;
    sources_.Report(DiagnosticCode::kUnreadableFile, file.at,
                    fmt::format("there is no word list `{}`", file.text),
                    "name a file inside the pack's directory");
  }

  void Extend(const PatternSyntax& pattern) {
    const auto pattern_entry = declared_.patterns.find(pattern.name.text);
    if (pattern_entry == declared_.patterns.end()) {
      sources_.Report(
          DiagnosticCode::kUnknownName, pattern.name.at,
          fmt::format("there is no pattern `{}` to extend", pattern.name.text),
          Suggest(pattern.name.text, ListKeys(declared_.patterns), "remove EXTEND to define it"));
    } else if (pattern_entry->second.parts.back()->word_file) {
      sources_.Report(DiagnosticCode::kTypeMismatch, pattern.name.at,
                      "a word list cannot be extended",
                      "define a PATTERN that has the list and the new words as alternatives");
    } else {
      pattern_entry->second.parts.insert(pattern_entry->second.parts.begin(), &pattern);
    }
  }

  void RemoveRule(const std::string& name) {
    const auto is_named = [&](const RuleSyntax* rule) { return rule->name.text == name; };
    std::erase_if(declared_.rules, is_named);
    std::erase_if(declared_.rule_extensions, is_named);
  }

  bool IsActive(const Lexeme& name, std::string_view purpose) {
    std::vector<std::string> names;
    names.reserve(declared_.rules.size());
    for (const RuleSyntax* rule : declared_.rules) names.push_back(rule->name.text);
    if (std::ranges::contains(names, name.text)) return true;
    sources_.Report(
        DiagnosticCode::kUnknownName, name.at,
        fmt::format("there is no rule `{}` to {}", name.text, purpose),
        Suggest(name.text, names, "name a rule of a parent pack or of an imported module"));
    return false;
  }

  SourceSet& sources_;
  Declarations& declared_;
  uint32_t level_index_ = 0;
  std::map<std::pair<std::string_view, std::string>, Location> defined_;
};

}  // namespace

Declarations LoadDeclarations(SourceSet& sources) {
  Declarations declared;
  LevelMerger merger(sources, declared);
  for (const Level& level : FileGatherer(sources, declared.files).Gather()) merger.Merge(level);
  return declared;
}

}  // namespace timesmith
