#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "eval/scorers/error_analysis.h"
#include "runtime/base/hash.h"
#include "runtime/io/revision_edits.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "tools/server/gold_calls.h"
#include "tools/server/guards.h"
#include "tools/server/store_json.h"
#include "tools/server/value_warnings.h"

namespace timesmith {
namespace {

std::string FormatCreationTime(const Document& document) {
  return document.creation_time ? ToTimex(*document.creation_time) : "";
}

// Covers only what the editor shows, so that changes to the rest of the file are no conflict.
std::string ComputeDocumentVersion(const GoldDocument& gold) {
  return ContentKey(SerializeJson({gold.document.text, FormatCreationTime(gold.document),
                                   gold.is_draft, SerializeStore(gold.document, gold)}));
}

// The layers that declare the types of `store`, with those that they use.
LayerSet FindLayersOfTypes(const Schema& schema, const AnnotationStore& store) {
  std::vector<std::string> names;
  const auto add_layer = [&](const auto* type) {
    if (type != nullptr && !std::ranges::contains(names, schema.GetLayer(type->layer).name))
      names.push_back(schema.GetLayer(type->layer).name);
  };
  for (const Annotation& annotation : store.annotations)
    add_layer(schema.FindType(annotation.type));
  for (const Link& link : store.links) add_layer(schema.FindLinkType(link.type));
  return names.empty() ? 0 : SelectLayers(schema, names).layers;
}

// Every type gets pairs, but only declared attributes are compared.
ScoringPlan MakeEditorPlan(const Schema& schema, AnnotationStore gold) {
  for (Annotation& annotation : gold.annotations) annotation.attributes.clear();
  for (Link& link : gold.links) link.attributes.clear();
  ScoringPlan plan;
  plan.catalog.AddSchema(schema);
  plan.catalog.AddStore(gold);
  return plan;
}

template <class Item>
Json SerializePair(const AlignedPair& pair, const Schema& schema, const Item* gold_item,
                   const std::vector<Item>& gold, const Item* system_item,
                   const std::vector<Item>& system) {
  return {
      {"is_link", pair.is_link()},
      {"gold", gold_item == nullptr ? Json() : Json(gold_item - gold.data())},
      {"system", system_item == nullptr ? Json() : Json(system_item - system.data())},
      {"kind", GetErrorKind(pair)},
      {"warnings", gold_item == nullptr ? ValueWarnings() : ListValueWarnings(schema, *gold_item)}};
}

Json SerializePairs(const Schema& schema, const GoldDocument& gold, const AnnotationStore& system) {
  const ScoringPlan plan = MakeEditorPlan(schema, static_cast<const AnnotationStore&>(gold));
  Json pairs = Json::array();
  for (const AlignedPair& pair : AlignStores(gold.document.text, gold, system, plan)) {
    pairs.push_back(pair.is_link() ? SerializePair(pair, schema, pair.gold_link, gold.links,
                                                   pair.system_link, system.links)
                                   : SerializePair(pair, schema, pair.gold, gold.annotations,
                                                   pair.system, system.annotations));
  }
  return pairs;
}

Json LocateRules(const Build& build, const AnnotationStore& store) {
  Json sources = Json::object();
  const auto add_rule = [&](std::string_view rule) {
    if (!sources.contains(rule)) sources[std::string(rule)] = LocateRule(build, rule);
  };
  for (const Annotation& annotation : store.annotations) add_rule(annotation.rule);
  for (const Link& link : store.links) add_rule(link.rule);
  return sources;
}

// Finds the annotation with a given span and type. The TIMEX3 types count as one.
class AnnotationIndex {
 public:
  explicit AnnotationIndex(const AnnotationStore& store) {
    for (const Annotation& annotation : store.annotations)
      annotations_.try_emplace(MakeKey(annotation), &annotation);
  }

  const Annotation* FindCounterpart(const Annotation& annotation) const {
    const auto entry = annotations_.find(MakeKey(annotation));
    return entry == annotations_.end() ? nullptr : entry->second;
  }

 private:
  using Key = std::pair<Span, std::string_view>;

  static Key MakeKey(const Annotation& annotation) {
    return {annotation.span, annotation.is_timex ? std::string_view() : annotation.type};
  }

  std::map<Key, const Annotation*> annotations_;
};

// Each field of `gold` that equals that of `previous` gets the value of `current`.
void UpdateUncorrectedFields(const Annotation& previous, const Annotation& current,
                             Annotation& gold) {
  if (gold.type != previous.type) return;
  if (gold.value == previous.value) {
    gold.type = current.type;
    gold.value = current.value;
  }
  for (Attribute& attribute : gold.attributes) {
    const std::string_view value = current.attribute(attribute.name);
    if (attribute.type != ValueType::kAnnotation && !value.empty() &&
        attribute.value == previous.attribute(attribute.name))
      attribute.value = value;
  }
}

// One gold document with the unsaved corrections of a call applied.
class CorrectedDocument {
 public:
  CorrectedDocument(GoldContext& context, std::shared_ptr<const GoldSnapshot> snapshot,
                    const std::string& name, const Call& call)
      : context_(context),
        snapshot_(std::move(snapshot)),
        saved_(snapshot_->Find(name)),
        gold_(saved_),
        pack_(context.get_pack(saved_.document.language)),
        build_(pack_.pack.CompileOrFallBack(call.edits(), call.valid_edits())),
        schema_build_(build_ ? build_ : context.get_default_pack().Compile({})),
        call_(call) {
    if (IsRaw(gold_)) store() = Tag(gold_.document.creation_time);
  }

  // Leaves the document as saved if the corrections were made to another version of it.
  void ApplyCorrections() {
    if (saved_.held_out)
      throw HttpError(Status::kNotFound, "document '{}' is hidden by --holdout", saved_.name);
    const std::string version = call_.GetStringOrEmpty("version");
    // Earlier releases stored the version of the whole file with a draft.
    has_conflict_ = !version.empty() && version != ComputeDocumentVersion(saved_) &&
                    version != snapshot_->versions.at(saved_.relative);
    if (has_conflict_) return;
    std::optional<CalendarPeriod> annotated_time = gold_.document.creation_time;
    has_corrections_ = call_.Has("gold");
    if (has_corrections_) {
      store() = ReadJsonStore(call_.GetObject("gold"), gold_.document.text, schema(), saved_);
      if (call_.Has("gold_dct")) annotated_time = call_.ReadCreationTime("gold_dct");
    }
    try {
      if (call_.Has("dct")) gold_.document.creation_time = call_.ReadCreationTime("dct");
    } catch (const Error& error) {
      creation_time_error_ = error.what();
    }
    // The reviewed values of a dated document do not depend on the rules.
    const bool follows_rules = saved_.is_draft || !saved_.document.creation_time || !annotated_time;
    if (follows_rules && annotated_time != gold_.document.creation_time) Reresolve(annotated_time);
  }

  // Returns the name under which the document is read afterwards.
  std::string Save(bool is_draft) {
    if (has_conflict_) {
      throw HttpError(Status::kConflict,
                      "document '{}' has changed on disk, and was not overwritten", saved_.name);
    }
    if (saved_.is_draft && !is_draft && !creation_time_error_.empty())
      throw Error(ErrorCode::kInvalidArgument,
                  "cannot mark the document as reviewed with an invalid creation time: {}",
                  creation_time_error_);
    gold_.is_draft = is_draft;
    return context_.directory.Save(gold_, snapshot_->versions.at(saved_.relative),
                                   gold_.document.creation_time != saved_.document.creation_time);
  }

  // Why the call's creation time was ignored, or empty.
  const std::string& creation_time_error() const { return creation_time_error_; }

  Json SerializeAlignment() {
    const bool is_editable = context_.directory.IsEditable(gold_);
    if (is_editable) context_.directory.AttachMarkup(gold_);
    const Document& document = gold_.document;
    const AnnotationStore system = Tag(document.creation_time);
    return {{"name", gold_.name},
            {"text", document.text},
            {"lang", pack_.code},
            {"dct", FormatCreationTime(document)},
            {"dct_error", creation_time_error_},
            {"domain", document.GetDomainOrDefault()},
            {"save_error",
             has_corrections_ || IsRaw(gold_) ? context_.directory.FindSaveError(gold_) : ""},
            {"version", ComputeDocumentVersion(saved_)},
            {"conflict", has_conflict_},
            {"draft", gold_.is_draft},
            {"raw", IsRaw(gold_)},
            {"editable", is_editable},
            {"schema", SerializeSchema(schema())},
            {"layers", SerializeLayerNames(schema(), GetLayers())},
            {"gold", SerializeStore(document, gold_)},
            {"system", SerializeStore(document, system)},
            {"pairs", SerializePairs(schema(), gold_, system)},
            {"rule_sources", LocateRules(*schema_build_, system)}};
  }

 private:
  const Schema& schema() const { return schema_build_->pack().schema(); }

  AnnotationStore& store() { return gold_; }

  LayerSet GetLayers() const {
    return call_.GetLayers(schema()) | FindLayersOfTypes(schema(), saved_) |
           FindLayersOfTypes(schema(), gold_);
  }

  AnnotationStore Tag(const std::optional<CalendarPeriod>& creation_time) const {
    if (!build_) return {};
    Document document = gold_.document;
    document.creation_time = creation_time;
    // The document stays editable while the rules do not declare its domain.
    if (!std::ranges::contains(schema().domains, document.domain)) document.domain.clear();
    return static_cast<AnnotationStore&&>(call_.MakeTagger(*build_, GetLayers()).Tag(document));
  }

  // Values that the rules gave under `previous_time` become what they give now. Corrections stay.
  void Reresolve(const std::optional<CalendarPeriod>& previous_time) {
    const AnnotationStore previous_store = Tag(previous_time);
    const AnnotationStore current_store = Tag(gold_.document.creation_time);
    const AnnotationIndex previous_index(previous_store);
    const AnnotationIndex current_index(current_store);
    for (Annotation& annotation : gold_.annotations) {
      const Annotation* previous = previous_index.FindCounterpart(annotation);
      const Annotation* current = current_index.FindCounterpart(annotation);
      if (previous != nullptr && current != nullptr)
        UpdateUncorrectedFields(*previous, *current, annotation);
    }
  }

  GoldContext& context_;
  std::shared_ptr<const GoldSnapshot> snapshot_;
  const GoldDocument& saved_;
  GoldDocument gold_;
  GoldPack pack_;
  // Null if the rules have never compiled.
  std::shared_ptr<const Build> build_;
  // `build_`, or else a built-in pack, which declares the TIMEX3 types.
  std::shared_ptr<const Build> schema_build_;
  const Call& call_;
  bool has_conflict_ = false;
  bool has_corrections_ = false;
  std::string creation_time_error_;
};

}  // namespace

Json HandleAlignCall(GoldContext& gold, const Call& call) {
  CorrectedDocument document(gold, gold.directory.Read(), call.GetString("name"), call);
  document.ApplyCorrections();
  return document.SerializeAlignment();
}

Json HandleSaveDocumentCall(GoldContext& gold, const Call& call) {
  if (call.GetString("version").empty())
    throw Error(ErrorCode::kInvalidInput, R"("version" must not be empty)");
  CorrectedDocument document(gold, gold.directory.Read(), call.GetString("name"), call);
  document.ApplyCorrections();
  const std::string name = document.Save(call.GetFlag("draft"));
  Json response = CorrectedDocument(gold, gold.directory.Read(), name, call).SerializeAlignment();
  response["dct_error"] = document.creation_time_error();
  return response;
}

Json HandleAddDocumentCall(GoldContext& gold, const Call& call) {
  static const RE2 kName(R"([\pL\pN_][\pL\pM\pN_. -]*)");
  const std::string name = call.GetString("name");
  if (!RE2::FullMatch(name, kName))
    throw Error(ErrorCode::kInvalidArgument, "invalid document name '{}'", name)
        .WithHint("use only letters, digits, underscores, spaces, dots and hyphens");
  GoldDocument draft;
  draft.relative = name + ".txt";
  draft.document = call.ReadDocument();
  draft.is_draft = true;
  Document& document = draft.document;
  document.id = name;
  document.text = NormalizeForXml(document.text);
  document.language = call.GetStringOrEmpty("lang");
  draft.language_source = LanguageSource::kStated;
  const std::shared_ptr<const Build> build =
      gold.get_pack(document.language).pack.Compile(call.edits());
  static_cast<AnnotationStore&>(draft) =
      static_cast<AnnotationStore&&>(call.MakeTagger(*build).Tag(document));
  return {{"name", gold.directory.Save(draft, "", false)}};
}

}  // namespace timesmith
