// Ranks what a pack does not cover in some text, so that its author knows what to write next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/corpus/gold.h"
#include "tools/batch/tag_job.h"

namespace timesmith {

struct SuggestJob {
  // Its paths are read as gold if they hold annotations, or if `gold` has a format.
  TagJob text;
  GoldRequest gold;
  // The maximum length of each list.
  size_t top = 20;
};

struct Suggestion {
  std::string text;
  uint64_t count = 0;
  std::string note;
  // In its context, on one line.
  std::string example;
  // The named patterns to fill or extend, the likeliest first.
  std::vector<std::string> hooks;
};

// With gold, only text inside its scored annotations counts. Held-out documents are excluded.
struct Suggestions {
  // The shapes of the text around matches that a rule marked as fragments.
  std::vector<Suggestion> fragments;
  std::vector<Suggestion> forms;
  std::vector<Suggestion> neighbours;
  std::vector<Suggestion> shapes;
  // The gold attribute values that the pack gets wrong. Set if a type other than TIMEX3 is scored.
  std::optional<std::vector<Suggestion>> attributes;
  std::vector<std::string> warnings;
};

Suggestions FindSuggestions(const Installation& installation, SuggestJob job,
                            const FailureHandler& on_failure, const NoteHandler& on_note);

}  // namespace timesmith
