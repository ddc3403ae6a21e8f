#include "eval/scorers/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace timesmith {
namespace {

const std::string& GetCorpusKey(const GoldDocument& gold) {
  return gold.name == gold.file_name ? gold.corpus : gold.file_name;
}

// The types of `catalog` that `annotated` has too. TIMEX3 is included if `includes_timexes`.
TypeCatalog IntersectCatalogs(const TypeCatalog& catalog, const TypeCatalog& annotated,
                              const std::set<std::string>& timex_attributes,
                              bool includes_timexes) {
  TypeCatalog intersection;
  for (ScoredType type : catalog.types()) {
    if (type.is_timex()) {
      if (!includes_timexes) continue;
      for (ScoredAttribute& attribute : type.attributes)
        attribute.is_annotated = timex_attributes.contains(attribute.name);
    } else {
      const ScoredType* in_gold = annotated.FindType(type.name, type.is_link());
      if (in_gold == nullptr) continue;
      std::erase_if(type.attributes, [&](const ScoredAttribute& attribute) {
        return in_gold->FindAttribute(attribute.name) == nullptr;
      });
    }
    intersection.AddType(type);
  }
  return intersection;
}

// Calls `visit(item)` for each annotation and each link.
template <class Visit>
void ForEachStoreItem(const AnnotationStore& store, Visit visit) {
  std::ranges::for_each(store.annotations, visit);
  std::ranges::for_each(store.links, visit);
}

// Counts the items of `store` whose type `scored` does not have as `type_omission`, and the
// attributes of the others as `field_omission`.
void CountUnscoredInStore(const AnnotationStore& store, const TypeCatalog& scored,
                          Omission type_omission, Omission field_omission, Omissions& omissions) {
  ForEachStoreItem(store, [&](const auto& item) {
    const ScoredType* type = scored.FindType(item);
    if (type == nullptr) return omissions.Add(type_omission, item.type);
    if (type->is_timex()) return;
    for (const Attribute& attribute : item.attributes) {
      if (type->FindAttribute(attribute.name) == nullptr)
        omissions.Add(field_omission, fmt::format("{}.{}", type->name, attribute.name));
    }
  });
}

void CountUndeclaredRoles(const Link& link, const ScoredType& type, Omissions& omissions) {
  std::set<const LinkArgument*> declared;
  for (size_t i = 0; i < type.roles.size(); ++i) declared.insert(FindArgument(link, type, i));
  for (const LinkArgument& argument : link.arguments) {
    if (!declared.contains(&argument))
      omissions.Add(Omission::kUndeclaredField, fmt::format("{}.{}", type.name, argument.role));
  }
}

}  // namespace

ScoredDocument::ScoredDocument(const GoldDocument& gold_document, AnnotationStore output,
                               std::shared_ptr<const ScoringPlan> scoring_plan)
    : gold(&gold_document),
      system(std::move(output)),
      plan(std::move(scoring_plan)),
      aligned_pairs(AlignStores(text(), *gold, system, *plan)) {
  std::map<const ScoredType*, std::vector<const AlignedPair*>> pairs_by_type;
  for (const AlignedPair& pair : aligned_pairs) pairs_by_type[pair.type].push_back(&pair);
  for (const ScoredType& type : plan->catalog.types())
    counts[plan->catalog.GetReportName(type)] = CountMatches(text(), type, pairs_by_type[&type]);
}

CountsByType Run::ComputeTotals() const {
  CountsByType totals;
  for (const ScoredDocument& document : documents) AddCounts(document.counts, totals);
  return totals;
}

std::vector<std::string> Run::ListOtherTypes() const {
  std::vector<std::string> names = ListKeys(ComputeTotals());
  std::erase(names, kTimexTypeName);
  return names;
}

std::string Run::FindRuleLocation(const std::string& rule, const ScoredDocument& document) const {
  const auto entry = rule_locations.find({rule, document.gold->document.language});
  return entry == rule_locations.end() ? "" : entry->second;
}

std::string Run::FormatRuleLocations(const std::string& rule) const {
  std::set<std::string> locations;
  for (auto entry = rule_locations.lower_bound({rule, ""});
       entry != rule_locations.end() && entry->first.first == rule; ++entry)
    locations.insert(entry->second);
  return fmt::format("{}", fmt::join(locations, ", "));
}

Scorer::Scorer(TypeCatalog catalog, std::span<const GoldDocument> gold, ValueMatch match)
    : catalog_(std::move(catalog)) {
  struct Corpus {
    TypeCatalog annotated;
    std::set<std::string> timex_attributes;
    bool has_timexes = false;
    bool has_other_scored_types = false;
  };
  std::map<std::string, Corpus> corpora;
  bool any_has_timexes = false;
  bool any_has_other_scored_types = false;
  for (const GoldDocument& document : gold) {
    Corpus& corpus = corpora[GetCorpusKey(document)];
    corpus.annotated.AddStore(document);
    for (const Annotation& annotation : document.annotations) {
      if (annotation.is_timex) {
        corpus.has_timexes = any_has_timexes = true;
        for (const Attribute& attribute : annotation.attributes)
          corpus.timex_attributes.insert(attribute.name);
      } else if (catalog_.FindType(annotation) != nullptr) {
        corpus.has_other_scored_types = any_has_other_scored_types = true;
      }
    }
  }
  for (const auto& [key, corpus] : corpora) {
    const bool scores_timexes =
        corpus.has_timexes ||
        (!corpus.has_other_scored_types && (any_has_timexes || !any_has_other_scored_types));
    plans_by_corpus_[key] = std::make_shared<ScoringPlan>(
        IntersectCatalogs(catalog_, corpus.annotated, corpus.timex_attributes, scores_timexes),
        match);
  }
}

ScoredDocument Scorer::Score(const GoldDocument& gold, AnnotationStore output) const {
  return {gold, std::move(output), plans_by_corpus_.at(GetCorpusKey(gold))};
}

void CountUnscoredItems(const Run& run, Omissions& omissions) {
  for (const ScoredDocument& document : run.documents) {
    const TypeCatalog& scored = document.plan->catalog;
    CountUnscoredInStore(*document.gold, scored, Omission::kOtherType, Omission::kUndeclaredField,
                         omissions);
    CountUnscoredInStore(document.system, scored, Omission::kUnannotatedOutput,
                         Omission::kUnannotatedOutput, omissions);
    for (const Link& link : document.gold->links) {
      if (const ScoredType* type = scored.FindType(link))
        CountUndeclaredRoles(link, *type, omissions);
    }
  }
}

std::vector<std::string> ListDanglingReferences(const Run& run) {
  std::vector<std::string> messages;
  for (const ScoredDocument& document : run.documents) {
    ForEachStoreItem(*document.gold, [&](const auto& item) {
      const ScoredType* type = document.plan->catalog.FindType(item);
      if (type == nullptr) return;
      for (const Attribute& attribute : item.attributes) {
        const ScoredAttribute* declared = type->FindAttribute(attribute.name);
        if (declared == nullptr || declared->type != ValueType::kAnnotation ||
            attribute.type == ValueType::kAnnotation)
          continue;
        messages.push_back(
            fmt::format(R"({}: attribute {}.{} refers to id "{}", which no annotation has)",
                        document.gold->name, type->name, attribute.name, attribute.value));
      }
    });
  }
  return messages;
}

}  // namespace timesmith
