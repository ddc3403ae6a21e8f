#include <algorithm>
#include <map>
#include <utility>

#include "eval/baseline/baseline.h"
#include "eval/report/report.h"
#include "runtime/text/unicode.h"
#include "tools/project/count_format.h"
#include "tools/server/gold_calls.h"
#include "tools/server/guards.h"

namespace timesmith {
namespace {

struct LanguageBuild {
  std::string code;
  std::shared_ptr<const Build> build;
  Tagger tagger;
};

struct ScoredGold {
  // By the language of the documents.
  std::map<std::string, LanguageBuild> builds;
  Run run;
  std::vector<std::string> failures;
};

// Throws an HttpError if a pack has errors.
ScoredGold ScoreGold(GoldContext& gold, std::span<const GoldDocument> documents,
                     const EditedFiles& edits, const Call& call) {
  ScoredGold scored;
  TypeCatalog catalog;
  for (const GoldDocument& document : documents) {
    const std::string& language = document.document.language;
    if (scored.builds.contains(language)) continue;
    const auto [pack, code] = gold.get_pack(language);
    const std::shared_ptr<const Build> build = pack.Compile(edits);
    const LayerSet layers = call.GetServerLayers(build->pack().schema());
    catalog.AddSchema(build->pack().schema(), layers);
    scored.builds.emplace(language, LanguageBuild{code, build, call.MakeTagger(*build, layers)});
  }
  const Scorer scorer(std::move(catalog), documents, ValueMatch::kExact);
  scored.run = scorer.MakeRun();
  for (const GoldDocument& document : documents) {
    TaggingResult result =
        scored.builds.at(document.document.language).tagger.Tag(document.document);
    if (!result.exhausted_rule.empty() && !document.held_out) {
      scored.failures.push_back(
          fmt::format("{}: {}", document.name, FormatIncompleteMessage(result.exhausted_rule)));
    }
    scored.run.documents.push_back(scorer.Score(document, std::move(result)));
  }
  return scored;
}

// What `eval` warns of: gold that was not read, and gold or output that is not scored.
std::vector<std::string> ListScoreWarnings(const GoldSnapshot& snapshot, const Run& run) {
  Omissions omissions;
  CountUnscoredItems(run, omissions);
  std::vector<std::string> warnings = snapshot.warnings;
  warnings.append_range(omissions.FormatWarnings());
  warnings.append_range(ListDanglingReferences(run));
  return warnings;
}

// `scored` is empty, or has an element for each reviewed document.
Json ListDocuments(const GoldSnapshot& snapshot, std::span<const ScoredDocument> scored) {
  Json documents = Json::array();
  for (const GoldDocument& draft : snapshot.drafts)
    documents.push_back({{"name", draft.name}, {"draft", true}});
  for (size_t i = 0; i < snapshot.reviewed.size(); ++i) {
    const GoldDocument& gold = snapshot.reviewed[i];
    if (gold.held_out) continue;
    documents.push_back({{"name", gold.name},
                         {"draft", false},
                         {"annotations", gold.annotations.size()},
                         {"links", gold.links.size()}});
    if (scored.empty()) continue;
    documents.back()["errors"] =
        std::ranges::count_if(scored[i].aligned_pairs,
                              [](const AlignedPair& pair) { return !GetErrorKind(pair).empty(); });
  }
  return documents;
}

// Serializes report entries with their exact spans, and collects the rules that they refer to.
class EntrySerializer {
 public:
  explicit EntrySerializer(const ScoredGold& scored) : scored_(scored) {
    for (const ScoredDocument& document : scored.run.documents) {
      if (document.gold->held_out) continue;
      documents_[document.gold->name] = &document.gold->document;
      for (const Annotation& annotation : document.system.annotations)
        CountOutput(annotation.rule, document.gold->document);
      for (const Link& link : document.system.links)
        CountOutput(link.rule, document.gold->document);
    }
  }

  Json Serialize(std::span<const ReportEntry> entries) {
    Json list = Json::array();
    for (const ReportEntry& entry : entries) {
      list.push_back(SerializeEntry(entry));
      for (const ReportEntry& consequence : entry.consequences)
        list.push_back(SerializeEntry(consequence));
    }
    return list;
  }

  const Json& rules() const { return rules_; }

 private:
  void CountOutput(std::string_view rule, const Document& document) {
    const size_t index = FindRuleIndex(rule, document);
    Json& count = rules_[index]["annotations"];
    count = count.get<size_t>() + 1;
  }

  size_t FindRuleIndex(std::string_view name, const Document& document) {
    const LanguageBuild& language = scored_.builds.at(document.language);
    const auto [entry, is_new] =
        rule_indices_.try_emplace({language.code, std::string(name)}, rules_.size());
    if (is_new) {
      rules_.push_back({{"name", name},
                        {"lang", language.code},
                        {"source", LocateRule(*language.build, name)},
                        {"annotations", 0}});
    }
    return entry->second;
  }

  Json SerializeEntry(const ReportEntry& entry) {
    const Document& document = *documents_.at(entry.document);
    const std::string_view text = document.text;
    const Span span = entry.span;
    const Span context = ExpandToContext(span, text);
    const Span before{context.begin, span.begin};
    const Span after{span.end, context.end};
    return {{"kind", entry.kind},
            {"type", entry.type},
            {"document", entry.document},
            {"rule", entry.rule.empty() ? Json() : Json(FindRuleIndex(entry.rule, document))},
            {"begin", CountCodePoints(text.substr(0, span.begin))},
            {"end", CountCodePoints(text.substr(0, span.end))},
            {"context", Json::array({before.In(text), span.In(text), after.In(text)})},
            {"details", entry.details}};
  }

  const ScoredGold& scored_;
  std::map<std::string, const Document*> documents_;
  // By language code and rule name.
  std::map<std::pair<std::string, std::string>, size_t> rule_indices_;
  Json rules_ = Json::array();
};

std::optional<Comparison> CompareWithBaseline(GoldContext& gold, const GoldSnapshot& snapshot,
                                              const Run& run, const Call& call) {
  if (std::filesystem::exists(gold.baseline)) {
    Baseline baseline =
        ReadBaseline(gold.baseline, snapshot.reviewed, gold.options_line, ValueMatch::kExact);
    Comparison comparison = CompareRuns(baseline.run, run, 1);
    comparison.mismatches = std::move(baseline.mismatches);
    return comparison;
  }
  if (call.edits().empty()) return CompareRuns(run, run, 1);
  try {
    return CompareRuns(ScoreGold(gold, snapshot.reviewed, {}, call).run, run, 1);
  } catch (const HttpError&) {
    // The saved rules have errors.
    return std::nullopt;
  }
}

}  // namespace

Json HandleListDocumentsCall(GoldContext& gold, const Call& /*call*/) {
  const std::shared_ptr<const GoldSnapshot> snapshot = gold.directory.Read();
  return {{"documents", ListDocuments(*snapshot, {})}, {"failures", snapshot->failures}};
}

Json HandleScoreCall(GoldContext& gold, const Call& call) {
  const std::shared_ptr<const GoldSnapshot> snapshot = gold.directory.Read();
  ScoredGold scored = ScoreGold(gold, snapshot->reviewed, call.edits(), call);
  scored.failures.insert_range(scored.failures.begin(), snapshot->failures);
  Json response = {
      {"documents", ListDocuments(*snapshot, scored.run.documents)},
      {"failures", scored.failures},
      {"warnings", ListScoreWarnings(*snapshot, scored.run)},
      {"baseline",
       {{"path", gold.baseline.native()}, {"version", ComputeFileVersion(gold.baseline)}}}};
  if (scored.run.documents.empty()) return response;

  const Report report{.run = &scored.run,
                      .comparison = CompareWithBaseline(gold, *snapshot, scored.run, call)};
  Json json = Json::parse(FormatJsonReport(report));
  EntrySerializer serializer(scored);
  json["errors"] = serializer.Serialize(ListErrors(scored.run, {}));
  if (report.comparison) {
    json["comparison"]["fixed"] = serializer.Serialize(report.comparison->fixed);
    json["comparison"]["broke"] = serializer.Serialize(report.comparison->broken);
  }
  json["rules"] = serializer.rules();
  response["report"] = std::move(json);
  return response;
}

Json HandleAcceptCall(GoldContext& gold, const Call& call) {
  const std::shared_ptr<const GoldSnapshot> snapshot = gold.directory.Read();
  if (!snapshot->failures.empty())
    throw Error(ErrorCode::kInvalidInput, "cannot save a baseline: {}", snapshot->failures[0]);
  if (snapshot->reviewed.empty())
    throw Error(ErrorCode::kNotFound, "cannot save a baseline: no document is marked as reviewed");
  if (std::filesystem::exists(gold.baseline)) {
    const Baseline baseline =
        ReadBaseline(gold.baseline, snapshot->reviewed, gold.options_line, ValueMatch::kExact);
    if (!baseline.missing_documents.empty()) {
      throw Error(ErrorCode::kConflict, "the baseline has document '{}', which the gold does not",
                  baseline.missing_documents[0])
          .WithHint("run `timesmith eval --save` to remove it from the baseline");
    }
  }
  const ScoredGold scored = ScoreGold(gold, snapshot->reviewed, {}, call);
  SaveInside(std::filesystem::absolute(gold.baseline).parent_path(), gold.baseline,
             call.GetString("version"), WriteBaseline(scored.run, gold.options_line));
  return Json::object();
}

}  // namespace timesmith
