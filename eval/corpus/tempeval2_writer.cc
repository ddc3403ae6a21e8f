#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "eval/corpus/readers.h"
#include "eval/corpus/token_text.h"
#include "eval/corpus/writers.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

struct TableToken {
  Span span;
  // The first three columns of its rows: document, sentence and token number.
  std::string key;
};

// No token crosses the edge of an annotation.
std::vector<TableToken> SplitTableTokens(const std::string& id, std::string_view text,
                                         std::span<const Annotation> annotations) {
  std::set<uint32_t> edges = {0, static_cast<uint32_t>(text.size())};
  for (const Annotation& annotation : annotations)
    edges.insert({annotation.span.begin, annotation.span.end});
  std::vector<TableToken> tokens;
  size_t sentence = 0;
  size_t number = 0;
  for (const auto [begin, end] : edges | std::views::pairwise) {
    for (const Span token : SplitTokens(text, {begin, end})) {
      if (!tokens.empty() && Span{tokens.back().span.end, token.begin}.In(text).contains('\n')) {
        ++sentence;
        number = 0;
      }
      tokens.push_back({token, fmt::format("{}\t{}\t{}", id, sentence, number++)});
    }
  }
  return tokens;
}

}  // namespace

void WriteTempEval2(const std::string& id, const Document& document,
                    std::span<const Annotation> annotations, NamedFiles& files) {
  std::string& segmentation = files[std::string(kSegmentationTable)];
  std::string& extents = files["timex-extents.tab"];
  std::string& attributes = files["timex-attributes.tab"];
  std::string& dates = files["dct.txt"];
  if (document.creation_time)
    dates += fmt::format("{}\t{}\n", id, ToTimex(*document.creation_time));
  const std::vector<TableToken> tokens = SplitTableTokens(id, document.text, annotations);
  for (const TableToken& token : tokens)
    segmentation += fmt::format("{}\t{}\n", token.key, token.span.In(document.text));
  // A document exists only through its rows.
  if (tokens.empty()) segmentation += fmt::format("{}\t0\t0\t\n", id);
  const auto find_token = [&](uint32_t offset) {
    return std::ranges::partition_point(
        tokens, [&](const TableToken& token) { return token.span.begin < offset; });
  };
  size_t number = 0;
  for (const Annotation& annotation : annotations) {
    const std::span covered(find_token(annotation.span.begin), find_token(annotation.span.end));
    if (covered.empty()) continue;
    ++number;
    for (const TableToken& token : covered)
      extents += fmt::format("{}\ttimex3\tt{}\t1\n", token.key, number);
    const auto write = [&](std::string_view name, std::string_view value) {
      if (value.empty()) return;
      attributes += fmt::format("{}\ttimex3\tt{}\t1\t{}\t{}\n", covered[0].key, number, name,
                                FormatCell(value));
    };
    write("type", annotation.type);
    write("value", annotation.value);
    for (const Attribute& attribute : annotation.attributes) write(attribute.name, attribute.value);
  }
}

}  // namespace timesmith
