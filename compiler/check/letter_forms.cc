#include "compiler/check/letter_forms.h"

#include <unicode/coll.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>

#include "compiler/parse/character_class.h"
#include "runtime/text/script.h"

namespace timesmith {
namespace {

using icu::UnicodeString;

bool ContainsCodePoint(std::span<const CodeRange> ranges, char32_t c) {
  const auto range = std::ranges::lower_bound(ranges, c, {}, &CodeRange::last);
  return range != ranges.end() && range->first <= c;
}

UnicodeString ComposeLetter(const UnicodeString& letter) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::Normalizer2::getNFCInstance(status)->normalize(letter, status);
}

// A dictionary of the language sorts both as the same letter, as French does "é" and "e" but
// Swedish does not "å" and "a".
bool IsSameAlphabetLetter(const UnicodeString& a, const UnicodeString& b,
                          const icu::Locale& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(locale, status));
  if (!collator) return false;
  collator->setStrength(icu::Collator::PRIMARY);
  return collator->compare(a, b, status) == UCOL_EQUAL;
}

// `c`, and then `c` without each subset of its accents.
std::vector<UnicodeString> ListAccentForms(char32_t c, Accents accents, const icu::Locale& locale) {
  const auto code = static_cast<UChar32>(c);
  std::vector<UnicodeString> forms = {UnicodeString(code)};
  if (accents == Accents::kExact || c < 0x80) return forms;
  // These letters have no decomposition.
  constexpr std::u32string_view kSpecialLetters = U"ıłŁđĐøØ";
  constexpr std::string_view kPlainLetters = "ilLdDoO";
  if (const size_t index = kSpecialLetters.find(c);
      index != std::u32string_view::npos && accents == Accents::kOptional)
    forms.emplace_back(static_cast<char16_t>(kPlainLetters[index]));
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = GetScript(c);
  UnicodeString parts;
  if ((script != USCRIPT_LATIN && script != USCRIPT_GREEK && script != USCRIPT_CYRILLIC) ||
      icu::Normalizer2::getNFDInstance(status)->getDecomposition(code, parts) == 0) {
    return forms;
  }
  const int32_t mark_count = parts.length() - 1;
  for (uint32_t kept_marks = 0; kept_marks + 1 < 1U << mark_count; ++kept_marks) {
    UnicodeString form(parts[0]);
    for (int32_t i = 0; i < mark_count; ++i) {
      if ((kept_marks >> i & 1) != 0) form.append(parts[i + 1]);
    }
    form = ComposeLetter(form);
    if (form.length() == 1 &&
        (accents == Accents::kOptional || IsSameAlphabetLetter(forms[0], form, locale))) {
      forms.push_back(form);
    }
  }
  return forms;
}

std::vector<std::u32string> ComputeLetterForms(char32_t c, LetterCase letter_case, Accents accents,
                                               const icu::Locale& locale) {
  std::vector<std::u32string> forms = {{c}};
  if (letter_case == LetterCase::kExact) return forms;
  const auto add_form = [&](const UnicodeString& text) {
    std::u32string form;
    for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1))
      form += static_cast<char32_t>(text.char32At(i));
    if (!std::ranges::contains(forms, form)) forms.push_back(form);
  };
  for (const UnicodeString& letter : ListAccentForms(c, accents, locale)) {
    add_form(letter);
    add_form(UnicodeString(letter).toUpper(locale));
    // A keyboard without Turkish letters has "I" for "İ".
    if (letter[0] >= 0x80 || accents == Accents::kOptional) {
      // Greek drops an accent only in an uppercase word, and most programs do not drop it at all.
      add_form(UnicodeString(u_totitle(letter.char32At(0))));
      add_form(ComposeLetter(UnicodeString(letter).toUpper(icu::Locale::getRoot())));
    }
    if (letter_case == LetterCase::kIgnore) add_form(UnicodeString(letter).toLower(locale));
  }
  return forms;
}

}  // namespace

const std::vector<std::u32string>& ListLetterForms(char32_t c, LetterCase letter_case,
                                                   Accents accents, const std::string& language) {
  thread_local std::map<std::tuple<char32_t, LetterCase, Accents, std::string>,
                        std::vector<std::u32string>>
      cache;
  const auto [entry, is_new] = cache.try_emplace({c, letter_case, accents, language});
  if (is_new) entry->second = ComputeLetterForms(c, letter_case, accents, language.c_str());
  return entry->second;
}

const std::vector<CodeRange>& GetUppercaseLetters() {
  static const std::vector<CodeRange> kRanges = ParseCharacterClass(R"(\p{Lu})").ranges;
  return kRanges;
}

std::vector<CodeRange> ListMissingUppercase(std::span<const CodeRange> ranges) {
  std::vector<CodeRange> missing;
  if (ranges.empty() || ranges.back().last < 'a') return missing;
  for (const CodeRange range : GetUppercaseLetters()) {
    if (range.first >= 0x80 && ranges.back().last < 0x80) break;
    for (char32_t c = range.first; c <= range.last; ++c) {
      const auto lowercase = static_cast<char32_t>(u_tolower(static_cast<UChar32>(c)));
      // The Kelvin sign and "İ" have ASCII letters as their lowercase forms.
      if ((c < 0x80) == (lowercase < 0x80) && ContainsCodePoint(ranges, lowercase) &&
          !ContainsCodePoint(ranges, c)) {
        missing.push_back({c, c});
      }
    }
  }
  return MergeRanges(std::move(missing));
}

bool HasOnlyUppercase(std::span<const CodeRange> ranges) {
  return !ranges.empty() && std::ranges::all_of(ranges, [](CodeRange range) {
    return ContainsCodePoint(GetUppercaseLetters(), range.first) &&
           ContainsCodePoint(GetUppercaseLetters(), range.last);
  });
}

std::vector<CodeRange> MergeRanges(std::vector<CodeRange> ranges) {
  std::ranges::sort(ranges);
  std::vector<CodeRange> merged;
  for (const CodeRange range : ranges) {
    if (merged.empty() || range.first > merged.back().last + 1) merged.push_back(range);
    merged.back().last = std::max(merged.back().last, range.last);
  }
  return merged;
}

}  // namespace timesmith
