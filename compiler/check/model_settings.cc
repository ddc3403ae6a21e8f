#include "compiler/check/model_settings.h"

#include <fmt/format.h>

#include <sstream>

#include "runtime/base/error.h"
#include "runtime/base/paths.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/model.h"
#include "runtime/tokens/tag_tables.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// Null if it is not set, or set to `none`.
const Lexeme* FindSetting(const Declarations& declared, std::string_view name) {
  const auto setting = declared.settings.find(std::string(name));
  if (setting == declared.settings.end() || setting->second->value.text == "none") return nullptr;
  return &setting->second->value;
}

std::optional<uint32_t> OpenModel(const Lexeme& name, SourceSet& sources) {
  const fs::path path = name.text;
  const fs::path directory = name.text.starts_with("stdlib/")
                                 ? ""
                                 : fs::path(sources.files()[name.at.file].name).parent_path();
  const std::optional<uint32_t> file =
      IsDescendingPath(path) ? sources.OpenBinary(directory / path) : std::nullopt;
  try {
    if (!file) throw Error(ErrorCode::kNotFound, "there is no model `{}`", name.text);
    CheckModel(sources.files()[*file].bytes);
    return file;
  } catch (const Error& error) {
    sources.Report(
        DiagnosticCode::kUnreadableFile, name.at, error.what(),
        "name a file that `timesmith train` has written, inside this file's directory or "
        "in \"stdlib/models/\"");
    return std::nullopt;
  }
}

void CheckCues(const TableSyntax& table, SourceSet& sources) {
  for (const auto& [key, value] : table.entries) {
    if (FromName<Cue>(kCueNames, value.text)) continue;
    sources.Report(DiagnosticCode::kBadSetting, value.at,
                   fmt::format("`{}` is not a tense cue", value.text),
                   fmt::format("the cues are {}", fmt::join(kCueNames, ", ")));
  }
}

Slice ReadTableList(const Declarations& declared, const CheckContext& context,
                    std::string_view setting) {
  const Lexeme* list = FindSetting(declared, setting);
  std::vector<uint32_t> tables;
  std::istringstream names(list == nullptr ? "" : list->text);
  for (std::string name; std::getline(names, name, ',');) {
    name = Trim(name);
    const std::optional<uint32_t> table = context.patterns.FindLookup(name);
    if (!table) {
      context.sources.Report(DiagnosticCode::kUnknownName, list->at,
                             fmt::format("there is no table `{}`", name),
                             Suggest(name, context.patterns.LookupNames(), "define it with TABLE"));
      continue;
    }
    tables.push_back(*table);
    const TableSyntax& syntax = *declared.tables.at(name);
    if (setting == kCueTablesSetting) CheckCues(syntax, context.sources);
    for (const auto& [key, value] : syntax.entries) {
      if (const std::string error = FindRegexError(key.text); !error.empty()) {
        context.sources.Report(DiagnosticCode::kBadPattern, key.at,
                               fmt::format("this key is malformed: {}", error),
                               "it is a regular expression for a whole label or tag");
      }
    }
  }
  return Append(context.program.tables().table_lists, tables);
}

}  // namespace

ModelSettings CheckModelSettings(const Declarations& declared, const CheckContext& context) {
  const Lexeme* model = FindSetting(declared, kModelSetting);
  return {model == nullptr ? std::nullopt : OpenModel(*model, context.sources),
          ReadTableList(declared, context, kTagTablesSetting),
          ReadTableList(declared, context, kCueTablesSetting)};
}

void RecordModel(const ModelSettings& settings, Program& program) {
  TableBuilder& tables = program.tables();
  PackSettings& record = tables.settings[0];
  record.tag_tables = settings.tag_tables;
  record.cue_tables = settings.cue_tables;
  if (!settings.file) return;
  record.model = tables.sources[*settings.file].text;

  const PackTables view{.strings = tables.strings,
                        .settings = tables.settings,
                        .lookup_tables = tables.lookup_tables,
                        .lookup_entries = tables.lookup_entries,
                        .table_lists = tables.table_lists};
  PackRegexes regexes(view);
  const Model model(view.String(record.model));
  // Interning may move the strings that the view and the model point to.
  std::vector<std::pair<std::string, Cue>> meanings;
  for (size_t label = 0; label < model.tables().labels.size(); ++label) {
    const std::string_view tag = MapLabelToTag(regexes, model.GetLabelText(label));
    meanings.emplace_back(tag, MapTagToCue(regexes, tag));
  }
  for (const auto& [tag, cue] : meanings) tables.labels.push_back({program.Intern(tag), cue});
}

}  // namespace timesmith
