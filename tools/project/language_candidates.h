// Identifies the language of a text with CLD2.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

struct LanguageCandidate {
  // A BCP 47 code, for which there may be no pack.
  std::string code;
  // The evidence is too weak to justify generating a pack.
  bool needs_written_pack = false;
};

// The languages that `text` may be in, the preferred one first. A code may occur twice. Among
// several, TaggerPool::Worker::DetectLanguage decides. The cost does not grow with the size of
// `text`, which must be valid UTF-8.
std::vector<LanguageCandidate> ListLanguageCandidates(std::string_view text);

}  // namespace timesmith
