#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "eval/corpus/annotations.h"
#include "eval/corpus/labelled_span.h"
#include "eval/corpus/writers.h"
#include "runtime/io/xml.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// brat splits a span at each line break.
std::vector<Span> SplitAtLineBreaks(Span span, std::string_view text) {
  std::vector<Span> fragments;
  for (std::string_view rest = span.In(text); !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    const auto begin = static_cast<uint32_t>(line.data() - text.data());
    if (!line.empty()) fragments.push_back({begin, static_cast<uint32_t>(begin + line.size())});
  }
  return fragments;
}

std::string FormatBratMetadata(const Document& document, const std::string& stem) {
  std::string metadata;
  if (document.id != stem) metadata += fmt::format("id\t{}\n", FormatCell(document.id));
  if (document.creation_time)
    metadata += fmt::format("dct\t{}\n", ToTimex(*document.creation_time));
  if (!document.language.empty())
    metadata += fmt::format("lang\t{}\n", FormatCell(document.language));
  if (document.GetDomainOrDefault() != kDefaultDomain)
    metadata += fmt::format("domain\t{}\n", document.GetDomainOrDefault());
  return metadata;
}

bool IsBratName(const std::string& name) {
  static const RE2 kName(R"([\w.-]+)");
  return RE2::FullMatch(name, kName);
}

// Other text is written in a note, with quotes.
bool IsPlainBratValue(const std::string& value) {
  static const RE2 kPlainValue(R"([^\s\pZ\pC="'|,]+)");
  return RE2::FullMatch(value, kPlainValue);
}

void RemoveUnsupportedBratItems(AnnotationStore& store, Omissions& omissions) {
  RemoveUnwritableAnnotations(
      store,
      [&](const Annotation& annotation) {
        // A label such as FREQUENCY would be read back as a time expression.
        const bool is_unsupported = !annotation.is_timex && (!IsBratName(annotation.type) ||
                                                             IsTimeLabel(annotation.type, {}));
        if (is_unsupported) omissions.Add(Omission::kUnsupportedType, annotation.type);
        return is_unsupported;
      },
      omissions);
  std::erase_if(store.links, [&](const Link& link) {
    const bool is_unsupported =
        !IsBratName(link.type) || IsTimeLabel(link.type, {}) ||
        !std::ranges::all_of(link.arguments, IsBratName, &LinkArgument::role);
    if (is_unsupported) omissions.Add(Omission::kUnsupportedType, link.type);
    return is_unsupported;
  });
}

}  // namespace

// Formats one .ann file. The annotation at index i has the id T(i+1).
class BratWriter::DocumentWriter {
 public:
  DocumentWriter(BratWriter& directory, std::string_view text, const AnnotationStore& store,
                 Omissions& omissions)
      : directory_(directory),
        text_(text),
        offsets_(text, OffsetTable::Counting::kCodePoints),
        store_(store),
        omissions_(omissions) {}

  std::string Format() {
    for (const Annotation& annotation : store_.annotations)
      annotation.is_timex ? WriteTimex(annotation) : WriteAnnotation(annotation);
    for (const Link& link : store_.links) WriteLink(link);
    return std::move(out_);
  }

 private:
  static std::string FormatId(AnnotationId id) { return fmt::format("T{}", Index(id) + 1); }

  std::string AllocateId(char prefix) { return fmt::format("{}{}", prefix, ++counts_[prefix]); }

  // Returns its id.
  std::string WriteSpan(std::string_view label, Span span) {
    std::vector<std::string> ranges;
    std::vector<std::string_view> quotes;
    for (const Span fragment : SplitAtLineBreaks(span, text_)) {
      const Span range = offsets_.FromBytes(fragment);
      ranges.push_back(fmt::format("{} {}", range.begin, range.end));
      quotes.push_back(fragment.In(text_));
    }
    std::string id = AllocateId('T');
    out_ +=
        fmt::format("{}\t{} {}\t{}\n", id, label, fmt::join(ranges, ";"), fmt::join(quotes, " "));
    return id;
  }

  void WriteAttribute(const std::string& id, const std::string& name, const std::string& value) {
    out_ += fmt::format("{}\t{} {} {}\n", AllocateId('A'), name, id, value);
    directory_.attribute_values_[{name, id.starts_with('T') ? "<ENTITY>" : "<EVENT>"}].insert(
        value);
  }

  // A note on the span Tn has the number n. Those on links follow.
  void WriteNote(const std::string& id, std::string_view note) {
    if (note.empty()) return;
    const std::string number = id.starts_with('T')
                                   ? id.substr(1)
                                   : std::to_string(store_.annotations.size() + ++counts_['#']);
    out_ += fmt::format("#{}\tAnnotatorNotes {}\t{}\n", number, id, Trim(note));
  }

  void WriteTimex(const Annotation& timex) {
    const bool is_standard = std::ranges::contains(kTimexTypes, timex.type);
    const std::string id = WriteSpan(is_standard ? timex.type : "TIMEX3", timex.span);
    for (const Attribute& attribute : timex.attributes)
      WriteAttribute(id, attribute.name, FormatCell(attribute.value));
    if (!is_standard && !timex.type.empty()) WriteAttribute(id, "type", FormatCell(timex.type));
    std::string note = timex.value;
    if (!note.empty() && !LooksLikeTimexValue(note))
      AppendAttribute(note = "", "value", timex.value);
    WriteNote(id, note);
  }

  // Returns name="value" pairs for those that must be in the note. A relation has no attributes.
  std::string WriteAttributes(const std::string& id, std::span<const Attribute> attributes) {
    std::string pairs;
    for (const Attribute& attribute : attributes) {
      const bool is_reference = attribute.type == ValueType::kAnnotation;
      const std::string value = is_reference ? FormatId(attribute.target) : attribute.value;
      if (!IsBratName(attribute.name)) {
        omissions_.Add(Omission::kUnsupportedField, attribute.name);
      } else if (is_reference || id.starts_with('R') || !IsPlainBratValue(value)) {
        AppendAttribute(pairs, attribute.name, value);
      } else {
        WriteAttribute(id, attribute.name, value);
      }
    }
    return pairs;
  }

  void WriteAnnotation(const Annotation& annotation) {
    directory_.entity_types_.insert(annotation.type);
    const std::string id = WriteSpan(annotation.type, annotation.span);
    const std::string pairs = WriteAttributes(id, annotation.attributes);
    if (pairs.empty() && IsPlainBratValue(annotation.value)) return WriteNote(id, annotation.value);
    std::string note;
    if (!annotation.value.empty()) AppendAttribute(note, "value", annotation.value);
    WriteNote(id, note + pairs);
  }

  // A link with two arguments is a relation. Any other is an event, whose trigger repeats the span
  // of its first argument.
  void WriteLink(const Link& link) {
    std::string arguments;
    std::vector<std::string> roles;
    for (const auto& [role, annotation] : link.arguments) {
      arguments += fmt::format(" {}:{}", role, FormatId(annotation));
      roles.push_back(role);
    }
    const bool is_relation = roles.size() == 2;
    const std::string id = AllocateId(is_relation ? 'R' : 'E');
    if (is_relation) {
      out_ += fmt::format("{}\t{}{}\n", id, link.type, arguments);
      directory_.relations_.emplace(link.type,
                                    fmt::format("{}:<ENTITY>, {}:<ENTITY>", roles[0], roles[1]));
    } else {
      const std::string trigger_id =
          WriteSpan(link.type, store_.GetAnnotation(link.arguments.at(0).annotation).span);
      out_ += fmt::format("{}\t{}:{}{}\n", id, link.type, trigger_id, arguments);
      directory_.event_roles_[link.type].insert_range(roles);
    }
    WriteNote(id, WriteAttributes(id, link.attributes));
  }

  BratWriter& directory_;
  std::string_view text_;
  OffsetTable offsets_;
  const AnnotationStore& store_;
  Omissions& omissions_;
  // By the first character of the id.
  std::map<char, size_t> counts_;
  std::string out_;
};

void BratWriter::Write(const std::string& stem, const Document& document, AnnotationStore store,
                       NamedFiles& files, Omissions& omissions) {
  files[stem + ".txt"] = document.text;
  if (std::string metadata = FormatBratMetadata(document, stem); !metadata.empty())
    files[stem + ".meta"] = std::move(metadata);
  RemoveUnsupportedBratItems(store, omissions);
  files[stem + ".ann"] = DocumentWriter(*this, document.text, store, omissions).Format();
}

std::string BratWriter::FormatConfiguration() const {
  std::string configuration = fmt::format("[entities]\n{}\nTIMEX3\n", fmt::join(kTimexTypes, "\n"));
  for (const std::string& type : entity_types_) configuration.append(type).append("\n");
  configuration += "\n[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n";
  for (const auto& [type, arguments] : relations_)
    configuration += fmt::format("{}\t{}\n", type, arguments);
  configuration += "\n[events]\n";
  for (const auto& [type, roles] : event_roles_)
    configuration += fmt::format("{}\t{}?:<ENTITY>\n", type, fmt::join(roles, "?:<ENTITY>, "));
  configuration += "\n[attributes]\n";
  for (const auto& [key, values] : attribute_values_)
    configuration +=
        fmt::format("{}\tArg:{}, Value:{}\n", key.first, key.second, fmt::join(values, "|"));
  return configuration;
}

}  // namespace timesmith
