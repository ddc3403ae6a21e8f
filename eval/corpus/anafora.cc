// Anafora: DOC.SCHEMA.ANNOTATOR.STATUS.xml has entities with offsets into the text file DOC.
#include <algorithm>
#include <set>

#include "eval/corpus/labelled_span.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/xml_tree.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

struct AnaforaAnnotations {
  std::vector<LabelledSpan> spans;
  std::vector<LabelledLink> links;
};

// A property whose value is an id, such as "12@e@memo@gold", is a role.
LabelledLink ReadAnaforaRelation(pugi::xml_node node) {
  LabelledLink link{std::string(Trim(node.child_value("type")))};
  for (const pugi::xml_node property : node.child("properties").children()) {
    const std::string_view value = Trim(property.child_value());
    if (value.contains("@e@") || value.contains("@r@")) {
      link.arguments.emplace_back(ToLowercase(property.name()), value);
    } else {
      link.features[ToLowercase(property.name())] = value;
    }
  }
  return link;
}

AnaforaAnnotations ReadAnaforaAnnotations(const XmlTree& tree) {
  AnaforaAnnotations result;
  // An adjudication file lists each annotator's copy of an entity that they agree on.
  std::map<std::pair<std::string, std::map<std::string, std::string>>, size_t> span_indices;
  for (const pugi::xml_node node : tree.root().child("annotations").children()) {
    if (node.type() != pugi::node_element) continue;
    if (GetLocalName(node) != "entity") {
      result.links.push_back(ReadAnaforaRelation(node));
      continue;
    }
    LabelledSpan span{.label = std::string(Trim(node.child_value("type"))),
                      .source_offset = static_cast<size_t>(node.offset_debug())};
    span.fragments = tree.At(node, [&] { return ParseFragments(node.child_value("span")); });
    for (const pugi::xml_node property : node.child("properties").children())
      span.features[ToLowercase(property.name())] = property.child_value();
    const auto [entry, is_new] = span_indices.try_emplace(
        {span.label + ' ' + node.child_value("span"), span.features}, result.spans.size());
    if (is_new) result.spans.push_back(std::move(span));
    result.spans[entry->second].ids.emplace_back(Trim(node.child_value("id")));
  }
  return result;
}

}  // namespace

AnaforaName ParseAnaforaName(const fs::path& file) {
  const std::string stem = StripGzipExtension(file).stem().native();
  const std::vector<std::string_view> parts = SplitColumns(stem, '.');
  constexpr size_t kSuffixCount = 3;
  if (parts.size() <= kSuffixCount) return {.document = std::string(parts.front())};
  const std::span suffixes = std::span(parts).last(kSuffixCount);
  return {stem.substr(0, suffixes[0].data() - stem.data() - 1), std::string(suffixes[1]),
          suffixes[2] == "inprogress"};
}

fs::path FindAnaforaText(const fs::path& file) {
  const fs::path directory = file.parent_path();
  const std::string document = ParseAnaforaName(file).document;
  std::error_code ignored;
  const std::string directory_name = fs::absolute(file, ignored).parent_path().filename();
  for (const std::string& name : {document, document + ".txt", directory_name}) {
    if (fs::is_regular_file(directory / name, ignored)) return directory / name;
  }
  return directory / document;
}

bool HasAnaforaTimes(const fs::path& file, const GoldOptions& options) {
  try {
    const std::string content = ReadSource(file, options.encoding);
    return std::ranges::any_of(
        ReadAnaforaAnnotations(XmlTree(content, "data")).spans,
        [&](const LabelledSpan& span) { return IsTimeLabel(span.label, options); });
  } catch (const Error&) {
    // It stays a candidate, so that reading it reports the error.
    return true;
  }
}

std::vector<AnnotatedDocument> ReadAnafora(const fs::path& file, const GoldOptions& options,
                                           Omissions& omissions) {
  const std::string content = ReadSource(file, options.encoding);
  const AnaforaName name = ParseAnaforaName(file);
  AnnotatedDocument gold;
  gold.document.id = name.document;
  gold.document.text = ReadSourceText(file, FindAnaforaText(file), options.encoding);
  if (name.is_in_progress) omissions.Add(Omission::kUnfinishedFile);
  InFile(file, [&] {
    auto [spans, links] = ReadAnaforaAnnotations(XmlTree(content, "data"));
    ResolveOffsets(gold.document.text, spans);
    AddLabelledSpans(spans, links, content, options, gold, omissions);
  });
  return {std::move(gold)};
}

}  // namespace timesmith
