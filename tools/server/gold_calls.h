// The workbench's calls about gold. Documents are tagged with the packs that `eval` would use,
// whichever language the page shows.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "tools/server/call.h"
#include "tools/server/gold_directory.h"

namespace timesmith {

struct GoldPack {
  EditSession& pack;
  // The "lang" by which the page opens it.
  std::string code;
};

// Thread-safe.
struct GoldContext {
  GoldDirectory& directory;
  // Scores are compared with this file or, while it does not exist, with the saved rules.
  std::filesystem::path baseline;
  // The baseline's line of scoring options.
  std::string options_line;
  std::function<GoldPack(const std::string& language)> get_pack;
  // A built-in pack.
  std::function<EditSession&()> get_default_pack;
};

// These three are in score_calls.cc.
// Lists the documents without error counts, so it needs no valid rules.
Json HandleListDocumentsCall(GoldContext& gold, const Call& call);
Json HandleScoreCall(GoldContext& gold, const Call& call);
// Saves the scores of the saved rules as the baseline.
Json HandleAcceptCall(GoldContext& gold, const Call& call);

// These three are in document_calls.cc.
// Returns gold and system side by side, with the call's unsaved corrections applied.
Json HandleAlignCall(GoldContext& gold, const Call& call);
// Returns the alignment of the saved document.
Json HandleSaveDocumentCall(GoldContext& gold, const Call& call);
// Makes a draft of the call's text.
Json HandleAddDocumentCall(GoldContext& gold, const Call& call);

}  // namespace timesmith
