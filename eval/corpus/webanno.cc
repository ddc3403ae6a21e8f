// WebAnno TSV 3, which INCEpTION also writes. Header lines declare the layers and their features,
// which are the columns. Each sentence has #Text lines, then a row for each token and sub-token.
#include <re2/re2.h>

#include <algorithm>

#include "eval/corpus/annotations.h"
#include "eval/corpus/labelled_span.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "runtime/io/gzip.h"

namespace timesmith {
namespace {

std::string UnescapeWebAnno(std::string_view text) {
  constexpr std::string_view kEscaped = R"(tnrf\[]|_;*-)";
  constexpr std::string_view kLiteral = "\t\n\r\f\\[]|_;*-";
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t index = text[i] == '\\' && i + 1 < text.size() ? kEscaped.find(text[i + 1])
                                                                : std::string_view::npos;
    result += index == std::string_view::npos ? text[i] : kLiteral[index];
    if (index != std::string_view::npos) ++i;
  }
  return result;
}

// A spreadsheet saves a cell that has a quote in quotes, with its own quotes doubled.
std::string RemoveSpreadsheetQuotes(std::string_view content) {
  static const RE2 kDoubledQuote(R"("")");
  static const RE2 kQuotedCell(R"-("((?:[^"]|"")*)")-");
  std::string result;
  for (size_t end = 0; !content.empty(); content.remove_prefix(std::min(end + 1, content.size()))) {
    end = std::min(content.find_first_of("\t\r\n"), content.size());
    std::string cell;
    const std::string_view raw = content.substr(0, end);
    if (raw.starts_with('"') && RE2::FullMatch({raw.data(), raw.size()}, kQuotedCell, &cell)) {
      RE2::GlobalReplace(&cell, kDoubledQuote, R"(")");
      result += cell;
    } else {
      result += raw;
    }
    result += content.substr(end, 1);
  }
  return result;
}

// One feature value of one annotation, as in `DATE[3]`.
struct WebAnnoItem {
  std::string value;
  // Shared by the rows of one annotation. Empty for an annotation on a single token.
  std::string_view id;
};

// A cell has an item for each annotation that is stacked on the token.
std::vector<WebAnnoItem> ParseWebAnnoCell(std::string_view cell) {
  std::vector<WebAnnoItem> items;
  if (cell.empty() || cell == "_") return items;
  size_t start = 0;
  size_t bracket = std::string_view::npos;
  for (size_t i = 0; i <= cell.size(); ++i) {
    if (i == cell.size() || cell[i] == '|') {
      const size_t end = std::min(bracket, i);
      const std::string_view value = cell.substr(start, end - start);
      items.push_back({value == "*" ? "" : UnescapeWebAnno(value), cell.substr(end, i - end)});
      start = i + 1;
      bracket = std::string_view::npos;
    } else if (cell[i] == '[') {
      bracket = i;
    } else if (cell[i] == '\\' && i + 1 < cell.size()) {
      ++i;
    }
  }
  return items;
}

struct WebAnnoLayer {
  // Without its package.
  std::string name;
  // False for relations, chains, and built-in layers such as Lemma, whose value may be "date".
  bool holds_annotations = false;
  // The lowercase feature of each column. Empty for a column that holds no plain feature.
  std::vector<std::string> columns;
};

WebAnnoLayer ParseWebAnnoLayer(std::string_view line) {
  std::vector<std::string_view> fields = SplitColumns(line.substr(line.find('=') + 1), '|');
  const std::string_view type = fields[0];
  WebAnnoLayer layer{std::string(type.substr(type.rfind('.') + 1))};
  layer.holds_annotations =
      line.starts_with("#T_SP") && (!type.contains(".dkpro.") || layer.name == "NamedEntity");
  for (size_t i = 1; i < fields.size(); ++i) {
    // A slot feature has one column for its roles and one for its targets.
    const bool is_slot = fields[i].starts_with("ROLE_") || fields[i - 1].starts_with("ROLE_");
    if (!fields[i].empty()) layer.columns.push_back(is_slot ? "" : ToLowercase(fields[i]));
  }
  if (layer.columns.empty()) layer.columns.emplace_back();
  return layer;
}

class WebAnnoReader {
 public:
  WebAnnoReader(std::string_view content, const GoldOptions& options)
      : content_(content), options_(options) {}

  AnnotatedDocument Read(Omissions& omissions) {
    ForEachLine(content_, [&](std::string_view line) { ReadLine(line); });
    std::vector<LabelledSpan> candidates;
    for (size_t i = 0; i < spans_.size(); ++i) {
      if (layers_[span_layers_[i]].holds_annotations) {
        ChooseLabel(layers_[span_layers_[i]], spans_[i]);
        candidates.push_back(std::move(spans_[i]));
      } else {
        omissions.Add(Omission::kOtherType, layers_[span_layers_[i]].name);
      }
    }
    AddLabelledSpans(candidates, {}, content_, options_, gold_, omissions);
    return std::move(gold_);
  }

 private:
  void ReadLine(std::string_view line) {
    if (line.starts_with("#FORMAT=") && !line.contains("WebAnno TSV 3"))
      throw Error(ErrorCode::kUnsupported, "only version 3 of WebAnno TSV is supported");
    if (line.starts_with("#T_")) {
      layers_.push_back(ParseWebAnnoLayer(Trim(line)));
    } else if (line.starts_with("#Text=")) {
      // A spreadsheet pads each line with tabs. Those of the text are escaped.
      line = line.substr(0, line.find_last_not_of('\t') + 1).substr(line.find('=') + 1);
      sentence_ = (sentence_ ? *sentence_ + '\n' : "") + UnescapeWebAnno(line);
    } else if (!line.starts_with('#') && !Trim(line).empty()) {
      ReadRow(line);
    }
  }

  void ReadRow(std::string_view line) {
    const std::vector<std::string_view> cells = SplitColumns(line, '\t');
    constexpr size_t kTokenColumns = 3;
    const std::vector<std::string_view> offsets =
        SplitColumns(cells.size() < kTokenColumns ? "" : Trim(cells[1]), '-');
    if (offsets.size() != 2)
      throw Error(ErrorCode::kInvalidInput,
                  "expected a token number, offsets such as 0-4 and a token, between tabs");
    const Span stated{ParseCount(offsets[0], "an offset"), ParseCount(offsets[1], "an offset")};
    const Span span = cells[0].contains('.') ? LocateSubToken(stated)
                                             : LocateToken(stated, UnescapeWebAnno(cells[2]));
    std::span rest = std::span(cells).subspan(kTokenColumns);
    for (size_t layer = 0; layer < layers_.size(); ++layer) {
      const size_t count = std::min(layers_[layer].columns.size(), rest.size());
      ReadLayerCells(layer, rest.first(count), span);
      rest = rest.subspan(count);
    }
  }

  // Tokens are searched for in their sentence, which holds for any way of counting offsets. The
  // offsets give only the width of white space that the file omits.
  Span LocateToken(Span stated, const std::string& token) {
    constexpr uint32_t kMaxGap = 1000;
    std::string& text = gold_.document.text;
    if (sentence_ || token_.end == text.size()) {
      const uint32_t gap = stated.begin - std::min(stated.begin, stated_token_.end);
      token_.end = static_cast<uint32_t>(text.size());
      text.append(std::min(gap, kMaxGap), sentence_ ? '\n' : ' ');
      text += sentence_.value_or(token);
      sentence_.reset();
    }
    const size_t begin = text.find(token, token_.end);
    if (begin == std::string::npos)
      throw Error(ErrorCode::kInvalidInput,
                  R"(the token "{}" is not in the #Text line of its sentence)", token);
    stated_token_ = stated;
    return token_ = {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + token.size())};
  }

  Span LocateSubToken(Span stated) const {
    if (stated.empty()) return {token_.begin, token_.begin};
    if (!stated_token_.Contains(stated))
      throw Error(ErrorCode::kInvalidInput, "the sub-token lies outside its token");
    const std::string_view token = token_.In(gold_.document.text);
    const bool counts_utf16 = stated_token_.size() != CountCodePoints(token);
    const Span part =
        OffsetTable(token, counts_utf16 ? OffsetTable::Counting::kUtf16
                                        : OffsetTable::Counting::kCodePoints)
            .ToBytes({stated.begin - stated_token_.begin, stated.end - stated_token_.begin});
    return {token_.begin + part.begin, token_.begin + part.end};
  }

  void ReadLayerCells(size_t layer, std::span<const std::string_view> cells, Span span) {
    // The items at one position in each cell belong to one annotation.
    std::vector<size_t> indexes;
    for (size_t column = 0; column < cells.size(); ++column) {
      const std::string& feature = layers_[layer].columns[column];
      if (column > 0 && (feature.empty() || !layers_[layer].holds_annotations)) continue;
      std::vector<WebAnnoItem> items = ParseWebAnnoCell(Trim(cells[column]));
      for (size_t i = 0; i < items.size(); ++i) {
        if (i == indexes.size()) indexes.push_back(ExtendSpan(layer, items[i].id, span));
        if (!feature.empty()) spans_[indexes[i]].features[feature] = std::move(items[i].value);
      }
    }
  }

  // Returns the index in spans_ of the annotation with this id.
  size_t ExtendSpan(size_t layer, std::string_view id, Span span) {
    const size_t index =
        id.empty() ? spans_.size() : indexes_.try_emplace({layer, id}, spans_.size()).first->second;
    if (index == spans_.size()) {
      spans_.push_back({.fragments = {span}});
      span_layers_.push_back(layer);
    }
    Span& extent = spans_[index].fragments[0];
    extent = {std::min(extent.begin, span.begin), std::max(extent.end, span.end)};
    return index;
  }

  // In a layer for something else, such as Signal, `type` or `kind` names a subtype of that.
  bool IsLabelFeature(const WebAnnoLayer& layer, const std::string& feature) const {
    static const RE2 kLabel("value|.*(?:label|tag)");
    static const RE2 kSubtype(".*(?:type|kind|class|category)");
    static const RE2 kGeneralLayer("(?i)ner?|.*(?:entity|entities|span|annotation)");
    return RE2::FullMatch(feature, kLabel) ||
           (RE2::FullMatch(feature, kSubtype) &&
            (IsTimeLabel(layer.name, options_) || RE2::FullMatch(layer.name, kGeneralLayer)));
  }

  // A layer is either for times, or general with the label in a feature, as NamedEntity is.
  void ChooseLabel(const WebAnnoLayer& layer, LabelledSpan& span) const {
    const auto feature = std::ranges::find_if(span.features, [&](const auto& entry) {
      return IsLabelFeature(layer, entry.first) ? IsTimeLabel(entry.second, options_)
                                                : IsCustomTimeLabel(entry.second, options_);
    });
    if (feature != span.features.end()) {
      span.label = std::move(span.features.extract(feature).mapped());
    } else if (IsTimeLabel(layer.name, options_)) {
      // A layer named Time holds all four types.
      span.label = ToLowercase(layer.name) == "time" ? "TIMEX3" : layer.name;
    } else {
      const std::string value = layer.name == "NamedEntity" ? span.GetFeature({"value"}) : "";
      span.label = value.empty() ? layer.name : value;
      if (!value.empty()) span.features.erase("value");
    }
  }

  std::string_view content_;
  const GoldOptions& options_;
  AnnotatedDocument gold_;
  std::vector<WebAnnoLayer> layers_;
  // The #Text lines that no row has followed yet.
  std::optional<std::string> sentence_;
  // The last token, in bytes of the text and as the file states it.
  Span token_;
  Span stated_token_;
  std::vector<LabelledSpan> spans_;
  std::vector<size_t> span_layers_;
  std::map<std::pair<size_t, std::string_view>, size_t> indexes_;
};

// The #Text lines without white space. Empty for a file that has none or cannot be read.
std::string ReadWebAnnoTextKey(const std::filesystem::path& file) {
  constexpr std::string_view kPrefix = "#Text=";
  std::string content;
  try {
    content = RemoveSpreadsheetQuotes(ReadDecompressed(file));
  } catch (const Error&) {
    // ReadGoldFile reports the error.
    return {};
  }
  std::string key;
  for (std::string_view rest = content; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (line.starts_with(kPrefix)) key += line.substr(kPrefix.size());
  }
  std::erase_if(key, IsAsciiSpace);
  return key;
}

bool HasSeveralWebAnnoTexts(const std::filesystem::path& directory) {
  std::set<std::string> keys;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(directory, ignored)) {
    if (!entry.is_regular_file(ignored)) continue;
    if (std::string key = ReadWebAnnoTextKey(entry.path()); !key.empty())
      keys.insert(std::move(key));
    if (keys.size() > 1) return true;
  }
  return false;
}

}  // namespace

std::optional<std::filesystem::path> FindWebAnnoDocumentDirectory(
    const std::filesystem::path& file) {
  std::filesystem::path directory = absolute(file).lexically_normal().parent_path();
  const std::filesystem::path stage = directory.parent_path().filename();
  if (stage != "annotation" && stage != "curation") return std::nullopt;
  // A directory such as annotation/train holds different documents, and not versions of one.
  if (!directory.has_extension() && HasSeveralWebAnnoTexts(directory)) return std::nullopt;
  return directory;
}

std::vector<AnnotatedDocument> ReadWebAnno(std::string_view content, const GoldOptions& options,
                                           Omissions& omissions) {
  return {WebAnnoReader(RemoveSpreadsheetQuotes(content), options).Read(omissions)};
}

}  // namespace timesmith
