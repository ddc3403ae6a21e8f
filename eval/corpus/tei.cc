// TEI: <date> and <time> elements in the text. Those in the header give the creation time.
#include <re2/re2.h>

#include <algorithm>

#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/xml_tree.h"
#include "runtime/io/nesting.h"

namespace timesmith {
namespace {

bool IsTeiDate(pugi::xml_node node) {
  return node.type() == pugi::node_element &&
         std::ranges::contains(Names<4>{"date", "time", "docDate", "origDate"}, GetLocalName(node));
}

pugi::xml_node FindTeiChild(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return GetLocalName(child) == name; });
}

// Converts the date syntax of XML Schema to that of TIMEX3.
std::string GetTeiValue(pugi::xml_node node, const std::string& name) {
  std::string value(Trim(
      node.attribute(name.c_str()).as_string(node.attribute((name + "-iso").c_str()).value())));
  if (value.starts_with("---")) return "XXXX-XX-" + value.substr(3);
  if (value.starts_with("--")) return "XXXX-" + value.substr(2);
  if (value.starts_with('-')) return "BC" + value.substr(1);
  return value.find(':') == 2 ? "XXXX-XX-XXT" + value : value;
}

bool HasDatingAttribute(pugi::xml_node node) {
  return std::ranges::any_of(std::array{"when", "from", "to", "notBefore", "notAfter"},
                             [&](const char* name) { return !GetTeiValue(node, name).empty(); });
}

// The year, month, decade or century that has exactly these bounds, or an empty string.
std::string FindPeriod(const std::string& first, const std::string& last) {
  static const std::array<RE2, 4> kPeriods = {R"((\d{4}-\d\d)-01 (\d{4}-\d\d)-(?:28|29|30|31))",
                                              R"((\d{4})-01(?:-01)? (\d{4})-12(?:-31)?)",
                                              R"((\d{3})0(?:-01){0,2} (\d{3})9(?:-12(?:-31)?)?)",
                                              R"((\d\d)00(?:-01){0,2} (\d\d)99(?:-12(?:-31)?)?)"};
  if (first == last) return first;
  const std::string bounds = first + ' ' + last;
  for (const RE2& pattern : kPeriods) {
    std::string start;
    std::string end;
    if (RE2::FullMatch(bounds, pattern, &start, &end) && start == end) return start;
  }
  return {};
}

Span TrimSpan(Span span, std::string_view text) {
  const std::string_view trimmed = Trim(span.In(text));
  if (trimmed.empty()) return {span.begin, span.begin};
  const auto begin = static_cast<uint32_t>(trimmed.data() - text.data());
  return {begin, static_cast<uint32_t>(begin + trimmed.size())};
}

// The dash between the ends of `range`, or an empty view. A hyphen may also join the parts of a
// word, so it counts only between spaces, or between numbers as in "4-6 May" and "4 May-6 June".
std::string_view FindRangeDash(std::string_view range) {
  static const std::array<RE2, 3> kPatterns = {
      R"((?:[^\pP]|[.,:‐‑-])+([^\P{Pd}‐‑-])(?:[^\pP]|[.,:‐‑-])+)",
      R"((?:[^\pP]|[.,:]|\S-\S)+\s([‐‑-])\s(?:[^\pP]|[.,:]|\S-\S)+)",
      R"((?:(?:[^\pP]|[.,:])*\d\.?|\d+\.?\s?\pL+\.?)([‐‑-])\d(?:[^\pP]|[.,:])*)"};
  for (const RE2& pattern : kPatterns) {
    if (re2::StringPiece dash; RE2::FullMatch({range.data(), range.size()}, pattern, &dash))
      return {dash.data(), dash.size()};
  }
  return {};
}

// TIMEX3 marks each end of a range. The ends are known if the text spells out both values, as in
// "from 1914 to 1918", or has exactly one dash, as in "4–6 May".
std::optional<std::pair<Span, Span>> FindRangeEnds(Span span, std::string_view text,
                                                   std::string_view from, std::string_view to) {
  const std::string_view range = span.In(text);
  const auto slice = [&](size_t begin, size_t end) {
    return TrimSpan(
        {static_cast<uint32_t>(span.begin + begin), static_cast<uint32_t>(span.begin + end)}, text);
  };
  const size_t first = range.find(from);
  const size_t last = range.rfind(to);
  if (first != std::string_view::npos && last != std::string_view::npos &&
      first + from.size() < last)
    return std::pair(slice(first, first + from.size()), slice(last, last + to.size()));
  const std::string_view dash = FindRangeDash(range);
  if (dash.empty()) return std::nullopt;
  const size_t offset = dash.data() - range.data();
  return std::pair(slice(0, offset), slice(offset + dash.size(), range.size()));
}

// An edition has both readings; the text is that of the editor. Page furniture is not text.
bool IsExcludedFromTeiText(pugi::xml_node node) {
  const std::string_view name = GetLocalName(node);
  if (GetLocalName(node.parent()) == "choice")
    return std::ranges::contains(Names<3>{"sic", "orig", "abbr"}, name);
  return std::ranges::contains(Names<4>{"teiHeader", "del", "rdg", "fw"}, name);
}

// Whether the dates in `node` are those of a person, an event, a quoted text or the later history
// of the source.
bool DatesAnotherSubject(pugi::xml_node node) {
  static const RE2 kName(
      "list(?:Person|Event|Place|Org)|person|persName|author|editor|respStmt|birth|death|event|"
      "provenance|acquisition|additional|bindingDesc|floatingText|quote|q|cit|note");
  return RE2::FullMatch(std::string(GetLocalName(node)), kName) ||
         std::string_view(node.attribute("type").value()) == "received";
}

// Lower is better; npos means that `date` is no creation time. The file's publicationStmt is not
// among the contexts, since it dates the digital edition.
size_t RankCreationDate(pugi::xml_node date) {
  constexpr Names<6> kContexts = {"creation", "correspAction", "dateline",
                                  "origin",   "sourceDesc",    "docDate"};
  size_t rank = std::string_view::npos;
  size_t depth = 0;
  for (pugi::xml_node node = date; !node.empty() && ++depth < kMaxInputNesting;
       node = node.parent()) {
    if (DatesAnotherSubject(node)) return std::string_view::npos;
    const bool is_origin = GetLocalName(node) == "teiHeader" && GetLocalName(date) == "origDate";
    rank = std::min(
        rank,
        FromName<size_t>(kContexts, is_origin ? "origin" : GetLocalName(node)).value_or(rank));
  }
  return rank;
}

class TeiReader {
 public:
  explicit TeiReader(Omissions& omissions) : omissions_(omissions) {}

  AnnotatedDocument Read(pugi::xml_node root) {
    const pugi::xml_node text = FindTeiChild(root, "text");
    const pugi::xml_node body =
        text.empty() || !GetLocalName(root).starts_with("TEI") ? root : text;
    gold_.document.id = root.attribute("xml:id").as_string(root.attribute("id").value());
    gold_.document.language =
        body.attribute("xml:lang").as_string(root.attribute("xml:lang").value());
    std::vector<std::pair<pugi::xml_node, Span>> dates;
    gold_.document.text = ExtractXmlText(
        body, {IsExcludedFromTeiText, [&](pugi::xml_node node, Span span) {
                 constexpr Names<5> kEntities = {"persName", "placeName", "orgName", "name", "rs"};
                 if (IsTeiDate(node)) dates.emplace_back(node, span);
                 if (std::ranges::contains(kEntities, GetLocalName(node)))
                   omissions_.Add(Omission::kOtherType, GetLocalName(node));
               }});
    for (const auto& [node, span] : dates) ReadDate(node, TrimSpan(span, gold_.document.text));
    ReadCreationTime(root, dates);
    return std::move(gold_);
  }

 private:
  void AddDate(pugi::xml_node node, Span span, std::string value, std::string_view mod = {}) {
    // XML Schema requires seconds, and TIMEX3 has the granularity of the text.
    static const RE2 kZeroSeconds(R"((T\d\d:\d\d):00(Z|[+-]|$))");
    if (std::ranges::count(span.In(gold_.document.text), ':') < 2)
      RE2::Replace(&value, kZeroSeconds, R"(\1\2)");
    const bool is_time = value.empty() && GetLocalName(node) == "time";
    Annotation annotation{span, std::string(is_time ? "TIME" : GetValueType(value)), value};
    if (!mod.empty()) annotation.attributes.push_back({"mod", std::string(mod)});
    gold_.annotations.push_back(std::move(annotation));
  }

  void ReadDate(pugi::xml_node node, Span span) {
    const auto get = [&](const char* name) { return GetTeiValue(node, name); };
    // TEI P4 has `value` where P5 has `when`.
    for (const char* name : {"when", "value", "dur"}) {
      if (!get(name).empty()) return AddDate(node, span, get(name));
    }
    const bool is_range = !get("from").empty() || !get("to").empty();
    const std::string first = get(get("from").empty() ? "notBefore" : "from");
    const std::string last = get(get("to").empty() ? "notAfter" : "to");
    if (first.empty() != last.empty()) {
      const std::string_view mod = first.empty() ? "ON_OR_BEFORE" : "ON_OR_AFTER";
      return AddDate(node, span, first + last, is_range ? "" : mod);
    }
    const bool has_inner_dates = !node.find_child(IsTeiDate).empty();
    if (has_inner_dates && first != last) return omissions_.Add(Omission::kOtherType, "date range");
    const auto ends = is_range && first != last
                          ? FindRangeEnds(span, gold_.document.text, first, last)
                          : std::nullopt;
    if (ends) {
      AddDate(node, ends->first, first);
      return AddDate(node, ends->second, last);
    }
    const std::string period = FindPeriod(first, last);
    if (period.empty() && !first.empty()) omissions_.Add(Omission::kRangeValue, first + '/' + last);
    AddDate(node, span, period);
  }

  void ReadCreationTime(pugi::xml_node root,
                        std::span<const std::pair<pugi::xml_node, Span>> text_dates) {
    size_t date_count = 0;
    size_t best_rank = std::string_view::npos;
    pugi::xml_node best;
    root.find_node([&](pugi::xml_node node) {
      if (!IsTeiDate(node)) return false;
      ++date_count;
      const size_t rank = RankCreationDate(node);
      if (rank < best_rank && HasDatingAttribute(node) &&
          !GetTeiValue(node, "when").starts_with("XXXX")) {
        best_rank = rank;
        best = node;
      }
      return false;
    });
    // If the source has only a range, the date of a later printing would be a wrong substitute.
    const std::string value = GetTeiValue(best, "when");
    const bool is_usable = !value.empty() && IsAsciiDigit(value[0]);
    if (is_usable) SetCreationTime(value, gold_);
    const bool uses_header =
        is_usable &&
        !std::ranges::contains(text_dates, best, &std::pair<pugi::xml_node, Span>::first);
    omissions_.Add(Omission::kOutsideText, {},
                   date_count - std::min(date_count, text_dates.size() + (uses_header ? 1 : 0)));
  }

  Omissions& omissions_;
  AnnotatedDocument gold_;
};

void ReadTeiDocuments(pugi::xml_node root, size_t depth, std::vector<AnnotatedDocument>& documents,
                      Omissions& omissions) {
  if (depth > kMaxInputNesting) RejectNesting();
  if (GetLocalName(root) != "teiCorpus")
    return documents.push_back(TeiReader(omissions).Read(root));
  for (const pugi::xml_node child : root.children()) {
    if (GetLocalName(child).starts_with("TEI") || GetLocalName(child) == "teiCorpus")
      ReadTeiDocuments(child, depth + 1, documents, omissions);
  }
}

}  // namespace

std::vector<AnnotatedDocument> ReadTei(std::string_view content, Omissions& omissions) {
  const XmlTree tree(content, "", pugi::parse_ws_pcdata);
  std::vector<AnnotatedDocument> documents;
  ReadTeiDocuments(tree.root(), 0, documents, omissions);
  return documents;
}

}  // namespace timesmith
