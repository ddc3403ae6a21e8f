#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "eval/baseline/baseline.h"
#include "eval/baseline/baseline_format.h"
#include "runtime/base/hash.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Spaces separate fields, so spaces, control characters, % and `reserved` are written as %XX.
std::string EncodeBaselineField(std::string_view text, std::string_view reserved = {}) {
  if (text.empty()) return std::string(kEmptyBaselineField);
  std::string field;
  for (const char c : text) {
    const bool needs_escape =
        (IsAscii(c) && c <= ' ') || c == '%' || reserved.contains(c) || text == kEmptyBaselineField;
    field += needs_escape ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return field;
}

std::string FormatNamedField(std::string_view name, char separator, std::string_view value) {
  return fmt::format(" {}{}{}", EncodeBaselineField(name, kNameSeparators), separator,
                     EncodeBaselineField(value));
}

std::string FormatTypeLine(const ScoredType& type) {
  std::string line =
      fmt::format("type {} {}", EncodeBaselineField(type.name), GetTypeName(type.value_type));
  for (const std::string& role : type.roles)
    line += FormatNamedField(role, kRoleSeparator, GetTypeName(ValueType::kAnnotation));
  for (const ScoredAttribute& attribute : type.attributes)
    line += FormatNamedField(attribute.name, kValueSeparator, GetTypeName(attribute.type));
  return line + '\n';
}

// A line for each annotation and link. An annotation is referred to by its number, from 1.
class OutputLineWriter {
 public:
  explicit OutputLineWriter(const AnnotationStore& store) : store_(store) {
    size_t count = 0;
    for (const Annotation& annotation : store.annotations)
      numbers_.push_back(annotation.span.empty() ? 0 : ++count);
  }

  std::string Format() {
    for (const Annotation& annotation : store_.annotations) {
      if (!annotation.span.empty()) AppendAnnotation(annotation);
    }
    for (const Link& link : store_.links) AppendLink(link);
    return std::move(lines_);
  }

 private:
  size_t GetNumber(AnnotationId id) const { return numbers_[Index(id)]; }

  void AppendAttributeField(const Attribute& attribute) {
    if (attribute.type != ValueType::kAnnotation) {
      lines_ += FormatNamedField(attribute.name, kValueSeparator, attribute.value);
    } else if (const size_t number = GetNumber(attribute.target); number > 0) {
      lines_ += FormatNamedField(attribute.name, kTargetSeparator, std::to_string(number));
    }
  }

  void AppendAnnotation(const Annotation& annotation) {
    lines_ +=
        fmt::format("  {}{} {} {} {} ", annotation.is_timex ? "" : "annotation ",
                    annotation.span.begin, annotation.span.end,
                    EncodeBaselineField(annotation.type), EncodeBaselineField(annotation.value));
    if (annotation.is_timex)
      lines_ += EncodeBaselineField(annotation.attribute(kBaselineColumnAttribute)) + ' ';
    lines_ += EncodeBaselineField(annotation.rule);
    for (const Attribute& attribute : annotation.attributes) {
      if (!annotation.is_timex || attribute.name != kBaselineColumnAttribute)
        AppendAttributeField(attribute);
    }
    lines_ += '\n';
  }

  void AppendLink(const Link& link) {
    const auto is_unwritten = [&](const LinkArgument& argument) {
      return GetNumber(argument.annotation) == 0;
    };
    if (std::ranges::any_of(link.arguments, is_unwritten)) return;
    lines_ +=
        fmt::format("  link {} {}", EncodeBaselineField(link.type), EncodeBaselineField(link.rule));
    for (const auto& [role, annotation] : link.arguments)
      lines_ += FormatNamedField(role, kRoleSeparator, std::to_string(GetNumber(annotation)));
    for (const Attribute& attribute : link.attributes) AppendAttributeField(attribute);
    lines_ += '\n';
  }

  const AnnotationStore& store_;
  // By AnnotationId; 0 for an annotation that is not written.
  std::vector<size_t> numbers_;
  std::string lines_;
};

std::string FormatFingerprintSpan(const GoldDocument& gold, AnnotationId id) {
  const Annotation& annotation = gold.GetAnnotation(id);
  return fmt::format("{}-{}-{}", annotation.span.begin, annotation.span.end, annotation.type);
}

// Independent of ids and of the order of the attributes.
std::string FormatFingerprintAttributes(const GoldDocument& gold, const ScoredType& type,
                                        std::span<const Attribute> attributes) {
  std::string fields;
  for (const ScoredAttribute& declared : type.attributes) {
    const Attribute* attribute = FindAttribute(attributes, declared.name);
    if (attribute == nullptr || (type.is_timex() && declared.name == kBaselineColumnAttribute))
      continue;
    fields += FormatNamedField(declared.name, kValueSeparator,
                               attribute->type == ValueType::kAnnotation
                                   ? FormatFingerprintSpan(gold, attribute->target)
                                   : attribute->value);
  }
  return fields;
}

std::string FormatFingerprintLink(const GoldDocument& gold, const ScoredType& type,
                                  const Link& link) {
  std::string line = type.name;
  for (size_t i = 0; i < type.roles.size(); ++i) {
    if (const LinkArgument* argument = FindArgument(link, type, i)) {
      line += FormatNamedField(type.roles[i], kRoleSeparator,
                               FormatFingerprintSpan(gold, argument->annotation));
    }
  }
  return line.append(FormatFingerprintAttributes(gold, type, link.attributes));
}

}  // namespace

std::string ComputeGoldFingerprint(const GoldDocument& gold, const TypeCatalog& catalog) {
  const Document& document = gold.document;
  std::string content = fmt::format("{}\n{}\n{}\n{}\n", document.text,
                                    document.creation_time ? ToTimex(*document.creation_time) : "",
                                    document.language, document.GetDomainOrDefault());
  std::multimap<Span, std::string> timex_lines;
  std::multiset<std::string> other_lines;
  for (const Annotation& annotation : gold.annotations) {
    const ScoredType* type = catalog.FindType(annotation);
    if (type == nullptr) continue;
    std::string line = fmt::format(
        "{} {} {} {} {}{}\n", annotation.span.begin, annotation.span.end, annotation.type,
        annotation.value, annotation.is_timex ? annotation.attribute(kBaselineColumnAttribute) : "",
        FormatFingerprintAttributes(gold, *type, annotation.attributes));
    if (annotation.is_timex) {
      timex_lines.emplace(annotation.span, std::move(line));
    } else {
      other_lines.insert(std::move(line));
    }
  }
  for (const Link& link : gold.links) {
    if (const ScoredType* type = catalog.FindType(link))
      other_lines.insert(FormatFingerprintLink(gold, *type, link) + '\n');
  }
  for (const auto& [span, line] : timex_lines) content += line;
  for (const std::string& line : other_lines) content += line;
  return fmt::format("{:016x}", Checksum(content));
}

std::string WriteBaseline(const Run& run, std::string_view options) {
  std::string text = fmt::format("{}{}\n{}\n", kBaselineHeader, kBaselineFormat, options);
  for (const ScoredType& type : run.catalog.types()) text += FormatTypeLine(type);
  for (const ScoredDocument& document : run.documents) {
    const std::string lines = OutputLineWriter(document.system).Format();
    text += fmt::format("document {} {} {}\n{}", EncodeBaselineField(document.gold->name),
                        ComputeGoldFingerprint(*document.gold, run.catalog),
                        std::ranges::count(lines, '\n'), lines);
  }
  return text;
}

}  // namespace timesmith
