#include "tools/authoring/harness.h"

#include <algorithm>
#include <set>

#include "eval/scorers/saved_output.h"
#include "runtime/base/error.h"
#include "runtime/engine/observer.h"
#include "runtime/pipeline/ordered_pool.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// Runs `work(worker, index)` for each index below `count`, and `deliver` on the results in order.
template <class Work, class Deliver>
void ForEachIndex(TaggerPool& pool, size_t count, Work work, Deliver deliver) {
  size_t next = 0;
  RunInOrder(
      pool.options().threads, [&] { return next < count ? std::optional(next++) : std::nullopt; },
      [&] {
        return [&work, worker = TaggerPool::Worker(pool)](size_t index) mutable {
          return work(worker, index);
        };
      },
      deliver);
}

void RecordRules(TaggerPool& pool, Run& run) {
  TaggerPool::Worker worker(pool);
  // By the bytes of the pack that serves them.
  std::map<const char*, std::set<std::string>> languages;
  for (const ScoredDocument& scored : run.documents) {
    const Document& document = scored.gold->document;
    languages[worker.GetDocumentTagger(document).pack().bytes().data()].insert(document.language);
  }
  for (const auto& [name, pack] : pool.ListPacks()) {
    run.owners.push_back(std::make_shared<Pack>(pack));
    const std::unique_ptr<SourceProvider> sources = pool.installation().OpenSources(name);
    std::map<std::string_view, std::string> files;
    for (const RuleRecord& rule : pack.tables().rules) {
      if (rule.kind == RuleKind::kCheck) continue;
      const auto [file, is_new] = files.try_emplace(pack.tables().String(rule.file));
      if (is_new) file->second = sources->DisplayName(std::string(file->first));
      for (const std::string& language : languages[pack.bytes().data()])
        run.rule_locations.try_emplace({std::string(pack.tables().String(rule.name)), language},
                                       fmt::format("{}:{}", file->second, rule.line));
    }
  }
}

class WinningRuleObserver : public Observer {
 public:
  void Won(const RuleMatch& match) override { rules.insert(match.rule); }

  std::set<uint32_t> rules;
};

// The rules that won a match or a link in `document`.
std::set<uint32_t> ListContributingRules(Tagger& tagger, const Document& document) {
  WinningRuleObserver observer;
  tagger.Tag(document, &observer);
  return std::move(observer.rules);
}

// The types of the layers that run, in each pack that `gold` needs.
TypeCatalog ListPackTypes(TaggerPool& pool, std::span<const GoldDocument> gold) {
  TaggerPool::Worker worker(pool);
  TypeCatalog catalog;
  std::set<const Tagger*> taggers;
  for (const GoldDocument& document : gold) {
    const Tagger& tagger = worker.GetDocumentTagger(document.document);
    if (!taggers.insert(&tagger).second) continue;
    const Schema& schema = tagger.pack().schema();
    catalog.AddSchema(schema, SelectLayers(schema, pool.options().layers).layers);
  }
  return catalog;
}

}  // namespace

Run Harness::RunPack(TaggerPool& pool, std::string_view domain) const {
  const Scorer scorer(ListPackTypes(pool, gold_), gold_, match_);
  Run run = scorer.MakeRun();
  ForEachIndex(
      pool, gold_.size(),
      [&](TaggerPool::Worker& worker, size_t index) {
        Document document = gold_[index].document;
        if (!domain.empty()) document.domain = domain;
        TaggingResult tagged = worker.Tag(document);
        const std::string_view exhausted_rule = tagged.exhausted_rule;
        std::vector<Span> fragments = std::move(tagged.fragments);
        ScoredDocument scored = scorer.Score(gold_[index], std::move(tagged));
        scored.fragments = std::move(fragments);
        return std::pair(std::move(scored), exhausted_rule);
      },
      [&](std::pair<ScoredDocument, std::string_view> result) {
        if (!result.second.empty())
          on_failure_(fmt::format("{}: {}", result.first.gold->name,
                                  FormatIncompleteMessage(result.second)));
        run.documents.push_back(std::move(result.first));
      });
  RecordRules(pool, run);
  return run;
}

Run Harness::RunSaved(const fs::path& output, const GoldOptions& options, Omissions* omissions,
                      bool scores_all_types) const {
  SavedOutput saved(output, options);
  std::vector<AnnotationStore> outputs(gold_.size());
  TypeCatalog catalog;
  catalog.AddTimexType();
  for (size_t i = 0; i < gold_.size(); ++i) {
    try {
      outputs[i] = saved.ReadOutput(gold_[i]);
    } catch (const Error& error) {
      on_failure_(error.what());
    }
    catalog.AddStore(outputs[i]);
  }
  for (const GoldDocument& gold : gold_)
    scores_all_types ? catalog.AddStore(gold) : catalog.AddAttributes(gold);
  const Scorer scorer(std::move(catalog), gold_, match_);
  Run run = scorer.MakeRun();
  run.owners.push_back(saved.rule_names());
  for (size_t i = 0; i < gold_.size(); ++i)
    run.documents.push_back(scorer.Score(gold_[i], std::move(outputs[i])));
  if (omissions != nullptr) saved.CountUnusedDocuments(*omissions);
  return run;
}

std::map<std::string, CountsByType> Harness::ComputeAblatedTotals(TaggerPool& pool,
                                                                  const Run& run) const {
  // By rule and by the index of each document that the rule contributed to.
  std::map<std::string, std::map<size_t, CountsByType>> ablated_counts;
  using DocumentResult = std::pair<size_t, std::map<std::string, CountsByType>>;
  ForEachIndex(
      pool, gold_.size(),
      [&](TaggerPool::Worker& worker, size_t index) {
        const GoldDocument& gold = gold_[index];
        Tagger& tagger = worker.GetDocumentTagger(gold.document);
        Document document = gold.document;
        if (!std::ranges::contains(tagger.pack().schema().domains, document.domain))
          document.domain = pool.options().domain;
        DocumentResult result{index, {}};
        for (const uint32_t rule : ListContributingRules(tagger, document)) {
          tagger.ExcludeRule(rule);
          result.second[std::string(tagger.pack().RuleName(rule))] =
              ScoredDocument(gold, static_cast<AnnotationStore&&>(tagger.Tag(document)),
                             run.documents[index].plan)
                  .counts;
        }
        tagger.ExcludeRule(kNoIndex);
        return result;
      },
      [&](const DocumentResult& result) {
        for (const auto& [rule, counts] : result.second)
          ablated_counts[rule][result.first] = counts;
      });
  std::map<std::string, CountsByType> totals;
  for (const auto& [rule, changed] : ablated_counts) {
    CountsByType& total = totals[rule];
    for (size_t i = 0; i < gold_.size(); ++i)
      AddCounts(changed.contains(i) ? changed.at(i) : run.documents[i].counts, total);
  }
  return totals;
}

void ClassifyExpressions(TaggerPool::Worker& built_in, const Document& document,
                         std::vector<Annotation>& annotations) {
  constexpr size_t kYearDigits = 4;
  for (Annotation& annotation : annotations) {
    if (!annotation.is_timex) continue;
    GetMutableTimexDetails(annotation).explicitness = Explicitness::kUnstated;
    if (!IsDateOrTime(annotation.type)) continue;
    const Document alone{.text = std::string(annotation.span.In(document.text)),
                         .language = document.language,
                         .domain = FindBuiltInDomain(document.domain)};
    const std::vector<Annotation> timexes =
        built_in.GetDocumentTagger(alone).Tag(alone).annotations;
    if (annotation.value.size() >= kYearDigits &&
        alone.text.contains(annotation.value.substr(0, kYearDigits))) {
      GetMutableTimexDetails(annotation).explicitness = Explicitness::kExplicit;
    }
    if (!timexes.empty() && (GetTimexDetails(annotation).explicitness == Explicitness::kUnstated ||
                             GetTimexDetails(timexes[0]).explicitness == Explicitness::kImplicit)) {
      GetMutableTimexDetails(annotation).explicitness = GetTimexDetails(timexes[0]).explicitness;
    }
  }
}

}  // namespace timesmith
