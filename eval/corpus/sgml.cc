#include "eval/corpus/sgml.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "runtime/io/nesting.h"

namespace timesmith {
namespace {

constexpr Names<2> kIdElements = {"docid", "docno"};
constexpr Names<3> kDateElements = {"datetime", "date_time", "date"};
constexpr Names<3> kOtherElements = {"doc", "text", "timex2"};

bool IsAmong(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::contains(names, name);
}

// Zero for what is no reference.
char32_t Referent(std::string_view name) {
  constexpr Names<5> kEntities = {"amp", "lt", "gt", "quot", "apos"};
  if (const auto index = FromName<size_t>(kEntities, ToLowercase(name))) return UR"(&<>"')"[*index];
  if (!name.starts_with('#')) return 0;
  const bool is_hex = name.starts_with("#x");
  const std::string_view digits = name.substr(is_hex ? 2 : 1);
  uint32_t c = 0;
  if (std::from_chars(digits.begin(), digits.end(), c, is_hex ? 16 : 10).ptr != digits.end())
    return 0;
  return c > kLastCodePoint || (c >= 0xD800 && c <= 0xDFFF) ? 0 : c;
}

// Moves one character or reference to `out`, and returns how many characters it was written with.
size_t MoveCharacter(std::string_view& rest, std::string& out) {
  constexpr size_t kMaxReferenceLength = 12;
  const size_t end = rest.starts_with('&') ? rest.substr(0, kMaxReferenceLength).find(';')
                                           : std::string_view::npos;
  const char32_t referent = end == std::string_view::npos ? 0 : Referent(rest.substr(1, end - 1));
  if (referent != 0) {
    AppendUtf8(out, referent);
    rest.remove_prefix(end + 1);
    return end + 1;
  }
  uint32_t length = 0;
  AppendUtf8(out, NextCodePoint(rest, length));
  rest.remove_prefix(length);
  return 1;
}

class Parser {
 public:
  explicit Parser(std::string_view content) : content_(content), rest_(content) {}

  std::vector<SgmlDocument> Parse() {
    while (!rest_.empty()) {
      if (rest_.starts_with('<') && TakeMarkup()) continue;
      const size_t byte = current_.text.size();
      const size_t start = GetOffset();
      for (size_t count = MoveCharacter(rest_, current_.text); count > 0; --count)
        current_.offsets.Add(byte);
      for (size_t i = start; i < GetOffset(); ++i) current_.byte_offsets.Add(byte);
    }
    if (!open_.empty()) RejectUnclosedElement();
    if (documents_.empty() || !current_.elements.empty()) EndDocument();
    return std::move(documents_);
  }

 private:
  size_t GetOffset() const { return content_.size() - rest_.size(); }

  [[noreturn]] void RejectUnclosedElement() const {
    throw Error(ErrorCode::kInvalidInput, "<{}> is not closed", open_.back().name)
        .At(FormatLineLocation(content_, open_.back().offset));
  }

  bool TakeMarkup() {
    static const RE2 kMarkup(
        R"((?s)<!--.*?-->|<[!?][^<>]*>|<(/?)([A-Za-z][\w:.-]*)((?:"[^"<]*"|[^<>])*)>)");
    // Only a comment holds a "<", and one that is never closed must not cost a search each time.
    const bool may_be_comment =
        last_comment_end_ != std::string_view::npos && last_comment_end_ > GetOffset();
    const std::string_view search_range =
        may_be_comment ? rest_ : rest_.substr(0, rest_.find('<', 1));
    re2::StringPiece input(search_range.data(), search_range.size());
    std::string slash;
    std::string name;
    std::string attributes;
    if (!RE2::Consume(&input, kMarkup, &slash, &name, &attributes)) return false;
    name = ToLowercase(name);
    if (IsAmong(kOtherElements, name) || IsAmong(kIdElements, name) ||
        IsAmong(kDateElements, name)) {
      const auto here = static_cast<uint32_t>(current_.text.size());
      if (slash.empty())
        open_.push_back({name, ParseAttributes(attributes), {here, here}, GetOffset()});
      if (open_.size() > kMaxInputNesting) AtOffset(content_, GetOffset(), RejectNesting);
      if (!slash.empty() || attributes.ends_with('/')) Close(name);
    }
    rest_.remove_prefix(search_range.size() - input.size());
    return true;
  }

  void Close(const std::string& name) {
    if (!std::ranges::contains(open_, name, &SgmlElement::name))
      throw Error(ErrorCode::kInvalidInput, "</{}> has no start tag", name)
          .At(FormatLineLocation(content_, GetOffset()));
    if (open_.back().name != name) RejectUnclosedElement();
    open_.back().span.end = static_cast<uint32_t>(current_.text.size());
    current_.elements.push_back(std::move(open_.back()));
    open_.pop_back();
    if (name != "doc") return;
    if (!open_.empty()) RejectUnclosedElement();
    EndDocument();
  }

  void EndDocument() {
    current_.offsets.Add(current_.text.size());
    current_.byte_offsets.Add(current_.text.size());
    documents_.push_back(std::exchange(current_, {}));
  }

  std::string_view content_;
  std::string_view rest_;
  size_t last_comment_end_ = content_.rfind("-->");
  SgmlDocument current_;
  std::vector<SgmlElement> open_;
  std::vector<SgmlDocument> documents_;
};

std::string GetSgmlAttribute(const SgmlElement& element, const char* name) {
  const auto entry = element.attributes.find(name);
  return entry == element.attributes.end() ? "" : entry->second;
}

// From the first TEXT to the last.
Span BodySpan(const SgmlDocument& sgml) {
  std::optional<Span> body;
  for (const SgmlElement& element : sgml.elements) {
    if (element.name == "text") body = Span{body.value_or(element.span).begin, element.span.end};
  }
  return body.value_or(Span{0, static_cast<uint32_t>(sgml.text.size())});
}

// Returns whether one of `annotations` gave the date.
bool ReadDateLine(const SgmlDocument& sgml, Span line, std::span<const Annotation> annotations,
                  AnnotatedDocument& gold) {
  const auto tagged = std::ranges::find_if(
      annotations, [&](const Annotation& annotation) { return line.Contains(annotation.span); });
  if (tagged != annotations.end()) {
    SetCreationTime(tagged->value, gold);
    return true;
  }
  // An untagged date line is free text, so it is not an error if it is not ISO.
  SetCreationTime(line.In(sgml.text), gold);
  gold.error.clear();
  return false;
}

}  // namespace

std::string DecodeReferences(std::string_view text) {
  std::string decoded;
  while (!text.empty()) MoveCharacter(text, decoded);
  return decoded;
}

std::map<std::string, std::string> ParseAttributes(std::string_view text) {
  static const RE2 kAttribute(R"re(([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))re");
  re2::StringPiece rest(text.data(), text.size());
  std::map<std::string, std::string> attributes;
  std::string name;
  std::array<std::string, 3> forms;
  while (RE2::FindAndConsume(&rest, kAttribute, &name, forms.data(), &forms[1], &forms[2]))
    attributes[ToLowercase(name)] += DecodeReferences(forms[0] + forms[1] + forms[2]);
  return attributes;
}

std::vector<SgmlDocument> ParseSgml(std::string_view content) { return Parser(content).Parse(); }

AnnotatedDocument ExtractSgmlBody(const SgmlDocument& sgml, std::vector<Annotation> annotations,
                                  Omissions& omissions) {
  AnnotatedDocument gold;
  size_t used_count = 0;
  for (const SgmlElement& element : sgml.elements) {
    if (element.name == "doc") gold.document.language = GetSgmlAttribute(element, "xml:lang");
    if (IsAmong(kIdElements, element.name)) gold.document.id = Trim(element.span.In(sgml.text));
    if (IsAmong(kDateElements, element.name) && !gold.document.creation_time && gold.error.empty())
      used_count += ReadDateLine(sgml, element.span, annotations, gold) ? 1 : 0;
  }
  const Span body = BodySpan(sgml);
  gold.document.text = body.In(sgml.text);
  for (Annotation& annotation : annotations) {
    if (!body.Contains(annotation.span)) continue;
    annotation.span = {annotation.span.begin - body.begin, annotation.span.end - body.begin};
    gold.annotations.push_back(std::move(annotation));
  }
  used_count += gold.annotations.size();
  omissions.Add(Omission::kOutsideText, {},
                annotations.size() - std::min(annotations.size(), used_count));
  return gold;
}

std::vector<AnnotatedDocument> ReadTimex2(std::string_view content, Omissions& omissions) {
  std::vector<AnnotatedDocument> documents;
  for (const SgmlDocument& sgml : ParseSgml(content)) {
    std::vector<Annotation> annotations;
    for (const SgmlElement& element : sgml.elements) {
      if (element.name != "timex2") continue;
      for (const auto& [name, value] : element.attributes)
        CountTimex2Attribute(name, value, omissions);
      annotations.push_back(MakeTimex2(
          element.span, [&](const char* name) { return GetSgmlAttribute(element, name); }));
    }
    documents.push_back(ExtractSgmlBody(sgml, std::move(annotations), omissions));
  }
  return documents;
}

}  // namespace timesmith
