#include <algorithm>
#include <set>
#include <utility>

#include "eval/corpus/annotations.h"
#include "eval/corpus/json_annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/writers.h"
#include "runtime/base/error.h"
#include "runtime/io/annotation_json.h"
#include "runtime/io/json_lines.h"
#include "runtime/io/type_filter.h"
#include "runtime/io/xml.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Names that differ only in case count as the same, as they do on some file systems.
class UniqueNames {
 public:
  std::string Allocate(const std::string& requested) {
    std::string name = requested;
    size_t& repeats = repeats_[ToLowercase(requested)];
    while (!used_names_.insert(ToLowercase(name)).second)
      name = fmt::format("{}-{}", requested, 1 + ++repeats);
    return name;
  }

 private:
  std::set<std::string> used_names_;
  std::map<std::string, size_t> repeats_;
};

std::string MakeSafeStem(std::string_view id) {
  constexpr size_t kMaxBytes = 200;
  std::string stem = ReplaceInvalidUtf8(id);
  stem.resize(RoundDownToCodePoint(stem, kMaxBytes));
  std::ranges::replace_if(
      stem, [](char c) { return IsAscii(c) && !IsAsciiWord(c) && c != '-' && c != '.'; }, '_');
  // A leading dot hides a file, and a leading hyphen looks like an option.
  if (stem.empty() || stem[0] == '.' || stem[0] == '-') stem.insert(0, "_");
  return stem;
}

void WriteJsonGold(const std::string& id, const Document& document, const AnnotationStore& store,
                   std::string& out) {
  const auto append = [&](std::string_view key, std::string_view value) {
    out += fmt::format(R"(, "{}": )", key);
    AppendJsonString(out, value);
  };
  out += R"({"id": )";
  if (document.id_is_number && id == document.id) {
    out += id;
  } else {
    AppendJsonString(out, id);
  }
  append("text", document.text);
  if (document.creation_time) append("dct", ToTimex(*document.creation_time));
  if (!document.language.empty()) append("lang", document.language);
  if (!document.domain.empty()) append("domain", document.GetDomainOrDefault());
  out += ", ";
  AppendAnnotationJson(out, document, store,
                       {.includes_text = false, .includes_provenance = false});
  out += "}\n";
}

void AppendTimex2Attributes(std::string& out, const Annotation& annotation) {
  if (!annotation.value.empty()) AppendAttribute(out, "val", annotation.value);
  if (annotation.type == "SET") {
    AppendAttribute(out, "set", "YES");
  } else if (annotation.type != GetValueType(annotation.value)) {
    // Not TIMEX2, but the type would be lost otherwise.
    AppendAttribute(out, "type", annotation.type);
  }
}

// The text with a TIMEX2 element around each annotation. Elements may nest.
std::string FormatTimex2Text(const Document& document, std::span<const Annotation> annotations,
                             Omissions& omissions) {
  std::string out;
  uint32_t written = 0;
  std::vector<uint32_t> open_ends;
  const auto append_text = [&](uint32_t end) {
    AppendEscaped(out, Span{std::exchange(written, end), end}.In(document.text));
  };
  const auto close_until = [&](uint32_t offset) {
    for (; !open_ends.empty() && open_ends.back() <= offset; open_ends.pop_back()) {
      append_text(open_ends.back());
      out += "</TIMEX2>";
    }
  };
  for (const Annotation& annotation : annotations) {
    close_until(annotation.span.begin);
    if (!open_ends.empty() && open_ends.back() < annotation.span.end) {
      omissions.Add(Omission::kCrossingAnnotation, document.id);
      continue;
    }
    append_text(annotation.span.begin);
    out += "<TIMEX2";
    AppendTimex2Attributes(out, annotation);
    for (const Attribute& attribute : annotation.attributes)
      AppendAttribute(out, attribute.name, attribute.value);
    out += '>';
    open_ends.push_back(annotation.span.end);
  }
  close_until(static_cast<uint32_t>(document.text.size()));
  append_text(static_cast<uint32_t>(document.text.size()));
  return out;
}

std::string FormatTimeMlFile(const Document& document, const AnnotationStore& store) {
  std::string out(kXmlDeclaration);
  WriteTimeMl(document, store, out);
  return out;
}

std::string FormatTimex2File(const Document& document, std::string_view body) {
  std::string out = "<DOC";
  if (!document.language.empty()) AppendAttribute(out, "xml:lang", document.language);
  out += ">\n<DOCID>";
  AppendEscaped(out, ReplaceInvalidUtf8(document.id));
  out += "</DOCID>\n";
  if (document.creation_time) {
    out += fmt::format(R"(<DATETIME><TIMEX2 val="{0}">{0}</TIMEX2></DATETIME>)",
                       ToTimex(*document.creation_time));
    out += '\n';
  }
  return out.append("<TEXT>").append(body).append("</TEXT>\n</DOC>\n");
}

// For the formats in which attributes share a namespace with fields such as `type`.
void RemoveReservedAttributes(AnnotationStore& store, Omissions& omissions) {
  const auto remove = [&](auto& item, auto is_reserved) {
    std::erase_if(item.attributes, [&](const Attribute& attribute) {
      if (!is_reserved(attribute.name)) return false;
      omissions.Add(Omission::kUnsupportedField, fmt::format("{}.{}", item.type, attribute.name));
      return true;
    });
  };
  for (Annotation& annotation : store.annotations) remove(annotation, IsReservedAnnotationKey);
  for (Link& link : store.links) remove(link, IsReservedLinkKey);
}

void RemoveAllButTimexes(AnnotationStore& store, Omissions& omissions) {
  for (const Link& link : std::exchange(store.links, {}))
    omissions.Add(Omission::kUnsupportedType, link.type);
  std::erase_if(store.annotations, [&](const Annotation& annotation) {
    if (!annotation.is_timex) omissions.Add(Omission::kUnsupportedType, annotation.type);
    return !annotation.is_timex;
  });
}

class GoldWriter {
 public:
  GoldWriter(GoldFormat format, Omissions& omissions) : format_(format), omissions_(omissions) {}

  void Write(const Document& document, AnnotationStore store) {
    RemoveUnwritableAnnotations(
        store,
        [&](const Annotation& annotation) {
          return IsBlankText(annotation.span.In(document.text));
        },
        omissions_);
    SortAnnotations(store);
    if (format_ == GoldFormat::kTempEval2 || format_ == GoldFormat::kTimex2)
      RemoveAllButTimexes(store, omissions_);
    if (format_ != GoldFormat::kBrat) RemoveReservedAttributes(store, omissions_);

    if (format_ == GoldFormat::kJsonLines) {
      WriteJsonGold(MakeUniqueId(document.id), document, store, files_["gold.jsonl"]);
    } else if (format_ == GoldFormat::kTempEval2) {
      WriteTempEval2(MakeUniqueId(FormatCell(document.id)), document, store.annotations, files_);
      omissions_.Add(Omission::kUnsupportedField, "spacing");
      if (!document.language.empty()) omissions_.Add(Omission::kUnsupportedField, "language");
    } else if (format_ == GoldFormat::kBrat) {
      brat_.Write(names_.Allocate(MakeSafeStem(document.id)), document, std::move(store), files_,
                  omissions_);
    } else if (format_ == GoldFormat::kTimex2) {
      files_[names_.Allocate(MakeSafeStem(document.id)) + ".xml"] =
          FormatTimex2File(document, FormatTimex2Text(document, store.annotations, omissions_));
    } else {
      files_[names_.Allocate(MakeSafeStem(document.id)) + ".tml"] =
          FormatTimeMlFile(document, store);
    }
  }

  NamedFiles Finish() {
    if (format_ == GoldFormat::kBrat) files_["annotation.conf"] = brat_.FormatConfiguration();
    return std::move(files_);
  }

 private:
  std::string MakeUniqueId(const std::string& id) {
    std::string unique = names_.Allocate(id);
    if (unique != id)
      omissions_.Add(Omission::kRenamedDocument, fmt::format("{} to {}", id, unique));
    return unique;
  }

  GoldFormat format_;
  Omissions& omissions_;
  NamedFiles files_;
  UniqueNames names_;
  BratWriter brat_;
};

}  // namespace

void RemoveUnwritableAnnotations(AnnotationStore& store,
                                 const std::function<bool(const Annotation&)>& is_removed,
                                 Omissions& omissions) {
  std::vector<bool> is_kept;
  is_kept.reserve(store.annotations.size());
  for (const Annotation& annotation : store.annotations) is_kept.push_back(!is_removed(annotation));
  const auto count_attributes = [&](const auto& item) {
    for (const Attribute& attribute : item.attributes) {
      if (attribute.type == ValueType::kAnnotation && !is_kept[Index(attribute.target)])
        omissions.Add(Omission::kUnsupportedField, fmt::format("{}.{}", item.type, attribute.name));
    }
  };
  std::ranges::for_each(store.annotations, count_attributes);
  std::ranges::for_each(store.links, count_attributes);
  for (const Link& link : store.links) {
    const auto is_lost = [&](const LinkArgument& argument) {
      return !is_kept[Index(argument.annotation)];
    };
    if (std::ranges::any_of(link.arguments, is_lost))
      omissions.Add(Omission::kUnsupportedType, link.type);
  }
  FilterAnnotations(store, is_kept);
}

std::string FormatCell(std::string_view text) {
  return CollapseWhitespace(Trim(ReplaceInvalidUtf8(text)));
}

NamedFiles WriteGoldFiles(std::span<const AnnotatedDocument> documents, GoldFormat format,
                          Omissions* omissions) {
  if (format > kLastWritableFormat)
    throw Error(ErrorCode::kUnsupported, "format {} can be read but not written",
                kGoldFormatNames[Index(format)]);
  Omissions ignored;
  GoldWriter writer(format, omissions != nullptr ? *omissions : ignored);
  for (const AnnotatedDocument& gold : documents)
    writer.Write(gold.document, static_cast<const AnnotationStore&>(gold));
  return writer.Finish();
}

}  // namespace timesmith
