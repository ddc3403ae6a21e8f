#include "tools/batch/timeline/filter.h"

#include <re2/re2.h>
#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/temporal/bounds/timex_value.h"
#include "runtime/text/boundaries.h"

namespace timesmith {
namespace {

Bounds ParsePeriodEnd(std::string_view value) {
  value = Trim(value);
  if (value.empty() || value == "..") return {};
  const std::optional<Bounds> bounds = TimexValue(value).bounds();
  if (!bounds) {
    throw Error(ErrorCode::kInvalidArgument, "'{}' is not a calendar period", value)
        .WithHint("write it like 1969, 1965/1974, 2013-W37, 2020-03/ or /1900");
  }
  return *bounds;
}

// Between two characters of a script without spaces, ICU's dictionaries decide.
bool IsWordBoundary(std::string_view text, uint32_t offset) {
  if (!IsTokenBoundary(text, offset)) return false;
  if (offset == 0 || offset == text.size() || !IsWrittenWithoutSpaces(CodePointAt(text, offset)) ||
      !IsWrittenWithoutSpaces(CodePointBefore(text, offset)))
    return true;
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> words(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer utf8(
      utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
  if (words == nullptr)
    throw Error(ErrorCode::kInternal, "ICU has no word break data: {}", u_errorName(status));
  words->setText(utf8.getAlias(), status);
  return words->isBoundary(static_cast<int32_t>(offset)) != 0;
}

bool ContainsPhrase(std::string_view text, const RE2& phrase) {
  re2::StringPiece match;
  for (uint32_t from = 0;
       phrase.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, &match, 1);) {
    from = static_cast<uint32_t>(match.data() - text.data());
    if (IsWordBoundary(text, from) && IsWordBoundary(text, from + match.size())) return true;
    NextCodePoint(text, from);
  }
  return false;
}

}  // namespace

Bounds ParsePeriodOption(std::string_view text) {
  const size_t slash = text.find('/');
  const Bounds first = ParsePeriodEnd(text.substr(0, slash));
  const Bounds last =
      slash == std::string_view::npos ? first : ParsePeriodEnd(text.substr(slash + 1));
  if (Compare(first, last) == Relation::kAfter)
    throw Error(ErrorCode::kInvalidArgument, "the period '{}' ends before it begins", text);
  return {first.earliest, last.latest};
}

WordFilter::WordFilter(std::span<const std::string> phrases) {
  RE2::Options options;
  options.set_literal(true);
  options.set_case_sensitive(false);
  for (const std::string& phrase : phrases) {
    RequireUtf8(phrase);
    if (!Trim(phrase).empty())
      phrases_.push_back(std::make_shared<RE2>(CollapseWhitespace(Trim(phrase)), options));
  }
}

bool WordFilter::Accepts(std::string_view text) const {
  return std::ranges::all_of(phrases_,
                             [&](const auto& phrase) { return ContainsPhrase(text, *phrase); });
}

}  // namespace timesmith
