#include "eval/report/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "eval/scorers/shapes.h"
#include "eval/scorers/statistics.h"
#include "runtime/io/highlight.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::vector<Column> MakeColumns(std::initializer_list<std::string_view> names) {
  std::vector<Column> columns;
  for (const std::string_view name : names) columns.push_back({"", std::string(name)});
  return columns;
}

// TIMEX3 first, if it is scored.
std::vector<std::string> ListScoredTypes(const Run& run) {
  std::vector<std::string> names = ListKeys(run.ComputeTotals());
  std::ranges::stable_partition(names,
                                [](const std::string& name) { return name == kTimexTypeName; });
  return names;
}

// Removes the column "type" if it says only TIMEX3.
Table RemoveRedundantTypeColumn(Table table) {
  const auto index =
      std::ranges::find(table.columns, "type", &Column::name) - table.columns.begin();
  const auto is_timex = [&](const std::vector<Cell>& row) {
    return std::get<std::string>(row[index]) == kTimexTypeName;
  };
  if (!std::ranges::all_of(table.rows, is_timex)) return table;
  table.columns.erase(table.columns.begin() + index);
  for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + index);
  return table;
}

void AppendScoreCells(const Score& score, std::vector<Cell>& row) {
  row.insert(row.end(), {score.precision, score.recall, score.f1});
}

// Builds a table with a row of counts and scores for each group of each added type.
class ScoreTableBuilder {
 public:
  ScoreTableBuilder(const Report& report, std::vector<Measure> measures, Table table)
      : report_(report), measures_(std::move(measures)), table_(std::move(table)) {
    table_.columns = MakeColumns({"", "docs", "gold", "found"});
    for (const Measure measure : measures_) {
      for (const char* name : {"P", "R", "F1"})
        table_.columns.push_back({std::string(GetMeasureName(measure)), name});
    }
    if (shows_accuracy()) table_.columns.push_back({"value", "accuracy"});
  }

  void AddType(std::string_view type_name) {
    const Breakdown groups = BreakDown(*report_.run, type_name, report_.group_by_keys);
    const bool names_groups = groups.size() > 1 || type_name == kTimexTypeName;
    for (const auto& [key, split] : groups)
      AddGroup(type_name, names_groups ? key : std::vector<std::string>(), split);
    if (groups.size() < 2) return;
    AddGroup(type_name, {"total"}, ComputeSplitTotal(*report_.run, type_name));
    std::vector<Cell> row = {FormatGroupLabel(type_name, {{"macro average"}}), {}, {}, {}};
    for (const Measure measure : measures_)
      AppendScoreCells(ComputeMacroAverage(groups, GetMeasureName(measure)), row);
    row.resize(table_.columns.size());
    table_.rows.push_back(std::move(row));
  }

  Table Finish() { return std::move(table_); }

 private:
  bool shows_accuracy() const { return std::ranges::contains(measures_, Measure::kStrictValue); }

  void AddGroup(std::string_view type_name, const std::vector<std::string>& key,
                const SplitMatchCounts& split) {
    const bool is_timex = type_name == kTimexTypeName;
    AddRow(FormatGroupLabel(type_name, key), split.ComputeTotal(), is_timex);
    if (!report_.splits_holdout) return;
    AddRow("  development", split.development, is_timex);
    AddRow("  holdout", split.holdout, is_timex);
  }

  void AddRow(const std::string& label, const MatchCounts& counts, bool is_timex) {
    std::vector<Cell> row = {label, counts.documents, counts.gold_count(), counts.system_count()};
    for (const Measure measure : measures_) {
      // A link has no tokens, and a type may have no values.
      if (is_timex || counts.GetCounts(measure).gold > 0) {
        AppendScoreCells(counts.ComputeScore(measure), row);
      } else {
        row.resize(row.size() + 3);
      }
    }
    if (shows_accuracy()) row.emplace_back(counts.ComputeValueAccuracy());
    table_.rows.push_back(std::move(row));
  }

  const Report& report_;
  std::vector<Measure> measures_;
  Table table_;
};

Table MakeAttributeTable(const Run& run) {
  Table table{"attributes", "Attributes", MakeColumns({"type", "attribute", "P", "R", "F1"})};
  for (const auto& [type_name, counts] : run.ComputeTotals()) {
    for (const NamedMeasure& measure : counts.measures) {
      if (!measure.is_attribute || type_name == kTimexTypeName) continue;
      AppendScoreCells(measure.counts.ComputeScore(),
                       table.rows.emplace_back(std::vector<Cell>{type_name, measure.name}));
    }
  }
  return table;
}

Cell MakePercentageCell(uint64_t part, uint64_t whole) {
  return whole == 0 ? Cell() : ComputePercentage(part, whole);
}

double ComputeValueF1Delta(const CountsByType& before, const CountsByType& after,
                           std::string_view type_name) {
  // A type whose gold has no values is compared by its extents.
  const MatchCounts& old_counts = GetTypeCounts(before, type_name);
  const bool has_values =
      type_name == kTimexTypeName || old_counts.GetCounts(Measure::kValue).gold > 0;
  const Measure measure = has_values ? Measure::kValue : Measure::kRelaxed;
  return GetTypeCounts(after, type_name).ComputeScore(measure).f1 -
         old_counts.ComputeScore(measure).f1;
}

// For a rule without output of its own, such as a negative rule.
std::string FindMostAffectedType(std::span<const std::string> type_names,
                                 const CountsByType& totals, const CountsByType& ablated) {
  const auto type = std::ranges::max_element(type_names, {}, [&](const std::string& name) {
    return std::abs(ComputeValueF1Delta(totals, ablated, name));
  });
  return type == type_names.end() ? std::string(kTimexTypeName) : *type;
}

// Such as "MONEY value". It omits TIMEX3 if that is the only type.
std::string FormatMeasureLabel(const Comparison& comparison, const F1Change& change) {
  return change.type_name == kTimexTypeName && comparison.p_values.size() == 1
             ? change.measure
             : fmt::format("{} {}", change.type_name, change.measure);
}

}  // namespace

std::string FormatGroupLabel(std::string_view type_name, std::span<const std::string> key) {
  std::vector<std::string_view> words(key.begin(), key.end());
  if (type_name != kTimexTypeName && !std::ranges::contains(words, type_name))
    words.insert(words.begin(), type_name);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string FormatTableCell(const Cell& cell) {
  if (const auto* count = std::get_if<uint64_t>(&cell)) return std::to_string(*count);
  if (const auto* percent = std::get_if<double>(&cell)) return fmt::format("{:.2f}", *percent);
  std::string text;
  if (const auto* words = std::get_if<std::string>(&cell))
    AppendStyled(text, "", ReplaceInvalidUtf8(*words));
  return text;
}

std::vector<Table> MakeScoreTables(const Report& report) {
  ScoreTableBuilder timexes(report, report.measures, {"scores", "Scores"});
  timexes.AddType(kTimexTypeName);
  std::vector<Measure> measures = report.measures;
  std::erase_if(measures, [](Measure measure) {
    return measure == Measure::kType ||
           std::ranges::contains(kTimex3AttributeNames, GetMeasureName(measure));
  });
  ScoreTableBuilder others(report, std::move(measures), {"types", "Other types and links"});
  for (const std::string& type_name : report.run->ListOtherTypes()) others.AddType(type_name);
  std::vector<Table> tables = {timexes.Finish(), others.Finish(), MakeAttributeTable(*report.run)};
  // The TIMEX3 table is kept if there is no other.
  const bool has_other_types = !tables[1].rows.empty();
  std::erase_if(tables, [&](const Table& table) {
    return table.rows.empty() && (has_other_types || table.key != "scores");
  });
  return tables;
}

Table MakeConfidenceTable(const Run& run, uint64_t seed) {
  Table table{"confidence", "95% confidence intervals of the total",
              MakeColumns({"type", "measure", "f1", "low", "high"})};
  const CountsByType totals = run.ComputeTotals();
  for (const std::string& type_name : ListScoredTypes(run)) {
    for (const NamedMeasure& measure : totals.at(type_name).measures) {
      std::vector<MeasureCounts> documents;
      for (const ScoredDocument& document : run.documents) {
        if (const NamedMeasure* own =
                GetTypeCounts(document.counts, type_name).FindMeasure(measure.name))
          documents.push_back(own->counts);
      }
      const ScoreRange range = ComputeConfidenceInterval(documents, seed);
      table.rows.push_back(
          {type_name, measure.name, measure.counts.ComputeScore().f1, range.low, range.high});
    }
  }
  return RemoveRedundantTypeColumn(std::move(table));
}

Table MakeMissedShapesTable(const Run& run) {
  Table table{"missed_shapes", "Missed expressions by shape",
              MakeColumns({"count", "shape", "example"})};
  for (const MissedShape& shape : ClusterMisses(run))
    table.rows.push_back({shape.count, shape.shape, shape.example});
  return table;
}

Table MakeRulesTable(const Run& run, const std::map<std::string, CountsByType>& ablated_totals) {
  std::map<std::string, RuleMatchCounts> rules = CountRuleMatches(run);
  const CountsByType totals = run.ComputeTotals();
  const std::vector<std::string> type_names = ListScoredTypes(run);
  for (const auto& [rule, ablated] : ablated_totals) {
    if (!rules.contains(rule))
      rules[rule].type_name = FindMostAffectedType(type_names, totals, ablated);
  }
  Table table{"rules", "Rules",
              MakeColumns({"rule", "errors", "hits", "precision", "value_accuracy",
                           "f1_change_if_removed", "type", "place"})};
  for (const auto& [rule, counts] : rules) {
    const auto ablated = ablated_totals.find(rule);
    table.rows.push_back({rule, counts.errors, counts.hits,
                          MakePercentageCell(counts.matched, counts.hits),
                          MakePercentageCell(counts.correct_values, counts.valued),
                          ablated == ablated_totals.end()
                              ? Cell()
                              : ComputeValueF1Delta(totals, ablated->second, counts.type_name),
                          counts.type_name, run.FormatRuleLocations(rule)});
  }
  std::ranges::stable_sort(table.rows, std::greater(), [](const std::vector<Cell>& row) {
    return std::pair(std::get<uint64_t>(row[1]), std::get<uint64_t>(row[2]));
  });
  return RemoveRedundantTypeColumn(std::move(table));
}

Table MakeCrossDomainTable(std::span<const std::string> domains, std::span<const Run> runs) {
  Table table{"cross_domain", "Value F1 under each domain's strategy",
              MakeColumns({"corpus", "type"})};
  for (const std::string& domain : domains) table.columns.push_back({"", domain});
  for (const std::string& type_name : ListScoredTypes(runs.front())) {
    std::map<std::string, std::vector<Cell>> rows;
    for (const Run& run : runs) {
      for (const auto& [key, split] : BreakDown(run, type_name, std::array{GroupByKey::kCorpus})) {
        rows.try_emplace(key[0], std::vector<Cell>{key[0], type_name})
            .first->second.emplace_back(split.ComputeTotal().ComputeScore(Measure::kValue).f1);
      }
    }
    table.rows.append_range(rows | std::views::values);
  }
  return RemoveRedundantTypeColumn(std::move(table));
}

Table MakeOmissionsTable(const Report& report) {
  Table table{"omissions", "Not scored", MakeColumns({"level", "message"})};
  for (const std::string& failure : report.failures)
    table.rows.push_back({std::string("error"), failure});
  for (const std::string& warning : report.omissions.FormatWarnings())
    table.rows.push_back({std::string("warning"), warning});
  return table;
}

Table MakeChangeTable(const Comparison& comparison) {
  Table table{"f1", "Change in F1", MakeColumns({"type", "measure", "before", "after", "change"})};
  for (const F1Change& change : comparison.f1_changes) {
    table.rows.push_back(
        {change.type_name, change.measure, change.before, change.after, change.delta()});
  }
  return RemoveRedundantTypeColumn(std::move(table));
}

std::string FormatVerdict(const Comparison& comparison, std::optional<double> tolerance) {
  std::string verdict =
      fmt::format("{} fixed, {} broke", comparison.fixed_count(), comparison.broken_count());
  if (comparison.fixed_in_holdout + comparison.broken_in_holdout > 0) {
    verdict += fmt::format(" ({} and {} of them held out)", comparison.fixed_in_holdout,
                           comparison.broken_in_holdout);
  }
  if (const F1Change* drop = tolerance ? comparison.FindExcessiveDrop(*tolerance) : nullptr)
    verdict += fmt::format(", {} F1 fell by {:.3f}", FormatMeasureLabel(comparison, *drop),
                           -drop->delta());
  std::string_view separator = ";";
  if (!comparison.mismatches.empty()) {
    verdict += ", and the gold or the options have changed";
    separator = "; on the unchanged gold,";
  }
  for (const F1Change& change : comparison.f1_changes) {
    if (change.measure != GetMeasureName(Measure::kValue)) continue;
    verdict += fmt::format("{} {} F1 {:.2f} ({:+.2f}, p = {:.3f})", separator,
                           FormatMeasureLabel(comparison, change), change.after, change.delta(),
                           comparison.p_values.at(change.type_name));
    separator = ",";
  }
  return verdict + (comparison.Passes(tolerance) ? ": PASS" : ": FAIL");
}

}  // namespace timesmith
