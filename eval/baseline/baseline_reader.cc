#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "eval/baseline/baseline.h"
#include "eval/baseline/baseline_format.h"
#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

struct BaselineEntry {
  std::string name;
  std::string fingerprint;
  AnnotationStore output;
  // The line number of each annotation.
  std::vector<size_t> lines;
  // The gold document that it is paired with, or null.
  const GoldDocument* gold = nullptr;
  bool is_unchanged = false;
};

// Pairs each entry with at most one gold document. Within a file, equal content takes precedence
// over an equal name, because a name that is a number changes when a document is inserted.
class BaselineMatcher {
 public:
  BaselineMatcher(std::span<const GoldDocument> gold, const TypeCatalog& catalog, bool has_ids) {
    for (const GoldDocument& document : gold) {
      const std::string& fingerprint = fingerprints_[&document] =
          ComputeGoldFingerprint(document, catalog);
      by_name_.emplace(document.name, &document);
      by_content_.emplace(document.file_name + '#' + fingerprint, &document);
      if (!has_ids || !document.has_id) numbered_by_file_.emplace(document.file_name, &document);
      files_.insert(document.file_name);
    }
  }

  void Match(std::span<BaselineEntry> entries) {
    for (BaselineEntry& entry : entries) {
      const auto named = by_name_.find(entry.name);
      if (named != by_name_.end() && fingerprints_[named->second] == entry.fingerprint)
        AssignDocument(by_name_, entry.name, entry);
    }
    for (BaselineEntry& entry : entries)
      AssignDocument(by_content_, FindFileName(entry.name) + '#' + entry.fingerprint, entry);
    for (BaselineEntry& entry : entries) {
      entry.is_unchanged = entry.gold != nullptr;
      AssignDocument(by_name_, entry.name, entry);
    }
    for (BaselineEntry& entry : entries)
      AssignDocument(numbered_by_file_, FindFileName(entry.name), entry);
  }

  bool IsMatched(const GoldDocument& document) const { return matched_.contains(&document); }

 private:
  using Candidates = std::multimap<std::string, const GoldDocument*>;

  // Gives an unmatched `entry` the first unmatched document under `key`.
  void AssignDocument(Candidates& candidates, const std::string& key, BaselineEntry& entry) {
    for (auto next = candidates.lower_bound(key);
         entry.gold == nullptr && next != candidates.end() && next->first == key;
         next = candidates.erase(next)) {
      if (matched_.insert(next->second).second) entry.gold = next->second;
    }
  }

  // Both file names and ids may contain "#".
  std::string FindFileName(std::string name) const {
    while (!files_.contains(name) && name.contains('#')) name.resize(name.rfind('#'));
    return name;
  }

  std::map<const GoldDocument*, std::string> fingerprints_;
  std::set<std::string> files_;
  Candidates by_name_;
  Candidates by_content_;
  Candidates numbered_by_file_;
  std::set<const GoldDocument*> matched_;
};

class BaselineReader {
 public:
  BaselineReader(const std::filesystem::path& file, std::span<const GoldDocument> gold,
                 ValueMatch match)
      : file_(file),
        bytes_(DecodeIfMarked(ReadFile(file), file.native())),
        match_(match),
        gold_(gold) {}

  Baseline Read(std::string_view options) {
    std::string_view rest = StripByteOrderMark(bytes_);
    ReadHeader(Trim(TakeLine(rest)));
    ++line_;
    if (const std::string_view saved = Trim(TakeLine(rest)); saved != options) {
      result_.mismatches.push_back(
          fmt::format("the baseline was saved with `{}`, and this run has `{}`", saved, options));
    }
    while (!rest.empty()) {
      ++line_;
      fields_ = Trim(TakeLine(rest));
      if (!fields_.empty()) ReadLine();
    }
    FinishDocument();

    const Scorer scorer(catalog_, gold_, match_);
    result_.run = scorer.MakeRun();
    result_.run.is_timex_only = format_ < kBaselineFormat;
    result_.run.owners.push_back(rule_names_);
    BaselineMatcher matcher(gold_, catalog_, format_ > 1);
    matcher.Match(entries_);
    for (BaselineEntry& entry : entries_) AddEntry(entry, scorer);
    for (const GoldDocument& document : gold_) {
      if (!matcher.IsMatched(document)) result_.mismatches.push_back("new gold: " + document.name);
    }
    return std::move(result_);
  }

 private:
  struct NamedField {
    std::string name;
    char separator = 0;
    std::string value;
  };

  Error Locate(const Error& error) const {
    return error.At(fmt::format("{}:{}", file_.native(), line_));
  }

  [[noreturn]] void RejectCorruptLine(std::string_view reason) const {
    throw Locate(Error(ErrorCode::kCorruptFile, "corrupt baseline: {}", reason)
                     .WithHint("restore the file, or write a new one with `eval --save`"));
  }

  void ReadHeader(std::string_view header) {
    if (!header.starts_with(kBaselineHeader)) {
      throw Locate(Error(ErrorCode::kInvalidInput, "file is not a baseline")
                       .WithHint("`eval --save` writes one"));
    }
    const std::string_view format = header.substr(kBaselineHeader.size());
    format_ = format.size() == 1 ? format[0] - '0' : 0;
    if (format_ < 1 || format_ > kBaselineFormat) {
      throw Locate(Error(ErrorCode::kUnsupported, "baseline format {} is newer than format {}",
                         format, kBaselineFormat)
                       .WithHint("upgrade timesmith"));
    }
    if (format_ == kBaselineFormat) return;
    catalog_.AddType({std::string(kTimexTypeName),
                      ValueType::kTime,
                      {},
                      {{std::string(kBaselineColumnAttribute), ValueType::kText}}});
  }

  template <class Integer>
  Integer ParseInteger(std::string_view digits, int base = 10) const {
    Integer number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
    if (error != std::errc() || end != digits.end())
      RejectCorruptLine(fmt::format(R"(expected a number, found "{}")", digits));
    return number;
  }

  ValueType ParseValueType(std::string_view name) const {
    const std::optional<ValueType> type = FromName<ValueType>(kValueTypeNames, name);
    if (!type) RejectCorruptLine(fmt::format(R"(unknown value type "{}")", name));
    return *type;
  }

  std::string DecodeField(std::string_view field) const {
    std::string text;
    if (field == kEmptyBaselineField) return text;
    for (size_t i = 0; i < field.size(); i += field[i] == '%' ? 3 : 1) {
      text += field[i] == '%' ? static_cast<char>(ParseInteger<uint8_t>(field.substr(i + 1, 2), 16))
                              : field[i];
    }
    return text;
  }

  std::string_view TakeEncodedField() {
    const std::string_view field = fields_.substr(0, fields_.find(' '));
    if (field.empty()) RejectCorruptLine("the line has too few fields");
    fields_ = Trim(fields_.substr(field.size()));
    return field;
  }

  std::string TakeField() { return DecodeField(TakeEncodedField()); }
  std::string_view TakeRuleName() { return *rule_names_->insert(TakeField()).first; }

  NamedField TakeNamedField() {
    const std::string_view field = TakeEncodedField();
    const size_t separator = field.find_first_of(kNameSeparators);
    if (separator == std::string_view::npos)
      RejectCorruptLine(fmt::format(R"(expected NAME=VALUE, found "{}")", field));
    return {DecodeField(field.substr(0, separator)), field[separator],
            DecodeField(field.substr(separator + 1))};
  }

  // FinishDocument checks that the annotation exists.
  AnnotationId ParseReference(std::string_view digits) {
    const auto index = ParseInteger<uint32_t>(digits) - 1;
    referenced_count_ = std::max(referenced_count_, size_t{index} + 1);
    return static_cast<AnnotationId>(index);
  }

  Attribute ConvertToAttribute(NamedField field) {
    if (field.separator == kValueSeparator) return {std::move(field.name), std::move(field.value)};
    const AnnotationId target = ParseReference(field.value);
    return {std::move(field.name), std::move(field.value), ValueType::kAnnotation, target};
  }

  void ReadLine() {
    const std::string keyword = TakeField();
    if (keyword == "type") return ReadType();
    if (keyword == "document") return StartDocument();
    if (entries_.empty()) RejectCorruptLine("expected a document line");
    --remaining_line_count_;
    if (keyword == "link") return ReadLink();
    const bool is_timex = keyword != "annotation";
    ReadAnnotation(ParseInteger<uint32_t>(is_timex ? keyword : TakeField()), is_timex);
  }

  void ReadType() {
    ScoredType type{TakeField(), ParseValueType(TakeField())};
    while (!fields_.empty()) {
      NamedField field = TakeNamedField();
      if (field.separator == kRoleSeparator) {
        type.roles.push_back(std::move(field.name));
      } else {
        type.attributes.push_back({std::move(field.name), ParseValueType(field.value)});
      }
    }
    catalog_.AddType(type);
  }

  void ReadAnnotation(uint32_t begin, bool is_timex) {
    Annotation annotation{{begin, ParseInteger<uint32_t>(TakeField())}, TakeField(), TakeField()};
    annotation.is_timex = is_timex;
    if (std::string value = is_timex ? TakeField() : ""; !value.empty())
      annotation.attributes.push_back({std::string(kBaselineColumnAttribute), std::move(value)});
    annotation.rule = TakeRuleName();
    while (!fields_.empty()) annotation.attributes.push_back(ConvertToAttribute(TakeNamedField()));
    entries_.back().output.annotations.push_back(std::move(annotation));
    entries_.back().lines.push_back(line_);
  }

  void ReadLink() {
    Link link{TakeField()};
    link.rule = TakeRuleName();
    while (!fields_.empty()) {
      NamedField field = TakeNamedField();
      if (field.separator == kRoleSeparator) {
        link.arguments.push_back({std::move(field.name), ParseReference(field.value)});
      } else {
        link.attributes.push_back(ConvertToAttribute(std::move(field)));
      }
    }
    if (link.arguments.empty()) RejectCorruptLine("the link has no argument");
    entries_.back().output.links.push_back(std::move(link));
  }

  void StartDocument() {
    FinishDocument();
    entries_.push_back({TakeField(), TakeField()});
    remaining_line_count_ = ParseInteger<uint32_t>(TakeField());
  }

  void FinishDocument() {
    if (remaining_line_count_ != 0)
      RejectCorruptLine("the preceding document does not have its stated number of lines");
    if (!entries_.empty() && referenced_count_ > entries_.back().output.annotations.size())
      RejectCorruptLine("the preceding document refers to an annotation that it does not have");
    referenced_count_ = 0;
  }

  void AddEntry(BaselineEntry& entry, const Scorer& scorer) {
    if (entry.gold == nullptr) {
      result_.mismatches.push_back("missing gold: " + entry.name);
      return result_.missing_documents.push_back(entry.name);
    }
    if (!entry.is_unchanged)
      return result_.mismatches.push_back("changed gold: " + entry.gold->name);
    const std::string_view text = entry.gold->document.text;
    const auto is_valid = [&](uint32_t offset) {
      return RoundDownToCodePoint(text, offset) == offset;
    };
    for (size_t i = 0; i < entry.lines.size(); ++i) {
      const Span span = entry.output.annotations[i].span;
      line_ = entry.lines[i];
      if (span.empty() || !is_valid(span.begin) || !is_valid(span.end)) {
        RejectCorruptLine(
            fmt::format("offsets {} and {} are not a span of the document", span.begin, span.end));
      }
    }
    result_.run.documents.push_back(scorer.Score(*entry.gold, std::move(entry.output)));
  }

  const std::filesystem::path& file_;
  std::string bytes_;
  ValueMatch match_;
  std::span<const GoldDocument> gold_;
  std::shared_ptr<std::set<std::string>> rule_names_ = std::make_shared<std::set<std::string>>();
  size_t line_ = 1;
  int format_ = 0;
  TypeCatalog catalog_;
  // Of the current document: the lines that must follow, and the highest annotation number used.
  int64_t remaining_line_count_ = 0;
  size_t referenced_count_ = 0;
  std::string_view fields_;
  std::vector<BaselineEntry> entries_;
  Baseline result_;
};

}  // namespace

Baseline ReadBaseline(const std::filesystem::path& file, std::span<const GoldDocument> gold,
                      std::string_view options, ValueMatch match) {
  return BaselineReader(file, gold, match).Read(options);
}

}  // namespace timesmith
