#include "eval/corpus/json_annotations.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "eval/corpus/annotations.h"
#include "runtime/base/error.h"
#include "runtime/base/number.h"
#include "runtime/io/annotation_json.h"
#include "runtime/io/nesting.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Copying, comparing and writing a value all recurse.
void RequireShallow(const JsonRecord& value, size_t depth) {
  if (!value.is_structured()) return;
  if (depth > kMaxInputNesting) RejectNesting();
  for (const JsonRecord& part : value) RequireShallow(part, depth + 1);
}

// The parser rejects the NaN that Python writes for a missing value, and rounds a long number. So
// these pass through it as strings with this prefix.
constexpr std::string_view kQuotedNumberPrefix = "\x01number:";

std::string QuoteSpecialNumbers(std::string_view line) {
  static const RE2 kUpToNumber(
      R"(((?:[^"]|"(?:[^"\\]|\\.)*")*?)(NaN|-?Infinity|-?\d[\d.]{15,}(?:[eE][+-]?\d+)?))");
  static const RE2 kMayHaveOne(R"(NaN|Infinity|[\d.]{16})");
  re2::StringPiece rest(line.data(), line.size());
  std::string json;
  if (RE2::PartialMatch(rest, kMayHaveOne)) {
    for (std::string before, number; RE2::Consume(&rest, kUpToNumber, &before, &number);)
      json.append(before).append(
          JsonRecord(std::string(kQuotedNumberPrefix).append(number)).dump());
  }
  return json.append(rest.data(), rest.size());
}

bool HoldsNumber(const JsonRecord& value) {
  return value.is_number() || (value.is_string() && value.get_ref<const std::string&>().starts_with(
                                                        kQuotedNumberPrefix));
}

// `value` is a string or a number.
std::string ConvertScalarToText(const JsonRecord& value) {
  if (value.is_number_integer()) return value.dump();
  // A year has lost its quotes in a data frame, and may have gained ".0".
  if (value.is_number()) return fmt::format("{}", value.get<double>());
  const auto& text = value.get_ref<const std::string&>();
  if (!text.starts_with(kQuotedNumberPrefix)) return text;
  return text.ends_with("NaN") ? "" : text.substr(kQuotedNumberPrefix.size());
}

std::string ConvertNumberToText(const JsonRecord& value) {
  std::string text = ConvertScalarToText(value);
  const Number::Result number = Number::Parse(text);
  return number ? number->ToString() : text;
}

bool IsJsonCoordinate(const JsonRecord& value) {
  const auto has_number = [&](const char* key) {
    return value.contains(key) && HoldsNumber(value[key]);
  };
  return value.is_object() && value.size() == 2 && has_number("lat") && has_number("lon");
}

// The value is empty for null and NaN. Returns nothing for JSON that no attribute can hold.
std::optional<Attribute> ConvertJsonAttribute(const std::string& name, const JsonRecord& value) {
  if (value.is_null()) return Attribute{name};
  if (value.is_boolean()) return Attribute{name, value.dump(), ValueType::kBoolean};
  if (HoldsNumber(value)) return Attribute{name, ConvertNumberToText(value), ValueType::kNumber};
  if (value.is_string()) return Attribute{name, value.get<std::string>()};
  if (!IsJsonCoordinate(value)) return std::nullopt;
  return Attribute{
      name,
      fmt::format("{},{}", ConvertNumberToText(value["lat"]), ConvertNumberToText(value["lon"])),
      ValueType::kCoordinate};
}

uint32_t ReadJsonOffset(const JsonRecord& entry, const char* key, std::string_view list_key) {
  const auto member = entry.find(key);
  // A data frame writes 5 as 5.0 once its column has a missing value.
  const double offset = member != entry.end() && member->is_number() ? member->get<double>() : -1;
  if (offset < 0 || offset > kMaxDocumentBytes || offset != std::floor(offset))
    throw Error(ErrorCode::kInvalidInput,
                R"(each entry of "{}" needs "{}", an offset in code points)", list_key, key);
  return static_cast<uint32_t>(offset);
}

Span ReadJsonSpan(const JsonRecord& entry, std::string_view list_key) {
  const Span span{ReadJsonOffset(entry, "begin", list_key), ReadJsonOffset(entry, "end", list_key)};
  if (span.end < span.begin)
    throw Error(ErrorCode::kInvalidInput, R"("end" {} is before "begin" {})", span.end, span.begin);
  return span;
}

// A record may use "annotations" or "links" for data of its own, such as a list of URLs.
bool IsUserData(const JsonRecord& list) {
  const auto is_entry = [](const JsonRecord& entry) {
    return entry.contains("begin") || entry.contains("type") || entry.contains("arguments");
  };
  return !list.is_array() || (!list.empty() && std::ranges::none_of(list, is_entry));
}

// An empty list if the key is missing or holds user data.
const JsonRecord& GetEntryList(const JsonRecord& record, const char* key) {
  static const JsonRecord kEmpty = JsonRecord::array();
  const auto list = record.find(key);
  if (list == record.end() || !list->is_array()) return kEmpty;
  return key != std::string_view(kTimexesKey) && IsUserData(*list) ? kEmpty : *list;
}

class JsonAnnotationReader {
 public:
  JsonAnnotationReader(const JsonRecord& record, Omissions& omissions,
                       std::set<std::string>* rule_names)
      : record_(record), omissions_(omissions), rule_names_(rule_names) {}

  AnnotationStore Read() {
    ValidateLists();
    const JsonRecord& timexes = GetEntryList(record_, kTimexesKey);
    const JsonRecord& annotations = GetEntryList(record_, kAnnotationsKey);
    const JsonRecord& links = GetEntryList(record_, kLinksKey);
    has_links_ = !links.empty();
    // Nothing can refer to the ids of a record that has only timexes.
    reads_ids_ = has_links_ || !annotations.empty();
    for (const JsonRecord& entry : timexes) ReadTimex(entry);
    for (const JsonRecord& entry : annotations) ReadAnnotation(entry);
    for (const JsonRecord& entry : links) ReadLink(entry);
    for (Annotation& annotation : store_.annotations) {
      if (!annotation.is_timex) ResolveReferences(annotation.attributes);
    }
    SortAnnotations(store_);
    return std::move(store_);
  }

 private:
  void ValidateLists() {
    const auto timexes = record_.find(kTimexesKey);
    const auto annotations = record_.find(kAnnotationsKey);
    if (timexes != record_.end() ? !timexes->is_array()
                                 : annotations == record_.end() || IsUserData(*annotations))
      throw Error(ErrorCode::kInvalidInput, R"("timexes" must be a list)");
    for (const char* key : {kAnnotationsKey, kLinksKey}) {
      const auto list = record_.find(key);
      if (list != record_.end() && !list->is_null() && IsUserData(*list))
        omissions_.Add(Omission::kUnrecognizedList, key);
    }
  }

  std::string_view ReadRuleName(const JsonRecord& entry) {
    const auto rule = entry.find("rule");
    if (rule_names_ == nullptr || rule == entry.end() || !rule->is_string()) return {};
    return *rule_names_->insert(rule->get<std::string>()).first;
  }

  static std::string ReadTypeName(const JsonRecord& entry, std::string_view list_key) {
    std::string type(Trim(GetJsonText(entry, "type")));
    if (type.empty())
      throw Error(ErrorCode::kInvalidInput, R"(each entry of "{}" needs a "type")", list_key);
    return type;
  }

  // `id` may be empty.
  void AddAnnotation(Annotation annotation, const JsonRecord& entry, const std::string& id) {
    if (!id.empty() &&
        !ids_.emplace(id, static_cast<AnnotationId>(store_.annotations.size())).second)
      throw Error(ErrorCode::kInvalidInput, R"(duplicate annotation id "{}")", id);
    annotation.rule = ReadRuleName(entry);
    store_.annotations.push_back(std::move(annotation));
  }

  void ReadTimex(const JsonRecord& entry) {
    const auto get_field = [&](const char* name) {
      const bool is_short = name == std::string_view("value") && !entry.contains(name);
      return GetJsonText(entry, is_short ? "val" : name);
    };
    AddAnnotation(MakeAnnotation(ReadJsonSpan(entry, kTimexesKey), get_field), entry,
                  reads_ids_ ? GetJsonText(entry, "id") : "");
    for (const auto& member : entry.items()) {
      const std::string& key = member.key();
      const bool is_read = key == "id" ? reads_ids_
                                       : key == "val" || IsTimexAttributeName(key) ||
                                             (key != "rule" && IsReservedAnnotationKey(key));
      if (!is_read) omissions_.Add(Omission::kOtherAttribute, key);
    }
  }

  void AddAttribute(const std::string& name, const JsonRecord& value,
                    std::vector<Attribute>& attributes) {
    std::optional<Attribute> attribute = ConvertJsonAttribute(name, value);
    if (!attribute) return omissions_.Add(Omission::kOtherAttribute, name);
    if (!attribute->value.empty()) attributes.push_back(std::move(*attribute));
  }

  // In a record without links, `tag` writes an attribute that is named `id` under that key.
  bool HasAnnotationId(const JsonRecord& entry) const {
    static const RE2 kGeneratedId(R"(([a-z]{1,2}|T)\d+)");
    return has_links_ || entry.contains(kIdAttributeKey) ||
           RE2::FullMatch(GetJsonText(entry, "id"), kGeneratedId);
  }

  void ReadAnnotation(const JsonRecord& entry) {
    Annotation annotation{ReadJsonSpan(entry, kAnnotationsKey),
                          ReadTypeName(entry, kAnnotationsKey)};
    annotation.is_timex = false;
    const bool has_id = HasAnnotationId(entry);
    for (const auto& member : entry.items()) {
      const std::string& key = member.key();
      if (key == "value") {
        const std::optional<Attribute> value = ConvertJsonAttribute(key, member.value());
        if (!value) throw Error(ErrorCode::kInvalidInput, R"("value" must be a string)");
        annotation.value = value->value;
      } else if (key == kIdAttributeKey || (key == "id" && !has_id)) {
        AddAttribute("id", member.value(), annotation.attributes);
      } else if (key != "id" && !IsReservedAnnotationKey(key)) {
        AddAttribute(key, member.value(), annotation.attributes);
      }
    }
    AddAnnotation(std::move(annotation), entry, has_id ? GetJsonText(entry, "id") : "");
  }

  void ReadLink(const JsonRecord& entry) {
    Link link{ReadTypeName(entry, kLinksKey)};
    const auto arguments = entry.find("arguments");
    if (arguments != entry.end() && arguments->is_object()) {
      for (const auto& member : arguments->items()) {
        const std::string id = GetJsonText(*arguments, member.key().c_str());
        if (id.empty()) continue;
        const auto target = ids_.find(id);
        if (target == ids_.end()) {
          throw Error(ErrorCode::kInvalidInput,
                      R"(role "{}" of a {} link refers to id "{}", which no annotation has)",
                      member.key(), link.type, id);
        }
        link.arguments.push_back({member.key(), target->second});
      }
    }
    if (link.arguments.empty()) {
      throw Error(ErrorCode::kInvalidInput,
                  R"(a {} link needs "arguments", an object that maps each role to an id)",
                  link.type);
    }
    for (const auto& member : entry.items()) {
      if (!IsReservedLinkKey(member.key()))
        AddAttribute(member.key(), member.value(), link.attributes);
    }
    ResolveReferences(link.attributes);
    link.rule = ReadRuleName(entry);
    store_.links.push_back(std::move(link));
  }

  void ResolveReferences(std::vector<Attribute>& attributes) const {
    for (Attribute& attribute : attributes) ResolveReference(ids_, attribute);
  }

  const JsonRecord& record_;
  Omissions& omissions_;
  std::set<std::string>* rule_names_;
  bool has_links_ = false;
  bool reads_ids_ = false;
  AnnotationStore store_;
  AnnotationsById ids_;
};

}  // namespace

bool IsReservedAnnotationKey(std::string_view key) {
  return std::ranges::contains(Names<6>{"begin", "end", "text", "type", "value", "rule"}, key);
}

bool IsReservedLinkKey(std::string_view key) {
  return std::ranges::contains(Names<3>{"type", "arguments", "rule"}, key);
}

JsonRecord ParseJsonRecord(std::string_view line) {
  JsonRecord record = JsonRecord::parse(QuoteSpecialNumbers(line), nullptr, false);
  if (!record.is_object()) throw Error(ErrorCode::kInvalidInput, "expected a JSON object");
  RequireShallow(record, 1);
  return record;
}

std::string GetJsonText(const JsonRecord& object, const char* key) {
  const auto member = object.find(key);
  if (member == object.end() || member->is_null()) return {};
  if (!member->is_number() && !member->is_string())
    throw Error(ErrorCode::kInvalidInput, R"("{}" must be a string)", key);
  return ConvertScalarToText(*member);
}

AnnotationStore ReadJsonAnnotations(const JsonRecord& record, Omissions& omissions,
                                    std::set<std::string>* rule_names) {
  return JsonAnnotationReader(record, omissions, rule_names).Read();
}

// Offsets silently go wrong when an editor changes line ends or accents, or when a tool counts
// other units.
void ValidateJsonQuotes(const JsonRecord& record, std::string_view text) {
  const OffsetTable offsets(text, OffsetTable::Counting::kCodePoints);
  for (const char* key : {kTimexesKey, kAnnotationsKey}) {
    for (const JsonRecord& entry : GetEntryList(record, key)) {
      const std::string quote = GetJsonText(entry, "text");
      const Span span = ReadJsonSpan(entry, key);
      const std::string_view actual = offsets.ToBytes(span).In(text);
      if (quote.empty() || CollapseWhitespace(Trim(quote)) == CollapseWhitespace(Trim(actual)))
        continue;
      throw Error(ErrorCode::kInvalidInput, R"(the text from {} to {} is "{}", not "{}")",
                  span.begin, span.end, actual, quote)
          .WithHint("offsets count code points");
    }
  }
}

}  // namespace timesmith
