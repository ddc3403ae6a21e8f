#include <algorithm>
#include <nlohmann/json.hpp>

#include "eval/report/tables.h"

namespace timesmith {
namespace {

using Json = nlohmann::ordered_json;

// Numbers are converted through their text, so that all formats round alike.
Json ToJson(const Cell& cell) {
  if (std::holds_alternative<std::string>(cell)) return FormatTableCell(cell);
  return std::holds_alternative<std::monostate>(cell) ? Json() : Json::parse(FormatTableCell(cell));
}

Json ToJson(const Score& score) {
  return {{"p", ToJson(score.precision)}, {"r", ToJson(score.recall)}, {"f1", ToJson(score.f1)}};
}

// `measure_names` gives the keys, so that a part without documents has them too.
Json ToJson(const MatchCounts& counts, std::span<const std::string> measure_names) {
  Json json = {{"documents", counts.documents},
               {"gold", counts.gold_count()},
               {"system", counts.system_count()}};
  for (const std::string& name : measure_names)
    json[name] = ToJson(counts.GetCounts(name).ComputeScore());
  json["value_accuracy"] = ToJson(counts.ComputeValueAccuracy());
  return json;
}

Json ToJson(const Table& table) {
  Json rows = Json::array();
  for (const std::vector<Cell>& cells : table.rows) {
    Json& row = rows.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) row[table.columns[i].name] = ToJson(cells[i]);
  }
  return rows;
}

Json ToJson(std::span<const ReportEntry> entries) {
  Json list = Json::array();
  for (const ReportEntry& entry : entries) {
    Json& json = list.emplace_back(Json{{"kind", entry.kind},
                                        {"document", entry.document},
                                        {"context", entry.context},
                                        {"rule", entry.rule},
                                        {"place", entry.rule_location}});
    if (!entry.type.empty()) json["type"] = entry.type;
    for (const auto& [label, detail] : entry.details) json[label] = detail;
    if (!entry.consequences.empty()) json["consequences"] = ToJson(entry.consequences);
  }
  return list;
}

Json ToJson(const Comparison& comparison, std::optional<double> tolerance) {
  Json json = {{"passed", comparison.Passes(tolerance)},
               {"p_value", 1.0},
               {"f1", ToJson(MakeChangeTable(comparison))},
               {"mismatches", comparison.mismatches},
               {"fixed", ToJson(comparison.fixed)},
               {"broke", ToJson(comparison.broken)},
               {"fixed_in_holdout", comparison.fixed_in_holdout},
               {"broke_in_holdout", comparison.broken_in_holdout}};
  for (const auto& [type_name, p_value] : comparison.p_values)
    (type_name == kTimexTypeName ? json["p_value"] : json["p_values"][type_name]) = p_value;
  if (!comparison.ungated_names.empty()) json["not_gated"] = comparison.ungated_names;
  return json;
}

std::string SerializeReportJson(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

// The keys "total", "development" and "holdout".
Json SerializeParts(const Report& report, const SplitMatchCounts& split, bool is_timex) {
  const MatchCounts total = split.ComputeTotal();
  std::vector<std::string> names;
  if (is_timex) {
    names.assign(kMeasureNames.begin(), kMeasureNames.end());
  } else {
    for (const NamedMeasure& measure : total.measures) names.push_back(measure.name);
  }
  Json json = {{"total", ToJson(total, names)}};
  if (report.splits_holdout) {
    json["development"] = ToJson(split.development, names);
    json["holdout"] = ToJson(split.holdout, names);
  }
  return json;
}

// An entry of "types": the total, with the other parts as further keys.
Json SerializeTypeEntry(const Report& report, const SplitMatchCounts& split) {
  Json parts = SerializeParts(report, split, false);
  Json entry = std::move(parts["total"]);
  parts.erase("total");
  entry.update(parts);
  return entry;
}

Json SerializeGroups(const Report& report, const Breakdown& timex_groups) {
  std::map<std::vector<std::string>, Json> groups;
  for (const auto& [key, split] : timex_groups) groups[key] = SerializeParts(report, split, true);
  const bool groups_by_type = std::ranges::contains(report.group_by_keys, GroupByKey::kType);
  for (const std::string& type_name : report.run->ListOtherTypes()) {
    for (const auto& [key, split] : BreakDown(*report.run, type_name, report.group_by_keys)) {
      const auto [group, is_new] = groups.try_emplace(key);
      if (is_new && groups_by_type) {
        group->second = SerializeParts(report, split, false);
        continue;
      }
      if (is_new) group->second = SerializeParts(report, {}, true);
      group->second["types"][type_name] = SerializeTypeEntry(report, split);
    }
  }
  Json list = Json::array();
  for (const auto& [key, counts] : groups) {
    Json& group = list.emplace_back(Json::object());
    for (size_t i = 0; i < key.size(); ++i)
      group[std::string(kGroupByKeyNames[Index(report.group_by_keys[i])])] = key[i];
    group.update(counts);
  }
  return list;
}

}  // namespace

std::string SerializeReportEntries(std::span<const ReportEntry> entries) {
  return SerializeReportJson(ToJson(entries));
}

std::string FormatJsonReport(const Report& report) {
  const Run& run = *report.run;
  Json json = SerializeParts(report, ComputeSplitTotal(run, kTimexTypeName), true);
  const Breakdown timex_groups = BreakDown(run, kTimexTypeName, report.group_by_keys);
  for (const std::string_view name : kMeasureNames)
    json["macro"][std::string(name)] = ToJson(ComputeMacroAverage(timex_groups, name));
  json["types"] = Json::object();
  for (const std::string& type_name : run.ListOtherTypes())
    json["types"][type_name] = SerializeTypeEntry(report, ComputeSplitTotal(run, type_name));
  json["groups"] = SerializeGroups(report, timex_groups);
  for (const Table& table : report.tables) json[table.key] = ToJson(table);
  if (report.errors) json["errors"] = ToJson(*report.errors);
  if (report.comparison) json["comparison"] = ToJson(*report.comparison, report.tolerance);
  if (!report.failures.empty()) json["failures"] = report.failures;
  for (const auto& [kind, counts] : report.omissions.counts())
    json["omissions"][std::string(GetOmissionKey(kind))] = counts;
  return SerializeReportJson(json);
}

}  // namespace timesmith
