#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "eval/report/tables.h"
#include "runtime/io/highlight.h"
#include "tools/authoring/profile/profile_report.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

// The worst input is shown for these first rules, and for any other that has a cause.
constexpr size_t kRulesAlwaysDetailed = 3;

double ToMilliseconds(double seconds) { return 1000 * seconds; }

Table MakeTable(const std::string& title, std::initializer_list<const char*> columns) {
  Table table{.title = title};
  for (const char* name : columns) table.columns.push_back({"", name});
  return table;
}

Table MakeCostTable(const Profile& profile, bool of_rules, size_t top) {
  Table table =
      of_rules ? MakeTable("Rules", {"rule", "ms", "%", "steps", "steps/kB", "candidates",
                                     "matches", "annotations", "backtracks", "states", "source"})
               : MakeTable("Patterns (already counted in the rules that call them)",
                           {"pattern", "ms", "%", "steps", "steps/kB", "calls", "matches",
                            "backtracks", "states", "source"});
  for (const Cost& cost : (of_rules ? profile.rules : profile.patterns) | std::views::take(top)) {
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {
        cost.name,   ToMilliseconds(cost.seconds),          100 * cost.seconds / profile.seconds(),
        cost.steps,  profile.ComputeStepsPerKilobyte(cost), cost.candidates,
        cost.matches};
    if (of_rules) row.emplace_back(cost.annotations);
    row.insert(row.end(), {cost.backtracks, cost.states, cost.location});
  }
  return table;
}

std::string FormatRuleDetails(const Cost& rule) {
  std::string text = fmt::format("{} ({})\n", rule.name, rule.location);
  if (rule.worst_steps > 0)
    text += fmt::format("  worst  {} at \"{}\"\n", FormatCount(rule.worst_steps, "step"),
                        rule.worst_input);
  if (!rule.cause.empty())
    text += fmt::format("  cause  {}\n  try    {}\n", rule.cause, rule.advice);
  return EscapeControlCharacters(text);
}

Table MakeStageChangeTable(const Profile& before, const Profile& after) {
  Table table = MakeTable("Stages", {"stage", "ms before", "ms after"});
  for (size_t stage = 0; stage < kProfileStageCount; ++stage) {
    table.rows.push_back({GetProfileStageName(stage), ToMilliseconds(before.stage_seconds[stage]),
                          ToMilliseconds(after.stage_seconds[stage])});
  }
  table.rows.push_back({"all", ToMilliseconds(before.seconds()), ToMilliseconds(after.seconds())});
  return table;
}

Table MakeRuleChangeTable(const Profile& before, const Profile& after, size_t top) {
  std::map<std::string, std::pair<Cost, Cost>> sides;
  for (const Cost& rule : before.rules) sides[rule.name].first = rule;
  for (const Cost& rule : after.rules) sides[rule.name].second = rule;
  std::multimap<uint64_t, std::vector<Cell>, std::greater<>> by_change;
  for (const auto& [name, side] : sides) {
    const auto& [old, now] = side;
    if (old.steps == now.steps) continue;
    by_change.emplace(std::max(old.steps, now.steps) - std::min(old.steps, now.steps),
                      std::vector<Cell>{name, old.steps, now.steps, ToMilliseconds(old.seconds),
                                        ToMilliseconds(now.seconds)});
  }
  Table table = MakeTable("Rules whose steps have changed",
                          {"rule", "steps before", "steps after", "ms before", "ms after"});
  for (auto& [change, row] : by_change | std::views::take(top))
    table.rows.push_back(std::move(row));
  return table;
}

std::string FormatTitledTable(const Table& table) {
  return fmt::format("{}\n{}\n", table.title,
                     table.rows.empty() ? "none\n" : FormatTextTable(table));
}

}  // namespace

std::string FormatProfileSummary(const Profile& profile) {
  return fmt::format(
      "{}, {} and {} in {:.2f} ms with the {} engine; measuring added {:.0f}% to the time",
      FormatCount(profile.documents, "document"), FormatCount(profile.bytes, "byte"),
      FormatCount(profile.annotations, "annotation"), ToMilliseconds(profile.seconds()),
      profile.engine, 100 * profile.overhead);
}

std::vector<Table> MakeProfileTables(const Profile& profile, size_t top) {
  Table stages = MakeTable("Stages", {"stage", "ms", "%"});
  for (size_t stage = 0; stage < kProfileStageCount; ++stage) {
    const double seconds = profile.stage_seconds[stage];
    stages.rows.push_back(
        {GetProfileStageName(stage), ToMilliseconds(seconds), 100 * seconds / profile.seconds()});
  }
  return {stages, MakeCostTable(profile, true, top), MakeCostTable(profile, false, top)};
}

std::string FormatProfile(const Profile& profile, size_t top) {
  std::string text;
  for (const Table& table : MakeProfileTables(profile, top)) text += FormatTitledTable(table);
  for (size_t i = 0; i < std::min(top, profile.rules.size()); ++i) {
    if (i < kRulesAlwaysDetailed || !profile.rules[i].cause.empty())
      text += FormatRuleDetails(profile.rules[i]);
  }
  return fmt::format("{}\n{}\n", text, FormatProfileSummary(profile));
}

ProfileChange CompareProfiles(const Profile& before, const Profile& after, size_t top) {
  if (before.text_key != after.text_key)
    throw Error(ErrorCode::kInvalidArgument,
                "the --compare profile was recorded on a different text");
  if (before.engine != after.engine)
    throw Error(ErrorCode::kInvalidArgument,
                "the --compare profile was recorded with the engine '{}', and not '{}'",
                before.engine, after.engine)
        .WithHint("add --engine " + before.engine);
  const bool same = before.annotations_key == after.annotations_key;
  const std::string verdict =
      same ? fmt::format("The annotations are the same ({}).", after.annotations)
           : fmt::format(
                 "The annotations differ ({} before, {} after); `timesmith diff` shows where.",
                 before.annotations, after.annotations);
  return {same, FormatTitledTable(MakeStageChangeTable(before, after)) +
                    FormatTitledTable(MakeRuleChangeTable(before, after, top)) + verdict + '\n'};
}

}  // namespace timesmith
