// Definitions, references, renaming and the outline.
#include <re2/re2.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "tools/lsp/requests.h"

namespace timesmith::lsp {
namespace {

Json ListLocations(const Request& request, bool definitions, bool uses) {
  Json locations = Json::array();
  const NameUse* target = request.FindNameAtCursor();
  for (const NameUse& use : request.project.names) {
    if (target != nullptr && use.IsSameName(*target) && (use.is_definition ? definitions : uses))
      locations.push_back(request.GetLocation(request.project.unit().sources.GetPosition(use.at)));
  }
  return locations;
}

bool IsBuiltInName(const NameUse& name) {
  return (name.kind == NameKind::kDomain &&
          std::ranges::contains(kBuiltInDomainNames, name.name)) ||
         (name.kind == NameKind::kLayer &&
          (name.name == kTimexLayerName || name.name == kDefaultLayerName ||
           name.name == kAllLayers));
}

// Names conflict within one namespace. Patterns, tables, types, captures and functions share one,
// since all of them appear in values.
NameKind GetNamespace(NameKind kind) {
  const bool has_own = kind == NameKind::kRule || kind == NameKind::kLayer ||
                       kind == NameKind::kDomain || kind == NameKind::kTokenField;
  return has_own ? kind : NameKind::kPattern;
}

// Throws unless every use of the name at the cursor is known, and is the pack's own.
const NameUse& GetRenamableName(const Request& request) {
  const CompilationUnit& unit = request.project.unit();
  const NameUse* name = request.FindNameAtCursor();
  if (name == nullptr || name->kind >= NameKind::kFunction)
    throw Error(ErrorCode::kInvalidArgument, "cannot rename: no symbol at the cursor");
  if (unit.is_translated)
    throw Error(ErrorCode::kUnsupported,
                "cannot rename: a symbol of a HeidelTime directory is named by its file");
  if (!unit.result.pack)
    throw Error(ErrorCode::kInvalidRules,
                "cannot rename: the pack has errors, so some references are unknown");
  const std::vector<NameUse>& names = request.project.names;
  // A field also appears in NORM_ keys, members and examples, and not all of those are indexed.
  if (std::ranges::any_of(names, [&](const NameUse& use) {
        return use.kind == NameKind::kField &&
               (use.at == name->at ||
                (name->kind == NameKind::kCapture && name->scope.file == use.at.file &&
                 name->scope.span.Contains(use.at.span) && use.name == name->name));
      }))
    throw Error(ErrorCode::kUnsupported, "cannot rename '{}': it names an attribute or a role",
                name->name);
  if (IsBuiltInName(*name))
    throw Error(ErrorCode::kConflict, "cannot rename '{}': it is built in", name->name);
  for (const NameUse& use : names) {
    if (use.IsSameName(*name) && !unit.sources.IsOwn(use.at))
      throw Error(ErrorCode::kConflict,
                  "cannot rename '{}': it is also used in {}, outside this pack", name->name,
                  unit.sources.GetPosition(use.at).file);
  }
  return *name;
}

void ValidateNewName(const Request& request, const NameUse& old, const std::string& name) {
  static const RE2 kName(R"([A-Za-z]\w*)");
  static const RE2 kRuleName(R"([\pL\w-]+)");
  if (!RE2::FullMatch(name, old.kind == NameKind::kRule ? kRuleName : kName))
    throw Error(ErrorCode::kInvalidArgument, "invalid name '{}'", name)
        .WithHint("use an ASCII letter followed by letters, digits and `_`");
  static const RE2 kReserved(
      "IMPORT|EXTENDS?|DISABLE|SETTING|TYPE|PATTERN|WORDS|TABLE|FROM|AS|AT|IN|TAGS|REMOVE|and|or|"
      "not|text");
  if (old.kind != NameKind::kRule && RE2::FullMatch(name, kReserved))
    throw Error(ErrorCode::kInvalidArgument, "invalid name '{}': it is a reserved word", name);
  if ((old.kind == NameKind::kLayer || old.kind == NameKind::kDomain) && !IsLowercaseName(name))
    throw Error(ErrorCode::kInvalidArgument,
                "invalid name '{}': a layer or domain must be lowercase", name);
  const auto conflicts = [&](const NameUse& use) {
    const bool is_other_scope =
        use.kind == NameKind::kCapture && old.kind == NameKind::kCapture && use.scope != old.scope;
    return use.name == name && !is_other_scope && GetNamespace(use.kind) == GetNamespace(old.kind);
  };
  if (name != old.name &&
      (IsBuiltInName({old.kind, name}) || std::ranges::any_of(request.project.names, conflicts)))
    throw Error(ErrorCode::kConflict, "the name '{}' is already in use", name);
}

}  // namespace

const NameUse* Request::FindNameAtCursor() const {
  const CompilationUnit& unit = project.unit();
  const uint32_t cursor = GetCursorOffset();
  const auto source = project.files.find(file);
  const size_t line_start = cursor == 0 ? 0 : text.rfind('\n', cursor - 1) + 1;
  for (const NameUse& use : project.names) {
    if (source != project.files.end() && use.at.file == source->second &&
        use.at.span.Contains({cursor, cursor}))
      return &use;
    if (!unit.is_translated) continue;
    // A translation knows only the line that a name came from.
    const size_t name_offset = text.rfind(use.name, cursor);
    if (name_offset == std::string::npos || name_offset < line_start ||
        name_offset + use.name.size() < cursor)
      continue;
    const SourcePosition origin = unit.sources.GetPosition(use.at);
    if (origin.line - 1 == params["position"]["line"] && IsInFile(origin)) return &use;
  }
  return nullptr;
}

Json HandleDefinition(const Request& request) { return ListLocations(request, true, false); }

Json HandleReferences(const Request& request) {
  return ListLocations(
      request, request.params.value("/context/includeDeclaration"_json_pointer, true), true);
}

Json HandlePrepareRename(const Request& request) {
  return MakeRange(request.text, GetRenamableName(request).at.span);
}

Json HandleRename(const Request& request) {
  const NameUse& old = GetRenamableName(request);
  const std::string name = request.params.at("newName");
  ValidateNewName(request, old, name);
  Json changes = Json::object();
  for (const NameUse& use : request.project.names) {
    if (!use.IsSameName(old)) continue;
    const Json location = request.GetLocation(request.project.unit().sources.GetPosition(use.at));
    changes[location["uri"].get<std::string>()].push_back(
        {{"range", location["range"]}, {"newText", name}});
  }
  return {{"changes", changes}};
}

Json HandleDocumentSymbol(const Request& request) {
  // The protocol's Class, Enum, Function, Struct, Interface, Namespace and Constant, by NameKind.
  constexpr std::array kSymbolKinds = {5, 10, 12, 23, 11, 3, 14};
  std::multimap<uint32_t, Json> by_line;
  for (const NameUse& use : request.project.names) {
    if (!use.is_definition || Index(use.kind) >= kSymbolKinds.size() || use.name.empty()) continue;
    const SourcePosition position = request.project.unit().sources.GetPosition(use.at);
    if (!request.IsInFile(position)) continue;
    by_line.emplace(position.line, Json{{"name", use.name},
                                        {"kind", kSymbolKinds[Index(use.kind)]},
                                        {"range", MakeRange(position)},
                                        {"selectionRange", MakeRange(position)}});
  }
  Json symbols = Json::array();
  for (const auto& [line, symbol] : by_line) symbols.push_back(symbol);
  return symbols;
}

}  // namespace timesmith::lsp
