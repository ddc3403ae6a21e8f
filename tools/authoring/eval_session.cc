#include "tools/authoring/eval_session.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "eval/baseline/baseline.h"
#include "eval/report/tables.h"
#include "runtime/base/error.h"
#include "runtime/domain_detection.h"
#include "tools/project/revision.h"

namespace timesmith {
namespace {

// A mistyped name would look like a rule without errors.
void RequireKnownRules(const Run& run, std::span<const std::string> names) {
  if (names.empty()) return;
  // Saved output shows only the rules that fired.
  const std::map<std::string, RuleMatchCounts> fired = CountRuleMatches(run);
  if (fired.empty() && run.rule_locations.empty())
    throw Error(
        ErrorCode::kInvalidArgument,
        "--error-rule needs a pack, or output that names rules, as `tag --format jsonl` does");
  for (const std::string& name : names) {
    if (run.FormatRuleLocations(name).empty() && !fired.contains(name))
      throw Error(ErrorCode::kNotFound, "--error-rule: the scored system has no rule \"{}\"", name);
  }
}

// `pool` may be null. The gold then records the language and domain that `tag` would detect, so
// reports and baselines have them.
GoldRequest AddPackContext(GoldRequest request, TaggerPool* pool) {
  if (pool == nullptr) return request;
  request.declared_domains = pool->default_pack().schema().domains;
  if (!pool->options().reports_context()) return request;
  request.detect_context =
      [pool, worker = std::make_shared<TaggerPool::Worker>(*pool)](Document& document) {
        worker->DetectLanguage(document);
        if (document.language.empty()) document.language = pool->options().language;
        if (document.domain == kAutoDetect)
          TagInDetectedDomain(worker->GetDocumentTagger(document), document);
      };
  return request;
}

}  // namespace

EvalSession::EvalSession(const Installation& installation, EvalJob job,
                         const FailureHandler& on_failure)
    : installation_(installation),
      job_(std::move(job)),
      on_failure_(on_failure),
      pool_(job_.system.empty() ? std::make_unique<TaggerPool>(installation, job_.tagging)
                                : nullptr),
      gold_(LoadGold(AddPackContext(job_.gold, pool_.get()), on_failure, &gold_omissions_)),
      drafts_warning_(RemoveDrafts(gold_)),
      harness_(gold_, job_.match, on_failure) {
  // No measure depends on them.
  gold_omissions_.Erase(Omission::kOtherAttribute);
  if (gold_.empty() && drafts_warning_) {
    throw Error(ErrorCode::kInvalidInput, "the gold has only drafts")
        .WithHint("mark them as reviewed in `timesmith serve`");
  }
  if (gold_.empty()) throw Error(ErrorCode::kInvalidInput, "no gold document could be read");
}

void EvalSession::RequireScoredGold(const Run& run) const {
  const auto has_scored_gold = [](const ScoredDocument& document) {
    return std::ranges::any_of(document.gold->annotations, [&](const Annotation& annotation) {
      return document.plan->catalog.FindType(annotation) != nullptr;
    });
  };
  if (std::ranges::any_of(run.documents, has_scored_gold)) return;
  Omissions omissions = omissions_;
  omissions.Erase(Omission::kUnannotatedOutput);
  std::vector<std::string> lines = omissions.FormatWarnings();
  std::vector<std::string_view> type_names;
  for (const ScoredType& type : run.catalog.types()) {
    if (!type.is_link()) type_names.push_back(type.name);
  }
  lines.insert(lines.begin(), fmt::format("the gold has no {} annotations to score against",
                                          fmt::join(type_names, " or ")));
  if (omissions.counts().contains(Omission::kOtherType))
    lines.emplace_back("if one of these labels marks time expressions, name it with --time-label");
  throw Error(ErrorCode::kInvalidInput, "{}", fmt::join(lines, "\n"));
}

bool EvalSession::needs_kinds() const {
  return std::ranges::contains(job_.layout.group_by_keys, GroupByKey::kKind);
}

Run EvalSession::Score() {
  if (std::exchange(has_scored_, true) && pool_)
    pool_ = std::make_unique<TaggerPool>(installation_, job_.tagging);
  omissions_ = gold_omissions_;
  Run run =
      pool_ ? harness_.RunPack(*pool_)
            : harness_.RunSaved(job_.system, job_.gold.options, &omissions_, job_.scores_all_types);
  CountUnscoredItems(run, omissions_);
  RequireScoredGold(run);
  if (pool_) std::ranges::for_each(ListDanglingReferences(run), on_failure_);
  if (!needs_kinds()) return run;
  TaggerPool built_in(installation_, {});
  TaggerPool::Worker classifier(built_in);
  for (size_t i = 0; i < gold_.size(); ++i) {
    ClassifyExpressions(classifier, gold_[i].document, gold_[i].annotations);
    ClassifyExpressions(classifier, gold_[i].document, run.documents[i].system.annotations);
  }
  return run;
}

bool EvalSession::RulesHaveChanged() const {
  return std::ranges::any_of(pool_->ListPacks(), [this](const auto& used) {
    return installation_.LoadPack(used.first, job_.tagging.resources).bytes() !=
           used.second.bytes();
  });
}

std::vector<std::string> EvalSession::ListWarnings() const {
  std::vector<std::string> warnings = pool_ ? pool_->ListWarnings() : std::vector<std::string>();
  if (drafts_warning_) warnings.push_back(*drafts_warning_);
  if (baseline_warning_) warnings.push_back(*baseline_warning_);
  warnings.append_range(omissions_.FormatWarnings());
  return warnings;
}

std::string FormatOptionsLine(ValueMatch match, const ResourceOptions& resources) {
  return fmt::format("options values={} temponyms={}",
                     match == ValueMatch::kExact ? "exact" : "equivalent",
                     resources.runs[kTemponymRules] ? "yes" : "no");
}

std::string EvalSession::FormatBaseline(const Run& run) const {
  return WriteBaseline(run, FormatOptionsLine(job_.match, job_.tagging.resources));
}

std::optional<Comparison> EvalSession::CompareWithEarlier(const Run& run) const {
  if (!job_.revision.empty()) {
    const Revision earlier(installation_, job_.tagging, job_.revision);
    TaggerPool pool(earlier.installation(), earlier.options());
    return CompareRuns(harness_.RunPack(pool), run, job_.seed);
  }
  if (job_.baseline.empty()) return std::nullopt;
  Baseline baseline = ReadBaseline(
      job_.baseline, gold_, FormatOptionsLine(job_.match, job_.tagging.resources), job_.match);
  Comparison comparison = CompareRuns(baseline.run, run, job_.seed);
  comparison.mismatches = std::move(baseline.mismatches);
  comparison.missing_documents = std::move(baseline.missing_documents);
  return comparison;
}

Table EvalSession::ScoreAcrossDomains() const {
  const std::vector<std::string>& domains = pool_->default_pack().schema().domains;
  std::vector<Run> runs;
  runs.reserve(domains.size());
  for (const std::string& domain : domains) runs.push_back(harness_.RunPack(*pool_, domain));
  return MakeCrossDomainTable(domains, runs);
}

Report EvalSession::MakeReport(const Run& run) {
  Report report = job_.layout;
  report.run = &run;
  report.omissions = omissions_;
  report.splits_holdout = job_.gold.marks_holdout;
  report.comparison = CompareWithEarlier(run);
  if (report.comparison && !report.comparison->ungated_names.empty()) {
    baseline_warning_ = fmt::format(
        "the baseline's format does not record {}; run once with --accept to add them to the gate",
        fmt::join(report.comparison->ungated_names, ", "));
  }
  if (job_.error_filter) {
    RequireKnownRules(run, job_.error_filter->rules);
    report.errors = ListErrors(run, *job_.error_filter);
  }
  if (job_.missed_shapes) report.tables.push_back(MakeMissedShapesTable(run));
  if (job_.rules) {
    report.tables.push_back(MakeRulesTable(run, pool_ ? harness_.ComputeAblatedTotals(*pool_, run)
                                                      : std::map<std::string, CountsByType>()));
  }
  if (job_.cross_domain) report.tables.push_back(ScoreAcrossDomains());
  if (job_.confidence) report.tables.push_back(MakeConfidenceTable(run, job_.seed));
  return report;
}

}  // namespace timesmith
