#include <nlohmann/json.hpp>

#include "tools/authoring/profile/profile_report.h"

namespace timesmith {

namespace {

// Calls `visit` with the JSON key and the reference of each member.
void VisitCostMembers(auto& cost, auto visit) {
  visit("name", cost.name);
  visit("place", cost.location);
  visit("seconds", cost.seconds);
  visit("candidates", cost.candidates);
  visit("matches", cost.matches);
  visit("annotations", cost.annotations);
  visit("steps", cost.steps);
  visit("backtracks", cost.backtracks);
  visit("states", cost.states);
  visit("worst_input", cost.worst_input);
  visit("worst_steps", cost.worst_steps);
  visit("cause", cost.cause);
  visit("advice", cost.advice);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): nlohmann::json looks these names up.
static void to_json(nlohmann::json& json, const Cost& cost) {
  VisitCostMembers(cost, [&](const char* key, const auto& member) { json[key] = member; });
}
static void from_json(const nlohmann::json& json, Cost& cost) {
  VisitCostMembers(cost, [&](const char* key, auto& member) { json.at(key).get_to(member); });
}
// NOLINTEND(readability-identifier-naming)

// NOLINTNEXTLINE(misc-no-recursion)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Flame, name, seconds, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, engine, documents, bytes, annotations, text_key,
                                   annotations_key, overhead, rules, patterns, flame)

std::string SerializeProfile(const Profile& profile) {
  nlohmann::json json = profile;
  for (size_t stage = 0; stage < kProfileStageCount; ++stage)
    json["stages"][GetProfileStageName(stage)] = profile.stage_seconds[stage];
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

Profile ParseProfile(std::string_view json) {
  try {
    const nlohmann::json parsed = nlohmann::json::parse(json);
    auto profile = parsed.get<Profile>();
    // A profile from an earlier release has fewer stages.
    for (size_t stage = 0; stage < kProfileStageCount; ++stage)
      profile.stage_seconds[stage] = parsed.at("stages").value(GetProfileStageName(stage), 0.0);
    return profile;
  } catch (const nlohmann::json::exception&) {
    throw Error(ErrorCode::kInvalidInput, "the file is not a valid profile")
        .WithHint("write one with `timesmith profile --json`");
  }
}

}  // namespace timesmith
