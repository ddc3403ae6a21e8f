#include "compiler/check/word_list.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <unordered_map>

#include "compiler/check/letter_forms.h"
#include "runtime/engine/match_state.h"
#include "runtime/io/csv.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

class TrieBuilder {
 public:
  // Returns false if the phrase is there already.
  bool Insert(std::string_view phrase, uint32_t entry) {
    uint32_t node = 0;
    char32_t previous = 0;
    for (uint32_t position = 0; position < phrase.size();) {
      char32_t c = NextCodePoint(phrase, position);
      if (IsAsciiSpace(c)) c = ' ';
      if (c == ' ' && previous == ' ') continue;
      previous = c;
      const auto [child, is_new] = nodes_[node].children.try_emplace(c, nodes_.size());
      node = child->second;
      if (is_new) nodes_.emplace_back();
    }
    if (nodes_[node].entry != kNoIndex) return false;
    nodes_[node].entry = entry;
    return true;
  }

  // Returns the root.
  uint32_t Write(const Settings& settings, TableBuilder& tables) const {
    const auto root = static_cast<uint32_t>(tables.trie_nodes.size());
    std::unordered_map<char32_t, const std::vector<std::u32string>*> known_forms;
    std::vector<TrieEdge> edges;
    for (const Node& node : nodes_) {
      edges.clear();
      for (const auto& [c, child] : node.children) {
        const auto [forms, is_new] = known_forms.try_emplace(c);
        if (is_new) {
          forms->second =
              &ListLetterForms(c, settings.letter_case, settings.accents, settings.language);
        }
        for (const std::u32string& form : *forms->second) {
          if (form.size() == 1) edges.push_back({form[0], root + child});
        }
      }
      std::ranges::sort(edges);
      tables.trie_nodes.push_back({Append(tables.trie_edges, edges), node.entry});
    }
    return root;
  }

 private:
  struct Node {
    std::map<char32_t, uint32_t> children;
    uint32_t entry = kNoIndex;
  };

  std::vector<Node> nodes_{1};
};

// The lines that are neither blank nor comments.
std::vector<std::string_view> ListEntryLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = TakeLine(text);
    if (!Trim(line).empty() && !Trim(line).starts_with("//")) lines.push_back(line);
  }
  return lines;
}

// The first line that contains `regex`, if more than half of the lines do.
std::optional<std::string_view> FindInMajority(std::span<const std::string_view> lines,
                                               const RE2& regex) {
  const auto matches = [&](std::string_view line) {
    return RE2::PartialMatch({line.data(), line.size()}, regex);
  };
  if (2 * std::ranges::count_if(lines, matches) <= std::ssize(lines)) return std::nullopt;
  return *std::ranges::find_if(lines, matches);
}

// Reports a file whose columns would be read as one phrase, which no text contains.
char ChooseSeparator(SourceSet& sources, uint32_t file) {
  static const RE2 kSemicolon(";");
  // Unlike the commas of "Paris, Texas" and "1,000".
  static const RE2 kColumnBreak(
      R"(^[^"].*([;|].|[^\d\s],\S|,[^\d\s])|^[^"\s].*\S {2,}\S|^".*"[,;].)");
  const std::string_view text = sources.GetFileText(file);
  const std::vector<std::string_view> lines = ListEntryLines(text);
  if (lines.empty() || std::ranges::any_of(lines, [](auto line) { return line.contains('\t'); }))
    return '\t';
  if (ToLowercase(sources.files()[file].name).ends_with(".csv"))
    return lines[0].contains(';') || FindInMajority(lines, kSemicolon) ? ';' : ',';
  if (const std::optional<std::string_view> line = FindInMajority(lines, kColumnBreak)) {
    sources.Report(DiagnosticCode::kUnreadableFile,
                   Location{file, {}}.Part(line->data() - text.data(), line->size()),
                   "the columns of this word list are not separated by tabs, so each whole line "
                   "would be one phrase",
                   "separate the columns with tabs, or rename the file to .csv if it has commas or "
                   "semicolons; if each line is one phrase, put the lines in double quotes");
  }
  return '\t';
}

// The phrase and the value. A spreadsheet puts some cells in quotes.
std::pair<std::string, std::string> ParseEntry(std::string_view line, char separator) {
  CsvRecord row;
  TakeCsvRecord(line, {separator}, true, row);
  for (std::string& cell : row.cells) cell = std::string(Trim(cell));
  const std::span values = std::span(row.cells).subspan(row.cells.size() > 1 ? 1 : 0);
  return {row.cells[0], fmt::format("{}", fmt::join(values, "\t"))};
}

struct WordListEntry {
  // Folded.
  std::string phrase;
  std::string value;
  Location at;
};

// Of two entries that match the same text, the first wins. So "Leon" is ordered before "León",
// which also matches without its accent.
std::vector<WordListEntry> ReadEntries(const CheckContext& context, uint32_t file) {
  const std::string_view text = context.sources.GetFileText(file);
  const char separator = ChooseSeparator(context.sources, file);
  std::vector<WordListEntry> entries;
  for (const std::string_view line : ListEntryLines(text)) {
    auto [written, value] = ParseEntry(line, separator);
    std::string phrase(Trim(FoldText(written, context.settings.folding)));
    if (phrase.empty() || phrase.starts_with("//")) continue;
    entries.push_back({std::move(phrase), std::move(value),
                       Location{file, {}}.Part(line.data() - text.data(), line.size())});
  }
  std::ranges::stable_sort(entries, {}, [](const WordListEntry& entry) {
    return std::ranges::count_if(entry.phrase, IsContinuationByte);
  });
  return entries;
}

}  // namespace

uint32_t CheckWordList(const CheckContext& context, std::string_view name, Location at,
                       uint32_t file) {
  Program& program = context.program;
  TrieBuilder trie;
  std::vector<AlternativeRecord> entries;
  PatternFacts facts{.min_bytes = 1, .max_bytes = kUnbounded};
  for (const auto& [phrase, value, where] : ReadEntries(context, file)) {
    if (phrase.size() > kShortMatchBytes) {
      context.sources.Report(DiagnosticCode::kTooLarge, where,
                             fmt::format("this entry is longer than {} bytes", kShortMatchBytes),
                             "put one word or phrase on each line");
    } else if (trie.Insert(phrase, static_cast<uint32_t>(entries.size()))) {
      const ValueNode node{.kind = ValueNode::Kind::kText, .items = program.Intern(value)};
      entries.push_back({.value = program.AddValue(node, ValueType::kText, where)});
      // An uppercase letter can take more bytes than its lowercase form.
      facts.max_non_space_bytes =
          std::max(facts.max_non_space_bytes, static_cast<uint32_t>(2 * phrase.size()));
    }
  }
  const uint32_t routine = program.AddRoutine(name, entries, at, facts);
  program.tables().routines[routine].word_trie = trie.Write(context.settings, program.tables());
  return routine;
}

}  // namespace timesmith
