// The XML of the CAT annotation tool: a list of tokens, and markables that point at them.
#include <algorithm>
#include <optional>

#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/token_text.h"
#include "eval/corpus/xml_tree.h"

namespace timesmith {
namespace {

using TokenSpans = std::map<std::string_view, Span>;

// Early versions of the tool write `id`.
std::string_view GetTokenId(pugi::xml_node node) {
  return node.attribute("t_id").as_string(node.attribute("id").value());
}

TokenSpans ReadTokens(pugi::xml_node root, std::string& text) {
  TokenSpans tokens;
  std::string_view previous;
  for (const pugi::xml_node token : root.children("token")) {
    const std::string_view sentence = token.attribute("sentence").value();
    tokens[GetTokenId(token)] = AppendToken(text, Trim(token.child_value()), sentence != previous);
    previous = sentence;
  }
  return tokens;
}

std::optional<Span> ReadExtent(pugi::xml_node markable, const TokenSpans& tokens) {
  std::optional<Span> extent;
  for (const pugi::xml_node anchor : markable.children("token_anchor")) {
    const auto token = tokens.find(GetTokenId(anchor));
    if (token == tokens.end())
      throw Error(ErrorCode::kInvalidInput, R"(unknown token id "{}")", GetTokenId(anchor));
    const Span so_far = extent.value_or(token->second);
    extent =
        Span{std::min(so_far.begin, token->second.begin), std::max(so_far.end, token->second.end)};
  }
  return extent;
}

// MEANTIME, made of Wikinews articles, marks times only in the headline, the date line and four
// more sentences. What a tagger finds in the rest would count as false positives.
void CutToAnnotatedPart(AnnotatedDocument& gold, Omissions& omissions) {
  constexpr int kAnnotatedSentences = 6;
  std::string& text = gold.document.text;
  size_t end = 0;
  for (int sentence = 0; sentence < kAnnotatedSentences && end < text.size(); ++sentence)
    end = text.find('\n', end + 1);
  for (const Annotation& annotation : gold.annotations)
    end = std::max(end, text.find('\n', annotation.span.end));
  if (end < text.size()) omissions.Add(Omission::kUnannotatedText);
  text.resize(std::min(end, text.size()));
}

void CountUnreadMarkables(pugi::xml_node root, Omissions& omissions) {
  constexpr Names<5> kReadNames = {"m_id", "id", "type", "value", "functionInDocument"};
  for (const char* section : {"Markables", "Relations"}) {
    for (const pugi::xml_node node : root.child(section).children()) {
      if (GetLocalName(node) != "TIMEX3") omissions.Add(Omission::kOtherType, node.name());
    }
  }
  for (const pugi::xml_node timex : root.child("Markables").children("TIMEX3")) {
    for (const pugi::xml_attribute attribute : timex.attributes()) {
      if (*attribute.value() != '\0' && !std::ranges::contains(kReadNames, attribute.name()) &&
          !IsTimexAttributeName(attribute.name()))
        omissions.Add(Omission::kOtherAttribute, attribute.name());
    }
  }
}

}  // namespace

std::vector<AnnotatedDocument> ReadCat(std::string_view content, Omissions& omissions) {
  const XmlTree tree(content, "Document");
  AnnotatedDocument gold;
  gold.document.id = tree.root().attribute("doc_name").value();
  gold.document.language = tree.root().attribute("lang").value();
  const TokenSpans tokens = ReadTokens(tree.root(), gold.document.text);
  for (const pugi::xml_node timex : tree.root().child("Markables").children("TIMEX3")) {
    const std::optional<Span> extent = tree.At(timex, [&] { return ReadExtent(timex, tokens); });
    const auto attribute = [&](const char* name) -> std::string {
      return timex.attribute(name).value();
    };
    const bool is_creation_time = attribute("functionInDocument") == "CREATION_TIME";
    if (is_creation_time) SetCreationTime(attribute("value"), gold);
    if (extent) gold.annotations.push_back(MakeAnnotation(*extent, attribute));
    if (!extent && !is_creation_time) omissions.Add(Omission::kEmptyAnnotation);
  }
  CountUnreadMarkables(tree.root(), omissions);
  const std::string_view url = tree.root().attribute("url").value();
  if (url.contains("wikinews.org")) CutToAnnotatedPart(gold, omissions);
  return {std::move(gold)};
}

}  // namespace timesmith
