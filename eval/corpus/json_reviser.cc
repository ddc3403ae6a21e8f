#include "eval/corpus/json_reviser.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>
#include <set>

#include "eval/corpus/annotations.h"
#include "eval/corpus/json_annotations.h"
#include "eval/corpus/json_source.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "runtime/io/annotation_ids.h"
#include "runtime/io/annotation_json.h"
#include "runtime/io/json_string.h"
#include "runtime/io/revision_edits.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string QuoteJsonString(std::string_view text) {
  std::string json;
  AppendJsonString(json, text);
  return json;
}

// In code points.
Span ReadEntrySpan(const JsonContainer& entry) {
  const auto read_offset = [&](std::string_view key) {
    return static_cast<uint32_t>(std::strtod(entry.Find(key).value_or("0").c_str(), nullptr));
  };
  return {read_offset("begin"), read_offset("end")};
}

AnnotatedDocument ReadJsonRecord(std::string_view line) {
  const GoldOptions options{
      .parse_time = [](std::string_view, const std::string&) { return CalendarPeriod(); }};
  Omissions ignored;
  return ReadJsonGold(line, options, ignored).at(0);
}

std::string_view FindJsonLine(std::string_view content, size_t index) {
  std::string_view line;
  size_t count = 0;
  ForEachLine(content, [&](std::string_view candidate) {
    if (!Trim(candidate).empty() && count++ == index) line = Trim(candidate);
  });
  if (line.empty()) throw Error(ErrorCode::kNotFound, "the file has no document {}", index + 1);
  return line;
}

const char* GetListKey(const Annotation& annotation) {
  return annotation.is_timex ? kTimexesKey : kAnnotationsKey;
}

// The entries under `key`, of which the reader has read `expected_count`.
std::vector<std::string> ListEntries(const JsonContainer& record, std::string_view key,
                                     size_t expected_count) {
  std::vector<std::string> entries;
  if (expected_count == 0) return entries;
  JsonContainer list(record.Find(key).value_or("[]"));
  for (JsonContainer::Item& item : list.items()) entries.push_back(std::move(item.value));
  if (entries.size() != expected_count) {
    throw Error(ErrorCode::kInvalidInput, R"(an entry of "{}" cannot be read)", key)
        .WithHint("fix it in the file first");
  }
  return entries;
}

// An annotation as the file has it.
struct SourceEntry {
  // In the concatenation of "timexes" and "annotations".
  size_t index = 0;
  std::string json;
  Span span;
};

// An entry for each annotation of `store`, which was read from `record`.
std::vector<SourceEntry> ListSourceEntries(const JsonContainer& record,
                                           const AnnotationStore& store) {
  const size_t timex_count = std::ranges::count(store.annotations, true, &Annotation::is_timex);
  std::vector<std::string> objects = ListEntries(record, kTimexesKey, timex_count);
  objects.append_range(
      ListEntries(record, kAnnotationsKey, store.annotations.size() - timex_count));
  std::vector<SourceEntry> entries;
  entries.reserve(objects.size());
  for (const std::string& json : objects)
    entries.push_back({entries.size(), json, ReadEntrySpan(JsonContainer(json))});
  // The reader sorted them in the same way.
  std::ranges::stable_sort(entries, InDocumentOrder, &SourceEntry::span);
  return entries;
}

// The JSON text of the entry's id, or empty. "id" may be an attribute instead.
std::string GetEntryId(const JsonContainer& entry, const Annotation& annotation) {
  if (!annotation.attribute("id").empty() && !entry.Find(kIdAttributeKey)) return "";
  const std::string id = entry.Find("id").value_or("");
  return id == "null" || id == "NaN" || id == R"("")" ? "" : id;
}

// The reader does not distinguish 1 from "1".
std::string NormalizeJsonId(const std::string& json) {
  return GetJsonText(ParseJsonRecord(fmt::format(R"({{"id": {}}})", json)), "id");
}

// Accepts only one JSON object on one line, so that `markup` cannot change the rest of the record.
JsonContainer ParseEntryMarkup(std::string_view markup) {
  if (!markup.starts_with('{') || markup.find_first_of("\r\n") != std::string_view::npos ||
      JsonContainer(fmt::format("[{}]", markup)).items().at(0).value != markup)
    throw Error(ErrorCode::kInvalidInput, R"("markup" must be one JSON object on one line)");
  // The reader validates the syntax.
  ReadJsonRecord(fmt::format(R"({{"text": "x", "timexes": [], "entry": {}}})", markup));
  return JsonContainer(markup);
}

// The annotation that `entry` describes, without its span, which may be that of another text.
Annotation ReadEntryFields(JsonContainer entry, std::string_view list_key) {
  entry.Set("begin", "0");
  entry.Set("end", "1");
  entry.Erase("text");
  return ReadJsonRecord(fmt::format(R"({{"text": "x", "{}": [{}]}})", list_key, entry.Serialize()))
      .annotations.at(0);
}

// Edits the annotations and links of one record. Entries keep their order, ids and unknown keys.
class RecordReviser {
 public:
  RecordReviser(JsonContainer& record, const AnnotatedDocument& original,
                const AnnotationStore& revised)
      : record_(record),
        original_(original),
        revised_(revised),
        sources_(ListSourceEntries(record, original)),
        origins_(FindOriginalAnnotations(original.annotations, revised.annotations)) {}

  void Revise() {
    SerializeRevision();
    for (size_t i = 0; i < revised_.annotations.size(); ++i) drafts_.push_back(StartEntry(i));
    AssignIds();
    for (size_t i = 0; i < drafts_.size(); ++i) UpdateEntry(revised_.annotations[i], drafts_[i]);
    SetList(kTimexesKey, OrderEntries(true));
    SetList(kAnnotationsKey, OrderEntries(false));
    SetList(kLinksKey, ReviseLinks());
  }

 private:
  struct EntryDraft {
    JsonContainer entry;
    // What `entry` says before it is updated.
    Annotation previous;
    // The revised annotation as `tag` would write it.
    JsonContainer serialized;
    // As JSON text; empty if it has none.
    std::string id;
    bool has_new_id = false;
  };

  void SerializeRevision() {
    std::string json = "{";
    AppendAnnotationJson(json, original_.document, revised_,
                         {.includes_provenance = false, .includes_optional_keys = true});
    const JsonContainer lists(json + '}');
    for (const char* key : {kTimexesKey, kAnnotationsKey, kLinksKey}) {
      JsonContainer list(lists.Find(key).value_or("[]"));
      serialized_[key].assign_range(list.items() | std::views::reverse |
                                    std::views::transform(&JsonContainer::Item::value));
    }
  }

  JsonContainer TakeSerialized(const char* key) {
    JsonContainer entry(serialized_.at(key).back());
    serialized_.at(key).pop_back();
    return entry;
  }

  EntryDraft StartEntry(size_t index) {
    const Annotation& annotation = revised_.annotations[index];
    EntryDraft draft{record_.ParseChild("{}"), {}, TakeSerialized(GetListKey(annotation))};
    if (const std::optional<size_t> origin = origins_[index]) {
      draft.entry = JsonContainer(sources_[*origin].json);
      draft.previous = original_.annotations[*origin];
    } else if (const auto markup = annotation.attribute(kMarkupAttribute); !markup.empty()) {
      draft.entry = ParseEntryMarkup(markup);
      draft.previous = ReadEntryFields(draft.entry, GetListKey(annotation));
    }
    draft.id = GetEntryId(draft.entry, draft.previous);
    return draft;
  }

  std::vector<bool> FindReferencedAnnotations() const {
    std::vector<bool> is_referenced(drafts_.size());
    const auto add_targets = [&](const std::vector<Attribute>& attributes) {
      for (const Attribute& attribute : attributes) {
        if (attribute.type == ValueType::kAnnotation) is_referenced[Index(attribute.target)] = true;
      }
    };
    for (const Annotation& annotation : revised_.annotations) add_targets(annotation.attributes);
    for (const Link& link : revised_.links) {
      add_targets(link.attributes);
      for (const LinkArgument& argument : link.arguments)
        is_referenced[Index(argument.annotation)] = true;
    }
    return is_referenced;
  }

  void AssignIds() {
    const bool has_references = HasAnnotationReferences(revised_);
    const bool needs_unique_ids =
        has_references || std::ranges::contains(revised_.annotations, false, &Annotation::is_timex);
    const std::vector<bool> is_referenced = FindReferencedAnnotations();
    std::set<std::string> used_ids;
    // The entries of the file keep their ids in preference to restored ones.
    for (const bool is_in_file : {true, false}) {
      for (size_t i = 0; i < drafts_.size(); ++i) {
        EntryDraft& draft = drafts_[i];
        if (origins_[i].has_value() != is_in_file) continue;
        draft.has_new_id =
            draft.id.empty()
                ? has_references && (is_referenced[i] || !is_in_file || draft.entry.Find("id"))
                : needs_unique_ids && !used_ids.insert(NormalizeJsonId(draft.id)).second;
      }
    }
    std::map<char, size_t> last_numbers;
    for (size_t i = 0; i < drafts_.size(); ++i) {
      if (!drafts_[i].has_new_id) continue;
      const char prefix = revised_.annotations[i].is_timex ? 't' : 'a';
      std::string id;
      while (id.empty() || used_ids.contains(id))
        id = fmt::format("{}{}", prefix, ++last_numbers[prefix]);
      drafts_[i].id = QuoteJsonString(id);
    }
  }

  // Sets the attributes that differ from `previous`, with their JSON text from `serialized`.
  void UpdateAttributes(const std::vector<Attribute>& previous,
                        const std::vector<Attribute>& revised, const JsonContainer& serialized,
                        std::string_view id_key, JsonContainer& entry) const {
    const auto get_key = [&](std::string_view name) { return name == "id" ? id_key : name; };
    for (const Attribute& attribute : previous) {
      if (GetAttribute(revised, attribute.name).empty()) entry.Erase(get_key(attribute.name));
    }
    for (const Attribute& attribute : revised) {
      if (IsRevisionAttribute(attribute) || attribute.value.empty()) continue;
      const std::string_view key = get_key(attribute.name);
      if (attribute.type == ValueType::kAnnotation) {
        entry.Set(key, drafts_[Index(attribute.target)].id);
      } else if (GetAttribute(previous, attribute.name) != attribute.value || !entry.Find(key)) {
        const std::optional<std::string> json = serialized.Find(
            attribute.name == "id" && serialized.Find(kIdAttributeKey) ? kIdAttributeKey
                                                                       : attribute.name);
        entry.Set(key, json.value_or(QuoteJsonString(attribute.value)));
      }
    }
  }

  void UpdateEntry(const Annotation& annotation, EntryDraft& draft) const {
    JsonContainer& entry = draft.entry;
    const auto copy = [&](std::string_view from, std::string_view to) {
      entry.Set(to, draft.serialized.Find(from).value_or("null"));
    };
    const bool is_new = entry.items().empty();
    const Span old_span = ReadEntrySpan(entry);
    const Span span = ReadEntrySpan(draft.serialized);
    if (draft.has_new_id) entry.Set("id", draft.id);
    if (is_new || old_span.begin != span.begin) copy("begin", "begin");
    if (is_new || old_span.end != span.end) copy("end", "end");
    if (old_span != span && entry.Find("text")) copy("text", "text");
    if (draft.previous.type != annotation.type) copy("type", "type");
    const bool uses_val = annotation.is_timex && !entry.Find("value") && entry.Find("val");
    if (draft.previous.value != annotation.value) copy("value", uses_val ? "val" : "value");
    UpdateAttributes(draft.previous.attributes, annotation.attributes, draft.serialized,
                     draft.id.empty() ? "id" : kIdAttributeKey, entry);
  }

  // Existing entries keep their order. A new one goes before the first that starts after it.
  std::vector<std::string> OrderEntries(bool is_timex) const {
    std::map<size_t, const EntryDraft*> existing;
    std::multimap<Span, const EntryDraft*> added;
    for (size_t i = 0; i < drafts_.size(); ++i) {
      if (revised_.annotations[i].is_timex != is_timex) continue;
      if (const std::optional<size_t> origin = origins_[i]) {
        existing[sources_[*origin].index] = &drafts_[i];
      } else {
        added.emplace(ReadEntrySpan(drafts_[i].entry), &drafts_[i]);
      }
    }
    std::vector<std::string> entries;
    auto next = added.begin();
    for (const auto& [index, draft] : existing) {
      for (; next != added.end() && next->first < ReadEntrySpan(draft->entry); ++next)
        entries.push_back(next->second->entry.Serialize());
      entries.push_back(draft->entry.Serialize());
    }
    for (; next != added.end(); ++next) entries.push_back(next->second->entry.Serialize());
    return entries;
  }

  // A link continues an original one that has its type, and whose arguments its own continue.
  std::vector<std::string> ReviseLinks() {
    using LinkKey = std::pair<std::string, std::map<std::string, std::optional<size_t>>>;
    std::multimap<LinkKey, size_t> original_indices;
    for (size_t i = 0; i < original_.links.size(); ++i) {
      LinkKey key{original_.links[i].type, {}};
      for (const auto& [role, id] : original_.links[i].arguments) key.second[role] = Index(id);
      original_indices.emplace(std::move(key), i);
    }
    std::vector<std::string> entries = ListEntries(record_, kLinksKey, original_.links.size());
    std::vector<std::string> revised_entries(entries.size());
    for (const Link& link : revised_.links) {
      LinkKey key{link.type, {}};
      for (const auto& [role, id] : link.arguments) key.second[role] = origins_[Index(id)];
      const JsonContainer serialized = TakeSerialized(kLinksKey);
      const auto match = original_indices.lower_bound(key);
      if (match == original_indices.end() || match->first != key) {
        JsonContainer entry = StartLinkEntry(link);
        UpdateAttributes({}, link.attributes, serialized, "id", entry);
        revised_entries.push_back(entry.Serialize());
        continue;
      }
      const size_t index = original_indices.extract(match).mapped();
      JsonContainer entry(entries[index]);
      UpdateAttributes(original_.links[index].attributes, link.attributes, serialized, "id", entry);
      revised_entries[index] = entry.Serialize();
    }
    std::erase(revised_entries, "");
    return revised_entries;
  }

  JsonContainer StartLinkEntry(const Link& link) const {
    JsonContainer arguments = record_.ParseChild("{}");
    for (const auto& [role, id] : link.arguments) arguments.Set(role, drafts_[Index(id)].id);
    JsonContainer entry = record_.ParseChild("{}");
    entry.Set("type", QuoteJsonString(link.type));
    entry.Set("arguments", arguments.Serialize());
    return entry;
  }

  bool HadEntries(std::string_view key) const {
    if (key == kLinksKey) return !original_.links.empty();
    return std::ranges::contains(original_.annotations, key == kTimexesKey, &Annotation::is_timex);
  }

  void SetList(std::string_view key, const std::vector<std::string>& entries) {
    const bool had_entries = HadEntries(key);
    if (entries.empty() && !had_entries) return;
    std::string json = record_.Find(key).value_or("[]");
    if (json == "null") json = "[]";
    if (!had_entries && (!json.starts_with('[') || !JsonContainer(json).items().empty())) {
      throw Error(ErrorCode::kConflict, R"(key "{}" holds other data, which saving would replace)",
                  key)
          .WithHint("rename the key in the file first");
    }
    JsonContainer list = record_.ParseChild(json);
    list.items().clear();
    for (const std::string& entry : entries) list.items().push_back({.value = entry});
    record_.Set(key, list.Serialize());
  }

  JsonContainer& record_;
  const AnnotatedDocument& original_;
  const AnnotationStore& revised_;
  // By the index of the original annotation.
  std::vector<SourceEntry> sources_;
  // These two are by the index of the revised annotation.
  std::vector<std::optional<size_t>> origins_;
  std::vector<EntryDraft> drafts_;
  // By list key: the entries that TakeSerialized has not yet returned, last first.
  std::map<std::string_view, std::vector<std::string>> serialized_;
};

}  // namespace

std::vector<Annotation> ReadJsonMarkup(std::string_view content, size_t index) {
  const std::string_view line = FindJsonLine(content, index);
  AnnotatedDocument document = ReadJsonRecord(line);
  const std::vector<SourceEntry> entries = ListSourceEntries(JsonContainer(line), document);
  for (size_t i = 0; i < entries.size(); ++i)
    document.annotations[i].attributes = {{kMarkupAttribute, entries[i].json}};
  return std::move(document.annotations);
}

std::string ReviseJsonLines(std::string_view content, const GoldRevision& revision) {
  const std::string_view line = FindJsonLine(content, revision.index);
  const AnnotatedDocument original = ReadJsonRecord(line);

  JsonContainer record(line);
  RecordReviser(record, original, revision.store).Revise();
  if (revision.sets_creation_time) {
    const std::optional<CalendarPeriod>& time = revision.creation_time;
    record.Set("dct", time ? QuoteJsonString(ToTimex(*time)) : "null");
  }
  if (revision.is_draft && !original.is_draft) record.Set("reviewed", "false");
  if (!revision.is_draft && original.is_draft) record.Erase("reviewed");
  const std::string revised_line = record.Serialize();
  // Throws if the revision would make the record unreadable.
  ReadJsonRecord(revised_line);
  return std::string(content).replace(line.data() - content.data(), line.size(), revised_line);
}

}  // namespace timesmith
