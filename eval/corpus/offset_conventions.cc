// Finds out how a stand-off file counts its offsets. See ResolveOffsets.
#include <algorithm>

#include "eval/corpus/annotations.h"
#include "eval/corpus/labelled_span.h"
#include "eval/corpus/sgml.h"
#include "runtime/base/error.h"
#include "runtime/text/boundaries.h"

namespace timesmith {
namespace {

enum class OffsetUnit : uint8_t { kCodePoint, kUtf16, kByte };

// A checkout or an editor may have changed the line ends since the text was annotated.
enum class LineEndWidth : uint8_t { kAsStored, kOne, kTwo };

size_t CountUnits(char32_t c, OffsetUnit unit) {
  if (unit == OffsetUnit::kByte) return Utf8Length(c);
  return unit == OffsetUnit::kUtf16 && c > 0xFFFF ? 2 : 1;
}

// The byte offset for each offset of the tool.
std::vector<uint32_t> ComputeByteOffsets(std::string_view text, OffsetUnit unit,
                                         LineEndWidth line_end) {
  std::vector<uint32_t> bytes;
  bytes.reserve(text.size() + 1);
  for (uint32_t position = 0; position < text.size();) {
    const uint32_t start = position;
    const char32_t c = NextCodePoint(text, position);
    size_t count = CountUnits(c, unit);
    const bool follows_return = start > 0 && text[start - 1] == '\r';
    if (c == '\n' && follows_return && line_end == LineEndWidth::kOne) count = 0;
    if (c == '\n' && !follows_return && line_end == LineEndWidth::kTwo) count = 2;
    for (; count > 0; --count) bytes.push_back(start);
  }
  bytes.push_back(static_cast<uint32_t>(text.size()));
  return bytes;
}

struct OffsetConvention {
  std::vector<uint32_t> bytes;
  // -1 if the tool counts from 1 or counts a byte-order mark; 1 if it omits a leading newline.
  int shift = 0;

  // Returns nothing if a fragment is not in the text.
  std::optional<std::vector<Span>> Convert(std::vector<Span> fragments) const {
    for (Span& fragment : fragments) {
      const int64_t begin = int64_t{fragment.begin} + shift;
      const int64_t end = int64_t{fragment.end} + shift;
      if (begin < 0 || end < begin || end >= std::ssize(bytes)) return std::nullopt;
      fragment = {bytes[begin], bytes[end]};
    }
    return fragments;
  }
};

// Tools differ in how they quote line breaks, gaps and ampersands.
std::string NormalizeQuote(std::string_view quote) {
  std::string normalized = CollapseWhitespace(DecodeReferences(DecodeReferences(quote)));
  std::erase(normalized, ' ');
  return normalized;
}

std::string JoinFragments(std::span<const Span> fragments, std::string_view text) {
  std::string joined;
  for (const Span fragment : fragments)
    joined.append(joined.empty() ? "" : " ").append(fragment.In(text));
  return joined;
}

bool CoversWholeWords(Span span, std::string_view text) {
  return !span.empty() && !IsSpace(CodePointAt(text, span.begin)) &&
         !IsSpace(CodePointBefore(text, span.end)) && IsTokenBoundary(text, span.begin) &&
         IsTokenBoundary(text, span.end);
}

bool FitsText(const LabelledSpan& span, std::span<const Span> fragments, std::string_view text) {
  if (span.quote.empty())
    return std::ranges::all_of(fragments, [&](Span part) { return CoversWholeWords(part, text); });
  const std::string covered = JoinFragments(fragments, text);
  return covered == span.quote || NormalizeQuote(covered) == NormalizeQuote(span.quote);
}

OffsetConvention FindConvention(std::string_view text, std::span<const LabelledSpan> spans) {
  OffsetConvention best;
  int64_t best_count = -1;
  for (const int shift : {0, -1, 1}) {
    for (const OffsetUnit unit : {OffsetUnit::kCodePoint, OffsetUnit::kUtf16, OffsetUnit::kByte}) {
      for (const auto width : {LineEndWidth::kAsStored, LineEndWidth::kOne, LineEndWidth::kTwo}) {
        OffsetConvention convention{ComputeByteOffsets(text, unit, width), shift};
        const int64_t count = std::ranges::count_if(spans, [&](const LabelledSpan& span) {
          const auto fragments = convention.Convert(span.fragments);
          return fragments && FitsText(span, *fragments, text);
        });
        if (count == std::ssize(spans)) return convention;
        if (count <= best_count) continue;
        best_count = count;
        best = std::move(convention);
      }
    }
  }
  return best;
}

std::optional<Span> FindQuoteNear(std::string_view quote, uint32_t position,
                                  std::string_view text) {
  constexpr int64_t kMaxDistance = 16;
  for (int64_t distance = 0; distance <= kMaxDistance; ++distance) {
    for (const int64_t begin : {position - distance, position + distance}) {
      if (begin >= 0 && begin < std::ssize(text) && text.substr(begin).starts_with(quote))
        return Span{static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + quote.size())};
    }
  }
  return std::nullopt;
}

void ResolveSpan(const OffsetConvention& convention, std::string_view text, LabelledSpan& span) {
  const auto fragments = convention.Convert(span.fragments);
  if (fragments && (span.quote.empty() || FitsText(span, *fragments, text))) {
    span.fragments = *fragments;
    const auto splits_word = [&](Span part) {
      return !IsTokenBoundary(text, part.begin) || !IsTokenBoundary(text, part.end);
    };
    if (span.quote.empty() && std::ranges::any_of(span.fragments, splits_word))
      span.offset_warning = Omission::kSplitWord;
    return;
  }
  const Span stated{span.fragments.front().begin, span.fragments.back().end};
  const uint32_t begin =
      convention.bytes[std::min<size_t>(stated.begin, convention.bytes.size() - 1)];
  if (const auto moved =
          span.quote.empty() ? std::nullopt : FindQuoteNear(span.quote, begin, text)) {
    span.fragments = {*moved};
    span.offset_warning = Omission::kMovedSpan;
  } else if (fragments) {
    span.offset_error = fmt::format(R"(the text from {} to {} is "{}", not "{}")", stated.begin,
                                    stated.end, JoinFragments(*fragments, text), span.quote);
  } else {
    span.offset_error = fmt::format("the extent from {} to {} is not in a text of {} characters",
                                    stated.begin, stated.end, CountCodePoints(text));
  }
}

}  // namespace

void ResolveOffsets(std::string_view text, std::span<LabelledSpan> spans) {
  for (LabelledSpan& span : spans) {
    if (span.fragments.empty()) span.quote.clear();
  }
  const OffsetConvention convention = FindConvention(text, spans);
  for (LabelledSpan& span : spans) ResolveSpan(convention, text, span);
}

}  // namespace timesmith
