// UIMA's XMI, with the type system of E3C or of HeidelTime.
#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/xml_tree.h"

namespace timesmith {
namespace {

// HeidelTime writes `value` as `timexValue`, and so on.
std::string GetXmiFeature(pugi::xml_node timex, const char* name) {
  const std::string prefixed = std::string("timex") + name;
  for (const pugi::xml_attribute attribute : timex.attributes()) {
    const std::string key = ToLowercase(attribute.name());
    if (key == name || key == prefixed || (key == "timex3class" && prefixed == "timextype"))
      return attribute.value();
  }
  return {};
}

void ReadTimex(pugi::xml_node timex, const OffsetTable& offsets, AnnotatedDocument& gold,
               Omissions& omissions) {
  // XMI may omit a feature that is zero.
  const Span span = offsets.ToBytes({ParseCount(timex.attribute("begin").as_string("0"), "begin"),
                                     ParseCount(timex.attribute("end").as_string("0"), "end")});
  Annotation annotation =
      MakeAnnotation(span, [&](const char* name) { return GetXmiFeature(timex, name); });
  if (IsClinicalClass(annotation.type)) return omissions.Add(Omission::kOtherType, annotation.type);
  if (ToLowercase(annotation.value) == "no_value") annotation.value.clear();
  if (annotation.type.empty()) annotation.type = GetValueType(annotation.value);
  gold.annotations.push_back(std::move(annotation));
}

}  // namespace

std::vector<AnnotatedDocument> ReadXmi(std::string_view content, Omissions& omissions) {
  const XmlTree tree(content, "XMI");
  const pugi::xml_node sofa = tree.root().find_child(
      [](pugi::xml_node node) { return !node.attribute("sofaString").empty(); });
  tree.At(tree.root(), [&] {
    if (sofa.empty()) throw Error(ErrorCode::kInvalidInput, "missing Sofa element with the text");
  });
  AnnotatedDocument gold;
  gold.document.text = sofa.attribute("sofaString").value();
  // UIMA counts as Java does.
  const OffsetTable offsets(gold.document.text, OffsetTable::Counting::kUtf16);
  for (const pugi::xml_node node : tree.root().children()) {
    const std::string name = ToLowercase(GetLocalName(node));
    if (name == "timex3") {
      tree.At(node, [&] { ReadTimex(node, offsets, gold, omissions); });
    } else if (name == "dct") {
      SetCreationTime(node.attribute("value").value(), gold);
    } else if (name == "metadata") {
      gold.document.id = node.attribute("docName").value();
      gold.document.language = node.attribute("docLanguage").value();
      SetCreationTime(node.attribute("docTime").value(), gold);
    } else if (!node.attribute("end").empty() && !name.starts_with("document")) {
      omissions.Add(Omission::kOtherType, GetLocalName(node));
    }
  }
  return {std::move(gold)};
}

}  // namespace timesmith
