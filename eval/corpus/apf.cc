// ACE's stand-off format: TIMEX2 with offsets into a source file beside it.
#include "eval/corpus/readers.h"
#include "eval/corpus/sgml.h"
#include "eval/corpus/xml_tree.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

std::string AttributeInAnyCase(pugi::xml_node node, std::string_view name) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (ToLowercase(attribute.name()) == name) return attribute.value();
  }
  return {};
}

Span ReadExtent(pugi::xml_node mention, std::string_view text, const OffsetTable& offsets) {
  const pugi::xml_node extent = mention.child("extent").child("charseq");
  // END is the last character, not the one after it.
  const Span span = offsets.ToBytes({ParseCount(extent.attribute("START").value(), "START"),
                                     ParseCount(extent.attribute("END").value(), "END") + 1});
  const std::string quoted = CollapseWhitespace(Trim(extent.child_value()));
  const std::string actual = CollapseWhitespace(Trim(span.In(text)));
  // Corpora differ in how often they escape an ampersand.
  if (!quoted.empty() && !quoted.contains('&') && quoted != actual)
    throw Error(ErrorCode::kInvalidInput, R"(the source has "{}" at these offsets, not "{}")",
                actual, quoted);
  return span;
}

struct Mentions {
  // Those before the first error.
  std::vector<Annotation> annotations;
  std::string error_message;
};

Mentions ReadMentions(const XmlTree& tree, std::string_view text, const OffsetTable& offsets) {
  Mentions mentions;
  try {
    for (const pugi::xml_node timex : tree.root().child("document").children("timex2")) {
      for (const pugi::xml_node mention : timex.children("timex2_mention")) {
        mentions.annotations.push_back(
            MakeTimex2(tree.At(mention, [&] { return ReadExtent(mention, text, offsets); }),
                       [&](const char* name) { return AttributeInAnyCase(timex, name); }));
      }
    }
  } catch (const Error& error) {
    mentions.error_message = error.what();
  }
  return mentions;
}

AnnotatedDocument ReadAnnotations(std::string_view content, const SgmlDocument& source,
                                  Omissions& omissions) {
  const XmlTree tree(content, "source_file");
  // ACE counts characters, but WikiWars counts bytes. The text that each mention quotes tells
  // which.
  Mentions mentions = ReadMentions(tree, source.text, source.offsets);
  if (!mentions.error_message.empty()) {
    Mentions by_bytes = ReadMentions(tree, source.text, source.byte_offsets);
    if (by_bytes.annotations.size() > mentions.annotations.size()) mentions = std::move(by_bytes);
  }
  if (!mentions.error_message.empty())
    throw Error(ErrorCode::kInvalidInput, "{}", mentions.error_message);
  AnnotatedDocument gold = ExtractSgmlBody(source, std::move(mentions.annotations), omissions);
  for (const pugi::xml_node node : tree.root().child("document").children()) {
    if (GetLocalName(node) != "timex2") {
      omissions.Add(Omission::kOtherType, node.name());
      continue;
    }
    for (const pugi::xml_attribute attribute : node.attributes())
      CountTimex2Attribute(attribute.name(), attribute.value(), omissions);
  }
  if (gold.document.id.empty())
    gold.document.id = tree.root().child("document").attribute("DOCID").value();
  return gold;
}

}  // namespace

fs::path GetApfSourcePath(const fs::path& file) {
  fs::path name = file;
  for (const char* extension : {".xml", ".apf", ".key"}) {
    if (ToLowercase(name.extension().native()) == extension) name.replace_extension();
  }
  return name += ".sgm";
}

std::vector<AnnotatedDocument> ReadApf(const fs::path& file, const GoldOptions& options,
                                       Omissions& omissions) {
  const std::string content = ReadSource(file, options.encoding);
  const fs::path source_file = GetApfSourcePath(file);
  std::string source = ReadSourceText(file, source_file, options.encoding);
  const auto read = [&] {
    const std::vector<SgmlDocument> parsed = InFile(source_file, [&] { return ParseSgml(source); });
    return InFile(file, [&] { return ReadAnnotations(content, parsed.front(), omissions); });
  };
  try {
    return {read()};
  } catch (const Error&) {
    // A checkout on Windows adds carriage returns that the offsets do not count.
    if (std::erase(source, '\r') == 0) throw;
    return {read()};
  }
}

}  // namespace timesmith
