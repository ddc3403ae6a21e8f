// Saves corrections into a gold file. Only the bytes that a correction concerns change.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pipeline/document.h"

namespace timesmith {

struct GoldRevision {
  // The index of the document in its file.
  size_t index = 0;
  // All of its annotations and links.
  AnnotationStore store;
  bool is_draft = false;
  // If true, `creation_time` replaces the document's; nullopt then clears it.
  bool sets_creation_time = false;
  std::optional<CalendarPeriod> creation_time;
};

// The annotations of the document at `index` of a file that ReviseGoldFile accepts, each with its
// start tag or JSON object as kMarkupAttribute.
std::vector<Annotation> ReadGoldMarkup(std::string_view bytes, size_t index);

// Returns the new content of `file`, whose current content is `bytes`. Throws an Error unless it is
// uncompressed TimeML or JSON Lines in UTF-8, or if the format cannot store the revision.
std::string ReviseGoldFile(const std::filesystem::path& file, std::string_view bytes,
                           const GoldRevision& revision);

}  // namespace timesmith
