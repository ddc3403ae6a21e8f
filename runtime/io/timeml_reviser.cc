// Edits the annotations and links of a file. The tree only locates them, so every other byte stays.
//
// The first pass rewrites the start tags whose attributes change, and deletes the tags of
// annotations that are removed or moved. Further passes insert tags, each pass for annotations that
// do not overlap. The last pass appends the new STANDOFF and LINK elements.
#include "runtime/io/timeml_reviser.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/io/revision_edits.h"
#include "runtime/io/timeml.h"
#include "runtime/io/timeml_elements.h"
#include "runtime/io/timeml_tree.h"
#include "runtime/io/xml.h"
#include "runtime/io/xml_source.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/code_point_counter.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

struct PendingElement {
  Span span;
  std::string start_tag;
  std::string end_tag;
  // Replaces the two tags if they would cross an element. Empty for a timex.
  std::string standoff_element;
};

TextEdit ReplaceView(const XmlSource& source, std::string_view view, std::string replacement) {
  return {source.GetOffset(view), source.GetOffset(view) + view.size(), std::move(replacement)};
}

// The ids of a document and the references to them.
class IdTable {
 public:
  // References from LINK and from annotations other than timexes are not counted, since the reviser
  // rewrites those.
  IdTable(pugi::xml_node document, std::span<const AnnotationElement> elements) {
    std::set<pugi::xml_node> managed_nodes;
    for (const AnnotationElement& element : elements) {
      if (element.is_timex) continue;
      managed_nodes.insert(element.node);
      ++counts_[element.id];
    }
    document.find_node([&](pugi::xml_node node) {
      if (managed_nodes.contains(node) || IsLinkElement(node)) return false;
      for (const pugi::xml_attribute attribute : node.attributes()) ++counts_[attribute.value()];
      timex_ids_.insert(GetTimexAttribute(node, "tid"));
      return false;
    });
  }

  // The first unused id that starts with `prefix`, counting up from `min_number`.
  std::string AllocateId(char prefix, size_t min_number = 1) {
    size_t& number = next_numbers_.try_emplace(prefix, min_number).first->second;
    while (counts_.contains(fmt::format("{}{}", prefix, number))) ++number;
    return counts_.emplace(fmt::format("{}{}", prefix, number), 1).first->first;
  }

  // Returns false if another timex has `id`.
  bool ReserveTimexId(const std::string& id) {
    ++counts_[id];
    return id.empty() || timex_ids_.insert(id).second;
  }

  // For a timex that is removed. Throws an Error if another element refers to `id`.
  void ReleaseTimexId(const std::string& id) {
    if (!id.empty() && counts_.at(id) > 1) {
      throw Error(ErrorCode::kConflict, "another element refers to {}", id)
          .WithHint("remove that link in the file first");
    }
    timex_ids_.erase(id);
  }

 private:
  std::set<std::string> timex_ids_;
  // How many attributes have each value.
  std::map<std::string, size_t> counts_;
  std::map<char, size_t> next_numbers_;
};

std::string SetChangedFields(std::string start_tag, const Annotation& original,
                             const Annotation& revised) {
  for (const Attribute& field : ListChangedFields(original, revised)) {
    if (field.name == "type" || field.name == "value" ||
        std::ranges::contains(kTimex3AttributeNames, field.name))
      start_tag = SetTagAttribute(std::move(start_tag), field.name, field.value);
  }
  return start_tag;
}

// The start tag of a timex that was removed from the file. The tag is built from the parsed
// attributes, so the markup can add no other element and no unescaped text. Sets `id`.
std::string RestoreStartTag(const Annotation& timex, IdTable& id_table, std::string& id) {
  const pugi::xml_document tree =
      ParseXmlDocument(fmt::format("{}</TIMEX3>", timex.attribute(kMarkupAttribute)));
  std::string tag = "<TIMEX3";
  std::set<std::string_view> names;
  for (const pugi::xml_attribute attribute : tree.document_element().attributes()) {
    if (names.insert(attribute.name()).second)
      AppendAttribute(tag, attribute.name(), attribute.value());
  }
  tag += '>';
  id = GetTimexAttribute(tree.document_element(), "tid");
  if (!id_table.ReserveTimexId(id)) {
    id = id_table.AllocateId('t');
    tag = SetTagAttribute(std::move(tag), "tid", id);
  }
  const std::vector<Annotation> parsed =
      ReadTimeMl(fmt::format("<TimeML><TEXT>{}x</TIMEX3></TEXT></TimeML>", tag)).at(0).annotations;
  return SetChangedFields(std::move(tag), parsed.empty() ? Annotation() : parsed[0], timex);
}

// Whether a link or an attribute refers to each annotation of `store`.
std::vector<bool> FindReferencedAnnotations(const AnnotationStore& store) {
  std::vector<bool> is_referenced(store.annotations.size());
  for (const Annotation& annotation : store.annotations) {
    for (const Attribute& attribute : annotation.attributes) {
      if (attribute.type == ValueType::kAnnotation) is_referenced[Index(attribute.target)] = true;
    }
  }
  for (const Link& link : store.links) {
    for (const LinkArgument& argument : link.arguments)
      is_referenced[Index(argument.annotation)] = true;
  }
  return is_referenced;
}

// The first pass.
class TagRewriter {
 public:
  // `revised` is in document order.
  TagRewriter(std::string_view xml, size_t index, const AnnotatedDocument& original,
              const AnnotationStore& revised)
      : xml_(xml),
        source_(xml),
        document_(ListDocumentElements(source_.tree()).at(index)),
        elements_(ListAnnotationElements(document_, text_)),
        id_table_(document_, elements_),
        original_(original),
        revised_(revised),
        origins_(FindOriginalAnnotations(original.annotations, revised.annotations)),
        is_standoff_(ChooseStandoffAnnotations()),
        ids_(revised.annotations.size()),
        timex_tags_(revised.annotations.size()),
        offsets_(text_) {
    for (const AnnotationElement& element : elements_) original_ids_.push_back(element.id);
  }

  std::string Rewrite(bool is_draft) {
    DeleteRemovedElements();
    AssignIds();
    for (size_t i = 0; i < revised_.annotations.size(); ++i) {
      if (revised_.annotations[i].is_timex) {
        RewriteTimex(i);
      } else {
        RewriteAnnotation(i);
      }
    }
    RewriteLinks();
    if (is_draft != original_.is_draft) {
      const std::string_view tag = source_.GetStartTag(document_);
      Replace(tag, SetTagAttribute(std::string(tag), "reviewed", is_draft ? "false" : ""));
    }
    return ApplyTextEdits(xml_, std::move(edits_));
  }

  // What the later passes insert.
  std::vector<PendingElement> pending_elements;
  std::vector<std::string> standoff_elements;
  std::vector<std::string> link_elements;

 private:
  ElementFormatter MakeFormatter() const { return {revised_.annotations, ids_}; }
  ElementFormatter MakeOriginalFormatter() const { return {original_.annotations, original_ids_}; }

  // A STANDOFF element that stays in the file must not displace an inline element.
  std::vector<bool> ChooseStandoffAnnotations() const {
    std::vector<size_t> indices;
    std::vector<Annotation> candidates;
    for (size_t i = 0; i < origins_.size(); ++i) {
      const Annotation& annotation = revised_.annotations[i];
      const std::optional<size_t> origin = origins_[i];
      if (origin && elements_[*origin].is_standoff &&
          (annotation.is_timex || elements_[*origin].span == annotation.span))
        continue;
      indices.push_back(i);
      candidates.push_back(annotation);
    }
    const std::vector<bool> is_displaced = FindStandoffAnnotations(candidates);
    std::vector<bool> is_standoff(origins_.size(), true);
    for (size_t i = 0; i < indices.size(); ++i) is_standoff[indices[i]] = is_displaced[i];
    return is_standoff;
  }

  void Replace(std::string_view view, std::string replacement) {
    edits_.push_back(ReplaceView(source_, view, std::move(replacement)));
  }

  void DeleteTags(pugi::xml_node node) {
    if (!node.first_child().empty()) {
      Replace(source_.GetStartTag(node), "");
      Replace(source_.GetEndTag(node), "");
      return;
    }
    size_t end = source_.GetEnd(node);
    // Without a TEXT element, the line end is part of the text.
    for (const char c : {'\r', '\n'}) {
      if (has_text_element_ && xml_.substr(end).starts_with(c)) ++end;
    }
    edits_.push_back({source_.GetBegin(node), end, ""});
  }

  void DeleteRemovedElements() {
    std::vector<bool> is_kept(elements_.size());
    for (const std::optional<size_t> origin : origins_) {
      if (origin) is_kept[*origin] = true;
    }
    for (size_t i = 0; i < elements_.size(); ++i) {
      if (is_kept[i]) continue;
      if (elements_[i].is_timex) id_table_.ReleaseTimexId(elements_[i].id);
      DeleteTags(elements_[i].node);
    }
  }

  // Kept annotations keep their ids, and restored timexes reserve theirs before any is allocated.
  void AssignIds() {
    const std::vector<Annotation>& annotations = revised_.annotations;
    std::map<std::string, size_t> id_counts;
    for (size_t i = 0; i < annotations.size(); ++i) {
      if (origins_[i]) {
        ids_[i] = elements_[*origins_[i]].id;
      } else if (annotations[i].is_timex && !annotations[i].attribute(kMarkupAttribute).empty()) {
        timex_tags_[i] = RestoreStartTag(annotations[i], id_table_, ids_[i]);
      }
      ++id_counts[ids_[i]];
    }
    const std::vector<bool> is_referenced = FindReferencedAnnotations(revised_);
    for (size_t i = 0; i < annotations.size(); ++i) {
      const bool is_timex = annotations[i].is_timex;
      const bool is_new_timex = is_timex && !origins_[i] && timex_tags_[i].empty();
      const bool has_unique_id = !ids_[i].empty() && id_counts[ids_[i]] == 1;
      if (is_new_timex || (is_referenced[i] && !has_unique_id))
        ids_[i] = id_table_.AllocateId(is_timex ? 't' : 'a');
      if (is_new_timex)
        timex_tags_[i] =
            SetChangedFields(fmt::format(R"(<TIMEX3 tid="{}">)", ids_[i]), {}, annotations[i]);
    }
  }

  Span CountOffsets(Span span) {
    if (span.empty() || span.end > text_.size())
      throw Error(ErrorCode::kInvalidInput, "an annotation is empty or lies outside the text");
    return {static_cast<uint32_t>(offsets_.At(span.begin)),
            static_cast<uint32_t>(offsets_.At(span.end))};
  }

  void RewriteTimex(size_t index) {
    const Annotation& timex = revised_.annotations[index];
    const AnnotationElement* element = origins_[index] ? &elements_[*origins_[index]] : nullptr;
    std::string tag = std::move(timex_tags_[index]);
    if (element != nullptr) {
      tag = SetChangedFields(std::string(source_.GetStartTag(element->node)),
                             original_.annotations[*origins_[index]], timex);
    }
    if (element == nullptr ? !ids_[index].empty() : element->id != ids_[index])
      tag = SetTagAttribute(std::move(tag), "tid", ids_[index]);
    if (element != nullptr && element->span == timex.span)
      return Replace(source_.GetStartTag(element->node), std::move(tag));
    const Span offsets = CountOffsets(timex.span);
    if (element != nullptr && element->is_standoff) {
      tag = SetTagAttribute(std::move(tag), "begin", std::to_string(offsets.begin));
      return Replace(source_.GetStartTag(element->node),
                     SetTagAttribute(std::move(tag), "end", std::to_string(offsets.end)));
    }
    if (element != nullptr) DeleteTags(element->node);
    pending_elements.push_back(
        {timex.span, std::move(tag),
         std::string(element == nullptr ? "</TIMEX3>" : source_.GetEndTag(element->node))});
  }

  // A STANDOFF element always has an id. An unused one is harmless if it ends up inline.
  std::string FormatStandoffElement(size_t index, Span offsets) {
    const std::string id = ids_[index];
    if (id.empty()) ids_[index] = id_table_.AllocateId('a');
    std::string element;
    MakeFormatter().AppendStandoffElement(element, index, offsets);
    ids_[index] = id;
    return element;
  }

  // Whether the annotation's element has the right attributes already.
  bool HasSameFields(size_t index) const {
    std::string before;
    std::string after;
    MakeOriginalFormatter().AppendStandoffElement(before, *origins_[index], {});
    MakeFormatter().AppendStandoffElement(after, index, {});
    return before == after;
  }

  void RewriteAnnotation(size_t index) {
    const Span span = revised_.annotations[index].span;
    const Span offsets = CountOffsets(span);
    std::string start_tag;
    MakeFormatter().AppendStartTag(start_tag, index);
    if (origins_[index]) {
      const AnnotationElement& element = elements_[*origins_[index]];
      const bool stays = element.span == span && (element.is_standoff || !is_standoff_[index]);
      if (stays && HasSameFields(index)) return;
      if (stays && !element.is_standoff)
        return Replace(source_.GetStartTag(element.node), std::move(start_tag));
      DeleteTags(element.node);
    }
    std::string standoff_element = FormatStandoffElement(index, offsets);
    // Outside TEXT, an element without a value would not be read as an annotation.
    if (is_standoff_[index] || (!has_text_element_ && revised_.annotations[index].value.empty()))
      return standoff_elements.push_back(std::move(standoff_element));
    std::string end_tag;
    MakeFormatter().AppendEndTag(end_tag, index);
    pending_elements.push_back(
        {span, std::move(start_tag), std::move(end_tag), std::move(standoff_element)});
  }

  void RewriteLinks() {
    std::multimap<std::string, pugi::xml_node> unmatched_nodes;
    auto original_link = original_.links.begin();
    for (const pugi::xml_node node : document_.children(kLinkElement)) {
      if (!IsLinkElement(node)) continue;
      std::string element;
      MakeOriginalFormatter().AppendLinkElement(element, *original_link++);
      unmatched_nodes.emplace(std::move(element), node);
    }
    for (const Link& link : revised_.links) {
      std::string element;
      MakeFormatter().AppendLinkElement(element, link);
      if (unmatched_nodes.extract(element).empty()) link_elements.push_back(std::move(element));
    }
    for (const auto& [element, node] : unmatched_nodes) DeleteTags(node);
  }

  std::string_view xml_;
  const XmlSource source_;
  pugi::xml_node document_;
  bool has_text_element_ = GetTextElement(document_) != document_;
  std::string text_;
  // Parallel to original_.annotations, as original_ids_ is.
  std::vector<AnnotationElement> elements_;
  std::vector<std::string> original_ids_;
  IdTable id_table_;
  const AnnotatedDocument& original_;
  const AnnotationStore& revised_;
  // These four are parallel to revised_.annotations. timex_tags_ is set for added timexes.
  std::vector<std::optional<size_t>> origins_;
  std::vector<bool> is_standoff_;
  std::vector<std::string> ids_;
  std::vector<std::string> timex_tags_;
  CodePointCounter offsets_;
  std::vector<TextEdit> edits_;
};

// Finds the file offsets at which the tags of a new element go.
class TagInserter {
 public:
  TagInserter(const XmlSource& source, size_t index)
      : source_(source), body_(GetTextElement(ListDocumentElements(source.tree()).at(index))) {
    WalkBody(
        body_,
        [this](pugi::xml_node text, Span span) {
          if (!span.empty()) text_nodes_[span.begin] = text;
        },
        [](pugi::xml_node, Span) {});
  }

  // Returns false if the span crosses an element.
  bool AddEdits(const PendingElement& element, std::vector<TextEdit>& edits) const {
    const std::vector<Position> ends = ListPositions(element.span.end, false);
    for (const Position& start : ListPositions(element.span.begin, true)) {
      const auto end = std::ranges::find(ends, start.parent, &Position::parent);
      if (end == ends.end()) continue;
      edits.push_back(start.Insert(element.start_tag));
      edits.push_back(end->Insert(element.end_tag));
      return true;
    }
    return false;
  }

 private:
  struct Position {
    pugi::xml_node parent;
    size_t offset = 0;
    bool is_in_cdata = false;

    TextEdit Insert(const std::string& tag) const {
      return {offset, offset, is_in_cdata ? "]]>" + tag + "<![CDATA[" : tag};
    }
  };

  // The positions that are equivalent to a text offset, from the innermost element outwards.
  std::vector<Position> ListPositions(uint32_t text_offset, bool is_start) const {
    auto [begin, node] = *std::prev(text_nodes_.upper_bound(text_offset - (is_start ? 0 : 1)));
    const size_t value_offset = text_offset - begin;
    if (value_offset > 0 && value_offset < std::string_view(node.value()).size()) {
      return {{node.parent(), source_.GetTextOffset(node, value_offset),
               node.type() == pugi::node_cdata}};
    }
    std::vector<Position> positions;
    for (;; node = node.parent()) {
      positions.push_back(
          {node.parent(), is_start ? source_.GetBegin(node) : source_.GetEnd(node)});
      const pugi::xml_node sibling = is_start ? node.previous_sibling() : node.next_sibling();
      if (node.parent() == body_ || !sibling.empty()) return positions;
    }
  }

  const XmlSource& source_;
  pugi::xml_node body_;
  // By their offset in the document's text.
  std::map<uint32_t, pugi::xml_node> text_nodes_;
};

// `pending` is in document order. Those nested in an inserted one are left for the next pass.
std::string InsertOutermost(std::string_view xml, size_t index, std::string_view text,
                            std::vector<PendingElement>& pending,
                            std::vector<std::string>& standoff_elements) {
  const XmlSource source(xml);
  const TagInserter inserter(source, index);
  std::vector<TextEdit> edits;
  uint32_t previous_end = 0;
  for (PendingElement& element : std::exchange(pending, {})) {
    if (element.span.begin < previous_end) {
      pending.push_back(std::move(element));
    } else if (inserter.AddEdits(element, edits)) {
      previous_end = element.span.end;
    } else if (!element.standoff_element.empty()) {
      standoff_elements.push_back(std::move(element.standoff_element));
    } else {
      throw Error(ErrorCode::kConflict, "the annotation '{}' crosses another element",
                  element.span.In(text));
    }
  }
  return ApplyTextEdits(xml, std::move(edits));
}

std::string_view DetectLineEnd(std::string_view xml) {
  return xml.contains("\r\n") ? "\r\n" : "\n";
}

// Inserts `elements` before the end tag of document `index`.
std::string AppendElements(std::string_view xml, size_t index,
                           std::span<const std::string> elements) {
  if (elements.empty()) return std::string(xml);
  const XmlSource source(xml);
  const pugi::xml_node document = ListDocumentElements(source.tree()).at(index);
  // Without a TEXT element, a line end would become part of the text.
  const std::string_view line_end = GetTextElement(document) == document ? "" : DetectLineEnd(xml);
  std::string lines;
  for (const std::string& element : elements) lines.append(element).append(line_end);
  return ApplyTextEdits(
      xml, {ReplaceView(source, source.GetEndTag(document).substr(0, 0), std::move(lines))});
}

AnnotatedDocument ReadDocumentAt(std::string_view xml, size_t index) {
  std::vector<AnnotatedDocument> documents = ReadTimeMl(xml);
  if (index >= documents.size())
    throw Error(ErrorCode::kNotFound, "the file has no document {}", index + 1);
  return std::move(documents[index]);
}

TextEdit InsertCreationTime(const XmlSource& source, pugi::xml_node document, std::string_view type,
                            std::string_view value, std::string_view line_end) {
  const std::string timex = fmt::format(
      R"(<TIMEX3 tid="{0}" type="{1}" value="{2}" functionInDocument="CREATION_TIME">{2}</TIMEX3>)",
      IdTable(document, {}).AllocateId('t', 0), type, value);
  const pugi::xml_node header = document.child("DCT");
  if (!header.empty() && !source.GetEndTag(header).empty())
    return ReplaceView(source, source.GetEndTag(header).substr(0, 0), timex);
  std::string element = "<DCT>" + timex + "</DCT>";
  if (!header.empty()) return ReplaceView(source, source.GetStartTag(header), std::move(element));
  // Without a TEXT element, a line end would become part of the text.
  if (const pugi::xml_node body = document.child("TEXT"); !body.empty())
    return ReplaceView(source, source.GetStartTag(body).substr(0, 0), element.append(line_end));
  const std::string_view root_tag = source.GetStartTag(document);
  return ReplaceView(source, root_tag.substr(root_tag.size()), std::move(element));
}

}  // namespace

std::string ReviseTimeMl(std::string_view xml, size_t index, const AnnotationStore& revised,
                         bool is_draft) {
  const AnnotatedDocument original = ReadDocumentAt(xml, index);
  if (!original.error.empty()) throw Error(ErrorCode::kInvalidInput, "{}", original.error);
  const std::string& text = original.document.text;
  AnnotationStore sorted = revised;
  SortAnnotations(sorted);
  for (Annotation& annotation : sorted.annotations) {
    // The store has every attribute of the other types, so they need no markup to be restored.
    if (!annotation.is_timex) std::erase_if(annotation.attributes, IsRevisionAttribute);
  }
  TagRewriter rewriter(xml, index, original, sorted);
  std::string result = rewriter.Rewrite(is_draft);
  // Deleting a tag can join two pieces of text, so the offsets are checked before they are used.
  const auto require_same_text = [&] {
    if (ReadDocumentAt(result, index).document.text != text)
      throw Error(ErrorCode::kConflict, "saving the annotations would change the document's text");
  };
  require_same_text();
  while (!rewriter.pending_elements.empty()) {
    result =
        InsertOutermost(result, index, text, rewriter.pending_elements, rewriter.standoff_elements);
  }
  rewriter.standoff_elements.append_range(rewriter.link_elements);
  result = AppendElements(result, index, rewriter.standoff_elements);
  require_same_text();
  return result;
}

std::vector<Annotation> ReadTimeMlMarkup(std::string_view xml, size_t index) {
  std::vector<Annotation> annotations = ReadDocumentAt(xml, index).annotations;
  const XmlSource source(xml);
  std::string text;
  const std::vector<AnnotationElement> elements =
      ListAnnotationElements(ListDocumentElements(source.tree()).at(index), text);
  for (size_t i = 0; i < annotations.size(); ++i) {
    annotations[i].attributes.clear();
    if (!elements[i].is_timex || elements[i].is_standoff) continue;
    annotations[i].attributes.push_back(
        {kMarkupAttribute, std::string(source.GetStartTag(elements[i].node))});
  }
  return annotations;
}

std::string ReviseTimeMlCreationTime(std::string_view xml, size_t index,
                                     const std::optional<CalendarPeriod>& creation_time) {
  const XmlSource source(xml);
  const pugi::xml_node document = ListDocumentElements(source.tree()).at(index);
  const std::string value = creation_time ? ToTimex(*creation_time) : "XXXX-XX-XX";
  const std::string_view type =
      creation_time && creation_time->granularity > Unit::kDay ? "TIME" : "DATE";
  const pugi::xml_node timex = FindCreationTimeElement(document);
  if (timex.empty()) {
    if (!creation_time) return std::string(xml);
    return ApplyTextEdits(xml,
                          {InsertCreationTime(source, document, type, value, DetectLineEnd(xml))});
  }
  const std::string_view tag = source.GetStartTag(timex);
  std::vector<TextEdit> edits = {ReplaceView(
      source, tag,
      SetTagAttribute(SetTagAttribute(std::string(tag), "type", type), "value", value))};
  // A header whose content repeats the value would otherwise contradict it.
  const pugi::xml_node content = timex.first_child();
  if (IsNamed(timex.parent(), "DCT") && content.type() == pugi::node_pcdata &&
      std::string_view(content.value()) == timex.attribute("value").value())
    edits.push_back({source.GetBegin(content), source.GetEnd(content), value});
  return ApplyTextEdits(xml, std::move(edits));
}

}  // namespace timesmith
