// The handlers of an editor's requests about one file. They throw an Error to reject a request.
#pragma once

#include "tools/lsp/protocol.h"
#include "tools/lsp/workspace.h"

namespace timesmith::lsp {

struct Request {
  Workspace& workspace;
  Project& project;
  std::filesystem::path file;
  const std::string& text;
  const Json& params;

  uint32_t GetCursorOffset() const { return ComputeOffset(text, params.at("position")); }
  bool IsInFile(const SourcePosition& position) const { return Canonical(position.file) == file; }
  // The name under the cursor, or null.
  const NameUse* FindNameAtCursor() const;
  Json GetLocation(const SourcePosition& position) const {
    return {{"uri", workspace.GetUri(Canonical(position.file))}, {"range", MakeRange(position)}};
  }
};

// navigation.cc
Json HandleDefinition(const Request& request);
Json HandleReferences(const Request& request);
Json HandlePrepareRename(const Request& request);
Json HandleRename(const Request& request);
Json HandleDocumentSymbol(const Request& request);

// hover.cc
Json HandleHover(const Request& request);
// The functions that the compiler handles itself, and so are not among GetBuiltins().
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 9>
    kSpecialFormSignatures = {{
        {"lemma", "lemma(capture) -> Text"},
        {"pos", "pos(capture) -> Text"},
        {"tag", "tag(capture) -> Text"},
        {"feature", "feature(capture, 'Name') -> Text"},
        {"nearest", "nearest(types, scope) -> Annotation"},
        {"previous", "previous(types, scope) -> Annotation"},
        {"next", "next(types, scope) -> Annotation"},
        {"all", "all(types, scope) -> each Annotation"},
        {"precedes", "precedes(Annotation, Annotation) -> Boolean"},
    }};
// The comment above a definition.
std::string ReadCommentAbove(const SourceSet& sources, Location name);

// completion.cc
Json HandleCompletion(const Request& request);

// edits.cc
Json HandleFormatting(const Request& request);
Json HandleCodeAction(const Request& request);

// decorations.cc
Json HandleSemanticTokens(const Request& request);
Json HandleInlayHint(const Request& request);
Json SerializeDiagnostic(const Workspace& workspace, const Diagnostic& diagnostic);

}  // namespace timesmith::lsp
