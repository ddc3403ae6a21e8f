// The forms in which a profile is shown and kept. Rules and patterns stay in the profile's order.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "eval/report/report.h"
#include "tools/authoring/profile/profile.h"

namespace timesmith {

// One line on the text, the engine and the overhead.
std::string FormatProfileSummary(const Profile& profile);

// Those of stages, rules and patterns, with the first `top` of each of the last two.
std::vector<Table> MakeProfileTables(const Profile& profile, size_t top);

std::string FormatProfile(const Profile& profile, size_t top);

// One file that loads nothing: a flame graph, and tables that sort at a click.
std::string FormatProfileHtml(const Profile& profile);

std::string SerializeProfile(const Profile& profile);
// Throws an Error if SerializeProfile did not write it.
Profile ParseProfile(std::string_view json);

struct ProfileChange {
  bool same_annotations = false;
  // The stages, the `top` rules whose steps have changed most, and the verdict.
  std::string text;
};

// Throws an Error unless both ran one engine on one text.
ProfileChange CompareProfiles(const Profile& before, const Profile& after, size_t top);

}  // namespace timesmith
