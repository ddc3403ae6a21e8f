// brat stand-off: NAME.ann has an annotation on each line, with offsets into NAME.txt. brat has no
// fields for a whole document, so `convert` writes those to NAME.meta, a key and a value on a line.
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "eval/corpus/annotations.h"
#include "eval/corpus/labelled_span.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/sgml.h"
#include "eval/corpus/source.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// Removes and returns the first word.
std::string_view TakeBratField(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find_first_of(" \t"));
  line = Trim(line.substr(field.size()));
  return field;
}

// Rewrites what annotators type, such as "2016-05-04 9:30, mod: APPROX.", as a value and
// name=value pairs. A note with quotes keeps its punctuation.
std::string NormalizeBratNote(std::string note) {
  static const RE2 kValuePrefix(R"((?i)^val(?:ue)?\s*:\s*)");
  static const RE2 kColon(R"((?i)\b(val|value|type|mod|quant|freq)\s*:\s*)");
  static const RE2 kShortHour(R"((-[\dX]{2})\s+(\d:\d\d))");
  static const RE2 kHour(R"((-[\dX]{2})\s+(\d\d:\d\d))");
  static const RE2 kPunctuation(R"([,;]|\.+(?:\s|$))");
  RE2::Replace(&note, kValuePrefix, "");
  if (note.contains('"')) return note;
  RE2::GlobalReplace(&note, kColon, R"(\1=)");
  RE2::Replace(&note, kShortHour, R"(\1T0\2)");
  RE2::Replace(&note, kHour, R"(\1T\2)");
  RE2::GlobalReplace(&note, kPunctuation, " ");
  return note;
}

// A note is a value, name=value pairs and a comment in parentheses, each optional. Any other note
// is prose and gives no features, even if it starts with a value.
std::map<std::string, std::string> ParseBratNote(std::string_view note) {
  static const RE2 kNote(R"re((?:([^\s,;=]+)(?:[\s,;]+|$))?)re"
                         R"re(((?:[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"']+)[\s,;.]*)*))re"
                         R"re((?:\([^()]*\)\s*)?)re");
  std::string value;
  std::string pairs;
  if (!RE2::FullMatch(NormalizeBratNote(std::string(note)), kNote, &value, &pairs)) return {};
  std::map<std::string, std::string> features = ParseAttributes(pairs);
  if (LooksLikeTimexValue(value)) features.emplace("value", value);
  return features;
}

// The note of an annotation that is not a time expression, or of a link: name=value pairs, or a
// value without white space. Any other note is prose.
std::map<std::string, std::string> ParseGeneralBratNote(std::string_view note) {
  static const RE2 kPairs(R"re((?:[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"']+)\s*)+)re");
  if (RE2::FullMatch({note.data(), note.size()}, kPairs)) return ParseAttributes(note);
  if (note.empty() || note.find_first_of(" \t") != std::string_view::npos) return {};
  return {{"value", std::string(note)}};
}

class BratParser {
 public:
  BratParser(std::string_view content, const GoldOptions& options, Omissions& omissions)
      : content_(content), options_(options), omissions_(omissions) {}

  std::pair<std::vector<LabelledSpan>, std::vector<LabelledLink>> Parse() {
    // A line may precede the one that it refers to.
    ForEachLine(content_, [&](std::string_view line) {
      if (Trim(line).starts_with('T')) ReadSpan(Trim(line));
    });
    ForEachLine(content_, [&](std::string_view line) {
      if (Trim(line).starts_with('E')) ReadEvent(Trim(line));
      if (Trim(line).starts_with('R')) ReadRelation(Trim(line));
    });
    ForEachLine(content_, [&](std::string_view line) { ReadReference(Trim(line)); });
    std::vector<LabelledSpan> spans;
    for (size_t i = 0; i < spans_.size(); ++i) {
      if (!placeholders_.contains(i)) spans.push_back(std::move(spans_[i]));
    }
    return {std::move(spans), std::move(links_)};
  }

 private:
  void ReadSpan(std::string_view line) {
    // An editor may have turned the tabs into spaces.
    static const RE2 kSpan(R"((T\S*)\s+(\S+)\s+(\d+\s+\d+(?:\s*;\s*\d+\s+\d+)*)(?:\s+(.*))?)");
    LabelledSpan span{.source_offset = static_cast<size_t>(line.data() - content_.data())};
    std::string id;
    std::string offsets;
    if (!RE2::FullMatch({line.data(), line.size()}, kSpan, &id, &span.label, &offsets, &span.quote))
      throw Error(ErrorCode::kInvalidInput,
                  R"(expected a span such as "T1<tab>DATE 0 5<tab>today")");
    span.fragments = ParseFragments(offsets);
    if (!span_indices_.emplace(id, spans_.size()).second)
      throw Error(ErrorCode::kInvalidInput, "duplicate annotation id {}", id);
    span.ids = {id};
    spans_.push_back(std::move(span));
  }

  // Reads fields such as "amount:T1".
  static LabelledLink ReadArguments(std::string_view label, std::string_view line) {
    LabelledLink link{std::string(label)};
    while (!line.empty()) {
      const std::string_view field = TakeBratField(line);
      const size_t colon = field.rfind(':');
      if (colon != std::string_view::npos)
        link.arguments.emplace_back(field.substr(0, colon), field.substr(colon + 1));
    }
    return link;
  }

  void AddLink(std::string_view id, LabelledLink link) {
    link_indices_.emplace(id, links_.size());
    links_.push_back(std::move(link));
  }

  void ReadRelation(std::string_view line) {
    const std::string_view id = TakeBratField(line);
    const std::string_view label = TakeBratField(line);
    AddLink(id, ReadArguments(label, line));
  }

  // An event's id also refers to its trigger. An event with arguments is a link, with the trigger
  // in the role `trigger`. A trigger with the span of the first argument is only a placeholder,
  // which `convert` writes because brat requires one.
  void ReadEvent(std::string_view line) {
    const std::string_view id = TakeBratField(line);
    const std::string_view head = TakeBratField(line);
    const auto entry = span_indices_.find(head.substr(head.rfind(':') + 1));
    if (entry == span_indices_.end()) return omissions_.Add(Omission::kInvalidAnnotation, head);
    LabelledSpan& trigger = spans_[entry->second];
    span_indices_.emplace(id, entry->second);
    trigger.ids.emplace_back(id);
    LabelledLink link = ReadArguments(trigger.label, line);
    if (link.arguments.empty()) return;
    if (IsTimeLabel(trigger.label, options_))
      return omissions_.Add(Omission::kOtherAttribute, link.arguments[0].first);
    const auto first = span_indices_.find(link.arguments[0].second);
    if (first != span_indices_.end() && first->second != entry->second &&
        spans_[first->second].fragments == trigger.fragments) {
      placeholders_.insert(entry->second);
    } else {
      link.arguments.emplace_back("trigger", id);
    }
    AddLink(id, std::move(link));
  }

  void ReadReference(std::string_view line) {
    if (line.empty() || std::string_view("TER").contains(line.front())) return;
    const char kind = TakeBratField(line).front();
    if (!std::string_view("AM#N*").contains(kind))
      throw Error(ErrorCode::kInvalidInput,
                  "expected an annotation id that starts with T, E, R, A, M, N, # or *");
    const std::string_view name = TakeBratField(line);
    if (kind == '*' || kind == 'N') return omissions_.Add(Omission::kOtherType, name);
    const std::string_view id = TakeBratField(line);
    const auto link = link_indices_.find(id);
    const auto span = span_indices_.find(id);
    const bool is_link = link != link_indices_.end();
    if (!is_link && span == span_indices_.end()) return;
    auto& features = is_link ? links_[link->second].features : spans_[span->second].features;
    if (kind != '#') {
      features[ToLowercase(name)] = line.empty() ? "true" : line;
      return;
    }
    // brat's attributes have fixed choices, so annotators type the value into the note.
    const bool is_time = !is_link && IsTimeLabel(spans_[span->second].label, options_);
    std::map<std::string, std::string> noted =
        (is_time ? ParseBratNote : ParseGeneralBratNote)(line);
    if (noted.empty()) omissions_.Add(Omission::kUnusedNote);
    features.merge(noted);
  }

  std::string_view content_;
  const GoldOptions& options_;
  Omissions& omissions_;
  std::vector<LabelledSpan> spans_;
  std::map<std::string, size_t, std::less<>> span_indices_;
  // Indices in `spans_`.
  std::set<size_t> placeholders_;
  std::vector<LabelledLink> links_;
  std::map<std::string, size_t, std::less<>> link_indices_;
};

void ReadBratMetadata(std::string_view content, const GoldOptions& options, AnnotatedDocument& gold,
                      Omissions& omissions) {
  ForEachLine(content, [&](std::string_view line) {
    line = Trim(line);
    const std::string_view key = TakeBratField(line);
    if (key == "id") {
      gold.document.id = line;
    } else if (key == "dct") {
      SetCreationTime(line, gold);
    } else if (key == "lang") {
      gold.document.language = line;
    } else if (key == "domain") {
      SetGoldDomain(line, options, gold, omissions);
    } else if (!key.empty()) {
      throw Error(ErrorCode::kInvalidInput, "expected id, dct, lang or domain, and its value");
    }
  });
}

}  // namespace

fs::path FindBratCompanion(const fs::path& file, std::string_view extension) {
  fs::path companion = StripGzipExtension(file).replace_extension(extension);
  std::error_code ignored;
  const fs::path gzipped = companion.native() + ".gz";
  return !fs::exists(companion, ignored) && fs::exists(gzipped, ignored) ? gzipped : companion;
}

std::vector<AnnotatedDocument> ReadBrat(const fs::path& file, const GoldOptions& options,
                                        Omissions& omissions) {
  const std::string content = ReadSource(file, options.encoding);
  AnnotatedDocument gold;
  gold.document.text = ReadSourceText(file, FindBratCompanion(file, ".txt"), options.encoding);
  std::error_code ignored;
  if (const fs::path path = FindBratCompanion(file, ".meta"); fs::exists(path, ignored)) {
    const std::string metadata = ReadSource(path, options.encoding);
    InFile(path, [&] { ReadBratMetadata(metadata, options, gold, omissions); });
  }
  InFile(file, [&] {
    auto [spans, links] = BratParser(content, options, omissions).Parse();
    ResolveOffsets(gold.document.text, spans);
    AddLabelledSpans(spans, links, content, options, gold, omissions);
  });
  return {std::move(gold)};
}

}  // namespace timesmith
